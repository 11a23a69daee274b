"""What changed between one person's visits, as a table."""

import pandas as pd

from vowelscope.clinic.changes import IN_ORDER, Change, NotCompared, from_baseline, from_previous, trend
from vowelscope.clinic.series import Series, Visit, load_series
from vowelscope.study.store import Study

_COLUMNS = {
    "id": "str",
    "date": "str",
    "measure": "str",
    "value": float,
    "error": float,
    "previous": "str",
    "change": float,
    "marked": bool,
    "baseline": "str",
    "change_from_baseline": float,
    "marked_from_baseline": bool,
    "not_compared": "str",
    "baseline_value": float,
    "margin_from_baseline": float,
    "smallest_believable": float,
    "trend": float,
    "marked_trend": bool,
}
_UNMARKED = {name: False for name, kind in _COLUMNS.items() if kind is bool}


def visit_changes(study: Study, person: str) -> pd.DataFrame:
    """Each visit of a person against the visit before, against their baseline, and as a trend.

    Args:
        study: The study that holds them.
        person: Their code, in upper or lower case.

    Returns:
        A row per measure and visit; docs/visits.md lists the columns. A change is marked where it is beyond what
        varies in someone who has not changed. Where it could not be judged, `not_compared` says why.

    Raises:
        VowelscopeError: If the study has no such person.
    """
    return changes_table(load_series(study, person))


def changes_table(series: Series) -> pd.DataFrame:
    """Without the measures that no visit has."""
    names = [name for name in IN_ORDER if any(visit.has(name) for visit in series.visits)]
    rows = [_row(series, visit, name) for name in names for visit in series.visits]
    return pd.DataFrame(rows, columns=list(_COLUMNS)).astype(_COLUMNS)


def _row(series: Series, visit: Visit, name: str) -> dict[str, object]:
    measure = visit.measures[name]
    row: dict[str, object] = {
        "id": visit.id,
        "date": visit.date,
        "measure": name,
        "value": measure.value,
        "error": measure.error,
        "not_compared": measure.withheld,
        **_UNMARKED,
    }
    last = from_previous(series, visit, name)
    if isinstance(last, Change):
        row |= {"previous": last.against[0].id, "change": last.amount, "marked": last.marked}

    since = from_baseline(series, visit, name)
    if isinstance(since, Change):
        row |= {
            "baseline": ", ".join(member.id for member in since.against),
            "change_from_baseline": since.amount,
            "marked_from_baseline": since.marked,
            "baseline_value": since.before,
            "margin_from_baseline": since.margin,
            "smallest_believable": since.believable,
        }
    leading = since or last
    if isinstance(leading, NotCompared):
        row["not_compared"] = leading.reason

    line = trend(series, visit, name)
    if line:
        row |= {"trend": line.amount, "marked_trend": line.marked}
    return row
