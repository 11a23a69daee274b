"""A table of the user's own features: a column of recording ids, and columns of numbers."""

import math
import re
from collections.abc import Collection, Sequence

import pandas as pd

from vowelscope.common.errors import VowelscopeError
from vowelscope.inputs.files import UserFile
from vowelscope.inputs.label_matching import keys_of_names
from vowelscope.inputs.label_tables.cells import plain_number
from vowelscope.inputs.names import exact_id
from vowelscope.inputs.tables import Table, column_key, is_missing, read_tables

_ID_COLUMNS = ("id", "recording", "recordingid", "file", "filename", "participantid")
_NOT_FEATURES = ("", "person", "unnamed0", *_ID_COLUMNS)  # the first and third are row numbers from R and pandas


def read_features(file: UserFile, ids: Sequence[str], labels: Collection[str] = ()) -> pd.DataFrame:
    """A row for each of `ids` that the table has.

    Args:
        labels: Names of columns that would give the answer away.

    Raises:
        VowelscopeError: A cell is no number, a recording has two rows, or no id matches.
    """
    tables, _ = read_tables(file, lambda cells: len(cells) > 1 and any(column_key(c) in _ID_COLUMNS for c in cells))
    if len(tables) != 1 or not tables[0].rows:
        raise VowelscopeError(f"{file.name} is not one table with rows under a column `id`; save one such sheet.")
    table = tables[0]
    columns = _feature_columns(table, labels)

    for title, index in columns.items():
        _refuse_thousands(table, title, table.column(index))

    rows: dict[str, list[float]] = {}
    for line, record in table.records({"": table.find(_ID_COLUMNS) or 0} | columns):
        key = exact_id(record.pop(""))
        numbers = [_number(table, line, title, cell) for title, cell in record.items()]
        if not key:
            raise table.error(line, "has no id; fill it in, or delete the row")
        if key in rows:
            raise table.error(line, f"is a second row for {key}; give each recording one row")
        rows[key] = numbers

    matched = {recording: rows[key] for recording, key in keys_of_names(ids, rows).items()}
    if not matched:
        raise VowelscopeError(f"No id in {file.name} is a recording's name, such as {ids[0]}; make them agree.")
    return pd.DataFrame.from_dict(matched, orient="index", columns=list(columns))


def _feature_columns(table: Table, labels: Collection[str]) -> dict[str, int]:
    columns: dict[str, int] = {}
    for index, title in enumerate(table.header):
        if column_key(title) in map(column_key, labels):
            raise VowelscopeError(f"{table.name} has the label `{title}` among its features; remove that column.")
        if title in columns:
            raise VowelscopeError(f"{table.name} has two columns named {title}; remove one.")
        if column_key(title) not in _NOT_FEATURES:
            columns[title] = index
    if not columns:
        raise VowelscopeError(f"{table.name} has no features; add columns of numbers beside the ids.")
    return columns


def _refuse_thousands(table: Table, title: str, cells: Sequence[str]) -> None:
    """Beside 980, a cell such as 1,250 is more likely over a thousand than just over one."""
    marked = [cell for cell in cells if re.search(r"\d[.,]\d", cell)]
    in_threes = all(re.fullmatch(r"-?[1-9]\d{0,2}[.,]\d{3}", cell) for cell in marked)
    if marked and in_threes and any(re.fullmatch(r"-?\d{3}", cell) for cell in cells):
        raise VowelscopeError(
            f"{table.name} has {marked[0]} under {title}, which could be decimals or thousands; "
            "save it without thousands separators."
        )


def _number(table: Table, line: int, title: str, cell: str) -> float:
    if is_missing(cell):
        return math.nan
    try:
        number = float(plain_number(cell))
    except ValueError:
        raise table.error(line, f"has {cell!r} under {title}; write a number, or remove the column") from None
    return number if math.isfinite(number) else math.nan
