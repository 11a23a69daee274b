import streamlit as st

from vowelscope.dashboard.interview_panel import show_interview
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
        "A published model listens to vowels and gives a depression score. Here you can hear what it reacts to, "
        "see how someone speaks, and learn why the score should not be trusted."
    )

with st.container(horizontal=True, vertical_alignment="bottom"):
    analysis = workspace.analysis(choose_recording(workspace))
    n = choose_size(list(analysis.scoring.scores), default_size(analysis))
    reference = choose_reference(workspace, analysis)
    st.space("stretch")
    downloads(workspace, analysis, n, reference)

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
