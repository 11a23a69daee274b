import streamlit as st

from vowelscope.dashboard.evaluation_panel import show_result
from vowelscope.dashboard.model_choice import choose_model
from vowelscope.dashboard.model_panel import show_audit, show_side_by_side, show_vowel_network
from vowelscope.dashboard.page import open_page
from vowelscope.dashboard.widgets import literal
from vowelscope.networks.catalogue import bundled_card
from vowelscope.views.architecture import architecture
from vowelscope.views.sentences import about_released_model

workspace = open_page("Model", "What was it trained on, and can it be trusted?", shows_speakers=False)
own = workspace.study.card()
shared = bundled_card().evaluation

validated = own.validated_sizes()
with st.container(border=True):
    st.header("The score is validated" if validated else "The score cannot be used to judge a person", anchor=False)
    st.markdown(literal(own.trust(max(validated or own.sizes))))
    st.markdown("The voice measures and vowel charts do not depend on it: they come from openSMILE and Praat.")

st.header("Side by side", anchor=False)
show_side_by_side(workspace)

st.header("Card and audit", anchor=False)
card = workspace.study.models.card(choose_model(workspace))
for topic, text in {"Model": f"{card.name} ({card.id}).", **card.about}.items():
    st.markdown(f"**{literal(topic)}.** {literal(text)}")
with st.expander("Architecture"):
    st.table(architecture(card), hide_index=True, border="horizontal")
show_audit(workspace, card)
st.page_link("pages/experiments.py", label="Audit the model on your own labelled study", icon=":material/science:")

if shared.released_audit:
    st.header("The authors' released model", anchor=False)
    st.markdown(literal(about_released_model(shared.released_audit)))
    st.caption("To score a study with it, run `vowelscope use-model released`, which downloads it.")
    with st.expander("Its audit"):
        show_result("audit", shared.released_audit, "released-audit")

if shared.vowel_cnn:
    st.header("The vowel network", anchor=False)
    show_vowel_network(shared.vowel_cnn)
