"""How the files of an upload will be read, shown before the analysis starts."""

from collections.abc import Callable
from dataclasses import replace

from vowelscope.common.errors import VowelscopeError
from vowelscope.dashboard.label_tables import (
    choices_for,
    column_choices,
    remembered,
    show_problem,
    show_reading,
    show_remarks,
)
from vowelscope.dashboard.workspace import Workspace
from vowelscope.inputs.label_tables.choices import LabelQuestionError
from vowelscope.inputs.labels import Labels
from vowelscope.study.intake import Intake, read_intake


def show_intake(workspace: Workspace, key: str, look_through: Callable[[], Intake], typed: Labels) -> bool:
    """Whether the analysis may start: not while a question is open, or a table that was given cannot be used.

    `key` stands for the upload. `choices_for(key)` gives what the user settles here.
    """
    try:
        intake = remembered("upload-intake", key, look_through)
    except VowelscopeError as problem:
        show_problem(problem, key)
        return False
    choices = choices_for(key)
    labels = None
    try:
        reading, rows = remembered(
            "upload-reading",
            (key, typed, choices, workspace.study.revision),
            lambda: read_intake(workspace.study, intake, typed, choices),
        )
        labels = reading.labels
        questions = [problem for problem in reading.table_problems if isinstance(problem, LabelQuestionError)]
        reading = replace(reading, table_problems=[p for p in reading.table_problems if p not in questions])
        if labels:
            show_reading(labels)
        show_remarks(reading.remarks)
        rows.check_any_match()
        problems: list[VowelscopeError] = [*questions]
    except VowelscopeError as problem:
        problems = [problem]
    if problems:
        show_problem(problems[0], key)
    column_choices(intake.tables, labels, key)
    return not problems
