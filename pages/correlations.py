import streamlit as st

from vowelscope.dashboard import view_state
from vowelscope.dashboard.correlation_panel import show_readers, show_side_by_side, show_windows, study_tables
from vowelscope.dashboard.model_choice import offer_scoring
from vowelscope.dashboard.page import choose_size, open_page
from vowelscope.networks.catalogue import BUNDLED
from vowelscope.study.scores import model_names

workspace = open_page("Correlations", "Which acoustic measures move with the model's score?")

with st.container(horizontal=True, vertical_alignment="bottom"):
    names = {"study": "This study", "readers": "Real audiobook readers"}
    look = {"format_func": names.get, "required": True, "size": "large"}
    voices = view_state.bound(st.segmented_control, "Voices", "voices", list(names), "study", **look)
    models = workspace.cached(model_names) if voices == "study" else BUNDLED
    sizes = sorted({n for name in models for n in workspace.study.models.card(name).sizes})
    n = choose_size(sizes, sizes[0])

if voices == "readers":
    show_readers(n)
    st.stop()

tables = workspace.cached(study_tables)
for name in tables:
    offer_scoring(workspace, name)
if show_side_by_side(tables, n, "correlations"):
    show_windows(workspace, tables, n)
