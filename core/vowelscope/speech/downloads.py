"""Published models: downloaded once from Hugging Face at a fixed revision, then read from the cache."""

import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from vowelscope.common.locations import cache_folder
from vowelscope.common.progress import Progress


class Published(NamedTuple):
    name: str  # as the user reads it
    repository: str
    revision: str
    files: list[str]
    size_bytes: float  # only for the progress bar
    folder: str  # in the cache; a new revision needs a new one


class DownloadError(Exception):
    """Nothing is left behind, so a later try starts afresh."""


def installed(model: Published, progress: Progress, prepare: Callable[[Path, Path], object] = Path.rename) -> Path:
    """The model's folder. `prepare` makes its second argument from the files in its first. Raises DownloadError."""
    folder = cache_folder() / model.folder
    if folder.is_dir():
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")), tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        if not folder.is_dir():  # another process may have had the lock
            _download(model, Path(scratch, "published"), progress)
            progress(f"Preparing {model.name}, once", 0)
            prepare(Path(scratch, "published"), Path(scratch, "prepared"))
            Path(scratch, "prepared").rename(folder)
    return folder


def _download(model: Published, folder: Path, progress: Progress) -> None:
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils import disable_progress_bars, logging

    disable_progress_bars()
    logging.set_verbosity_error()
    with ThreadPoolExecutor(1) as thread:
        download = thread.submit(
            snapshot_download, model.repository, revision=model.revision, local_dir=folder, allow_patterns=model.files
        )
        progress(f"Downloading {model.name}, once", 0)
        while wait([download], 0.5).not_done:
            progress(f"Downloading {model.name}, once", min(_bytes_in(folder) / model.size_bytes, 1))
    if download.exception():
        raise DownloadError(model.name) from download.exception()


def _bytes_in(folder: Path) -> int:
    try:
        return sum(file.stat().st_size for file in folder.rglob("*"))
    except FileNotFoundError:  # a finished part was renamed
        return 0
