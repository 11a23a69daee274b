"""Applies label tables to the recordings of a study, and to those on their way in."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from vowelscope.common.errors import VowelscopeError
from vowelscope.inputs.files import UserFile
from vowelscope.inputs.label_matching import Visit, match_visits
from vowelscope.inputs.label_reading import LabelReading, check_columns_exist, read_label_tables
from vowelscope.inputs.label_tables.choices import LabelChoices
from vowelscope.inputs.labels import Labels
from vowelscope.inputs.names import exact_id, listed
from vowelscope.study.filing import added_to, relabel
from vowelscope.study.store import Record, Study

type TableSource = str | Path | UserFile


def preview_labels(study: Study, tables: Sequence[TableSource], choices: LabelChoices = LabelChoices()) -> LabelReading:
    """How `apply_label_tables` would read these tables. Changes nothing.

    Raises:
        LabelQuestionError: If a table can be read in more than one way.
        VowelscopeError: If it cannot be read.

    Example:
        >>> print(preview_labels(study, ["clinic.xlsx"], LabelChoices(columns={"phq": "Score"})))
    """
    visits = [Visit(record.id, record.file_id, record.labels) for record in study.register.all()]
    files = _files(tables)
    check_columns_exist(files, choices)
    return read_label_tables(files, visits, choices)


def apply_label_tables(
    study: Study,
    tables: Sequence[TableSource],
    choices: LabelChoices = LabelChoices(),
    *,
    on_reading: Callable[[LabelReading], object] = lambda _: None,
) -> int:
    """Adds to the labels that the recordings have, and gives the number of recordings that the tables name.

    `on_reading` is told how the tables were read before anything changes. Raises as `preview_labels` does.
    """
    with study.writing():
        reading = preview_labels(study, tables, choices)
        on_reading(reading)
        if not reading.labels:
            raise VowelscopeError(
                f"No id in {reading.tables[0].name} is that of a recording in the study; make them agree."
            )
        named = [record for record in study.register.all() if record.id in reading.labels]
        relabel(study, [(record, added_to(study, record, reading.labels[record.id])) for record in named])
    return len(named)


def _files(tables: Sequence[TableSource]) -> list[UserFile]:
    return [table if isinstance(table, UserFile) else UserFile.read(Path(table)) for table in tables]


class RowsForFiles:
    """What the tables of a batch say of each of its files."""

    def __init__(self, study: Study, tables: Sequence[TableSource], choices: LabelChoices = LabelChoices()) -> None:
        self._study = study
        self._tables = _files(tables)
        self._choices = choices
        self._arriving: list[Visit] = []
        self.reading: LabelReading | None = None

    def match(
        self, file_ids: Sequence[str], typed: Labels = Labels(), folders: Mapping[str, str] | None = None
    ) -> None:
        """`typed` holds for every file; it and the name of a file's folder may say whose visit it is."""
        folders = folders or {}
        self._arriving = [Visit(name, name, typed, folders.get(name, "")) for name in dict.fromkeys(file_ids)]
        self.reading = self._read() if self._tables else None

    def _read(self) -> LabelReading:
        """The study's other recordings take their own rows first, or a row for 01 could go to a new 001."""
        names = {exact_id(visit.id) for visit in self._arriving}
        records = self._study.register.all()
        stored = [Visit(record.id, record.id, record.labels) for record in records if exact_id(record.id) not in names]
        whole = read_label_tables(self._tables, [*self._arriving, *stored], self._choices)
        arriving = dict.fromkeys(visit.id for visit in self._arriving)
        taken = {exact_id(record.id) for record in records} & names
        second_names = {exact_id(self._study.register.free_name(name)) for name in taken}  # such as P001-2
        held = [visit.id for visit in stored if visit.id in whole.labels]
        notice = f"Rows for recordings that are not among these files were not applied: {listed(held)}."
        return replace(
            whole,
            labels={name: whole.labels[name] for name in arriving if name in whole.labels},
            unmatched_rows=[row for row in whole.unmatched_rows if exact_id(row) not in second_names],
            unmatched_recordings=[name for name in whole.unmatched_recordings if name in arriving],
            notices=[*whole.notices, notice] if held else whole.notices,
        )

    def check_any_match(self) -> None:
        if self.reading is None or self.reading.labels or not self._arriving:
            return
        stems = {exact_id(row.id).rpartition("-")[0] for row in self.reading.rows}  # P001-2 is a second P001
        if not any(exact_id(visit.id) in stems for visit in self._arriving):
            raise VowelscopeError(
                f"No id in {self.reading.tables[0].name} is a recording's name, such as {self._arriving[0].id}; "
                "make them agree."
            )

    def by_file_name(self, file_id: str) -> Labels:
        return self.reading.labels.get(file_id, Labels()) if self.reading else Labels()

    def row_for(self, file_id: str, study_id: str) -> Labels:
        """Where files share a name, a row for the id in the study comes before one for that name."""
        if self.reading and exact_id(study_id) != exact_id(file_id):
            own_rows = [row for row in self.reading.rows if exact_id(row.id) == exact_id(study_id)]
            if own_rows:
                return match_visits(own_rows, [Visit(study_id, study_id)], self._choices.preferred).labels[study_id]
        row = self.by_file_name(file_id)
        namesakes = self._study.register.from_files_named(file_id)
        described = [record.id for record in namesakes if _describes(row, record)]
        if described and study_id not in described:
            raise VowelscopeError(
                f"The label table's row {file_id} describes {described[0]}, another recording with that file name; "
                f"give this one a row with the id {study_id}."
            )
        return row


def _describes(row: Labels, record: Record) -> bool:
    if row.person and record.labels.person and row.person.casefold() != record.labels.person.casefold():
        return False
    if row.date and record.labels.date:
        return row.date == record.labels.date
    return row.phq is not None and row.phq == record.labels.phq
