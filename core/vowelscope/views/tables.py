"""A table of results as HTML, whose cells wrap on a narrow screen and can be read aloud."""

from typing import Any

import pandas as pd

from vowelscope.views.markup import render


def table_view(table: pd.DataFrame, digits: int) -> str:
    rows = [[_cell(value, digits) for value in row] for row in table.to_dict("split")["data"]]
    return render("table", columns=table.columns, rows=rows)


def _cell(value: Any, digits: int) -> str:
    if pd.isna(value):
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:z.{digits}f}" if isinstance(value, float) else str(value)
