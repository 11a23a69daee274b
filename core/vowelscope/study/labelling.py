"""Applies label tables to the recordings of a study, and to those on their way in."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from vowelscope.common.errors import VowelscopeError
from vowelscope.inputs.label_matching import Visit, match_rows
from vowelscope.inputs.labels import Labels, read_labels
from vowelscope.inputs.names import exact_id
from vowelscope.study.filing import added_to, relabel
from vowelscope.study.store import Record, Study


def apply_label_tables(study: Study, tables: Sequence[str | Path]) -> int:
    """Adds to the labels that the recordings have. Gives the number of recordings that the tables name."""
    rows = read_labels(*map(Path, tables))
    with study.writing():
        records = study.register.all()
        matched = match_rows(rows, [Visit(record.id, record.file_id, record.labels) for record in records])
        if not matched:
            raise VowelscopeError(
                f"No id in {Path(tables[0]).name} is that of a recording in the study; make them agree."
            )
        named = [record for record in records if record.id in matched]
        relabel(study, [(record, added_to(study, record, matched[record.id])) for record in named])
    return len(matched)


class RowsForFiles:
    """What the tables of a batch say of each of its files."""

    def __init__(self, study: Study, tables: Sequence[str | Path]) -> None:
        self._study = study
        self._tables = list(map(Path, tables))
        self._rows = read_labels(*self._tables)
        self._matched: Mapping[str, Labels] = {}

    def match(self, file_ids: Sequence[str]) -> None:
        """The study's other recordings take their own rows first, or a row for 01 could go to a new 001."""
        arriving = set(map(exact_id, file_ids))
        stored = [name for name in self._study.ids() if exact_id(name) in self._rows.keys() - arriving]
        self._matched = match_rows(self._rows, [Visit(name, name) for name in dict.fromkeys([*file_ids, *stored])])
        stems = {row.rpartition("-")[0] for row in self._rows}  # P001-2 is a second file named P001
        if self._rows and file_ids and not any(name in self._matched or exact_id(name) in stems for name in file_ids):
            raise VowelscopeError(
                f"No id in {self._tables[0].name} is a recording's name, such as {file_ids[0]}; make them agree."
            )

    def by_file_name(self, file_id: str) -> Labels:
        return self._matched.get(file_id, Labels())

    def row_for(self, file_id: str, study_id: str) -> Labels:
        """Where files share a name, a row for the id in the study comes before one for that name."""
        if exact_id(study_id) != exact_id(file_id) and exact_id(study_id) in self._rows:
            return self._rows[exact_id(study_id)]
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
