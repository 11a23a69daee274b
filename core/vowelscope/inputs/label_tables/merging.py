"""Joins the rows that bear one id: from several sheets, several tables, or REDCap's several events."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from vowelscope.common.errors import VowelscopeError
from vowelscope.inputs.label_tables.choices import LabelQuestionError
from vowelscope.inputs.label_tables.rows import LabelRow
from vowelscope.inputs.labels import Labels


def merged_rows(rows: Sequence[LabelRow], prefer: Sequence[str] = ()) -> tuple[LabelRow, list[LabelRow]]:
    """What holds of every visit, and one row for each date or named visit.

    Raises LabelQuestionError where two tables disagree, and VowelscopeError where one disagrees with itself.
    """
    if len(rows) > 1:
        lasting = [row._replace(labels=Labels(sex=row.labels.sex, person=row.labels.person)) for row in rows]
        sex_and_person = _merged(lasting, prefer).labels
        rows = [row._replace(labels=row.labels.updated(sex_and_person)) for row in rows]
    date_of_visit = {row.visit: row.labels.date for row in rows if row.visit and row.labels.date}
    occasions: dict[tuple[str | None, str], list[LabelRow]] = defaultdict(list)
    for row in rows:
        occasions[row.labels.date or date_of_visit.get(row.visit), row.visit].append(row)
    general = occasions.pop((None, ""), [])
    _join_unnamed_visits(occasions)
    dated = [_merged(group, prefer) for group in occasions.values()]
    if len(dated) == 1:  # the rows without a date can only be about that one
        dated = [_merged([*dated, *general], prefer)]
    blank = rows[0]._replace(labels=Labels(sex=rows[0].labels.sex, person=rows[0].labels.person), visit="")
    always = _merged(general, prefer) if general else blank
    if len(dated) > 1 and always.labels.phq is not None:
        dated.append(always._replace(visit="no date"))  # so that it is reported as matching nothing
    if dated:
        always = always._replace(labels=replace(always.labels, phq=None, phq_version=None))
    return always, dated


def _join_unnamed_visits(occasions: dict[tuple[str | None, str], list[LabelRow]]) -> None:
    """A sheet that gives only the date is about the visit that another sheet names for that date."""
    for day, visit in list(occasions):
        if visit and (day, "") in occasions:
            occasions[day, visit] += occasions.pop((day, ""))


def _merged(rows: Sequence[LabelRow], prefer: Sequence[str]) -> LabelRow:
    def rank(row: LabelRow) -> int:
        return next((place for place, name in enumerate(prefer) if _is_named(row.table, name)), len(prefer))

    first, *others = sorted(rows, key=rank)
    labels = first.labels
    source_of = dict.fromkeys(_values(labels), first)
    for row in others:
        known = _values(labels)
        for name, value in _values(row.labels).items():
            source = source_of.setdefault(name, row)
            if known.get(name, value) != value and rank(source) == rank(row):
                _check_disagreement(name, source, row)
        labels = row.labels.updated(labels)
    return first._replace(labels=labels, visit=max(row.visit for row in rows))


def _is_named(table: str, name: str) -> bool:
    return table == name or table.endswith(f"(sheet {name})") or table.startswith(f"{name} (sheet ")


def _values(labels: Labels) -> dict[str, object]:
    values = {**labels.columns, "sex": labels.sex, "PHQ score": labels.phq, "person": labels.person}
    return {name: value for name, value in values.items() if value is not None}


def _check_disagreement(name: str, earlier: LabelRow, row: LabelRow) -> None:
    values = f"{_values(earlier.labels)[name]} and {_values(row.labels)[name]}"
    if earlier.table == row.table:
        raise VowelscopeError(
            f"Line {row.line} of {row.table} gives {row.id} other values than line {earlier.line} ({name}: {values}); "
            "correct one, or give each row its date."
        )
    if name not in ("notes", "note", "comments", "comment"):
        cause = f"{earlier.table} and {row.table} disagree about {row.id} ({name}: {values})"
        raise LabelQuestionError(cause, "prefer", [earlier.table, row.table])
