"""Which row of a label table is about which recording.

A row names a recording, or a person. A person's rows find their recordings by date, or by the visit's name or
number, and never by their order.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from vowelscope.common.errors import VowelscopeError
from vowelscope.inputs.label_tables.merging import merged_rows
from vowelscope.inputs.label_tables.rows import LabelRow
from vowelscope.inputs.labels import Labels
from vowelscope.inputs.names import exact_id, listed, loose_id
from vowelscope.inputs.visit_names import split_visit_name, visit_tag


class Visit(NamedTuple):
    """What is known of a recording that a row may be about."""

    id: str
    file_id: str  # the id that its file has, which differs where that was taken
    labels: Labels = Labels()
    folder: str = ""  # that holds its file, and may be named after the person


@dataclass
class Matches:
    labels: dict[str, Labels] = field(default_factory=dict)  # by the visit's id
    unmatched_rows: list[LabelRow] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)

    def give(self, visit: Visit, labels: Labels) -> None:
        """Beneath what the visit was given before."""
        given = self.labels.get(visit.id, Labels())
        if labels.sex and given.sex and labels.sex != given.sex:
            raise VowelscopeError(f"The labels give {visit.id} another sex than its person; make their rows agree.")
        self.labels[visit.id] = labels.updated(given)


def known_ids(visits: Iterable[Visit]) -> set[str]:
    """Every name that a row might give these recordings or their people, as `loose_id` spells it."""
    names = (name for visit in visits for name in (visit.id, visit.file_id, visit.labels.person, _named_person(visit)))
    return {loose_id(name) for name in names if name}


def match_visits(rows: Iterable[LabelRow], visits: Sequence[Visit], prefer: Sequence[str] = ()) -> Matches:
    """`prefer` names the tables that count where two disagree. A row that could be of two files is an error."""
    rows_of: dict[str, list[LabelRow]] = defaultdict(list)
    for row in rows:
        rows_of[exact_id(row.id)].append(row)
    by_id = {visit.id: visit for visit in visits}
    key_of_visit = keys_of_names(by_id, rows_of)
    own = {key: by_id[visit_id] for visit_id, key in key_of_visit.items()}
    without_row = [visit for visit in visits if visit.id not in key_of_visit]
    namesakes = _grouped((exact_id(visit.file_id), visit) for visit in without_row)
    relatives = _by_person(without_row, rows_of)
    matches = Matches()
    for key, visit in own.items():
        general, dated = merged_rows(rows_of[key], prefer)
        if key in namesakes:
            _match_namesakes(matches, general, dated, [visit, *namesakes[key]])
        else:
            _match_recording(matches, general, dated, visit, relatives.get(key, []))
    # The recordings' own rows may have named their people and dates.
    labelled = [visit._replace(labels=visit.labels.updated(matches.labels.get(visit.id, Labels()))) for visit in visits]
    people = _by_person(labelled, rows_of)
    for key, its_rows in rows_of.items():
        if key not in own:
            general, dated = merged_rows(its_rows, prefer)
            _match_person(matches, general, dated, people.get(key, []))
    return matches


def keys_of_names(names: Iterable[str], keys: Iterable[str]) -> dict[str, str]:
    """The rows' key for each name. An id as it is written comes first; 7 is 007 only where it can be nothing else."""
    names = list(names)
    keys = set(keys)
    key_of = {name: exact_id(name) for name in names if exact_id(name) in keys}
    spare_names = _grouped((loose_id(name), name) for name in names if name not in key_of)
    spare_keys = _grouped((loose_id(key), key) for key in keys - set(key_of.values()))
    for spelling in spare_names.keys() & spare_keys.keys():
        if len({exact_id(name) for name in spare_names[spelling]}) > 1 or len(spare_keys[spelling]) > 1:
            raise VowelscopeError(
                f"The label table's id {spare_keys[spelling][0]} could be {spare_names[spelling][0]} or another that "
                "differs only in its zeros; write the ids in full, as text."
            )
        key_of |= dict.fromkeys(spare_names[spelling], spare_keys[spelling][0])
    return key_of


def _grouped[T](pairs: Iterable[tuple[str, T]]) -> dict[str, list[T]]:
    groups = defaultdict(list)
    for key, member in pairs:
        groups[key].append(member)
    return dict(groups)


