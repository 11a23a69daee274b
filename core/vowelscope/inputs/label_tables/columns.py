"""Which column of a label table is what."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from vowelscope.inputs.label_tables.cells import is_blank
from vowelscope.inputs.label_tables.choices import NO_COLUMN, ROLES, SUM_OF_ITEMS, LabelChoices, LabelQuestionError
from vowelscope.inputs.label_tables.phq import Phq, find_phq, mentions_phq
from vowelscope.inputs.label_tables.titles import holds_ids, role_of, title_words
from vowelscope.inputs.names import loose_id
from vowelscope.inputs.tables import Table, column_key

_NOT_NAMES = {"yes", "no", "y", "n", "true", "false", "patient", "participant", "control"}
_QUALTRICS_TITLES = {"StartDate", "ResponseId", "RecordedDate"}

type _Candidates = Mapping[str, Sequence[tuple[int, int]]]  # by role: the rank and position of each column


class NoIdColumnError(LabelQuestionError):
    """No title says that its column holds the ids."""


@dataclass(frozen=True)
class Columns:
    """Positions in the table."""

    roles: Mapping[str, int]  # of id, person, sex, date, depressed and visit
    phq: Phq


def header_rating(cells: list[str], chosen: Collection[str] = ()) -> int:
    """How many kinds of column a row names. `chosen` are the keys of the columns that the user has named."""
    is_a_caption = len(cells) == 2 and cells[0].endswith(":") and not cells[1].endswith(":")  # "Date:" and a date
    if len(cells) < 2 or is_a_caption:
        return 0
    kinds = {found[0] for cell in cells if (found := role_of(cell)) and found != ("sex", 2)}
    kinds |= {"phq" for cell in cells if mentions_phq(cell)}
    return len(kinds | {column_key(cell) for cell in cells}.intersection(chosen))


def with_one_header(table: Table) -> tuple[Table, bool]:
    """Qualtrics puts each column's name, its question and an import code above the data. Also: whether it did."""
    names = table.header
    questions = None
    rows = table.rows
    just_above = table.above[-1][1] if table.above else []
    if _is_import_row(rows[:1]) or _QUALTRICS_TITLES.intersection(just_above):
        names = just_above or names
        questions = table.header
    elif _is_import_row(rows[1:2]) or (rows and _spells_out(names, rows[0][1])):
        questions = rows[0][1]
        rows = rows[1:]
    if questions is None:
        return replace(table, header=_distinct(names, table)), False
    titles = []
    for index, name in enumerate(names):
        question = questions[index] if index < len(questions) else ""
        says_more = not _is_known(name) and _is_known(question)
        is_version = mentions_phq(question) and column_key(name) == "phq"
        titles.append(question if says_more or is_version else name)
    return replace(table, header=_distinct(titles, table), rows=rows[1:] if _is_import_row(rows[:1]) else rows), True


def find_columns(table: Table, choices: LabelChoices, known_ids: Collection[str]) -> Columns:
    """`known_ids` are the `loose_id`s of the recordings and people at hand, which show where the ids are."""
    chosen = {role: _chosen(table, choices.names(role)) for role in ROLES}
    candidates = defaultdict(list)
    for index, title in enumerate(table.header):
        found = role_of(title)
        if found and index not in chosen.values():
            candidates[found[0]].append((found[1], index))
    roles = {role: index for role, index in chosen.items() if isinstance(index, int) and role != "phq"}
    if "id" not in roles:
        roles["id"] = _id_column(table, candidates, known_ids, person=roles.get("person"))
    if chosen["person"] is None and (person := _person_column(table, candidates, roles["id"])) is not None:
        roles["person"] = person
    for role in ("sex", "date", "depressed", "visit"):
        if chosen.get(role) is None and candidates[role]:
            roles[role] = _best(table, role, candidates[role])
    return Columns(roles, find_phq(table, chosen["phq"]))


def _distinct(titles: Sequence[str], table: Table) -> list[str]:
    """So that the user can choose between two columns of one name, or one that has none."""
    distinct: list[str] = []
    for index, title in enumerate(titles):
        if title in distinct and title:
            title = f"{title} (column {index + 1})"
        elif not title and any(table.column(index)):
            title = f"column {index + 1}"
        distinct.append(title)
    return distinct


