"""The study's recordings as a table, and what can be done with one."""

from typing import Any

import pandas as pd
import streamlit as st

from vowelscope.dashboard import view_state
from vowelscope.dashboard.actions import action_button
from vowelscope.dashboard.label_form import edit_labels
from vowelscope.dashboard.widgets import literal
from vowelscope.dashboard.workspace import Workspace
from vowelscope.measures.definitions import MEASURES
from vowelscope.study.cohort import LABEL_PREFIX

_LABELS = {"id": "Recording", "person": "Person", "date": "Date", "sex": "Sex", "phq": "PHQ"}
_MEASURES = {"pitch_hz": "%.0f Hz", "f0_sd_semitones": "%.1f st", "speaking_rate": "%.1f /s", "pause_s": "%.2f s"}


def speaker_table(speakers: pd.DataFrame) -> str | None:
    """The recording whose row is ticked."""
    number = st.column_config.NumberColumn
    columns: dict[str, Any] = (
        _LABELS
        | {name: name.removeprefix(LABEL_PREFIX).capitalize() for name in speakers if name.startswith(LABEL_PREFIX)}
        | {"speech_s": number("Speech (s)", format="%.0f"), "utterances": "Utterances"}
        | {
            name: number(MEASURES[name].label, help=MEASURES[name].unit, format=layout)
            for name, layout in _MEASURES.items()
        }
        | {
            name: number(
                f"Score n={name[6:]}", format="%.2f", help=f"From windows of {name[6:]} utterances. Not a probability."
            )
            for name in speakers
            if name.startswith("score_")
        }
        | {"verdict": "Verdict"}
    )
    shown = speakers[list(columns)].dropna(axis=1, how="all")
    shown = shown.drop(columns="person") if shown["person"].equals(shown["id"]) else shown
    event = st.dataframe(
        shown, hide_index=True, column_config=columns, on_select="rerun", selection_mode="single-row", placeholder="",
        height="content" if len(shown) <= 16 else 560, key=f"speakers-{hash(tuple(shown.index))}",
    )  # fmt: skip
    return next((shown.index[row] for row in event.selection.rows), None)


def recording_actions(workspace: Workspace, recording: str) -> None:
    if st.button("Open its explanation", type="primary"):
        view_state.open_explanation(recording)
    if workspace.study.read_only:
        return
    record = workspace.record(recording)

    def remove() -> str:
        workspace.study.remove(record)
        view_state.remember(recording=None)
        return f"Removed {record.id}."

    with st.popover("Edit its details", key=f"edit-{record.key}"):
        edit_labels(workspace, recording)
    with st.popover("Remove", key=f"remove-{record.key}"):
        st.write(f"This deletes the audio, text and notes of {literal(record.id)} for good.")
        action_button("Delete it", f"delete-{record.key}", remove, icon=":material/delete:")
