"""A table of results as HTML, whose cells wrap on a narrow screen and can be read aloud."""

from typing import Any

import pandas as pd

from vowelscope.views.markup import render


def table_view(table: pd.DataFrame, digits: int) -> str:
    """A column with nothing in it is left out."""
    cells = {title: [_cell(value, digits) for value in column.tolist()] for title, column in table.items()}
    filled = {title: column for title, column in cells.items() if any(column)}
    return render("table", columns=filled, rows=zip(*filled.values(), strict=True))


def _cell(value: Any, digits: int) -> str:
    if pd.isna(value):
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:z.{digits}f}" if isinstance(value, float) else str(value)