def _spells_out(names: Sequence[str], cells: Sequence[str]) -> bool:
    """Whether a row holds titles again, as `Participant ID` under `id`, or `Start Date` under `StartDate`."""
    for name, cell in zip(names, cells, strict=False):
        if name in _QUALTRICS_TITLES and column_key(name) == column_key(cell):
            return True
    ids = [cell for name, cell in zip(names, cells, strict=False) if holds_ids(name)]
    return bool(ids) and all(map(holds_ids, ids)) and header_rating(list(cells)) > 1


def _is_import_row(rows: Sequence[tuple[int, list[str]]]) -> bool:
    return any("ImportId" in cells[0] for _, cells in rows)


def _is_known(title: str) -> bool:
    return role_of(title) is not None or mentions_phq(title)


def _chosen(table: Table, names: Sequence[str]) -> int | str | None:
    """The first of the user's names that this table has."""
    keys = [column_key(title) for title in table.header]
    for name in names:
        if name in table.header:
            return table.header.index(name)
        if name in ("", NO_COLUMN, SUM_OF_ITEMS):
            return name or NO_COLUMN
        if keys.count(column_key(name)) == 1:
            return keys.index(column_key(name))
    return None


def _id_column(table: Table, candidates: _Candidates, known_ids: Collection[str], person: int | None) -> int:
    ranked = [index for role in ("id", "file", "person") for _, index in sorted(candidates[role])]
    ranked += [] if person is None else [person]
    if not ranked:
        cause = f"{table.name} has no column named id, and does not say which one names the recordings"
        unknown = [title for title in table.header if title and not _is_known(title)]
        raise NoIdColumnError(cause, "id", unknown or table.header)
    ids = {index: [loose_id(cell) for cell in table.column(index)] for index in ranked}
    hits = {index: len(set(ids[index]).intersection(known_ids)) for index in ranked}
    files = [index for _, index in candidates["file"] if hits[index]]
    best = max(files or ranked, key=hits.__getitem__)
    for rival in files or ranked:
        crossed = any(a != b and a in known_ids and b in known_ids for a, b in zip(ids[best], ids[rival], strict=True))
        is_twin = title_words(table.header[rival]) == title_words(table.header[best]) and ids[rival] != ids[best]
        is_plain = column_key(table.header[best]) == "id"
        if is_twin or (crossed and hits[rival] == hits[best] and not is_plain):
            raise _two_columns(table, "id", [best, rival])
    return best


def _person_column(table: Table, candidates: _Candidates, id_column: int) -> int | None:
    """A row's number is not a person, so `id` beside a file's name counts only if it repeats."""
    people = [(rank, index) for rank, index in candidates["person"] if index != id_column]
    people = [(rank, index) for rank, index in people if not _is_yes_or_no(table.column(index))]
    if any(index == id_column for _, index in candidates["person"]):
        people = [(rank, index) for rank, index in people if rank == 0]
    if not people and any(index == id_column for _, index in candidates["file"]):
        repeats = {index for _, index in candidates["id"] if len(set(table.column(index))) < len(table.rows)}
        people = [(rank, index) for rank, index in candidates["id"] if rank == 1 or index in repeats]
    if not people:
        return None
    first = min(people)
    # Two columns that group the rows alike name the same people.
    unlike = [other for other in people if _grouping(table, other[1]) != _grouping(table, first[1])]
    return _best(table, "person", [first, *unlike])


def _is_yes_or_no(cells: Sequence[str]) -> bool:
    """A column named Patient may say whether someone is one."""
    values = {column_key(cell) for cell in cells} - {""}
    return values == {"0", "1"} or (bool(values) and values <= _NOT_NAMES)


def _grouping(table: Table, index: int) -> list[int]:
    numbers: dict[str, int] = {}
    return [numbers.setdefault(cell, len(numbers)) for cell in table.column(index)]


def _best(table: Table, role: str, candidates: Sequence[tuple[int, int]]) -> int:
    """The most certain title, unless another is as certain and holds other values."""
    filled = [found for found in candidates if not all(map(is_blank, table.column(found[1])))] or candidates
    best_rank, best = min(filled)
    rivals = [index for rank, index in filled if rank == best_rank and table.column(index) != table.column(best)]
    if rivals and role in ROLES:
        raise _two_columns(table, role, [best, *rivals])
    return best


def _two_columns(table: Table, role: str, columns: Sequence[int]) -> LabelQuestionError:
    names = [table.header[index] for index in columns]
    return LabelQuestionError(f"In {table.name}, {' and '.join(names)} could each be {ROLES[role]}", role, names)
