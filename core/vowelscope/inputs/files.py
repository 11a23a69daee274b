"""A transcript or table that a user hands over, as bytes and as text."""

import re
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePath
from typing import IO, Any, cast

from charset_normalizer import from_bytes

from vowelscope.common import limits
from vowelscope.common.errors import VowelscopeError
from vowelscope.common.file_names import name_of

_INVISIBLE = str.maketrans("\xa0\u202f", "  ", "\0\x1a\u200b\ufeff")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")  # whisper.cpp prints them
# What zipfile, and the XML parsers behind it, raise for a damaged Word file or workbook.
DAMAGED_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, LookupError, ValueError, SyntaxError, OSError)
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


@dataclass(frozen=True)
class UserFile:
    name: str
    content: bytes

    def __post_init__(self) -> None:
        if len(self.content) > limits.TEXT_BYTES:
            raise VowelscopeError(f"{self.name} is larger than the limit of {limits.TEXT_BYTES >> 20} MB; split it.")

    @classmethod
    def read(cls, path: Path) -> UserFile:
        if not path.is_file():
            raise VowelscopeError(f"{path.name} was not found; check the path {path}.")
        with path.open("rb") as file:
            return cls(path.name, file.read(limits.TEXT_BYTES + 1))

    @classmethod
    def held(cls, source: object, unnamed: str) -> UserFile:
        """From bytes or a file object, which is read from its start. `unnamed` stands in for a name."""
        if isinstance(source, bytes | bytearray | memoryview):
            return cls(unnamed, bytes(source))
        if not hasattr(source, "read"):
            raise VowelscopeError(
                f"{unnamed} is of the type {type(source).__name__}; give a path, a file object, bytes or a DataFrame."
            )
        file = cast("IO[Any]", source)
        name = name_of(file) or unnamed
        try:
            if file.seekable():
                file.seek(0)
            content = file.read(limits.TEXT_BYTES + 1)
        except (OSError, ValueError) as error:
            raise VowelscopeError(f"{name} cannot be read ({error}); open it again with mode 'rb'.") from error
        return cls(name, content.encode("utf-8-sig") if isinstance(content, str) else content)

    @contextmanager
    def on_disk(self) -> Iterator[str]:
        """A private copy, for libraries that only take a path."""
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "copy"
            path.write_bytes(self.content)
            yield str(path)

    @property
    def suffix(self) -> str:
        """Of the name; a Word or Excel file without one is known by its parts."""
        suffix = PurePath(self.name).suffix.lower()
        if not suffix and self.content.startswith(b"PK\x03\x04"):
            return ".docx" if b"word/document" in self.content else ".xlsx"
        return suffix

    @cached_property
    def text(self) -> str:
        """With Unix line ends, and without invisible characters."""
        # Bytes that are valid UTF-8 are UTF-8, however odd the text: a guess would take ≥ for three letters.
        is_utf8 = b"\0" not in self.content[:1000] and self.content.decode(errors="ignore").encode() == self.content
        decoded: object
        if is_utf8:
            decoded = self.content.decode()
        else:
            decoded = from_bytes(self.content, cp_isolation=_ENCODINGS, threshold=0.6).best()
        if decoded is None:
            raise VowelscopeError(f"{self.name} is not readable text; save it again as UTF-8.")
        text = _COLOUR_CODE.sub("", "\n".join(str(decoded).splitlines())).translate(_INVISIBLE)
        if not text.strip():
            raise VowelscopeError(f"{self.name} is empty; export it again, or leave it out.")
        return text
