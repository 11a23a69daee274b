"""CSV files and workbooks, whose header is found by its column names."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice, pairwise

from vowelscope.common import limits
from vowelscope.common.errors import VowelscopeError
from vowelscope.inputs.files import UserFile
from vowelscope.inputs.workbooks import WORKBOOK_SUFFIXES, Row, read_sheets

TABLE_SUFFIXES = WORKBOOK_SUFFIXES | {".csv", ".tsv"}
_SEPARATORS = "\t;,|"
_ROWS_ABOVE_HEADER = 50
_HEAD_LINES = 500
_GAP_BEFORE_STRAYS = 1000  # empty rows
_MOST_STRAY_ROWS = 3
_MISSING = {"", "na", "n/a", "n.a.", "<na>", "nan", "nat", "null", "none", "-", "--", "–", "—", "?", "."}
_SPREADSHEET_ERROR = re.compile(r"#(n/a|nv|null!|div/0!|value!|ref!|num!|name\?)")

type HeaderRating = Callable[[list[str]], int]  # how much a row looks like the header; 0 is not at all


@dataclass(frozen=True)
class Table:
    name: str
    header: list[str]
    rows: list[Row]
    separator: str = ""  # none in a workbook
    header_line: int = 0
    above: Sequence[Row] = ()
    sheet: str = ""

    def find(self, names: Sequence[str]) -> int | None:
        """The column with the first of these names that is there."""
        keys = [column_key(title) for title in self.header]
        name = next((name for name in names if name in keys), None)
        if name and keys.count(name) > 1:
            raise VowelscopeError(f"{self.name} has two columns named {self.header[keys.index(name)]}; remove one.")
        return keys.index(name) if name else None

    def column(self, index: int) -> list[str]:
        return [cells[index] if index < len(cells) else "" for _, cells in self.rows]

    def records(self, columns: Mapping[str, int], *, open_ended: str = "") -> Iterator[tuple[int, dict[str, str]]]:
        """Surplus cells belong to the last column if that is the `open_ended` one: text with bare commas."""
        width = len(self.header)
        for line, cells in self.rows:
            if len(cells) > width and self.separator:
                if columns.get(open_ended) != width - 1:
                    raise self.error(
                        line, "has more cells than the header; put quotes around text that holds a separator"
                    )
                cells = [*cells[: width - 1], f"{self.separator} ".join(cells[width - 1 :])]
            yield line, {name: cells[index] if index < len(cells) else "" for name, index in columns.items()}

    def error(self, line: int, problem: str) -> VowelscopeError:
        return VowelscopeError(f"Line {line} of {self.name} {problem}.")


@lru_cache(4096)
def column_key(title: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", title).casefold())


@lru_cache(4096)
def is_missing(cell: str) -> bool:
    text = cell.casefold()
    return text in _MISSING or bool(_SPREADSHEET_ERROR.fullmatch(text))


def read_tables(file: UserFile, rating: HeaderRating) -> tuple[list[Table], list[str]]:
    """The tables that have a header (one for each sheet of a workbook), and notices of what was not read."""
    if file.suffix not in WORKBOOK_SUFFIXES:
        table = _from_text(file, rating)
        return [table] if table else [], []
    sheets = [sheet for sheet in read_sheets(file) if sheet.rows or sheet.hidden]
    tables = []
    notices = []
    for sheet in sheets:
        name = f"{file.name} (sheet {sheet.name})" if len(sheets) > 1 else file.name
        rows, strays = _without_strays(sheet.rows)
        table = table_from_rows(name, rows, rating)
        if sheet.hidden:
            notices.append(f"{name} is hidden, and was not read.")
        elif table is None:
            notices.append(f"{name} has no header that Vowelscope knows, and was not read.")
        else:
            tables.append(replace(table, sheet=sheet.name))
            for _, cells in strays:
                notices.append(f"{''.join(cells)[:40]!r} lies far below the table in {name}, and was not read.")
    return tables, notices


def table_from_rows(name: str, rows: Iterable[Row], rating: HeaderRating, separator: str = "") -> Table | None:
    """The header is the best rated of the first rows."""
    filled = _filled(rows)
    head = list(islice(filled, _ROWS_ABOVE_HEADER))
    ratings = [rating(cells) for _, cells in head]
    if not any(ratings):
        return None
    # Values such as "patient" and "depressed" look like titles too, but a row as full then stands above them.
    filled_cells = [sum(map(bool, cells)) for _, cells in head]
    width = filled_cells[ratings.index(max(ratings))]
    index = next(index for index, rated in enumerate(ratings) if rated and filled_cells[index] >= width)
    header_line, header = head[index]
    body = [*head[index + 1 :], *islice(filled, limits.TABLE_ROWS + 1)]
    if len(body) > limits.TABLE_ROWS:
        raise VowelscopeError(f"{name} has more than the limit of {limits.TABLE_ROWS:,} rows; split it.")
    body = [row for row in body if row[1] != header]  # pasted tables repeat their header
    return Table(name, header, body, separator, header_line, head[:index])


def _from_text(file: UserFile, rating: HeaderRating) -> Table | None:
    """Under the separator that gives the best header."""
    head = "\n".join(file.text.split("\n", _HEAD_LINES)[:_HEAD_LINES])

    def best_rating(separator: str) -> int:
        rows = islice(_filled(_split(head, separator, file.name)), _ROWS_ABOVE_HEADER)
        return max((rating(cells) for _, cells in rows), default=0)

    ratings = {separator: best_rating(separator) for separator in _SEPARATORS}
    separator = max(_SEPARATORS, key=ratings.__getitem__)
    if not ratings[separator]:
        return None
    return table_from_rows(file.name, _split(file.text, separator, file.name), rating, separator)


def _split(text: str, separator: str, name: str) -> list[Row]:
    def rows(quote: str | None) -> list[Row]:
        reader = csv.reader(io.StringIO(text), delimiter=separator, quotechar=quote, strict=True, skipinitialspace=True)
        return [(reader.line_num, cells) for cells in islice(filter(any, reader), 2 * limits.TABLE_ROWS)]

    try:
        return rows(quote='"')
    except csv.Error:  # quotes that do not pair up are part of what was said
        if max(map(len, text.splitlines())) > csv.field_size_limit():
            raise VowelscopeError(f"{name} has a line too long for a table; break it into lines.") from None
        return rows(quote=None)


def _filled(rows: Iterable[Row]) -> Iterator[Row]:
    for line, raw in rows:
        cells = [" ".join(unicodedata.normalize("NFC", cell).split()) for cell in raw]
        while cells and not cells[-1]:
            cells.pop()
        if cells and not (cells[0].startswith("#") and len(cells) == 1):
            yield line, cells


def _without_strays(rows: list[Row]) -> tuple[list[Row], list[Row]]:
    """The table's rows, and the few that a slip of the hand put far below them."""
    for index, ((line, _), (next_line, _)) in enumerate(pairwise(rows), 1):
        if next_line - line > _GAP_BEFORE_STRAYS and len(rows) - index <= _MOST_STRAY_ROWS:
            return rows[:index], rows[index:]
    return rows, []
