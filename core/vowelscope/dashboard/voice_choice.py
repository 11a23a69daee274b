"""A recording's voices side by side, each with its clip and the button that measures it."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial

import streamlit as st

from vowelscope.dashboard.actions import action_button
from vowelscope.dashboard.jobs import Job
from vowelscope.dashboard.player import serve_clips, show_view
from vowelscope.dashboard.widgets import literal, user_errors
from vowelscope.dashboard.workspace import Workspace
from vowelscope.speech.roles import Rule
from vowelscope.study.store import Record
from vowelscope.study.voices import Heard, heard_in
from vowelscope.views.voices import clips_view, voice_clip

_SIDE_BY_SIDE = 3
_MOST_VOICES = 12
_TITLE = "Measuring the chosen voice"


def heard(workspace: Workspace, record: Record) -> Heard:
    with user_errors(stop=True):
        return workspace.cached(heard_in, record.id)


def show_clip(workspace: Workspace, record: Record, name: str, key: str, title: str | None = None) -> None:
    turn, clip = voice_clip(heard(workspace, record), name, title)
    view_key = f"{key}-{record.key}-{turn}"
    with user_errors(stop=True):
        sound = serve_clips(workspace.study.clips(record, [turn]), view_key)
    show_view(clips_view([clip]), view_key, sound=sound)


def show_choice(workspace: Workspace, record: Record, measured: str | None, key: str) -> None:
    """Of two voices, the one that is not chosen may be remembered as a clinician's."""
    names = [voice.name for voice in heard(workspace, record).voices][:_MOST_VOICES]
    target = f"{key}-{record.key}-{record.revision}"
    for start in range(0, len(names), _SIDE_BY_SIDE):
        columns = st.columns(min(max(len(names), 2), _SIDE_BY_SIDE))
        for column, name in zip(columns, names[start:], strict=False):
            with column:
                show_clip(workspace, record, name, key, f"{name}, measured" if name == measured else None)
                if name != measured and not workspace.study.read_only:
                    _measure_button(workspace, record, name, names, target)
    if len(names) == 2 and record.awaits_voice:
        st.checkbox(
            "The other voice is a clinician's: know it in this study's other recordings",
            value=True,
            key=f"clinician-{target}",
            help="Its voice print stays in the study, and goes when this recording is removed.",
        )


def _measure_button(workspace: Workspace, record: Record, name: str, names: Sequence[str], target: str) -> None:
    def measure() -> None:
        remember = st.session_state.get(f"clinician-{target}")
        clinicians = [other for other in names if other != name] if remember else None
        start_correction(workspace, record, participant=name, clinicians=clinicians)

    action_button(
        f"Measure {literal(name)}" if record.awaits_voice else f"Measure {literal(name)} instead",
        f"measure-{target}-{names.index(name)}",
        measure,
        type="primary" if record.awaits_voice else "secondary",
        disabled=_is_being_corrected(workspace, record),
    )


def one_person_button(workspace: Workspace, record: Record) -> None:
    action_button(
        "These are one person: measure all",
        f"one-person-{record.key}-{record.revision}",
        partial(start_correction, workspace, record, participant=Rule.ALL.value),
        disabled=_is_being_corrected(workspace, record),
        type="tertiary",
    )


def _is_being_corrected(workspace: Workspace, record: Record) -> bool:
    settings = [job.settings for job in workspace.jobs if job.running and job.title == _TITLE]
    return any(isinstance(wish, tuple) and wish[0] == record.key for wish in settings)


def start_correction(
    workspace: Workspace,
    record: Record,
    *,
    participant: str | None = None,
    speakers: Mapping[int, str] | None = None,
    clinicians: Collection[str] | None = None,
) -> None:
    def work(job: Job) -> None:
        from vowelscope.study.corrections import choose_known_voices, correct_speakers

        study = workspace.study
        correct_speakers(
            study, record, participant=participant, speakers=speakers, clinicians=clinicians, progress=job.progress
        )
        if record.awaits_voice:
            job.recordings.append(record.id)
        job.recordings += choose_known_voices(study, progress=job.progress)

    workspace.start(_TITLE, work, settings=(record.key, participant, speakers, clinicians))
