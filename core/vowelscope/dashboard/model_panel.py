"""The parts of the Model page."""

from collections.abc import Mapping

import streamlit as st

from vowelscope.dashboard.evaluation_panel import show_result
from vowelscope.dashboard.player import show_view
from vowelscope.dashboard.widgets import literal, show_chart, show_table, takeaway
from vowelscope.dashboard.workspace import Workspace
from vowelscope.inputs.phonetics import VOWEL_CLASSES
from vowelscope.networks.card import Card
from vowelscope.networks.catalogue import CONTROL, PAPER, PLANTED
from vowelscope.networks.evidence import Audit, VowelReport
from vowelscope.research.results import staleness
from vowelscope.study.store import Study
from vowelscope.views.architecture import architecture
from vowelscope.views.evaluation import confusion_chart
from vowelscope.views.models import about_control, comparison_table, comparison_view
from vowelscope.views.readings import read_audit, vowel_table
from vowelscope.views.sentences import about_released_model


def show_side_by_side(cards: Mapping[str, Card], n: int) -> None:
    """`cards` are by name."""
    if sentence := about_control(cards[PAPER], cards[CONTROL], n):
        takeaway(sentence)
    show_view(comparison_view(cards, n), "models")
    planted = "Planted learnt a style that was put into the demo's voices: it shows what a real effect looks like."
    st.caption(
        "Scores of people whom the networks never saw. The less two groups overlap, the more a score says. "
        f"AUC is how often someone of one group outscores someone of the other. {planted if PLANTED in cards else ''}"
    )
    with st.expander("As a table"):
        show_table(comparison_table(cards, n), "models")


def show_card(card: Card) -> None:
    for topic, text in card.about.items():
        st.markdown(f"**{literal(topic)}.** {literal(text)}")
    with st.expander(literal(f"The layers of model {card.id}")):
        show_table(architecture(card), "architecture")


def show_audit(workspace: Workspace, card: Card) -> None:
    """The study's latest audit of this model, or else the one that came with it."""
    audits = [result for result in workspace.cached(Study.experiments) if result["kind"] == "audit"]
    own = next((audit for audit in audits if audit["settings"]["model"] == card.id), None)
    if own:
        st.caption("Audited on this study.")
        if warning := staleness(workspace.study, own):
            st.warning(warning)
        show_result("audit", own, "audit")
    elif card.evaluation.audit:
        st.caption("Audited on DAIC-WOZ's real interviews. To audit it on your own study, see Experiments.")
        show_result("audit", card.evaluation.audit, "audit")


def show_released(audit: Audit) -> None:
    takeaway(about_released_model(audit))
    show_table(read_audit(audit).table, "released-audit")
    st.caption("To score a study with it, run `vowelscope use-model released`, which downloads it.")


def show_vowel_network(report: VowelReport) -> None:
    takeaway(
        f"On {report.readers} readers it never heard, its macro F1 is {report.macro_f1:.2f} "
        f"(the released network's: {report.released_macro_f1:.2f}), "
        f"and it reproduces the released embedding with R² {report.embedding_r2:.3f}."
    )
    chart, table = st.columns([2, 3], gap="medium", vertical_alignment="center")
    with chart:
        confusion = confusion_chart({"250 ms segments": report.confusion}, VOWEL_CLASSES, height=380)
        show_chart(confusion, "vowel-confusion")
    with table:
        st.caption("F1 per class: the bundled network, then the paper's two samplings (Table 4, on DAIC-WOZ).")
        show_table(vowel_table(report), "vowel-network")
