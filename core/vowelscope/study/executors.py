"""Where a batch's analyses run: on threads of this process, or on a Dask cluster."""

from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager

from vowelscope.common.errors import VowelscopeError
from vowelscope.common.workers import worker_count


@contextmanager
def executor_for(scheduler: str | None) -> Iterator[tuple[Executor, int]]:
    """And how many recordings to have under way at once."""
    if not scheduler:
        with ThreadPoolExecutor(worker_count()) as threads:
            yield threads, worker_count()
        return
    try:
        from distributed import Client

        client = Client(scheduler, timeout=15)
    except ImportError as error:
        raise VowelscopeError("Dask is not installed; install Vowelscope with its `cluster` extra.") from error
    except (OSError, ValueError) as error:
        raise VowelscopeError(f"No Dask scheduler answers at {scheduler}; start one, or check the address.") from error
    with client:
        yield client.get_executor(pure=False), 2 * max(1, sum(client.nthreads().values()))
