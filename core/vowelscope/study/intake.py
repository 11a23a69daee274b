"""What a batch makes of the files that were handed over, said before any work is done."""

import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from vowelscope.common.errors import VowelscopeError
from vowelscope.inputs.corpus import Corpus, survey
from vowelscope.inputs.files import UserFile
from vowelscope.inputs.label_reading import LabelReading, check_columns_exist
from vowelscope.inputs.label_tables.choices import LabelChoices
from vowelscope.inputs.labels import Labels
from vowelscope.inputs.names import listed
from vowelscope.study.labelling import RowsForFiles
from vowelscope.study.store import Study


class Intake(NamedTuple):
    """All that a reading needs of the files, held in memory so that they can be read again in another way."""

    folders: Mapping[str, str]  # the name of each recording's folder, by its id
    tables: Sequence[UserFile]
    tables_were_found: bool  # in a folder or archive; the user did not name them
    unused: Sequence[str]


@dataclass(frozen=True)
class BatchReading:
    """How the files of a batch were understood. `str(reading)` says it in a few lines."""

    recordings: Sequence[str]
    labels: LabelReading | None
    unused: Sequence[str]  # files, with the reason where that is not plain
    table_problems: Sequence[VowelscopeError] = ()  # with tables that were found among the files, and so not used

    def remarks(self, most: int = 50) -> list[str]:
        """All that was left over or left out, with at most `most` names in a list."""
        return [*self._file_remarks(most), *(self.labels.remarks(most) if self.labels else ())]

    def _file_remarks(self, most: int = 20) -> list[str]:
        remarks = [f"Labels not used: {problem}" for problem in self.table_problems]
        return [*remarks, f"Files not used: {listed(self.unused, most=most)}."] if self.unused else remarks

    def __str__(self) -> str:
        return "\n".join([str(self.labels), *self._file_remarks()] if self.labels else self._file_remarks())


def preview_files(
    paths: Sequence[str | Path],
    study: Study,
    *,
    labels: Labels = Labels(),
    label_tables: Sequence[str | Path] = (),
    choices: LabelChoices = LabelChoices(),
) -> BatchReading:
    """How `analyze_files` would read these files and tables. Analyses nothing, and raises as it does."""
    return read_intake(study, look_through(paths, label_tables), labels, choices)[0]


def look_through(paths: Sequence[str | Path], label_tables: Sequence[str | Path] = ()) -> Intake:
    """Without unpacking any sound."""
    given = [Path(path).absolute() for path in paths]
    with tempfile.TemporaryDirectory() as scratch:
        corpus = survey(given, Path(scratch), names_only=True)
        if corpus.problems and not corpus.sources:
            raise corpus.problems[0]
        return intake_of(corpus, given, label_tables)


def intake_of(corpus: Corpus, paths: Sequence[Path], label_tables: Sequence[str | Path]) -> Intake:
    """Tables that the user named come before those that lie among the recordings."""
    named = [Path(table).absolute() for table in label_tables]
    named += [table for table in corpus.label_tables if table in paths and table not in named]
    found = [table for table in corpus.label_tables if table not in named]
    passed_over = [f"{table.name} (another label table was given)" for table in found] if named else []
    unused = [name for name in corpus.unused if not any(name.startswith(f"{table.name} (") for table in named)]
    return Intake(
        folders={source.id: source.audio.parent.name for source in corpus.sources},
        tables=[UserFile.read(table) for table in named or found],
        tables_were_found=not named,
        unused=[*passed_over, *unused],
    )


def read_intake(
    study: Study, intake: Intake, typed: Labels, choices: LabelChoices
) -> tuple[BatchReading, RowsForFiles]:
    """A table that the user named has to be readable. One that was only found never holds up the analysis."""

    def matched(tables: Sequence[UserFile]) -> RowsForFiles:
        rows = RowsForFiles(study, tables, choices)
        rows.match(list(intake.folders), typed, intake.folders)
        return rows

    check_columns_exist(intake.tables, choices)
    if intake.tables_were_found:
        rows, problems = _from_found_tables(intake.tables, matched)
    else:
        rows = matched(intake.tables)
        problems = []
    return BatchReading(list(intake.folders), rows.reading, intake.unused, problems), rows


def _from_found_tables(
    tables: Sequence[UserFile], matched: Callable[[Sequence[UserFile]], RowsForFiles]
) -> tuple[RowsForFiles, list[VowelscopeError]]:
    usable = []
    problems = []
    for table in tables:
        try:
            _check_gives_labels(matched([table]), table)
            usable.append(table)
        except VowelscopeError as problem:
            problems.append(problem)
    try:
        return matched(usable), problems
    except VowelscopeError as problem:  # the tables disagree
        return matched([]), [problem, *problems]


def _check_gives_labels(rows: RowsForFiles, table: UserFile) -> None:
    """A table of features has ids too."""
    rows.check_any_match()
    given = rows.reading.labels.values() if rows.reading else ()
    if not any(labels.sex or labels.date or labels.person or labels.depressed is not None for labels in given):
        raise VowelscopeError(
            f"{table.name} gives no sex, score, group, person or date; name it as the label table to use it anyway."
        )
