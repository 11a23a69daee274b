"""Word files, as the text that they show."""

import io
import zipfile

import docx
from docx.oxml.xmlchemy import BaseOxmlElement

from vowelscope.common import limits
from vowelscope.common.errors import VowelscopeError
from vowelscope.inputs.files import DAMAGED_ZIP, UserFile

_SHOWN_RUNS = ".//w:r[not(ancestor::w:del or ancestor::w:moveFrom)]"  # with tracked changes accepted


def as_text_file(file: UserFile) -> UserFile:
    """A paragraph becomes a line, and a row of a table a line with tabs."""
    try:
        with zipfile.ZipFile(io.BytesIO(file.content)) as parts:
            unpacked = sum(part.file_size for part in parts.infolist())
        if unpacked > 4 * limits.TEXT_BYTES:
            raise VowelscopeError(f"{file.name} is too large for a transcript when unpacked; save it as plain text.")
        body = docx.Document(io.BytesIO(file.content)).element.body
    except DAMAGED_ZIP as error:
        raise VowelscopeError(
            f"{file.name} is not a readable Word file, or has a password; save it again as DOCX or plain text."
        ) from error
    lines = []
    for block in body.xpath(".//w:p[not(ancestor::w:tr)] | .//w:tr[not(ancestor::w:tr)]"):
        cells = block.xpath("./w:tc")
        lines.append("\t".join(map(_cell_text, cells)) if cells else _text(block))
    return UserFile(file.name, "\n".join(lines).encode("utf-8-sig"))


def _text(paragraph: BaseOxmlElement) -> str:
    return "".join(run.text for run in paragraph.xpath(_SHOWN_RUNS))


def _cell_text(cell: BaseOxmlElement) -> str:
    return " ".join(" ".join(map(_text, cell.xpath(".//w:p"))).split())
