"""Editing who a recording is of, when it was made, and their questionnaire."""

import datetime
from dataclasses import replace

import streamlit as st

from vowelscope.common.sex import SEXES
from vowelscope.dashboard.actions import action_button
from vowelscope.dashboard.workspace import Workspace
from vowelscope.inputs.labels import HIGHEST_PHQ, Labels
from vowelscope.study.edits import set_labels
from vowelscope.views.visit_sentences import questionnaire_name

_EARLIEST = datetime.date(1950, 1, 1)
_FIELDS = ("sex", "person", "date", "phq", "version")


def label_fields(labels: Labels, key: str) -> Labels:
    """The values go in through the session, since Streamlit will not empty a field that has a default."""
    day = datetime.date.fromisoformat(labels.date) if labels.date else None
    values = (labels.sex, labels.person or "", day, labels.phq, labels.phq_version)
    for field, value in zip(_FIELDS, values, strict=True):
        st.session_state.setdefault(f"{field}-{key}", value)
    with st.grid(len(_FIELDS), min_column_width=140):
        st.text_input("Person", key=f"person-{key}", placeholder="Joins their visits", max_chars=100)
        st.selectbox("Sex", SEXES, index=None, key=f"sex-{key}", placeholder="Not given")
        st.date_input("Date", None, min(day or _EARLIEST, _EARLIEST), key=f"date-{key}", format="YYYY-MM-DD")
        st.number_input("PHQ score", 0, HIGHEST_PHQ, None, key=f"phq-{key}", placeholder="Optional")
        st.selectbox("Questionnaire", (8, 9), None, questionnaire_name, key=f"version-{key}", placeholder="Not given")
    return _entered(labels, key)


def edit_labels(workspace: Workspace, recording: str) -> None:
    record = workspace.record(recording)
    fields = f"{record.key}-{record.labels}"  # they start afresh when the stored labels change

    def save() -> str:
        set_labels(workspace.study, record, _entered(record.labels, fields))
        return f"Saved the details of {record.id}."

    with st.form(f"labels-{record.key}", border=False, width=480):
        label_fields(record.labels, fields)
        action_button("Save", f"save-labels-{record.key}", save, in_form=True, disabled=workspace.study.read_only)


def _entered(labels: Labels, key: str) -> Labels:
    sex, person, day, phq, version = (st.session_state[f"{field}-{key}"] for field in _FIELDS)
    return replace(
        labels,
        sex=sex,
        person=person.strip() or None,
        date=day.isoformat() if day else None,
        phq=phq,
        phq_version=None if phq is None else version,
    )
