"""Label tables on the page: how they were read, the questions that they leave open, and applying them."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import PureWindowsPath

import pandas as pd
import streamlit as st

from vowelscope.common.errors import VowelscopeError
from vowelscope.dashboard.actions import action_button
from vowelscope.dashboard.widgets import literal, user_errors
from vowelscope.dashboard.workspace import Workspace
from vowelscope.inputs.files import UserFile
from vowelscope.inputs.label_reading import LabelReading, column_titles
from vowelscope.inputs.label_tables.choices import NO_COLUMN, ROLES, SUM_OF_ITEMS, LabelChoices, LabelQuestionError
from vowelscope.inputs.labels import Labels
from vowelscope.study.labelling import apply_label_tables, preview_labels
from vowelscope.study.store import Study

_ROLE_NAMES = {
    "id": "Id",
    "person": "Person",
    "sex": "Sex",
    "phq": "PHQ score",
    "date": "Date",
    "depressed": "Depressed",
}
_QUESTIONS = {
    "date_order": "Which comes first?",
    "female_code": "Which number is female?",
    "prefer": "Which of them counts?",
    **{role: f"Which column is {meaning}?" for role, meaning in ROLES.items()},
}
_REMARKS_SHOWN = 6
_NAMES_SHOWN = 12
_NAMES_IN_FULL = 5000

type _Stored = dict[str, Labels]  # by the recording's key


def label_table_upload(workspace: Workspace) -> None:
    round_ = st.session_state.setdefault("labels-round", 0)  # a new key empties the form
    uploads = st.file_uploader(
        "A table with id, and any of sex, PHQ, group, person and date",
        accept_multiple_files=True,
        key=f"labels-{round_}",
    )
    if not uploads:
        return
    key = "-".join(upload.file_id for upload in uploads)
    with user_errors():
        tables = [UserFile(PureWindowsPath(upload.name).name, upload.getvalue()) for upload in uploads]
        choices = choices_for(key)
        try:
            reading = remembered(
                "label-reading",
                (key, choices, workspace.study.revision),
                lambda: preview_labels(workspace.study, tables, choices),
            )
            show_reading(reading)
            show_remarks(reading.remarks)
        except VowelscopeError as problem:
            reading = None
            show_problem(problem, key)
        column_choices(tables, reading, key)
        apply = partial(_apply, workspace, tables, choices, _stored_labels(workspace.study))
        action_button(
            "Apply the labels", f"apply-{key}", apply, type="primary", disabled=not (reading and reading.labels)
        )


def _apply(workspace: Workspace, tables: Sequence[UserFile], choices: LabelChoices, seen: _Stored) -> str:
    """`seen` is what the study held when the table was shown. Recordings that arrived since are labelled too."""
    stored = _stored_labels(workspace.study)
    if any(stored.get(key, labels) != labels for key, labels in seen.items()):
        raise VowelscopeError("Labels have changed since this table was shown; look it over, and apply it again.")
    count = apply_label_tables(workspace.study, tables, choices)
    st.session_state["labels-round"] = st.session_state.get("labels-round", 0) + 1
    return "Labelled 1 recording." if count == 1 else f"Labelled {count:,} recordings."


def _stored_labels(study: Study) -> _Stored:
    return {record.key: record.labels for record in study.register.all()}


def remembered[Value](slot: str, inputs: object, compute: Callable[[], Value]) -> Value:
    """The value of the last run, while its inputs are the same. Each click runs the page again."""
    if st.session_state.get(slot, (None, None))[0] != inputs:
        st.session_state[slot] = (inputs, compute())
    return st.session_state[slot][1]


def choices_for(key: str) -> LabelChoices:
    """What the user has settled about the upload with this key."""
    return st.session_state.get(f"choices-{key}", LabelChoices())


def show_reading(reading: LabelReading) -> None:
    for table in reading.tables:
        first, *others = table.description()
        st.markdown(f":material/table: {literal(first)}")
        if others:
            st.caption(literal(" ".join(others)))
    if reading.labels:
        examples = pd.DataFrame(reading.examples()).rename(columns=str.capitalize).rename(columns={"Phq": "PHQ"})
        st.dataframe(examples.loc[:, examples.ne("").any()], hide_index=True, height="content")
        more = len(reading.labels) - len(examples)
        if more:
            st.caption(f"And {more:,} more.")


def show_remarks(remarks: Callable[[int], list[str]]) -> None:
    """`remarks` takes the most names that a list may have."""
    shown = remarks(_NAMES_SHOWN)[:_REMARKS_SHOWN]
    in_full = remarks(_NAMES_IN_FULL)
    if shown:
        st.warning("  \n".join(map(literal, shown)), icon=":material/info:")
    if in_full != shown:
        st.expander("The whole list").text("\n".join(in_full))


def show_problem(problem: VowelscopeError, key: str) -> None:
    """A question is put with its answers to choose from."""
    if not isinstance(problem, LabelQuestionError):
        st.error(literal(problem))
        return
    widget = f"answer-{key}-{problem.cause}-{choices_for(key)}"
    st.warning(literal(f"{problem.cause}."), icon=":material/help:")
    st.radio(
        _QUESTIONS[problem.about],
        problem.options,
        index=None,
        format_func=literal,
        horizontal=True,
        key=widget,
        on_change=_take_answer,
        args=(key, problem.about, widget),
    )


def column_choices(tables: Sequence[UserFile], reading: LabelReading | None, key: str) -> None:
    """Also without a reading, for a column that was taken for the wrong thing may be what prevents one."""
    titles = remembered("label-titles", key, lambda: column_titles(tables))
    if not titles:
        return
    choices = choices_for(key)
    with st.expander("Change what a column means"):
        for index, (role, name) in enumerate(_ROLE_NAMES.items()):
            if index % 3 == 0:
                places = st.columns(3)
            current = _column_of(role, reading, choices)
            options = list(dict.fromkeys([*titles, *filter(None, [current]), *([] if role == "id" else [NO_COLUMN])]))
            widget = f"column-{key}-{role}-{current}"
            places[index % 3].selectbox(
                name,
                options,
                options.index(current) if current else None,
                placeholder="As found",
                key=widget,
                on_change=_take_answer,
                args=(key, role, widget),
            )
        if choices != LabelChoices():
            st.button("Undo my choices", key=f"undo-{key}", on_click=st.session_state.pop, args=(f"choices-{key}",))


def _column_of(role: str, reading: LabelReading | None, choices: LabelChoices) -> str | None:
    if choices.names(role):
        return choices.names(role)[0]
    if reading is None:
        return None
    found = [table.roles[role] for table in reading.tables if role in table.roles]
    is_summed = role == "phq" and any(table.phq_items for table in reading.tables)
    return found[0] if found else SUM_OF_ITEMS if is_summed else NO_COLUMN


def _take_answer(key: str, about: str, widget: str) -> None:
    if st.session_state[widget] is not None:
        st.session_state[f"choices-{key}"] = choices_for(key).answered(about, st.session_state[widget])
