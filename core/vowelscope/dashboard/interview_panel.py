"""The timeline, the transcript and the chosen utterance."""

import pandas as pd
import streamlit as st

from vowelscope.analysis.result import Analysis
from vowelscope.audio.samples import decode
from vowelscope.dashboard import view_state
from vowelscope.dashboard.note_panel import show_annotation
from vowelscope.dashboard.player import recording_sound, show_view
from vowelscope.dashboard.what_if_panel import ask, show_what_if
from vowelscope.dashboard.widgets import show_chart, takeaway, user_errors
from vowelscope.dashboard.workspace import Workspace
from vowelscope.study.store import Record
from vowelscope.views.interview import stored_contributions, timeline_view, transcript_view
from vowelscope.views.sentences import about_interview
from vowelscope.views.utterance import Attribution, attribution_by_class, utterance_view

_METHODS = ("Integrated Gradients", "Occlusion")
_METHOD_HELP = (
    "**Contribution** is how much an utterance moves the score, "
    "compared with an average one. Integrated Gradients shares "
    "the whole difference out; occlusion replaces one utterance at a time. "
    "**Saliency** is the paper's measure of where "
    "the vowel network is sensitive. It does not say what drove the score."
)


def show_interview(workspace: Workspace, analysis: Analysis, n: int) -> None:
    contributions = stored_contributions(analysis, n)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        with st.container():
            st.header("The interview", anchor=False)
            takeaway(about_interview(analysis, n))
        if (
            len(contributions)
            and st.segmented_control("Contribution by", _METHODS, default=_METHODS[0], required=True, help=_METHOD_HELP)
            == "Occlusion"
        ):
            with user_errors(), st.spinner("Occluding"):
                contributions = workspace.cached(ask, "occlusion", analysis.id, n).set_index("utterance")[
                    "contribution"
                ]
    sound = recording_sound(workspace.study, analysis.id) if analysis.has_audio else None
    show_view(timeline_view(analysis, n, contributions), "timeline", sound=sound)
    st.header("The utterance", anchor=False)
    transcript, detail = st.columns([2, 3], gap="medium")
    with transcript:
        show_view(transcript_view(analysis, contributions), "transcript")
    with detail:
        _show_utterance(workspace, workspace.record(analysis.id), analysis, n, contributions)


@st.fragment
def _show_utterance(workspace: Workspace, record: Record, analysis: Analysis, n: int, contributions: pd.Series) -> None:
    strongest = int(contributions.abs().idxmax()) if len(contributions) else 0
    index = view_state.recall("utterance", range(len(analysis.utterances)), strongest)
    row, player = analysis.utterances.iloc[index], st.container()
    explainable = analysis.has_audio and index in contributions.index
    attribution = None
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.toggle("Show what moves the score", disabled=not explainable, width="stretch") and explainable:
            with user_errors(), player, st.spinner("Tracing the score through both networks"):
                attribution = Attribution(*workspace.cached(ask, "time_frequency", analysis.id, n, index))
        show_annotation(workspace.study, record, analysis, index)
    with player, user_errors(stop=True):
        clips = workspace.study.clips(record, [row["turn"]])
        html = utterance_view(
            analysis, index, contributions.get(index), decode(clips[0]) if clips else None, attribution
        )
        show_view(html, "utterance", selected=index, on_choice=lambda chosen: view_state.remember(utterance=chosen))
    if attribution:
        _show_classes(attribution_by_class(analysis, index, attribution))
    if analysis.has_audio and len(contributions):
        with st.expander("What if they had spoken differently?"):
            show_what_if(workspace, analysis.id, n, index)


def _show_classes(by_class: pd.Series) -> None:
    from vowelscope.views.charts import signed_bars

    names = {name: "outside vowels" if name == "none" else f"/{name}/" for name in by_class.index}
    takeaway(
        "Orange raises the score and blue lowers it, against a steady sound. "
        f"The largest share is {names[by_class.abs().idxmax()]}."
    )
    show_chart(signed_bars(list(names.values()), by_class.tolist(), "Change in score"), "attribution-by-class")
