"""The sheets of a workbook, as rows of text."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from typing import NamedTuple

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from vowelscope.common import limits
from vowelscope.common.errors import VowelscopeError
from vowelscope.inputs.files import DAMAGED_ZIP, UserFile

WORKBOOK_SUFFIXES = frozenset({".xlsx", ".xlsm", ".xls", ".ods"})
_LAST_CELL = re.compile(rb'dimension ref="(?:\w+:)?([A-Z]+)(\d+)"')
_MOST_CELLS_HELD = 5_000_000

type Row = tuple[int, list[str]]  # the line number and the cells


class Sheet(NamedTuple):
    name: str
    rows: list[Row]  # without the empty ones
    hidden: bool = False  # and so not read


def read_sheets(file: UserFile) -> list[Sheet]:
    try:
        return _streamed_sheets(file) if _reaches_far(file) else _held_sheets(file)
    except (CalamineError, TypeError, *DAMAGED_ZIP) as error:
        raise VowelscopeError(
            f"{file.name} is not a readable workbook, or has a password; save it again as XLSX or CSV."
        ) from error


def cell_text(cell: object) -> str:
    if cell is None:
        return ""
    if isinstance(cell, timedelta):
        return str(cell.total_seconds())
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)


def _reaches_far(file: UserFile) -> bool:
    """Calamine is the quicker reader, but holds every cell up to the last: gigabytes, for one stray cell."""
    if not zipfile.is_zipfile(io.BytesIO(file.content)):
        return False
    with zipfile.ZipFile(io.BytesIO(file.content)) as parts:
        for name in parts.namelist():
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                with parts.open(name) as part:
                    last = _LAST_CELL.search(part.read(4096))
                if last is None or 26 ** len(last[1]) * int(last[2]) > _MOST_CELLS_HELD:
                    return True
    return False


def _held_sheets(file: UserFile) -> list[Sheet]:
    sheets = []
    content = _with_short_gaps(file.content) if file.suffix == ".ods" else io.BytesIO(file.content)
    with CalamineWorkbook.from_filelike(content) as book:
        for about in book.sheets_metadata:
            if about.visible != SheetVisibleEnum.Visible:
                sheets.append(Sheet(about.name, [], hidden=True))
            elif about.typ == SheetTypeEnum.WorkSheet:
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
                sheets.append(Sheet(about.name, list(_rows(sheet.iter_rows() if sheet.height else ()))))
    return sheets


def _with_short_gaps(ods: bytes) -> io.BytesIO:
    """For the same reason. In this format, a million empty rows are one row and a count."""
    shortened = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(ods)) as parts, zipfile.ZipFile(shortened, "w") as copy:
        for name in ("mimetype", "META-INF/manifest.xml", "content.xml"):
            with parts.open(name) as part:
                text = part.read(4 * limits.TEXT_BYTES)
            copy.writestr(name, re.sub(rb'rows-repeated="\d{5,}"', b'rows-repeated="9999"', text))
    shortened.seek(0)
    return shortened


def _streamed_sheets(file: UserFile) -> list[Sheet]:
    import openpyxl

    sheets = []
    with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
        book = openpyxl.load_workbook(io.BytesIO(file.content), read_only=True, data_only=True)
        for sheet in book.worksheets:
            if sheet.sheet_state != "visible":
                sheets.append(Sheet(sheet.title, [], hidden=True))
            else:
                sheet.reset_dimensions()
                sheets.append(Sheet(sheet.title, list(_rows(sheet.values))))
    return sheets


def _rows(values: Iterable[Sequence[object]]) -> Iterator[Row]:
    count = 0
    for line, cells in enumerate(values, 1):
        if cells.count("") + cells.count(None) < len(cells):
            yield line, [cell_text(cell) for cell in cells]
            count += 1
        if count > limits.TABLE_ROWS + 1000:  # enough to refuse it by
            return
