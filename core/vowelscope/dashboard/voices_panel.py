"""Who is measured and why: a clip of each voice, and ways to confirm or correct the choice."""

from functools import partial

import streamlit as st

from vowelscope.analysis.result import Analysis
from vowelscope.dashboard.actions import action_button
from vowelscope.dashboard.voice_choice import heard, show_choice, start_correction
from vowelscope.dashboard.widgets import literal
from vowelscope.dashboard.workspace import Workspace
from vowelscope.speech.roles import INFERRED, speaking_times
from vowelscope.study.store import Record
from vowelscope.study.voices import confirm_voice
from vowelscope.views.markup import clock
from vowelscope.views.voices import about_held, about_overlap, who_is_measured

_SOMEONE_ELSE = "Someone else"


def show_voices(workspace: Workspace, analysis: Analysis) -> None:
    if not analysis.has_audio:
        return
    record = workspace.record(analysis.id)
    if workspace.speakers["held"].get(analysis.id):
        st.warning(literal(about_held(record.person.code)), icon=":material/hearing:")
    is_doubtful = analysis.chosen_by in INFERRED and len(speaking_times(analysis.all_turns())) > 1
    panel = st.expander(
        literal(who_is_measured(analysis)),
        expanded=is_doubtful,
        icon=":material/record_voice_over:",
        key=f"voices-{record.key}",
        on_change="rerun",
    )
    if not panel.open:
        return
    with panel:
        show_choice(workspace, record, analysis.participant, "voices")
        if about_overlap(analysis):
            st.caption(about_overlap(analysis))
        if not workspace.study.read_only:
            with st.container(horizontal=True):
                if is_doubtful:
                    _confirmation(workspace, record, analysis.participant)
                _clinicians(workspace, record, analysis.participant)
                _single_utterances(workspace, record, analysis)


def _confirmation(workspace: Workspace, record: Record, participant: str) -> None:
    def confirm() -> str:
        confirm_voice(workspace.study, record)
        return f"{record.person.code}'s voice will be known at their next visit."

    key = f"confirm-{record.key}-{record.person.key}-{record.revision}"
    action_button(f"Yes, {literal(participant)} is {literal(record.person.code)}", key, confirm, type="primary")


def _clinicians(workspace: Workspace, record: Record, participant: str) -> None:
    others = [voice.name for voice in heard(workspace, record).voices if voice.name != participant]
    known = workspace.study.voices.clinicians(record)
    for position, name in enumerate(others):
        wanted = set(known) ^ {name}
        label = f"Forget {literal(name)} as a clinician" if name in known else f"{literal(name)} is a clinician"
        action_button(
            label,
            f"clinician-{record.key}-{record.revision}-{position}-{name in known}",
            partial(start_correction, workspace, record, clinicians=wanted & set(others)),
            help="A clinician's voice is known in this study's other recordings, and is not measured there.",
        )


def _single_utterances(workspace: Workspace, record: Record, analysis: Analysis) -> None:
    turns = analysis.all_turns()
    target = f"{record.key}-{record.revision}"

    def describe(row: int) -> str:
        return f"{clock(turns[row].start_s)} {turns[row].speaker}: {turns[row].text[:50]}"

    with st.popover("Correct single utterances", key=f"utterances-{target}"):
        rows = st.multiselect(
            "Utterances (the transcript below plays each)",
            range(len(turns)),
            format_func=describe,
            width=420,
            key=f"rows-{target}",
        )
        names = list(dict.fromkeys([*speaking_times(turns), _SOMEONE_ELSE]))
        speaker = st.selectbox("Are spoken by", names, key=f"spoken-by-{target}")
        correct = partial(start_correction, workspace, record, speakers=dict.fromkeys(rows, speaker))
        action_button("Correct them", f"correct-{target}", correct, disabled=not rows)
