import pandas as pd
import streamlit as st

from vowelscope.common.typed_data import as_plain
from vowelscope.dashboard import view_state
from vowelscope.dashboard.correlation_panel import show_side_by_side, study_tables
from vowelscope.dashboard.model_choice import choose_model, offer_scoring
from vowelscope.dashboard.page import choose_size, open_page
from vowelscope.dashboard.widgets import show_chart, takeaway
from vowelscope.dashboard.write_up_panel import show_write_up
from vowelscope.measures.windows import WINDOW_MEASURES
from vowelscope.networks.catalogue import BUNDLED, bundled_card
from vowelscope.research.accounts import Account
from vowelscope.research.correlations import correlated
from vowelscope.study import cohort
from vowelscope.views.correlations import about_correlations, window_scatter

workspace = open_page("Correlations", "Which acoustic measures move with the model's output?")

tables = workspace.cached(study_tables)
with st.container(horizontal=True, vertical_alignment="bottom"):
    model = choose_model(workspace)
    sizes = workspace.study.models.card(model).sizes
    n = choose_size(sizes, sizes[0])

st.header("This study", anchor=False)
for name in tables:
    offer_scoring(workspace, name)
show_side_by_side(tables, n, "correlations")

table = tables[model]
sized = table[table["n"] == n]
if not sized.empty:
    st.subheader("The windows", anchor=False)
    takeaway(about_correlations(table, n))
    names = sized["measure"].unique().tolist()
    default = "f0_mean_hz" if "f0_mean_hz" in names else names[0]
    look = {"format_func": WINDOW_MEASURES.get, "width": 280}
    measure = view_state.bound(st.selectbox, "Measure", "measure", names, default, **look)
    estimates = sized[sized["measure"] == measure].dropna(subset="r")
    st.markdown(" ".join(f"{row.kind.capitalize()}, r = {row.r:.2f}." for row in estimates.itertuples()))
    figure = window_scatter(workspace.cached(cohort.window_sample, model), workspace.speakers["sex"], n, measure)
    for point in show_chart(figure, "windows", on_select="rerun", selection_mode="points").selection.points:
        recording, utterance = point["customdata"]
        view_state.open_explanation(recording, utterance=utterance)
    st.caption("Click a window to open it. The dots are a sample; the correlations use every window.")
    account = Account.of(workspace.cached(correlated, model))
    result = {"settings": {"model": model}, "account": as_plain(account)}
    show_write_up(workspace, "correlations", result, "correlations")

readers = {name: bundled_card(name).evaluation.readers for name in BUNDLED}
real = {name: pd.DataFrame(found.correlations) for name, found in readers.items() if found}
described = next(iter(readers.values()))
if described:
    st.header("Real voices", anchor=False)
    st.caption(
        f"{described.people} audiobook readers, {described.hours:.1f} hours (LibriSpeech, CC BY 4.0). "
        "They read aloud, each on their own microphone; the paper's figures are from interviews."
    )
    show_side_by_side(real, n if n in described.sizes else min(described.sizes), "reader-correlations")
