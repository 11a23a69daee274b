"""The timeline, the transcript and the chosen utterance."""

import streamlit as st

from vowelscope.analysis.result import Analysis
from vowelscope.audio.samples import decode
from vowelscope.dashboard import view_state
from vowelscope.dashboard.note_panel import show_annotation
from vowelscope.dashboard.player import recording_sound, show_view
from vowelscope.dashboard.what_if_panel import ask, show_what_if
from vowelscope.dashboard.widgets import folded, show_chart, takeaway, user_errors
from vowelscope.dashboard.workspace import Workspace
from vowelscope.study.store import Record
from vowelscope.views.contributions import Contributions
from vowelscope.views.interview import stored_contributions, timeline_view, transcript_view
from vowelscope.views.sentences import about_interview
from vowelscope.views.utterance import Attribution, about_attribution, attribution_by_class, utterance_view

_WHAT_IF = "What if they had spoken differently?"
_METHODS = ("Integrated Gradients", "Occlusion")
_METHOD_HELP = (
    "**Contribution** is how much an utterance moves the score, compared with an average one. "
    "Integrated Gradients shares the whole difference out; occlusion replaces one utterance at a time. "
    "**Saliency** is the paper's measure of where the vowel network is sensitive. It does not say what drove the score."
)


def show_interview(workspace: Workspace, analysis: Analysis, n: int) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.header("The interview", anchor=False)
        contributions = _choose_contributions(workspace, analysis, n)
    takeaway(about_interview(analysis, n))
    sound = recording_sound(workspace.study, analysis.id) if analysis.has_audio else None
    show_view(timeline_view(analysis, n, contributions), "timeline", sound=sound)
    st.header("The utterance", anchor=False)
    transcript, detail = st.columns([2, 3], gap="medium")
    with transcript:
        show_view(transcript_view(analysis, contributions), "transcript")
    with detail:
        _show_utterance(workspace, workspace.record(analysis.id), analysis, n, contributions)


def _choose_contributions(workspace: Workspace, analysis: Analysis, n: int) -> Contributions:
    contributions = stored_contributions(analysis, n)
    if not len(contributions):
        return contributions
    method = st.segmented_control("Contribution by", _METHODS, default=_METHODS[0], required=True, help=_METHOD_HELP)
    if method == "Occlusion":
        with user_errors(), st.spinner("Occluding"):
            table = workspace.cached(ask, "occlusion", analysis.id, n, analysis.scoring.name)
            contributions = Contributions.of(table)
    return contributions


@st.fragment
def _show_utterance(
    workspace: Workspace, record: Record, analysis: Analysis, n: int, contributions: Contributions
) -> None:
    first_shown = contributions.strongest(1) or contributions.strongest(-1) or 0
    index = view_state.recall("utterance", range(len(analysis.utterances)), first_shown)
    explainable = analysis.has_audio and index in contributions.values.index
    # Every part keeps its place whether it is filled or not, so that nothing below it is drawn anew.
    player = st.container()
    controls = st.container(horizontal=True, vertical_alignment="center")
    by_class = st.container()

    attribution = None
    with controls:
        traced = st.toggle("Show what moves the score", disabled=not explainable, width="stretch")
        if not workspace.study.read_only:
            show_annotation(workspace.study, record, analysis, index)
    if traced and explainable:
        with by_class, user_errors(), st.spinner("Tracing the score through both networks"):
            traces = workspace.cached(ask, "time_frequency", analysis.id, n, index, analysis.scoring.name)
            attribution = Attribution(*traces)
    with player, user_errors(stop=True):
        clips = workspace.study.clips(record, [analysis.utterances["turn"].iloc[index]])
        html = utterance_view(analysis, index, contributions, decode(clips[0]) if clips else None, attribution)
        show_view(html, "utterance", selected=index, on_choice=lambda chosen: view_state.remember(utterance=chosen))
    if attribution:
        with by_class:
            _show_classes(analysis, index, attribution, contributions)
    if analysis.has_audio and len(contributions) and (panel := folded(_WHAT_IF, "what-if-panel")):
        with panel:
            show_what_if(workspace, record, analysis, n, index)


def _show_classes(analysis: Analysis, index: int, attribution: Attribution, contributions: Contributions) -> None:
    from vowelscope.views.charts import signed_bars

    by_class = attribution_by_class(analysis, index, attribution)
    takeaway(about_attribution(attribution, by_class, contributions, index))
    if not attribution.negligible:
        bars = signed_bars(by_class.index, by_class.tolist(), "Change in score")
        reach = max(contributions.reach, 1.05 * by_class.abs().max())  # the timeline's, so that little looks little
        show_chart(bars.update_yaxes(range=[-reach, reach]), "attribution-by-class")
