"""Under every result: who was left out, the methods paragraph, and the command that repeats it."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from vowelscope.dashboard.widgets import literal, show_table
from vowelscope.dashboard.workspace import Workspace
from vowelscope.research.accounts import account_in
from vowelscope.views.wording import about_omissions
from vowelscope.views.write_up import write_up_of


def show_write_up(workspace: Workspace, kind: str, result: Mapping[str, Any], name: str) -> None:
    written = write_up_of(workspace.study, kind, result)
    account = account_in(result)
    if account and account.left_out:
        with st.expander(literal(about_omissions(account.left_out))):
            show_table(written.left_out, f"{name}-left-out")
    with st.expander("Methods, and the command that repeats this"):
        st.code(written.methods, None, wrap_lines=True)
        if not workspace.visitor:  # a visitor has no command line here, and the path is the server's
            st.code(written.command, "sh", wrap_lines=True)
