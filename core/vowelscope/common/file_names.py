"""The name of a file, however it was handed over."""

import os
from pathlib import PurePath


def name_of(source: object) -> str | None:
    """Of a path or a file object, without its folders. None for bytes, samples and the like."""
    path = source if isinstance(source, str | os.PathLike) else getattr(source, "name", None)
    return PurePath(path).name if isinstance(path, str | os.PathLike) else None
