"""Leads through the guided recording, and adds it to the study as one visit."""

import datetime
import secrets
from dataclasses import dataclass, field, replace
from functools import partial

import streamlit as st

from vowelscope.audio.samples import encode
from vowelscope.clinic.comparability import differences
from vowelscope.clinic.guided import ANSWER, CHECK, LONGEST_TAKE_S, READING, STEPS, Step, Take, examine, write_visit
from vowelscope.clinic.series import GUIDED_TASK, TASK_LABEL, series_in
from vowelscope.common import limits
from vowelscope.common.errors import VowelscopeError
from vowelscope.common.progress import within
from vowelscope.dashboard import view_state
from vowelscope.dashboard.jobs import Job
from vowelscope.dashboard.label_form import label_fields
from vowelscope.dashboard.recorder import recorder
from vowelscope.dashboard.widgets import literal, user_errors
from vowelscope.dashboard.workspace import Workspace
from vowelscope.inputs.labels import Labels
from vowelscope.study.filing import check_sex
from vowelscope.views.sentences import listed
from vowelscope.views.visit_sentences import counted

_STATE = "guided-recording"


@dataclass
class _Sitting:
    """The takes stay here until they are safe in the study."""

    key: str = field(default_factory=lambda: secrets.token_hex(4))
    takes: dict[Step, Take] = field(default_factory=dict)
    problem: str | None = None  # with the last try
    job: Job | None = None

    def drop(self, step: Step) -> None:
        self.takes.pop(step, None)


def guided_recording(workspace: Workspace) -> None:
    sitting = st.session_state.setdefault(_STATE, _Sitting())
    if sitting.job and sitting.job.running:
        st.info("The visit is being analysed.")
        return
    if sitting.job and sitting.job.recordings:
        sitting = st.session_state[_STATE] = _Sitting()

    labels = label_fields(Labels(date=datetime.date.today().isoformat()), f"guided-{sitting.key}")
    _about_person(workspace, labels, sitting)
    waiting = next((step for step in STEPS if step not in sitting.takes), None)
    for step in STEPS:
        with st.container(border=True):
            if step in sitting.takes:
                _show_take(sitting, step)
            elif step is waiting:
                _ask_for(sitting, step)
            else:
                st.markdown(f":gray[{_heading(step)}]")

    with st.container(horizontal=True, vertical_alignment="center"):
        clicked = st.button("Save the visit", type="primary", disabled=waiting is not None)
        st.button("Discard", disabled=not sitting.takes, on_click=st.session_state.pop, args=(_STATE, None))
        if workspace.visitor:
            st.caption("It goes to this server, only you see it, and it is deleted when you leave or reload.")
        else:
            st.caption("Nothing is kept until you save it, and nothing leaves this machine.")
    if clicked:
        with user_errors():
            _save(workspace, sitting, replace(labels, columns={TASK_LABEL: GUIDED_TASK}))
            st.rerun()


def _heading(step: Step) -> str:
    return f"**{STEPS.index(step) + 1}. {step.title}**"


def _ask_for(sitting: _Sitting, step: Step) -> None:
    st.markdown(f"{_heading(step)} · {step.instruction}")
    st.html(f'<p style="font-size: clamp(1.1rem, 4vw, 1.35rem); line-height: 1.6; max-width: 52rem">{step.text}</p>')
    try:
        key = f"recorder-{sitting.key}-{STEPS.index(step)}"
        samples = recorder(key, enough_s=step.enough_speech_s, longest_s=LONGEST_TAKE_S)
        if samples is not None:
            sitting.problem = None
            with st.spinner("Checking the sound"):
                sitting.takes[step] = examine(step, samples)
            st.rerun()
    except VowelscopeError as error:
        sitting.problem = str(error)
    if sitting.problem:
        st.error(literal(sitting.problem))


def _show_take(sitting: _Sitting, step: Step) -> None:
    take = sitting.takes[step]
    if step is CHECK:
        finding = f"The voice is {take.setup.signal_to_noise_db:.0f} dB above the background, and not distorted."
    elif step.enough_speech_s and take.speech_s < 0.8 * step.enough_speech_s:
        finding = (
            f"Only {take.speech_s:.0f} s of speech. It will do, but {step.enough_speech_s} s show smaller changes."
        )
    else:
        finding = f"{take.speech_s:.0f} s of speech."
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f":material/check_circle: {_heading(step)} · {finding}", width="stretch")
        st.audio(encode(take.samples), "audio/flac", width=280)
        st.button("Take it again", key=f"again-{step.title}", on_click=sitting.drop, args=(step,))


def _about_person(workspace: Workspace, labels: Labels, sitting: _Sitting) -> None:
    """Whom the visit joins, so that a mistyped code shows, and whether it sounds like their baseline."""
    if not labels.person:
        st.caption("Give the person's code, so that this visit joins their others.")
        return
    try:
        series = series_in(workspace.study, workspace.speakers, labels.person)
    except VowelscopeError:
        st.caption(literal(f"This is the first visit of {labels.person}."))
        return
    st.caption(literal(f"This joins {counted(len(series.visits), 'other visit')} of {series.person}."))
    if READING in sitting.takes and series.visits:
        baseline = series.baseline[0]
        take = sitting.takes[READING]
        found = differences(baseline, replace(baseline, setup=take.setup, speech_s=take.speech_s))
        if found:
            causes = listed([difference.value for difference in found])
            st.warning(
                f"The passage seems to differ from their baseline in {causes}. Timing will still be compared; "
                "for the other measures, restore the set-up and take it again."
            )


def _save(workspace: Workspace, sitting: _Sitting, labels: Labels) -> None:
    if workspace.visitor and len(workspace.study.ids()) >= limits.VISITOR_RECORDINGS:
        raise VowelscopeError(f"The demo holds {limits.VISITOR_RECORDINGS} recordings per visitor; remove one first.")
    person = workspace.study.register.person(labels.person) if labels.person else None
    if person:
        check_sex(person, "This visit", labels)
    work = partial(_analyse, workspace, sitting.takes[READING], sitting.takes[ANSWER], labels)
    sitting.job = workspace.start("Analysis", work, settings=sitting.key)
    view_state.remember(study="own")


def _analyse(workspace: Workspace, reading: Take, answer: Take, labels: Labels, job: Job) -> None:
    from vowelscope.study.batch import analyze_files

    with workspace.study.scratch() as scratch:
        audio = scratch / f"guided-{datetime.datetime.now():%Y-%m-%d-%H%M%S}.wav"
        write_visit(audio, reading, answer, within(job.progress, 0, 0.5))
        progress = within(job.progress, 0.5, 1)
        for outcome in analyze_files([audio], workspace.study, speaker="all", labels=labels, progress=progress):
            if outcome.error:
                job.errors.append(outcome.error)
            if outcome.analysis:
                job.recordings.append(outcome.analysis.id)
