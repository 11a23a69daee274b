"""Long work on a thread of its own, so that it outlives the page that started it."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager

from vowelscope.common.errors import CancelledError, VowelscopeError


class Job:
    def __init__(
        self, title: str, work: Callable[[Job], object], turn: AbstractContextManager[object], settings: object = None
    ) -> None:
        """`turn` is held while the work runs."""
        self.title = title
        self.settings = settings
        self.stage = "Waiting for its turn"
        self.done = 0.0
        self.errors: list[VowelscopeError] = []
        self.recordings: list[str] = []  # that it added
        self.cancelled = False
        self._started = time.monotonic()
        self.thread = threading.Thread(target=self._run, args=(work, turn), daemon=True)
        self.thread.start()

    @property
    def running(self) -> bool:
        return self.thread.is_alive()

    @property
    def seconds_left(self) -> float | None:
        elapsed = time.monotonic() - self._started
        return elapsed * (1 - self.done) / self.done if self.done > 0.05 and elapsed > 5 else None

    def progress(self, stage: str, done: float) -> None:
        if self.cancelled:
            raise CancelledError
        self.stage = stage
        self.done = min(done, 1)

    def _run(self, work: Callable[[Job], object], turn: AbstractContextManager[object]) -> None:
        try:
            with turn:
                self._started = time.monotonic()
                self.progress("Starting", 0)
                work(self)
        except CancelledError:
            pass
        except VowelscopeError as error:
            self.errors.append(error)
        except Exception as error:
            logging.getLogger(__name__).exception("A job failed")
            self.errors.append(
                VowelscopeError(f"{self.title} failed ({type(error).__name__}); the server's log has the details.")
            )
