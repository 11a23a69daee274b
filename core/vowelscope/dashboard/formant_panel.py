"""One speaker under Cummins et al.'s formant classifier."""

import streamlit as st

from vowelscope.dashboard.page import choose_recording
from vowelscope.dashboard.widgets import show_chart, takeaway
from vowelscope.dashboard.workspace import Workspace
from vowelscope.study.store.frames import FORMANT_TERMS
from vowelscope.views.charts import signed_bars


def show_formant_terms(workspace: Workspace, positive_class: str) -> None:
    """From the study's latest run."""
    explained = workspace.study.frames.holders(FORMANT_TERMS)
    if not explained:
        return
    st.subheader("One speaker, by vowel and formant", anchor=False)
    record = workspace.record(choose_recording(workspace, among=explained))
    stored = workspace.study.frames.get(record, FORMANT_TERMS)
    if stored is None:
        return
    takeaway(
        f"The formant classifier that never saw this person gives {stored['decision'][0]:+.2f}, "
        f"where above 0 leans to {positive_class}. It is no verdict."
    )
    terms = stored.iloc[0].drop("decision")
    terms = terms[terms != 0].sort_values()
    show_chart(signed_bars(terms.index, terms.tolist(), "Weight × value", height=320), "formant-terms")
