import streamlit as st

from vowelscope.dashboard.evaluation_panel import show_result
from vowelscope.dashboard.experiment_form import choose_model, start_experiment
from vowelscope.dashboard.formant_panel import show_formant_terms
from vowelscope.dashboard.mistakes_panel import show_mistakes
from vowelscope.dashboard.page import open_page, require_recordings
from vowelscope.dashboard.widgets import show_chart, show_table, takeaway
from vowelscope.dashboard.write_up_panel import show_write_up
from vowelscope.networks.catalogue import bundled_card
from vowelscope.research.results import staleness
from vowelscope.study.store import Study
from vowelscope.views.evaluation import alternatives_chart
from vowelscope.views.glossary import explain
from vowelscope.views.readings import read_result, title_of

workspace = open_page("Experiments", "Which model and features work on my labelled study?", shows_speakers=False)

if workspace.study.read_only or workspace.visitor:
    st.markdown(
        "On a labelled study of your own, this page compares simple baselines with the networks, trains a model, "
        "and checks it for confounds. Here is what was tried on DAIC-WOZ's real interviews."
    )
    evaluation = bundled_card().evaluation
    sentence, table = read_result("alternatives", evaluation)
    takeaway(sentence)
    show_chart(alternatives_chart(evaluation), "alternatives")
    st.caption(
        "AUC is how often a depressed person outscores one who is not; a 95% interval that crosses 0.5 may be chance. "
        "Networks are drawn at their largest window size.",
        help=explain(*table["Candidate"]),
    )
    with st.expander("As a table"):
        show_table(table, "alternatives")
    st.stop()

require_recordings(workspace)
with st.container(border=True):
    start_experiment(workspace)
with st.expander("Change the study's model"):
    choose_model(workspace)

results = {result["number"]: result for result in workspace.cached(Study.experiments)}
if not results:
    st.caption("Results appear here, with their methods and the command that repeats them.")
    st.stop()

st.header("Results", anchor=False)
titles = {number: title_of(result) for number, result in results.items()}
number = st.selectbox("Experiment", list(titles), format_func=titles.__getitem__, width=420)
result = results[number]
name = f"experiment-{number}"
if warning := staleness(workspace.study, result):
    st.warning(warning)
show_result(result["kind"], result, name)
show_write_up(workspace, result["kind"], result, name)
if "predictions" in result:
    show_mistakes(workspace, result)
if number == max((other for other in results if results[other]["kind"] == "Cummins et al."), default=None):
    show_formant_terms(workspace, result["classes"][1])
