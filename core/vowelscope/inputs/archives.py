"""Unpacks the useful files of a zip or tar archive, within limits and never outside the target folder."""

import shutil
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import IO

from vowelscope.common import limits
from vowelscope.common.errors import VowelscopeError

type Member = tuple[str, int, Callable[[], IO[bytes] | None]]  # name, size, and how to open it


def unpack(archive: Path, target: Path, wanted: Callable[[str], bool], left_empty: tuple[str, ...] = ()) -> None:
    """Writes regular files only, so a link in the archive leads nowhere. `left_empty` are endings of names."""
    try:
        for name, _, open_member in _members(archive):
            inside = PureWindowsPath(name)  # reads both kinds of slash, and drive letters
            if inside.anchor or ".." in inside.parts or ":" in name:
                raise VowelscopeError(f"{archive.name} holds a path that leaves its folder ({name}); pack it again.")
            source = open_member() if wanted(inside.name) else None
            if source:
                path = target.joinpath(*inside.parts)
                path.parent.mkdir(parents=True, exist_ok=True)
                with source, path.open("wb") as file:
                    if not inside.name.lower().endswith(left_empty):
                        shutil.copyfileobj(source, file)
    except Exception as error:  # each decompressor has errors of its own, and not every Python has them all
        from_the_disk = isinstance(error, OSError) and error.errno is not None
        if from_the_disk or isinstance(error, VowelscopeError):
            raise
        raise VowelscopeError(
            f"{archive.name} is damaged, cut short or encrypted; download or pack it again."
        ) from error


def _members(archive: Path) -> Iterator[Member]:
    if archive.suffix.lower() == ".zip":
        with zipfile.ZipFile(archive) as zipped:
            files = [info for info in zipped.infolist() if not info.is_dir()]
            _check(archive, len(files), sum(info.file_size for info in files))
            yield from ((info.filename, info.file_size, partial(zipped.open, info)) for info in files)
        return
    with tarfile.open(archive, "r|*") as tar:
        size = 0
        for count, entry in enumerate(tar, 1):
            size += entry.size
            _check(archive, count, size)
            if entry.isfile():
                yield entry.name, entry.size, partial(tar.extractfile, entry)


def _check(archive: Path, files: int, size: int) -> None:
    if files > limits.ARCHIVE_FILES or size > limits.ARCHIVE_BYTES:
        raise VowelscopeError(
            f"{archive.name} is over the limit of {limits.ARCHIVE_FILES:,} files or "
            f"{limits.ARCHIVE_BYTES >> 30} GB unpacked; unpack it and give the folder."
        )
