import streamlit as st

from vowelscope.dashboard.evaluation_panel import show_result
from vowelscope.dashboard.experiment_form import choose_model, start_experiment
from vowelscope.dashboard.page import choose_recording, open_page, require_recordings
from vowelscope.dashboard.widgets import show_chart, show_table, takeaway
from vowelscope.networks.catalogue import bundled_card
from vowelscope.study.store import Study
from vowelscope.study.store.frames import FORMANT_TERMS
from vowelscope.views.charts import signed_bars
from vowelscope.views.readings import read_result

workspace = open_page("Experiments", "Which model and features work on my labelled study?", shows_speakers=False)

if workspace.study.read_only or workspace.visitor:
    st.info(
        "Experiments run on a labelled study of your own, on your machine. "
        "Here is what we tried on 142 real DAIC-WOZ participants."
    )
    sentence, table = read_result("alternatives", bundled_card().evaluation)
    takeaway(sentence)
    show_table(table, "alternatives")
    st.stop()

require_recordings(workspace)
with st.container(border=True):
    start_experiment(workspace)
with st.container(border=True):
    choose_model(workspace)

results = {result["number"]: result for result in workspace.cached(Study.experiments)}
if not results:
    st.caption("Results appear here, with their settings and seed.")
    st.stop()

st.header("Results", anchor=False)
number = st.selectbox(
    "Experiment", list(results), width=420,
    format_func=lambda k: f"{k}. {results[k]['kind'].capitalize()} {results[k]['settings'].get('target', '')}",
)  # fmt: skip
kind = results[number]["kind"]
show_result(kind, results[number], f"experiment-{number}")

explained = workspace.study.frames.holders(FORMANT_TERMS)
if explained and number == max((k for k in results if results[k]["kind"] == "Cummins et al."), default=None):
    st.subheader("One speaker, by vowel and formant", anchor=False)
    stored = workspace.study.frames.get(
        workspace.study.record(choose_recording(workspace, among=explained)), FORMANT_TERMS
    )
    if stored is not None:
        terms = stored.iloc[0].drop("decision")
        terms, positive = terms[terms != 0].sort_values(), results[number]["classes"][1]
        takeaway(
            f"The formant classifier that never saw this person gives {stored['decision'][0]:+.2f}, "
            f"where above 0 leans to {positive}. It is no verdict."
        )
        show_chart(signed_bars(terms.index, terms.tolist(), "Weight × value", height=320), "formant-terms")