def _named_person(visit: Visit) -> str:
    """Whom the file's name suggests, if it has the marks of a visit: P01 for P01_v2, and for P01/baseline."""
    person = split_visit_name(visit.file_id).person
    is_only_a_visit = not person or split_visit_name(f"x0_{person}").person == "x0"
    if is_only_a_visit and person in ("", visit.file_id):
        return visit.folder
    return "" if person == visit.file_id else person


def _by_person(visits: Sequence[Visit], keys: Iterable[str]) -> dict[str, list[Visit]]:
    """A person who is stated counts before one that the file's name suggests."""
    people = {visit.id: visit.labels.person or _named_person(visit) for visit in visits}
    key_of = keys_of_names(set(people.values()) - {""}, keys)
    return _grouped((key_of[people[visit.id]], visit) for visit in visits if people[visit.id] in key_of)


def _match_namesakes(matches: Matches, general: LabelRow, dated: list[LabelRow], visits: list[Visit]) -> None:
    """Recordings whose files have one name may be of different people, so only a date tells them apart."""
    for row in dated or [general]:
        same_day = [visit for visit in visits if row.labels.date and visit.labels.date == row.labels.date]
        if len(same_day) != 1:
            ids = " or ".join(visit.id for visit in visits)
            raise VowelscopeError(
                f"The label table's row {row.id} could be of {ids}, whose files have one name; "
                "give each of these ids a row."
            )
        matches.give(same_day[0], general.labels.updated(row.labels))


def _match_recording(
    matches: Matches, general: LabelRow, dated: list[LabelRow], visit: Visit, relatives: list[Visit]
) -> None:
    """The rows bear a recording's very name, which may also be its person's."""
    of_a_relative = any(_is_of(row, relative) for row in dated for relative in relatives)
    if len(dated) > 1 or of_a_relative:
        _match_person(matches, general, dated, [visit, *relatives])
    else:
        matches.give(visit, general.labels.updated(dated[0].labels) if dated else general.labels)


def _match_person(matches: Matches, general: LabelRow, dated: list[LabelRow], visits: list[Visit]) -> None:
    if not visits:
        matches.unmatched_rows += dated or [general]
        return
    used = []
    for visit in visits:
        fitting = [row for row in dated if _is_of(row, visit)]
        if len(visits) == len(dated) == 1 and not _contradicts(dated[0], visit):
            fitting = dated
        if len(fitting) > 1:  # two sittings on one day
            fitting = [row for row in fitting if visit_tag(row.visit) == split_visit_name(visit.file_id).tag] or fitting
        if len(fitting) == 1:
            matches.give(visit, fitting[0].labels)
            used += fitting
        elif dated and visit.id not in matches.labels:
            matches.notices.append(_undecided(visit, fitting or dated))
    matches.unmatched_rows += [row for row in dated if row not in used]
    lasting = general.labels
    if len(visits) > 1 and (lasting.phq is not None or "depressed" in lasting.columns):
        ids = listed([visit.id for visit in visits])
        matches.notices.append(f"The score of {general.id} was not used: its row has no date to choose among {ids}.")
        columns = {name: value for name, value in lasting.columns.items() if name != "depressed"}
        lasting = replace(lasting, phq=None, phq_version=None, columns=columns)
    for visit in visits:
        matches.give(visit, replace(lasting, person=lasting.person or visit.labels.person or general.id))


def _days(visit: Visit) -> frozenset[str]:
    return frozenset([visit.labels.date]) if visit.labels.date else split_visit_name(visit.file_id).dates


def _is_of(row: LabelRow, visit: Visit) -> bool:
    if row.labels.date and _days(visit):
        return row.labels.date in _days(visit)
    return bool(row.visit) and visit_tag(row.visit) == split_visit_name(visit.file_id).tag


def _contradicts(row: LabelRow, visit: Visit) -> bool:
    can_be_compared = (row.labels.date and _days(visit)) or (row.visit and split_visit_name(visit.file_id).tag)
    return bool(can_be_compared) and not _is_of(row, visit)


def _undecided(visit: Visit, rows: Sequence[LabelRow]) -> str:
    occasions = " or ".join(row.labels.date or row.visit for row in rows[:6])
    if _days(visit):
        days = " or ".join(sorted(_days(visit)))
        return f"{visit.id} is of {days}, and the rows of {rows[0].id} are of {occasions}; make the dates agree."
    return f"{visit.id} could be the visit of {occasions}; give it a date, or put the date in its file's name."
