import streamlit as st

from vowelscope.dashboard.interview_panel import show_interview
from vowelscope.dashboard.model_choice import choose_model, offer_scoring
from vowelscope.dashboard.page import choose_recording, choose_size, open_page, require_recordings
from vowelscope.dashboard.person_panel import choose_reference, downloads, show_what_is_missing
from vowelscope.dashboard.player import show_view
from vowelscope.dashboard.voices_panel import show_voices
from vowelscope.dashboard.vowel_panel import show_vowels
from vowelscope.dashboard.welcome import show_welcome
from vowelscope.dashboard.widgets import folded
from vowelscope.study.store import Study
from vowelscope.views.person import default_size, person_view
from vowelscope.views.score_card import score_card

workspace = open_page("Explanation", "How does this person speak, and what did the model make of it?")
require_recordings(workspace)
if workspace.study.read_only:
    show_welcome()

controls = st.container(horizontal=True, vertical_alignment="bottom", key="subject")
with controls:
    analysis = workspace.analysis(choose_recording(workspace))
    reference = choose_reference(workspace, analysis)
with st.container():
    show_what_is_missing(workspace, analysis)
    show_voices(workspace, analysis)
show_view(person_view(analysis, reference), "person")

with st.container(horizontal=True, vertical_alignment="bottom"):
    st.header("The model's score", anchor=False)
    model = choose_model(workspace)
    is_scored = model in [scoring.name for scoring in analysis.scorings]
    if is_scored:
        analysis = analysis.under(model)
        n = choose_size(list(analysis.scoring.scores), default_size(analysis))
if not is_scored:
    offer_scoring(workspace, model)
    st.stop()
with controls.container(horizontal=True, horizontal_alignment="right", key="downloads"):
    downloads(workspace, analysis, n, reference)
show_view(score_card(analysis, n, workspace.cached(Study.card, analysis.scoring.model)), "score")

show_interview(workspace, analysis, n)

if analysis.has_audio and (panel := folded("A chart of their vowels", "vowel-chart")):
    with panel:
        show_vowels(analysis)
