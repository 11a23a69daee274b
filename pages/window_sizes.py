import streamlit as st

from vowelscope.common.errors import VowelscopeError
from vowelscope.dashboard.evaluation_panel import show_result
from vowelscope.dashboard.page import choose_recording, open_page
from vowelscope.dashboard.widgets import literal, show_chart, takeaway
from vowelscope.networks.catalogue import bundled_card
from vowelscope.research.window_sizes import compare_window_sizes
from vowelscope.views.evaluation import size_timelines

workspace = open_page("Window sizes", "What differs between window sizes, and is it more than noise?")

try:
    evaluation = workspace.cached(compare_window_sizes)
    st.header("This study", anchor=False)
    source = "Each score comes from networks that never trained on that person."
except VowelscopeError:
    evaluation = bundled_card().evaluation | {"classes": bundled_card().classes}
    st.header("The bundled model on DAIC-WOZ", anchor=False)
    source = "The open study has too few labels, so these are the real participants, cross-validated."
st.caption(f"{source} The paper's figures are from one network on 35 people.")
show_result("evaluation", evaluation, "window-sizes")

for n, ids in evaluation.get("too_short", {}).items():
    if ids:
        st.caption(
            literal(
                f"Too short for n = {n}, and so left out at every size: {', '.join(ids[:40])}{' …' * (len(ids) > 40)}"
            )
        )
st.page_link("pages/experiments.py", label="Train and add another size", icon=":material/science:")

if not workspace.speakers.empty:
    st.header("One speaker", anchor=False)
    analysis = workspace.analysis(choose_recording(workspace))
    if analysis.windows.empty:
        st.info("This recording has no score at any size. Choose a longer one.")
    else:
        sentence, figure = size_timelines(analysis)
        takeaway(sentence)
        show_chart(figure, "size-timelines")
