"""A user's file as text."""

from pathlib import Path

from charset_normalizer import from_bytes

from vowelscope.common import limits
from vowelscope.common.errors import VowelscopeError

_INVISIBLE = str.maketrans("\xa0\u202f", "  ", "\0\x1a\u200b\ufeff")
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


def check_size(path: Path) -> None:
    if not path.is_file():
        raise VowelscopeError(f"{path.name} was not found; check the path {path}.")
    if path.stat().st_size > limits.TEXT_BYTES:
        raise VowelscopeError(f"{path.name} is larger than the limit of {limits.TEXT_BYTES >> 20} MB; split it.")


def read_text(path: Path) -> str:
    check_size(path)
    decoded = from_bytes(path.read_bytes(), cp_isolation=_ENCODINGS, threshold=0.6).best()
    if decoded is None:
        raise VowelscopeError(f"{path.name} is not readable text; save it again as UTF-8.")
    text = "\n".join(str(decoded).splitlines()).translate(_INVISIBLE)
    if not text.strip():
        raise VowelscopeError(f"{path.name} is empty; export it again, or leave it out.")
    return text
