"""CSV files and workbooks, whose header is found by its column names."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook

from vowelscope.common import limits
from vowelscope.common.errors import VowelscopeError
from vowelscope.inputs.text import check_size, read_text

WORKBOOK_SUFFIXES = frozenset({".xlsx", ".xlsm", ".xls", ".ods"})
TABLE_SUFFIXES = WORKBOOK_SUFFIXES | {".csv", ".tsv"}
_SEPARATORS = "\t;,|"
_ROWS_ABOVE_HEADER = 50
_MISSING = {"", "na", "n/a", "nan", "null", "none", "-", "--", "–", "—", "?", "#n/a", "."}

type Row = tuple[int, list[str]]  # the line number and the cells


@dataclass(frozen=True)
class Table:
    name: str
    header: list[str]
    rows: list[Row]
    separator: str

    def find(self, names: Sequence[str]) -> int | None:
        """The column with the first of these names that is there."""
        keys = [column_key(title) for title in self.header]
        name = next((name for name in names if name in keys), None)
        if name and keys.count(name) > 1:
            raise VowelscopeError(f"{self.name} has two columns named {self.header[keys.index(name)]}; remove one.")
        return keys.index(name) if name else None

    def records(self, columns: Mapping[str, int], *, open_ended: str = "") -> Iterator[tuple[int, dict[str, str]]]:
        """Surplus cells belong to the last column if that is the `open_ended` one: text with bare commas."""
        width = len(self.header)
        for line, cells in self.rows:
            if len(cells) > width:
                if columns.get(open_ended) != width - 1:
                    raise self.error(
                        line, "has more cells than the header; put quotes around text that holds a separator"
                    )
                cells = [*cells[: width - 1], f"{self.separator} ".join(cells[width - 1 :])]
            yield line, {name: cells[index] if index < len(cells) else "" for name, index in columns.items()}

    def error(self, line: int, problem: str) -> VowelscopeError:
        return VowelscopeError(f"Line {line} of {self.name} {problem}.")


def column_key(title: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", title).casefold())


def is_missing(cell: str) -> bool:
    return cell.casefold() in _MISSING


def read_table(path: Path, header_of: Callable[[list[str]], list[str] | None]) -> Table | None:
    """`header_of` gives a row itself if it is the header, or names for it if it is the first row of data."""
    for separator, rows in _readings(path):
        above = list(islice(rows, _ROWS_ABOVE_HEADER))
        for index, (_, cells) in enumerate(above):
            if header := header_of(cells):
                body = [*above[index:], *islice(rows, limits.TABLE_ROWS + 1)]
                body = [row for row in body if row[1] != header]  # pasted tables repeat their header
                if len(body) > limits.TABLE_ROWS:
                    raise VowelscopeError(
                        f"{path.name} has more than the limit of {limits.TABLE_ROWS:,} rows; split it."
                    )
                return Table(path.name, header, body, separator)
    return None


def _readings(path: Path) -> Iterator[tuple[str, Iterator[Row]]]:
    """Each sheet of a workbook, or the text under each separator."""
    if path.suffix.lower() not in WORKBOOK_SUFFIXES:
        text = read_text(path)
        yield from ((separator, _filled(_split(text, separator, path.name))) for separator in _SEPARATORS)
        return
    check_size(path)
    try:
        with CalamineWorkbook.from_path(path) as book:
            for name in book.sheet_names:
                sheet = book.get_sheet_by_name(name, load_merged_cells=False)
                if sheet.height:
                    yield "", _filled(enumerate(([_cell_text(c) for c in row] for row in sheet.iter_rows()), 1))
    except CalamineError as error:
        raise VowelscopeError(f"{path.name} is not a readable workbook; save it again as XLSX or CSV.") from error


def _split(text: str, separator: str, name: str) -> Iterator[Row]:
    def reader(quoting: bool) -> Iterator[Row]:
        quote = '"' if quoting else None
        rows = csv.reader(io.StringIO(text), delimiter=separator, quotechar=quote, strict=True, skipinitialspace=True)
        return ((rows.line_num, cells) for cells in islice(rows, 5 * limits.TABLE_ROWS))

    try:
        return iter(list(reader(quoting=True)))
    except csv.Error:  # quotes that do not pair up are part of what was said
        if max(map(len, text.splitlines())) > csv.field_size_limit():
            raise VowelscopeError(f"{name} has a line too long for a table; break it into lines.") from None
        return reader(quoting=False)


def _filled(rows: Iterator[Row]) -> Iterator[Row]:
    for line, raw in rows:
        cells = [" ".join(unicodedata.normalize("NFC", cell).split()) for cell in raw]
        while cells and not cells[-1]:
            cells.pop()
        if cells and not (cells[0].startswith("#") and len(cells) == 1):
            yield line, cells


def _cell_text(cell: object) -> str:
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)
