"""People, visits and recordings as lists whose rows open with a click."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from vowelscope.clinic.changes import Change, all_from_baseline, marked
from vowelscope.clinic.people import Standing
from vowelscope.clinic.series import Series, Visit
from vowelscope.views import visit_sentences as say
from vowelscope.views.markup import render

_STATUS = ("", "Changed", "May be worse", "Awaits a look")  # by urgency
_SEARCH_FROM_PEOPLE = 9


class _Row(NamedTuple):
    key: str  # what a click reports
    title: str
    facts: Sequence[str | None]
    findings: Sequence[str]
    opens: str
    urgency: int = 0

    @property
    def status(self) -> str:
        return _STATUS[self.urgency]


def has_course(series: Series) -> bool:
    """Whether a person's row opens their visits, or else the explanation of their recording."""
    return len(series.visits) > 1


def people_view(standings: Sequence[Standing], person_keys: dict[str, str]) -> str:
    """`person_keys` are by code."""
    rows = [_person_row(standing, person_keys[standing.series.person]) for standing in standings]
    return render("rows", rows=rows, search="Search the people" if len(rows) >= _SEARCH_FROM_PEOPLE else None)


def visits_view(series: Series) -> str:
    """The latest first."""
    return render("rows", rows=[_visit_row(series, visit) for visit in reversed(series.visits)])


def recordings_view(table: pd.DataFrame, keys: pd.Series) -> str:
    """The table's first column has the recordings' names, by which `keys` goes."""
    rows = []
    for name, *cells in table.itertuples(index=False):
        facts = " · ".join(f"{title}: {cell}" for title, cell in zip(table.columns[1:], cells, strict=True))
        rows.append(_Row(keys[name], name, [], [facts], "Explanation"))
    return render("rows", rows=rows)


def _person_row(standing: Standing, key: str) -> _Row:
    series = standing.series
    scored = [visit for visit in series.visits if visit.phq is not None]
    when = say.day(series.last_date) if series.last_date else None
    facts = [
        say.counted(len(series.visits), "visit"),
        f"last on {when}" if when and has_course(series) else when,
        say.score_of(scored[-1]) if scored else None,
    ]
    opens = "Visits" if has_course(series) else "Explanation"
    return _Row(key, series.person, facts, [say.in_brief(standing)], opens, standing.urgency)


def _visit_row(series: Series, visit: Visit) -> _Row:
    title = f"Visit {series.number(visit)}, {say.day(visit.date)}"
    return _Row(visit.key, title, [visit.id, say.score_of(visit)], _findings(series, visit), "Listen")


def _findings(series: Series, visit: Visit) -> list[str]:
    verdicts = all_from_baseline(series, visit)
    changes = marked(verdicts)
    if visit in series.baseline:
        lines = ["This is the baseline." if len(series.baseline) == 1 else "This is part of the baseline."]
    elif visit not in series.follow_ups:
        lines = ["This comes before the end of the baseline."]
    elif changes:
        lines = [f"Since the baseline: {say.named(changes)}."]
    elif any(isinstance(verdict, Change) for verdict in verdicts):
        lines = ["Since the baseline: no marked change."]
    else:
        lines = []

    since_last = say.about_visit(series, visit)
    if since_last and series.baseline != [series.visits[series.number(visit) - 2]]:
        lines.append(f"Since the visit before: {since_last}.")
    return [*lines, *say.about_not_compared(verdicts)] or ["Nothing could be compared."]
