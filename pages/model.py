import streamlit as st

from vowelscope.dashboard.evaluation_panel import show_result
from vowelscope.dashboard.page import open_page
from vowelscope.dashboard.widgets import literal, show_chart, show_table, takeaway
from vowelscope.inputs.phonetics import VOWEL_CLASSES
from vowelscope.networks.catalogue import bundled_card
from vowelscope.study.store import Study
from vowelscope.views.architecture import architecture
from vowelscope.views.evaluation import confusion_chart
from vowelscope.views.readings import read_result
from vowelscope.views.sentences import about_released_model

workspace = open_page("Model", "What was it trained on, and can it be trusted?", shows_speakers=False)
card, bundled = workspace.cached(Study.card), bundled_card().evaluation
vowel_cnn = bundled["vowel_cnn"]

validated = [n for n in card.sizes if (card.report(n) or {}).get("validated")]
with st.container(border=True):
    st.header("The score is validated" if validated else "The score cannot be used to judge a person", anchor=False)
    st.markdown(literal(card.trust(max(validated or card.sizes))))
    st.markdown("The voice measures and vowel charts do not depend on it: they come from openSMILE and Praat.")

st.header("Audit", anchor=False)
audits = [e for e in workspace.cached(Study.experiments) if e["kind"] == "audit" and e["settings"]["model"] == card.id]
if audit := next(iter(audits), card.evaluation.get("audit")):
    st.caption(
        ("On this study. " if audits else "On 142 real DAIC-WOZ participants. ")
        + "An AUC of 0.5 is chance, and 1 is perfect."
    )
    show_result("audit", audit, "audit")
st.page_link("pages/experiments.py", label="Audit the model on your own labelled study", icon=":material/science:")

st.header("The authors' released model", anchor=False)
st.markdown(literal(about_released_model(bundled["released_audit"])))
with st.expander("Its audit"):
    show_table(read_result("audit", bundled["released_audit"])[1], "released-audit")

st.header("The vowel network", anchor=False)
takeaway(
    f"On {vowel_cnn['readers']} readers it never heard, "
    f"its macro F1 is {vowel_cnn['macro_f1']:.2f} (the released network's: "
    f"{vowel_cnn['released_macro_f1']:.2f}), "
    f"and it reproduces the released embedding with R² {vowel_cnn['embedding_r2']:.3f}."
)
chart, table = st.columns([2, 3], gap="medium", vertical_alignment="center")
with chart:
    show_chart(
        confusion_chart({"250 ms segments": vowel_cnn["confusion"]}, VOWEL_CLASSES, height=380), "vowel-confusion"
    )
with table:
    st.caption("F1 per class: the bundled network, then the paper's two samplings (Table 4, on DAIC-WOZ).")
    show_table(read_result("vowel network", vowel_cnn)[1], "vowel-network")

st.header("Card", anchor=False)
for topic, text in {"Model": f"{card.name} ({card.id}).", **card.about}.items():
    st.markdown(f"**{literal(topic)}.** {literal(text)}")
st.subheader("Architecture", anchor=False)
st.table(architecture(card.sizes), hide_index=True, border="horizontal")
