"""Applying a label table from the page."""

import streamlit as st

from vowelscope.dashboard.widgets import user_errors
from vowelscope.dashboard.workspace import Workspace
from vowelscope.study.labelling import apply_label_tables


def label_table_upload(workspace: Workspace) -> None:
    table = st.file_uploader("A table with id, and any of sex, PHQ, group, person and date")
    if table and st.button("Apply the labels"):
        with user_errors(), workspace.study.scratch() as scratch:
            (path := scratch / "".join(char for char in table.name if char not in ":/\\")).write_bytes(
                table.getbuffer()
            )
            st.toast(f"Labelled {apply_label_tables(workspace.study, [path])} recordings.")
            st.rerun()
