"""A person's visits, as rows and as charts, and the note for their record."""

from collections.abc import Sequence

import streamlit as st

from vowelscope.clinic.series import Series, load_series
from vowelscope.dashboard import view_state
from vowelscope.dashboard.label_form import edit_labels
from vowelscope.dashboard.player import show_view
from vowelscope.dashboard.widgets import download, user_errors
from vowelscope.dashboard.workspace import Workspace
from vowelscope.study.store import Study
from vowelscope.views.chart_note import note_of
from vowelscope.views.courses import courses_view
from vowelscope.views.lists import visits_view


def show_visits(workspace: Workspace, series: Series) -> None:
    names = {visit.key: visit.id for visit in reversed(series.visits)}
    if not names:
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.subheader("Each visit", anchor=False)
        if not workspace.study.read_only:
            _edit_menu(workspace, series, names)
    with user_errors(stop=True):
        opened = show_view(workspace.cached(_visits, series.person), "visit-list")
    if opened in names:
        view_state.open_explanation(names[opened], recording_key=opened)


def show_courses(workspace: Workspace, series: Series, names: Sequence[str], key: str) -> None:
    with user_errors(stop=True):
        show_view(workspace.cached(_courses, series.person, tuple(names)), key)


def _courses(study: Study, person: str, names: Sequence[str]) -> str:
    return courses_view(load_series(study, person), names)


def _visits(study: Study, person: str) -> str:
    return visits_view(load_series(study, person))


def _edit_menu(workspace: Workspace, series: Series, names: dict[str, str]) -> None:
    """`names` are by key, so that a choice stays with its visit when their order changes."""
    person = workspace.record(series.visits[0].id).person
    menu = st.popover("Edit a visit", icon=":material/edit:", key=f"edit-menu-{person.key}", on_change="rerun")
    if menu.open:
        with menu:
            key = st.selectbox("Visit", names, format_func=names.__getitem__, key=f"edited-visit-{person.key}")
            edit_labels(workspace, names[key])


def chart_note_menu(workspace: Workspace, series: Series) -> None:
    menu = st.popover("Chart note", icon=":material/clinical_notes:", key="chart-note", on_change="rerun")
    if not menu.open:
        return
    note = note_of(series, synthetic=workspace.study.read_only)
    with menu:
        download("The page to print", note.as_html, "chart-note.html", type="primary")
        st.caption("Or copy the same as text. Neither holds audio, a transcript or a model's score.")
        st.code(note.as_text(), language=None, height=320, wrap_lines=True)
