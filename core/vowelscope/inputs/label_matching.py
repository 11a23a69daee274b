"""Which row of a label table is about which recording."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from vowelscope.common.errors import VowelscopeError
from vowelscope.inputs.labels import Labels
from vowelscope.inputs.names import exact_id, loose_id


class Visit(NamedTuple):
    """What is known of a recording that a row may be about."""

    id: str
    file_id: str  # the id that its file has, which differs where that was taken
    labels: Labels = Labels()


def match_rows(rows: Mapping[str, Labels], visits: Sequence[Visit]) -> dict[str, Labels]:
    """The labels of each visit that has a row, by the visit's id. A row that could be of two visits is an error."""
    row_of = _rows_by_id(rows, visits)
    matched = {}
    for visit_id, row in row_of.items():
        namesakes = [visit for visit in visits if exact_id(visit.file_id) == row and visit.id not in row_of]
        candidates = [visit for visit in visits if visit.id == visit_id] + namesakes if namesakes else []
        matched[_dated(row, rows[row], candidates) if candidates else visit_id] = rows[row]
    return matched


def _rows_by_id(rows: Mapping[str, Labels], visits: Sequence[Visit]) -> dict[str, str]:
    """An id as it is written comes first; 7 stands for 007 only where it can be nothing else."""
    row_of = {visit.id: exact_id(visit.id) for visit in visits if exact_id(visit.id) in rows}
    unmatched = [visit.id for visit in visits if visit.id not in row_of]
    spare_rows = rows.keys() - row_of.values()
    visits_spelt = Counter(map(loose_id, unmatched))
    rows_spelt = Counter(map(loose_id, spare_rows))
    spare_row_of = {loose_id(row): row for row in spare_rows}
    for visit_id in unmatched:
        spelling = loose_id(visit_id)
        if spelling not in spare_row_of:
            continue
        if visits_spelt[spelling] > 1 or rows_spelt[spelling] > 1:
            raise VowelscopeError(
                f"The label table's id {spare_row_of[spelling]} could be {visit_id} or another that differs "
                "only in its zeros; write the ids in full, as text."
            )
        row_of[visit_id] = spare_row_of[spelling]
    return row_of


def _dated(row: str, labels: Labels, candidates: Sequence[Visit]) -> str:
    """Of several recordings whose files have one name, the one with the row's date."""
    same_day = [visit.id for visit in candidates if labels.date and visit.labels.date == labels.date]
    if len(same_day) != 1:
        ids = " or ".join(visit.id for visit in candidates)
        raise VowelscopeError(
            f"The label table's row {row} could be of {ids}, whose files have one name; give each of these ids a row."
        )
    return same_day[0]
