"""The people whom a model gets most wrong, each a click from their explanation."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from vowelscope.dashboard import view_state
from vowelscope.dashboard.player import show_view
from vowelscope.dashboard.widgets import download
from vowelscope.dashboard.workspace import Workspace
from vowelscope.study.export import to_csv
from vowelscope.study.predictions import folds_of, predictions_of
from vowelscope.views.lists import recordings_view
from vowelscope.views.mistakes import best_system, mistake_table


def show_mistakes(workspace: Workspace, result: Mapping[str, Any]) -> None:
    """`result` is one of the study's experiments that has predictions."""
    number = result["number"]
    predictions = workspace.cached(predictions_of, number)
    if predictions.empty:
        return
    st.subheader("Most wrong", anchor=False)
    systems = predictions["system"].unique().tolist()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        best = systems.index(best_system(result, predictions))
        system = st.selectbox("Predictions of", systems, best, key=f"system-{number}", width=380)
        download("Download the predictions", lambda: to_csv(predictions), f"predictions-{number}.csv", type="tertiary")
        if predictions["fold"].notna().any():
            folds = workspace.cached(folds_of, number)
            download("Download the folds", lambda: to_csv(folds), f"folds-{number}.csv", type="tertiary")

    table = mistake_table(result, predictions, system)
    if table.empty:
        st.caption("Nobody lies on the wrong side of anyone in the other group.")
        return
    keys = workspace.speakers["key"]
    if opened := show_view(recordings_view(table[table["Recording"].isin(keys.index)], keys), "mistakes"):
        for recording in keys.index[keys == opened]:
            view_state.open_explanation(recording, recording_key=opened)
    st.caption("Listen for a wrong label, another voice or a poor recording. The explanation uses the study's model.")
