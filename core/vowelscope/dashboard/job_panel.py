"""Progress, errors and questions of the work under way."""

import streamlit as st

from vowelscope.common.errors import SpeakerChoiceError
from vowelscope.dashboard import view_state
from vowelscope.dashboard.jobs import Job
from vowelscope.dashboard.widgets import literal, user_errors
from vowelscope.dashboard.workspace import Workspace

_ERRORS_SHOWN = 8


def show_jobs(workspace: Workspace) -> None:
    for job in [job for job in workspace.jobs if not job.running]:
        _outcome(workspace, job)
    if running := [job for job in workspace.jobs if job.running]:
        _progress(workspace, running, len(workspace.speakers))


@st.fragment(run_every=0.7)
def _progress(workspace: Workspace, jobs: list[Job], recordings: int) -> None:
    first_result = len(workspace.study.ids()) != recordings and not any(job.recordings for job in jobs)
    if first_result or not all(job.running for job in jobs):
        st.rerun()
    for job in jobs:
        left = job.seconds_left
        remaining = (
            "" if left is None else f" · about {left / 60:.0f} min left" if left > 90 else f" · about {left:.0f} s left"
        )
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            st.progress(job.done, literal(f"{job.title}: {'Stopping' if job.cancelled else job.stage}{remaining}"))
            st.button("Cancel", key=f"cancel-{id(job)}", on_click=setattr, args=(job, "cancelled", True))


def _outcome(workspace: Workspace, job: Job) -> None:
    def dismiss() -> None:
        workspace.jobs[:] = [other for other in workspace.jobs if other is not job]

    if not job.errors and not job.recordings:
        dismiss()
        return
    with st.container(border=True):
        question = (
            next((error for error in job.errors if isinstance(error, SpeakerChoiceError)), None)
            if job.with_speaker and not job.recordings
            else None
        )
        for error in [error for error in job.errors if error is not question][:_ERRORS_SHOWN]:
            st.error(literal(error))
        if len(job.errors) > _ERRORS_SHOWN:
            st.expander(f"All {len(job.errors)} problems").text("\n".join(map(str, job.errors)))
        with st.container(horizontal=True, vertical_alignment="bottom" if question else "center"):
            if question and job.with_speaker:
                speaker = st.selectbox(
                    "The transcript has several speakers. Who is the participant?",
                    question.speakers,
                    key=f"who-{id(job)}",
                )
                if st.button("Analyse this speaker", type="primary", key=f"retry-{id(job)}"):
                    with user_errors():
                        workspace.start(job.title, job.with_speaker(speaker)).with_speaker = job.with_speaker
                        dismiss()
                        st.rerun()
            elif job.recordings:
                count = len(job.recordings)
                st.markdown(
                    ":material/check_circle: "
                    f"{literal(job.recordings[0]) + ' is' if count == 1 else f'{count} recordings are'} ready.",
                    width="stretch",
                )
                if st.button("Open the explanation", type="primary", key=f"open-{id(job)}"):
                    dismiss()
                    view_state.open_explanation(job.recordings[0], study="own", n=None)
            st.button("Dismiss", key=f"dismiss-{id(job)}", on_click=dismiss)
