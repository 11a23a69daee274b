"""The parts of the Model page."""

import streamlit as st

from vowelscope.dashboard.evaluation_panel import show_result
from vowelscope.dashboard.page import choose_size
from vowelscope.dashboard.player import show_view
from vowelscope.dashboard.widgets import show_chart, show_table, takeaway
from vowelscope.dashboard.workspace import Workspace
from vowelscope.inputs.phonetics import VOWEL_CLASSES
from vowelscope.networks.card import Card
from vowelscope.networks.catalogue import CONTROL, PAPER
from vowelscope.networks.evidence import VowelReport
from vowelscope.research.results import staleness
from vowelscope.study.scores import model_names
from vowelscope.study.store import Study
from vowelscope.views.evaluation import confusion_chart
from vowelscope.views.models import about_control, comparison_table, comparison_view
from vowelscope.views.readings import vowel_table


def show_side_by_side(workspace: Workspace) -> None:
    cards = {name: workspace.study.models.card(name) for name in workspace.cached(model_names)}
    sizes = sorted({n for card in cards.values() for n in card.sizes})
    n = choose_size(sizes, sizes[0])
    if sentence := about_control(cards[PAPER], cards[CONTROL], n):
        takeaway(sentence)
    show_view(comparison_view(cards, n), "models")
    st.caption("Scores of people whom the networks never saw. The less two groups overlap, the more the score says.")
    show_table(comparison_table(cards, n), "models")


def show_audit(workspace: Workspace, card: Card) -> None:
    """The study's latest audit of this model, or else the one that came with it."""
    scale = "An AUC of 0.5 is chance, and 1 is perfect."
    audits = [result for result in workspace.cached(Study.experiments) if result["kind"] == "audit"]
    own = next((audit for audit in audits if audit["settings"]["model"] == card.id), None)
    if own:
        st.caption(f"Audited on this study. {scale}")
        if warning := staleness(workspace.study, own):
            st.warning(warning)
        show_result("audit", own, "audit")
    elif card.evaluation.audit:
        st.caption(f"Audited on real DAIC-WOZ participants. {scale}")
        show_result("audit", card.evaluation.audit, "audit")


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
