"""Threads for libraries that release the GIL, and the share of the processor that matrix products take."""

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

from threadpoolctl import threadpool_limits

from vowelscope.common.workers import worker_count

_lock = threading.Lock()
_limit = ExitStack()
_users = 0


def on_threads[Item, Result](function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """In order, on a thread for each core. After an error, or a cancel, no further call starts."""
    with one_thread(), ThreadPoolExecutor(worker_count()) as threads:
        return list(threads.map(function, items))


@contextmanager
def one_thread() -> Iterator[None]:
    """While other work fills the cores, a second thread would only spin waiting for one.

    The limit is the whole process's, so it stays until the last analysis that is under way has ended.
    """
    global _users
    with _lock:
        if not _users:
            _limit.enter_context(threadpool_limits(1, "blas"))
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _limit.close()
