"""Worker processes for the libraries that hold the GIL or can crash."""

import faulthandler
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from functools import lru_cache, partial
from pathlib import Path
from threading import Lock
from typing import Any

from loky import BrokenProcessPool, ProcessPoolExecutor, cpu_count

_IDLE_S = 120
_MOST_WORKERS = 8
_CALL_LIMIT_S = 120
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
_worker_count = min(cpu_count(), _MOST_WORKERS)
_pool_lock = Lock()


def set_worker_count(count: int) -> None:
    global _worker_count
    _worker_count = count


def worker_count() -> int:
    return _worker_count


def start_each[Result](
    function: Callable[..., Result],
    arguments: Sequence[tuple[Any, ...]],
    *,
    per_task: int = 4,
    limit_s: float = _CALL_LIMIT_S,
) -> Iterator[Result | None]:
    """Starts the calls now and yields their results in order.

    A call that kills its process, or is still running after `limit_s`, gives None.
    """
    limited = partial(_call_within, limit_s, function)
    tasks = [arguments[start : start + per_task] for start in range(0, len(arguments), per_task)]
    futures = [_submit(limited, task) for task in tasks]
    return _collect(limited, tasks, futures)


def _submit[Result](function: Callable[..., Result], task: Sequence[tuple[Any, ...]]) -> Future[list[Result]]:
    """One pool serves every thread; loky's own reusable one is per thread."""
    with _pool_lock:
        try:
            return _pool(_worker_count).submit(_call_each, function, task)
        except BrokenProcessPool:
            _pool.cache_clear()
            return _pool(_worker_count).submit(_call_each, function, task)


@lru_cache(1)
def _pool(workers: int) -> ProcessPoolExecutor:
    return ProcessPoolExecutor(workers, timeout=_IDLE_S, env=_ONE_THREAD)


def _collect[Result](
    function: Callable[..., Result],
    tasks: list[Sequence[tuple[Any, ...]]],
    futures: list[Future[list[Result]]],
) -> Iterator[Result | None]:
    try:
        for index, task in enumerate(tasks):
            try:
                yield from futures[index].result()
            except BrokenProcessPool:
                # A crash fails every waiting task, so this one may or may not be the culprit.
                yield from [_call_alone(function, call) for call in task]
                for later in range(index + 1, len(tasks)):
                    if futures[later].exception():
                        futures[later] = _submit(function, tasks[later])
    finally:
        for future in futures:
            future.cancel()


def _call_alone[Result](function: Callable[..., Result], call: tuple[Any, ...]) -> Result | None:
    with ProcessPoolExecutor(1, env=_ONE_THREAD) as pool:
        try:
            return pool.submit(function, *call).result()
        except BrokenProcessPool:
            return None


def _call_each[Result](function: Callable[..., Result], task: Sequence[tuple[Any, ...]]) -> list[Result]:
    return [function(*call) for call in task]


def _call_within[Result](limit_s: float, function: Callable[..., Result], *arguments: object) -> Result:
    """Praat can hang while it holds the GIL, so the watchdog is faulthandler's, which needs none."""
    with Path(os.devnull).open("w") as nowhere:
        faulthandler.dump_traceback_later(limit_s, exit=True, file=nowhere)
        try:
            return function(*arguments)
        finally:
            faulthandler.cancel_dump_traceback_later()
