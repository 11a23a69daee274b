"""The ways in which recordings reach a study from the page."""

import streamlit as st

from vowelscope.dashboard.upload import add_recordings
from vowelscope.dashboard.workspace import Workspace

_FILES, _FOLDER, _GUIDED = "Files", "Folder", "Record a visit"
_PANEL, _WAY = "adding", "adding-way"


def add_or_record(workspace: Workspace, *, expanded: bool) -> None:
    """Nothing is drawn until it is opened. After that it stays, so that closing it loses nothing that was typed."""
    if expanded and _WAY not in st.session_state:
        st.session_state[_PANEL] = True
    panel = st.expander("Add or record someone", icon=":material/add:", key=_PANEL, on_change="rerun")
    if not panel.open and _WAY not in st.session_state:
        return
    with panel:
        ways = [_FILES, _GUIDED] if workspace.visitor else [_FILES, _FOLDER, _GUIDED]
        way = st.segmented_control("How", ways, default=_FILES, required=True, key=_WAY, label_visibility="collapsed")
        if way == _GUIDED:
            from vowelscope.dashboard.guided_recording import guided_recording  # it loads the speech detector

            guided_recording(workspace)
        else:
            add_recordings(workspace, from_folder=way == _FOLDER)
