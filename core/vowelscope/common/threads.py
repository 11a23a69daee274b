"""The share of the processor that matrix products take."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from threadpoolctl import threadpool_limits

_lock = threading.Lock()
_limit = ExitStack()
_users = 0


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
