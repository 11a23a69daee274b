"""Editing who a recording is of, when it was made, and their questionnaire."""

import datetime
from dataclasses import replace

import streamlit as st

from vowelscope.common.sex import SEXES
from vowelscope.dashboard.widgets import user_errors
from vowelscope.dashboard.workspace import Workspace
from vowelscope.inputs.labels import HIGHEST_PHQ, Labels
from vowelscope.study.edits import set_labels


def label_fields(labels: Labels, key: str) -> Labels:
    columns = st.columns(4)
    sex = columns[0].selectbox(
        "Sex", SEXES, SEXES.index(labels.sex) if labels.sex else None, key=f"sex-{key}", placeholder="Not given"
    )
    person = columns[1].text_input(
        "Person", labels.person or "", key=f"person-{key}", placeholder="Joins their visits", max_chars=100
    )
    date = columns[2].date_input(
        "Date", labels.date, min_value=min(labels.date or "9", "1950-01-01"), key=f"date-{key}", format="YYYY-MM-DD"
    )
    phq = columns[3].number_input(
        "PHQ-8 or PHQ-9", 0, HIGHEST_PHQ, labels.phq, key=f"phq-{key}", placeholder="Optional"
    )
    return replace(
        labels,
        sex=sex,
        person=person.strip() or None,
        date=date.isoformat() if isinstance(date, datetime.date) else None,
        phq=phq,
    )


def edit_labels(workspace: Workspace, recording: str) -> None:
    stored = workspace.study.record(recording).labels
    with st.form(f"labels-{recording}", border=False):
        labels = label_fields(stored, f"{recording}-{stored}")
        if st.form_submit_button("Save", disabled=workspace.study.read_only):
            with user_errors():
                set_labels(workspace.study, recording, labels)
                st.rerun()
