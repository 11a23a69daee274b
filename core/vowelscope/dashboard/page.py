"""What every page begins with: the access check, the title, the choice of study, and work under way."""

import streamlit as st

from vowelscope.common.locations import DEMO_STUDY
from vowelscope.dashboard import view_state
from vowelscope.dashboard.access import require_access
from vowelscope.dashboard.actions import show_outcome
from vowelscope.dashboard.hosting import Hosting
from vowelscope.dashboard.job_panel import show_jobs
from vowelscope.dashboard.looks_panel import show_looks
from vowelscope.dashboard.streamlit_changes import HAS_RUN
from vowelscope.dashboard.visitors import visitor_workspace
from vowelscope.dashboard.widgets import user_errors
from vowelscope.dashboard.workspace import Workspace, shared_workspace
from vowelscope.study.store import Study
from vowelscope.views.markup import VIEWS
from vowelscope.views.sentences import SYNTHETIC

_ABOUT_ONE_PERSON = ("Explanation", "Visits")
_SYNTHETIC = "The demo's speakers are synthetic, and their PHQ scores made up."


def open_page(title: str, question: str, *, shows_speakers: bool = True) -> Workspace:
    st.session_state[HAS_RUN] = True
    st.html(VIEWS / "page.css")
    hosting = Hosting.from_environment()
    require_access(hosting)
    own = own_workspace()
    with user_errors(stop=True):
        own.refresh()
        default = "own" if hosting.study or own.cached(Study.ids) else "demo"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(title, anchor=False)
        names = {"demo": "Demo", "own": "My uploads" if own.visitor else "My study"}
        look = {"format_func": names.get, "required": True, "label_visibility": "collapsed"}
        chosen = view_state.bound(st.segmented_control, "Study", "study", list(names), default, **look)
    workspace = own if chosen == "own" else shared_workspace(DEMO_STUDY)
    if shows_speakers and workspace.study.read_only:
        st.caption(f"{question} {_SYNTHETIC}", help=SYNTHETIC, width="content")
    else:
        st.caption(question)
    with st.container():
        show_outcome()
        show_jobs(own)
        if title == "Speakers" or own.speakers.empty:
            show_looks(own, opens=True)
        elif title in _ABOUT_ONE_PERSON:
            show_looks(own, opens=False)
    return workspace


def own_workspace() -> Workspace:
    """Where the user's recordings go, whichever study they are looking at."""
    hosting = Hosting.from_environment()
    return visitor_workspace() if hosting.public_demo else shared_workspace(hosting.study)


def require_recordings(workspace: Workspace) -> None:
    if workspace.speakers.empty and workspace.cached(Study.ids):
        st.info("No recording has measures yet: choose a voice above.")
        st.stop()
    if workspace.speakers.empty:
        st.info("This study has no recordings yet. Add one, or switch to the demo above.")
        st.page_link("pages/speakers.py", label="Add a recording", icon=":material/add:")
        st.stop()


def choose_recording(workspace: Workspace, *, among: list[str] | None = None) -> str:
    keys = workspace.speakers["key"]
    offered = keys[keys.index.isin(among)] if among else keys
    return view_state.bound_to_someone("Recording", "recording", offered.to_dict(), offered.index[0], width=230)


def choose_size(sizes: list[int], default: int) -> int:
    explanation = "The model reads this many utterances (stretches of speech between pauses) at a time. It is called n."
    look = {"required": True, "help": explanation, "size": "large"}
    return view_state.bound(st.segmented_control, "Window size", "n", sizes, default, **look)
