"""The study's people as a list and its recordings as a table, and what can be done with one."""

from typing import Any

import pandas as pd
import streamlit as st

from vowelscope.clinic.people import standings
from vowelscope.clinic.series import Series
from vowelscope.dashboard import view_state
from vowelscope.dashboard.actions import action_button
from vowelscope.dashboard.label_form import edit_labels
from vowelscope.dashboard.player import show_view
from vowelscope.dashboard.widgets import literal
from vowelscope.dashboard.workspace import Workspace
from vowelscope.measures.definitions import MEASURES
from vowelscope.study import cohort
from vowelscope.study.cohort import LABEL_PREFIX
from vowelscope.study.store import Record, Study
from vowelscope.views.lists import has_course, people_view
from vowelscope.views.visit_sentences import counted

_LABELS = {"id": "Recording", "person": "Person", "date": "Date", "sex": "Sex", "phq": "PHQ"}
_MEASURES = {"pitch_hz": "%.0f Hz", "f0_sd_semitones": "%.1f st", "speaking_rate": "%.1f /s", "pause_s": "%.2f s"}


def people_list(workspace: Workspace) -> None:
    """A click on someone opens their visits, or their recording if they have only one."""
    people, html = workspace.cached(_people)
    series = people.get(show_view(html, "people") or "")
    if series and has_course(series):
        _open_visits(workspace.record(series.visits[0].id))
    elif series:
        recording = series.held[-1] if series.held else series.visits[0].id
        view_state.open_explanation(recording)


def _people(study: Study) -> tuple[dict[str, Series], str]:
    """Each person's series by their key, and the list."""
    speakers = cohort.speakers(study)
    keys = dict(zip(speakers["person"], speakers["person_key"], strict=True))
    found = standings(study, speakers)
    return {keys[standing.series.person]: standing.series for standing in found}, people_view(found, keys)


def _open_visits(record: Record) -> None:
    view_state.remember(person=record.person.code, person_key=record.person.key)
    st.switch_page("pages/visits.py")


def speaker_table(speakers: pd.DataFrame) -> str | None:
    """The recording whose row is ticked."""
    number = st.column_config.NumberColumn
    columns: dict[str, Any] = dict(_LABELS)
    columns["phq_version"] = number("PHQ version", format="PHQ-%d")
    for name in speakers.filter(regex=f"^{LABEL_PREFIX}").columns:
        columns[name] = name.removeprefix(LABEL_PREFIX).capitalize()
    columns["speech_s"] = number("Speech (s)", format="%.0f")
    columns["utterances"] = "Utterances"
    for name, layout in _MEASURES.items():
        columns[name] = number(MEASURES[name].label, help=MEASURES[name].unit, format=layout)
    for name in speakers.filter(regex="^score_").columns:
        size = name.removeprefix("score_")
        meaning = f"From windows of {size} utterances. Not a probability."
        columns[name] = number(f"Score n={size}", format="%.2f", help=meaning)
    columns["verdict"] = "Verdict"
    if speakers["held"].any():
        columns["held"] = "Awaits a look"

    shown = speakers[list(columns)].dropna(axis=1, how="all")
    shown = shown.drop(columns="person") if shown["person"].equals(shown["id"]) else shown
    row = _ticked_row(shown, columns, f"speakers-{hash(tuple(shown.index))}")
    return None if row is None else shown.index[row]


def _ticked_row(table: pd.DataFrame, columns: dict[str, Any], key: str) -> int | None:
    """The key changes with the rows, so that a tick never passes to another."""
    event = st.dataframe(
        table,
        hide_index=True,
        column_config=columns,
        on_select="rerun",
        selection_mode="single-row",
        placeholder="",
        height="content" if len(table) <= 16 else 560,
        key=key,
    )
    return next(iter(event.selection.rows), None)


def choose_person(workspace: Workspace) -> str:
    """Those with the most visits come first, and the person of the recording that was last looked at is preset."""
    speakers = workspace.speakers
    counts = speakers["person"].value_counts(sort=False).sort_values(ascending=False, kind="stable").to_dict()
    keys = dict(zip(speakers["person"], speakers["person_key"], strict=True))
    looked_at = speakers["person"].get(view_state.recalled("recording"))
    default = looked_at if counts.get(looked_at, 0) > 1 else next(iter(counts))

    def with_count(person: str) -> str:
        return f"{person} ({counted(counts[person], 'visit')})"

    ordered = {str(person): keys[person] for person in counts}
    return view_state.bound_to_someone("Person", "person", ordered, str(default), format_func=with_count, width=250)


def recording_actions(workspace: Workspace, recording: str) -> None:
    record = workspace.record(recording)
    if st.button("Open its explanation", type="primary"):
        view_state.open_explanation(recording)
    if st.button("Open their visits"):
        _open_visits(record)
    if workspace.study.read_only:
        return

    def remove() -> str:
        workspace.study.remove(record)
        view_state.remember(recording=None)
        return f"Removed {record.id}."

    with st.popover("Edit its details", key=f"edit-{record.key}"):
        edit_labels(workspace, recording)
    with st.popover("Remove", key=f"remove-{record.key}"):
        st.write(f"This deletes the audio, text and notes of {literal(record.id)} for good.")
        action_button("Delete it", f"delete-{record.key}", remove, icon=":material/delete:")
