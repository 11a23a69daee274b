import streamlit as st

from vowelscope.dashboard.interview_panel import show_interview
from vowelscope.dashboard.model_choice import choose_model, offer_scoring
from vowelscope.dashboard.page import choose_recording, choose_size, open_page, require_recordings
from vowelscope.dashboard.person_panel import choose_reference, downloads, show_what_is_missing
from vowelscope.dashboard.player import show_view
from vowelscope.dashboard.voices_panel import show_voices
from vowelscope.dashboard.vowel_panel import show_vowels
from vowelscope.study.store import Study
from vowelscope.views.person import default_size, person_view

workspace = open_page(
    "Explanation", "How does this person speak, what did the model make of it, and where do I listen?"
)
require_recordings(workspace)
if workspace.study.read_only:
    st.markdown(
        "Feng & Chaspari's model listens to vowels and gives a depression score. Here it is retrained by their recipe: "
        "hear what it reacts to, and learn why its score should not be trusted. "
        "Switch to its control, with sex removed, or to a model of an effect that we planted in these voices."
    )

with st.container(horizontal=True, vertical_alignment="bottom"):
    analysis = workspace.analysis(choose_recording(workspace))
    model = choose_model(workspace)
    is_scored = model in [scoring.name for scoring in analysis.scorings]
    if is_scored:
        analysis = analysis.under(model)
        n = choose_size(list(analysis.scoring.scores), default_size(analysis))
        reference = choose_reference(workspace, analysis)
        st.space("stretch")
        downloads(workspace, analysis, n, reference)
if not is_scored:
    offer_scoring(workspace, model)
    st.stop()

with st.container():
    show_what_is_missing(workspace, analysis)
    show_voices(workspace, analysis)
card = workspace.cached(Study.card, analysis.scoring.model)
show_view(person_view(analysis, n, card, reference), "person")

show_interview(workspace, analysis, n)

if analysis.has_audio:
    vowels = st.expander("Their vowels, by F1 and F2", on_change="rerun", key="vowel-chart")
    if vowels.open:
        with vowels:
            show_vowels(analysis)
