"""Label tables laid beside recordings: what each recording is given, and an account that a user can check."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from vowelscope.common.errors import VowelscopeError
from vowelscope.inputs.files import UserFile
from vowelscope.inputs.label_matching import Visit, known_ids, match_visits
from vowelscope.inputs.label_tables.choices import NO_COLUMN, ROLES, SUM_OF_ITEMS, LabelChoices
from vowelscope.inputs.label_tables.columns import NoIdColumnError, header_rating, with_one_header
from vowelscope.inputs.label_tables.rows import LabelRow, LabelTable, read_rows
from vowelscope.inputs.labels import Labels
from vowelscope.inputs.names import listed
from vowelscope.inputs.tables import HeaderRating, column_key, read_tables

_SHOWN_ROWS = 3


class Example(NamedTuple):
    """A recording's labels in words. Empty is unknown."""

    recording: str
    person: str
    sex: str
    phq: str
    depressed: str
    date: str


@dataclass(frozen=True)
class LabelReading:
    """How label tables were understood. `str(reading)` says it in a few lines."""

    tables: Sequence[LabelTable]
    labels: Mapping[str, Labels]  # by the recording's id
    unmatched_rows: Sequence[str]
    unmatched_recordings: Sequence[str]
    notices: Sequence[str]

    @property
    def rows(self) -> list[LabelRow]:
        return [row for table in self.tables for row in table.rows]

    def examples(self, count: int = _SHOWN_ROWS) -> list[Example]:
        return [_example(recording, self.labels[recording]) for recording in list(self.labels)[:count]]

    def remarks(self, most: int = 50) -> list[str]:
        """All that was left over or left out, with at most `most` names in a list."""
        remarks = []
        if self.unmatched_rows:
            remarks.append(f"Rows without a recording: {listed(self.unmatched_rows, most=most)}.")
        if self.unmatched_recordings:
            remarks.append(f"Recordings without a row: {listed(self.unmatched_recordings, most=most)}.")
        remarks += self.notices[:most]
        if len(self.notices) > most:
            remarks.append(f"And {len(self.notices) - most:,} more such remarks.")
        return remarks

    def __str__(self) -> str:
        examples = []
        for example in self.examples():
            known = [f"{name} {value}" for name, value in example._asdict().items() if value and name != "recording"]
            examples.append(f"  {example.recording}: {', '.join(known) or 'other labels only'}")
        columns = [line for table in self.tables for line in table.description()]
        return "\n".join([*columns, *examples, *self.remarks()])


def read_label_tables(
    files: Sequence[UserFile],
    visits: Sequence[Visit],
    choices: LabelChoices = LabelChoices(),
) -> LabelReading:
    """Reads the tables and matches their rows to the visits. Changes nothing.

    Raises LabelQuestionError where two readings are possible, and VowelscopeError where none is.
    """
    tables, notices = _read(files, choices, known_ids(visits))
    matches = match_visits([row for table in tables for row in table.rows], visits, choices.preferred)
    for table in tables:
        notices += [f"{table.name}: {notice}" for notice in table.notices]
    return LabelReading(
        tables=tables,
        labels={visit.id: matches.labels[visit.id] for visit in visits if visit.id in matches.labels},
        unmatched_rows=[_row_name(row) for row in matches.unmatched_rows],
        unmatched_recordings=[visit.id for visit in visits if visit.id not in matches.labels],
        notices=notices + matches.notices,
    )


def column_titles(files: Sequence[UserFile], choices: LabelChoices = LabelChoices()) -> list[str]:
    """Of all tables that have a header, whether or not their rows can be read."""
    titles = []
    for file in files:
        with suppress(VowelscopeError):
            sheets, _ = read_tables(file, _rating(choices))
            titles += [title for sheet in sheets for title in with_one_header(sheet)[0].header if title]
    return list(dict.fromkeys(titles))


def check_columns_exist(files: Sequence[UserFile], choices: LabelChoices) -> None:
    """A misspelt choice must not leave the table to be read as if there were none."""
    chosen = _chosen_titles(choices)
    titles = column_titles(files, choices) if chosen else []
    for name in sorted(chosen):
        if column_key(name) not in map(column_key, titles):
            advice = f"choose from {listed(titles, most=30)}" if titles else "give the table that has it"
            raise VowelscopeError(f"No label table has a column named {name}; {advice}.")


def _chosen_titles(choices: LabelChoices) -> set[str]:
    return {name for role in ROLES for name in choices.names(role)} - {"", NO_COLUMN, SUM_OF_ITEMS}


def _rating(choices: LabelChoices) -> HeaderRating:
    return partial(header_rating, chosen={column_key(name) for name in _chosen_titles(choices)})


def _read(files: Sequence[UserFile], choices: LabelChoices, ids: set[str]) -> tuple[list[LabelTable], list[str]]:
    tables = []
    notices = []
    for file in files:
        sheets, unread = read_tables(file, _rating(choices))
        unread += [f"{sheet.name} has no rows." for sheet in sheets if not sheet.rows]
        read = []
        without_ids = []
        for sheet in (sheet for sheet in sheets if sheet.rows):
            try:
                read.append(read_rows(sheet, choices, ids))
            except NoIdColumnError as question:  # such as a sheet that explains the codes
                without_ids.append(question)
                unread.append(f"{sheet.name} has no column of ids, and was not read.")
        if not read:
            raise without_ids[0] if without_ids else _no_table(file)
        tables += read
        notices += unread
    return tables, notices


def _no_table(file: UserFile) -> VowelscopeError:
    return VowelscopeError(f"{file.name} has no rows under an id column; name the recordings' column `id`.")


def _example(recording: str, labels: Labels) -> Example:
    depressed = {True: "yes", False: "no", None: ""}[labels.depressed]
    phq = "" if labels.phq is None else str(labels.phq)
    return Example(recording, labels.person or "", labels.sex or "", phq, depressed, labels.date or "")


def _row_name(row: LabelRow) -> str:
    occasion = row.labels.date or row.visit
    return f"{row.id} ({occasion})" if occasion else row.id
