"""Working space for uploads and unpacked archives: private, and inside the study so that it is never left elsewhere."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from vowelscope.common.errors import StorageError
from vowelscope.study.store.database import Database

_PREFIX = "scratch-"


@contextmanager
def scratch_folder(database: Database) -> Iterator[Path]:
    try:
        with database.transaction(write=True):  # keeps a sweep away until the folder is locked
            sweep_scratch(database)
            folder = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=database.folder))
            lock = FileLock(folder / ".lock", mode=0o600, thread_local=False)
            lock.acquire()
    except OSError as error:
        raise StorageError(database.folder, error.strerror) from error
    try:
        yield folder
    finally:
        lock.release()
        shutil.rmtree(folder, ignore_errors=True)


def sweep_scratch(database: Database) -> None:
    """Deletes what killed runs left behind. A live run holds its folder's lock."""
    with database.transaction(write=True):
        for folder in database.folder.glob(f"{_PREFIX}*"):
            with suppress(Timeout, FileNotFoundError):
                with FileLock(folder / ".lock", timeout=0):
                    pass
                shutil.rmtree(folder, ignore_errors=True)
