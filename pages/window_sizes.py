import streamlit as st

from vowelscope.common.errors import VowelscopeError
from vowelscope.common.typed_data import as_plain
from vowelscope.dashboard.evaluation_panel import show_result
from vowelscope.dashboard.model_choice import choose_model, offer_scoring
from vowelscope.dashboard.page import choose_recording, open_page
from vowelscope.dashboard.widgets import literal, show_chart, takeaway
from vowelscope.dashboard.write_up_panel import show_write_up
from vowelscope.networks.catalogue import BUNDLED
from vowelscope.research.window_sizes import result_of_card, window_size_result
from vowelscope.views.evaluation import size_timelines

MOST_NAMES = 40
FEWEST_PEOPLE = 6  # with fewer, the model's own cross-validation says more

workspace = open_page("Window sizes", "Does it matter how many utterances the model reads at a time?")
with st.container(horizontal=True, vertical_alignment="bottom"):
    title = st.container()
    model = choose_model(workspace)
offer_scoring(workspace, model)

try:
    result = workspace.cached(window_size_result, model, 0, FEWEST_PEOPLE)
    heading = "On this study"
    source = "Each score comes from networks that never trained on that person."
except VowelscopeError as error:
    result = result_of_card(workspace.study.models.card(model))
    people = "DAIC-WOZ's interviews" if model in BUNDLED else "the people of its training"
    heading = f"On {people}"
    source = "Its own figures, on people whom it never saw."
    if not workspace.study.read_only:
        source += literal(f" Your study gives none yet. {error}")

title.header(heading, anchor=False)
if result.sizes:
    paper = "The paper's figures are from one network on 35 people." if result.is_of_depression else ""
    st.caption(f"{source} {paper}")
    show_result("evaluation", result, "window-sizes")
else:
    st.info("This model has not been cross-validated, and the study has too few labels to test it on.")

for n, ids in result.too_short.items():
    if ids and n in result.sizes and n > min(result.sizes):
        names = ", ".join(ids[:MOST_NAMES]) + (" …" if len(ids) > MOST_NAMES else "")
        st.caption(literal(f"Too short for n = {n}, and so left out of the comparison: {names}"))
if result.account:
    show_write_up(workspace, "window sizes", as_plain(result), "window-sizes")
if not workspace.study.read_only and not workspace.visitor:
    st.page_link("pages/experiments.py", label="Train and add another size", icon=":material/science:")

if not workspace.speakers.empty:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.header("One speaker", anchor=False)
        analysis = workspace.analysis(choose_recording(workspace))
    if model not in [scoring.name for scoring in analysis.scorings]:
        st.info("This model has not scored this recording.")
    elif analysis.under(model).windows.empty:
        st.info("This recording has no score at any size. Choose a longer one.")
    else:
        sentence, figure = size_timelines(analysis.under(model))
        takeaway(sentence)
        show_chart(figure, "size-timelines")
