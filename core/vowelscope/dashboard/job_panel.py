"""Progress and errors of the work under way."""

import streamlit as st

from vowelscope.dashboard import view_state
from vowelscope.dashboard.jobs import Job
from vowelscope.dashboard.widgets import literal
from vowelscope.dashboard.workspace import Workspace

_ERRORS_SHOWN = 8
_IN_MINUTES_FROM_S = 90


def show_jobs(workspace: Workspace) -> None:
    running = [job for job in workspace.jobs if job.running]
    for job in [job for job in workspace.jobs if job not in running]:
        _outcome(workspace, job)
    if running:
        _progress(workspace, running, len(workspace.study.ids()))


@st.fragment(run_every=0.4)
def _progress(workspace: Workspace, jobs: list[Job], recordings: int) -> None:
    first_result = len(workspace.study.ids()) != recordings and not any(job.recordings for job in jobs)
    if first_result or not all(job.running for job in jobs):
        st.rerun()
    for job in jobs:
        stage = "Stopping" if job.cancelled else job.stage
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            st.progress(job.done, literal(f"{job.title}: {stage}{_time_left(job.seconds_left)}"))
            st.button("Cancel", key=f"cancel-{id(job)}", on_click=setattr, args=(job, "cancelled", True))


def _time_left(seconds: float | None) -> str:
    if seconds is None:
        return ""
    if seconds > _IN_MINUTES_FROM_S:
        return f" · about {seconds / 60:.0f} min left"
    return f" · about {seconds:.0f} s left"


def _outcome(workspace: Workspace, job: Job) -> None:
    def dismiss() -> None:
        workspace.jobs[:] = [other for other in workspace.jobs if other is not job]

    ready = [recording for recording in job.recordings if recording in workspace.speakers.index]
    if not job.errors and (not job.recordings or _has_moved_on(job)):
        dismiss()
        return
    if not job.errors and not ready:
        return
    with st.container(border=True):
        for error in job.errors[:_ERRORS_SHOWN]:
            st.error(literal(error))
        if len(job.errors) > _ERRORS_SHOWN:
            st.expander(f"All {len(job.errors)} problems").text("\n".join(map(str, job.errors)))
        with st.container(horizontal=True, vertical_alignment="center"):
            if ready:
                subject = f"{literal(ready[0])} is" if len(ready) == 1 else f"{len(ready)} recordings are"
                st.markdown(f":material/check_circle: {subject} ready.", width="stretch")
                if st.button("Open the explanation", type="primary", key=f"open-{id(job)}"):
                    dismiss()
                    view_state.open_explanation(ready[0], study="own", n=None)
            st.button("Dismiss", key=f"dismiss-{id(job)}", on_click=dismiss)


def _has_moved_on(job: Job) -> bool:
    """Whether the user has chosen another recording or person since the job's result was first shown."""
    looked_at = (view_state.recalled("recording"), view_state.recalled("person"))
    at_first = st.session_state.setdefault(f"looked-at-{job.thread.name}", looked_at)
    is_being_opened = st.session_state.get(f"open-{id(job)}")  # a page may have chosen its default in between
    return looked_at != at_first and not is_being_opened
