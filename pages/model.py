import streamlit as st

from vowelscope.dashboard.model_choice import choose_model
from vowelscope.dashboard.model_panel import show_audit, show_card, show_released, show_side_by_side, show_vowel_network
from vowelscope.dashboard.page import choose_size, open_page
from vowelscope.dashboard.widgets import folded, literal
from vowelscope.networks.catalogue import bundled_card
from vowelscope.study.scores import model_names

workspace = open_page("Model", "What was it trained on, and can it be trusted?", shows_speakers=False)
cards = {name: workspace.study.models.card(name) for name in workspace.cached(model_names)}
own = workspace.study.card()
validated = own.validated_sizes()

verdict = st.container(border=True, gap="xsmall")
with st.container(horizontal=True, vertical_alignment="bottom"):
    st.header("Side by side", anchor=False)
    sizes = sorted({n for card in cards.values() for n in card.sizes})
    n = choose_size(sizes, sizes[0])
show_side_by_side(cards, n)

with verdict:
    st.header("The score is validated" if validated else "The score cannot be used to judge a person", anchor=False)
    judged = validated or own.sizes
    trust = own.trust(n if n in judged else max(judged))
    st.markdown(f"{literal(trust)} The voice measures and vowel charts do not depend on it.")

with st.container(horizontal=True, vertical_alignment="bottom"):
    st.header("One model", anchor=False)
    card = cards[choose_model(workspace)]
show_audit(workspace, card)
show_card(card)

st.header("Behind them", anchor=False)
shared = bundled_card().evaluation
if shared.released_audit and (panel := folded("The authors' own released model", "released")):
    with panel:
        show_released(shared.released_audit)
if shared.vowel_cnn and (panel := folded("The network that recognises vowels", "vowel-network")):
    with panel:
        show_vowel_network(shared.vowel_cnn)
