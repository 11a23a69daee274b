"""A visitor's own study in the public demo. It outlasts a lost connection, and ends when they leave."""

import tempfile
import threading
import time

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from vowelscope.dashboard.farewells import SOCKET_NAME, closed_sockets
from vowelscope.dashboard.workspace import Workspace
from vowelscope.study.store import Study

_LOOK_EVERY_S = 0.5


def visitor_workspace() -> Workspace:
    if "visit" not in st.session_state:
        folder = tempfile.TemporaryDirectory(prefix="vowelscope-visit-", ignore_cleanup_errors=True)
        workspace = Workspace(Study(folder.name), visitor=True)
        st.session_state["visit"] = (workspace, folder)
        context = get_script_run_ctx()
        if context and st.context.headers:  # a test has no connection to watch
            threading.Thread(target=_end_with, args=(context.session_id, workspace, folder), daemon=True).start()
    return st.session_state["visit"][0]


def _end_with(session: str, workspace: Workspace, folder: tempfile.TemporaryDirectory[str]) -> None:
    _wait_until_gone(session)
    for job in workspace.jobs:
        job.cancelled = True
    for job in workspace.jobs:
        job.thread.join()
    folder.cleanup()


def _wait_until_gone(session: str) -> None:
    """Until the visitor closes the page, or has been away for as long as Streamlit keeps their session."""
    socket = None
    last_seen = time.monotonic()
    while time.monotonic() - last_seen <= st.get_option("server.disconnectedSessionTTL") + _LOOK_EVERY_S:
        client = runtime.get_instance().get_client(session)
        if client and client.client_context:
            socket = dict(client.client_context.headers).get(SOCKET_NAME)
            last_seen = time.monotonic()
        elif socket in closed_sockets:
            return
        time.sleep(_LOOK_EVERY_S)
