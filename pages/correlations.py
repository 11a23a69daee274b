import streamlit as st

from vowelscope.dashboard import view_state
from vowelscope.dashboard.page import choose_size, open_page, require_recordings
from vowelscope.dashboard.widgets import show_chart, show_table, takeaway
from vowelscope.measures.windows import WINDOW_MEASURES
from vowelscope.research.correlations import correlations
from vowelscope.study import cohort
from vowelscope.views.correlations import correlation_chart, window_scatter
from vowelscope.views.sentences import about_correlations

workspace = open_page("Correlations", "Which acoustic measures move with the model's output?")
require_recordings(workspace)

table = workspace.cached(correlations)
if table.empty:
    st.info("This needs recordings with audio that are long enough for a score. Add some, or switch to the demo.")
    st.stop()

takeaway(about_correlations(table))
show_chart(correlation_chart(table), "correlations")
st.caption(
    "A pooled correlation can be nothing but a difference between women and men; "
    "within sex and within speaker it cannot. "
    "Lines are 95% intervals over speakers, of whom they need four. Filled marks hold after Holm's correction."
)
with st.expander("As a table, beside the paper's Table 6"):
    show_table(table, "correlations", digits=3)

st.header("The windows", anchor=False)
with st.container(horizontal=True, vertical_alignment="bottom"):
    names = table["measure"].unique().tolist()
    measure = view_state.bound(
        st.selectbox, "Measure", "measure", names, "f0_mean_hz" if "f0_mean_hz" in names else names[0],
        format_func=WINDOW_MEASURES.get, width=280,
    )  # fmt: skip
    sizes = table["n"].unique().tolist()
    n = choose_size(sizes, sizes[0])

estimates = table[(table["n"] == n) & (table["measure"] == measure)].dropna(subset="r")
takeaway(
    " ".join(f"{row.kind.capitalize()}, r = {row.r:.2f}." for row in estimates.itertuples())
    + " Click a window to open it."
)
figure = window_scatter(workspace.cached(cohort.window_sample), workspace.speakers["sex"], n, measure)
for point in show_chart(figure, "windows", on_select="rerun", selection_mode="points").selection.points:
    recording, utterance = point["customdata"]
    view_state.open_explanation(recording, utterance=utterance)
st.caption("The dots are a sample; the correlations use every window.")
