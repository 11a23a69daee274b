"""A person's visits, a row each, and the note for their record."""

import streamlit as st

from vowelscope.clinic.changes import Change, all_from_baseline, marked
from vowelscope.clinic.series import Series, Visit
from vowelscope.dashboard import view_state
from vowelscope.dashboard.label_form import edit_labels
from vowelscope.dashboard.widgets import download, literal
from vowelscope.dashboard.workspace import Workspace
from vowelscope.views import visit_sentences as say
from vowelscope.views.chart_note import note_of


def show_visits(workspace: Workspace, series: Series) -> None:
    """The latest first."""
    for visit in reversed(series.visits):
        row = st.container(border=True, key=f"visit-{visit.key}")
        when, what, actions = row.columns([3, 9, 3], vertical_alignment="center")
        phq = "" if visit.phq is None else f" · PHQ {visit.phq}"
        when.markdown(f"**Visit {series.number(visit)}** · {say.day(visit.date)}  \n:gray[{literal(visit.id)}{phq}]")
        what.markdown("  \n".join(map(literal, _findings(series, visit))))
        with actions.container(horizontal=True, horizontal_alignment="right"):
            if not workspace.study.read_only:
                with st.popover("Edit", key=f"edit-{visit.key}"):
                    edit_labels(workspace, visit.id)
            if st.button("Listen", key=f"listen-{visit.key}", icon=":material/hearing:"):
                view_state.open_explanation(visit.id, recording_key=visit.key)


def chart_note_menu(workspace: Workspace, series: Series) -> None:
    note = note_of(series, synthetic=workspace.study.read_only)
    with st.popover("Chart note", icon=":material/clinical_notes:"):
        download("The page to print", note.as_html, "chart-note.html", type="primary")
        st.caption("Or copy the same as text. Neither holds audio, a transcript or a model's score.")
        st.code(note.as_text(), language=None, height=320, wrap_lines=True)


def _findings(series: Series, visit: Visit) -> list[str]:
    verdicts = all_from_baseline(series, visit)
    changes = marked(verdicts)
    if visit in series.baseline:
        lines = ["This is the baseline." if len(series.baseline) == 1 else "This is part of the baseline."]
    elif visit not in series.follow_ups:
        lines = ["This comes before the end of the baseline."]
    elif changes:
        lines = [f"Since the baseline: {say.named(changes)}."]
    elif any(isinstance(verdict, Change) for verdict in verdicts):
        lines = ["Since the baseline: no marked change."]
    else:
        lines = []

    since_last = say.about_visit(series, visit)
    if since_last and series.baseline != [series.visits[series.number(visit) - 2]]:
        lines.append(f"Since the visit before: {since_last}.")
    return [*lines, *say.about_not_compared(verdicts)] or ["Nothing could be compared."]
