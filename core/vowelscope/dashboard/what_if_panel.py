"""Questions put to the model from the page."""

import textwrap
import threading
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import streamlit as st

from vowelscope.analysis.result import Analysis
from vowelscope.common.errors import VowelscopeError
from vowelscope.dashboard.player import serve_clips, show_view
from vowelscope.dashboard.widgets import literal, takeaway
from vowelscope.dashboard.workspace import Workspace
from vowelscope.study.store import Record, Study
from vowelscope.views.markup import clock, render
from vowelscope.views.voices import Clip

if TYPE_CHECKING:
    from vowelscope.study.questions import WhatIf

_QUESTIONS_AT_ONCE = threading.Semaphore(2)
_OPENING_LETTERS = 60
_LAST_QUESTION = "what-if-question"


@dataclass(frozen=True)
class _Slider:
    label: str
    low: float
    high: float
    unchanged: float
    step: float
    format: str


_SLIDERS = {
    "pitch_semitones": _Slider("Pitch (semitones)", -8.0, 8.0, 0.0, 1.0, "%+.0f"),
    "pitch_range": _Slider("Pitch range", 0.0, 2.0, 1.0, 0.1, "%.1f×"),
    "tract_length": _Slider("Vocal-tract length", 0.8, 1.2, 1.0, 0.02, "%.2f×"),
    "pace": _Slider("Pace", 0.6, 1.5, 1.0, 0.05, "%.2f×"),
}


@dataclass
class _Question:
    """It is kept in the session, so that its answer outlives whatever is touched next."""

    subject: tuple[object, ...]  # the answer is shown for as long as the page is about this
    utterances: list[int]
    change: dict[str, float]
    answer: WhatIf | None = None
    error: str | None = None


def show_what_if(workspace: Workspace, record: Record, analysis: Analysis, n: int, index: int) -> None:
    subject = (record.key, analysis.scoring.model, n, analysis.scoring.scores[n])
    utterances = analysis.kept[analysis.kept >= index][:n].tolist()

    def put_question() -> None:
        change = {name: st.session_state[f"what-if-{name}"] for name in _SLIDERS}
        st.session_state[_LAST_QUESTION] = _Question(subject, utterances, change)

    with st.form("what-if", border=False):
        for (name, slider), column in zip(_SLIDERS.items(), st.columns(2) * 2, strict=True):
            limits = (slider.low, slider.high, slider.unchanged, slider.step)
            column.slider(slider.label, *limits, slider.format, key=f"what-if-{name}", persist_state="page")
        counted = "utterance" if len(utterances) == 1 else f"{len(utterances)} utterances"
        label = f"Change the {counted} from here"
        st.form_submit_button(label, key="what-if-ask", type="primary", on_click=put_question, disabled=not utterances)

    question = st.session_state.get(_LAST_QUESTION)
    if question and question.subject == subject:
        with st.container():
            _find_answer(workspace.study, record, analysis, n, question)
        if question.error:
            st.error(literal(question.error))
        else:
            _show_answer(analysis, n, question)


def _find_answer(study: Study, record: Record, analysis: Analysis, n: int, question: _Question) -> None:
    if question.answer or question.error:
        return
    with st.spinner("Changing the voice with Praat"):
        try:
            first = question.utterances[0]
            question.answer = ask(study, "what_if", record, n, first, model=analysis.scoring.name, **question.change)
        except VowelscopeError as error:
            question.error = str(error)


def _show_answer(analysis: Analysis, n: int, question: _Question) -> None:
    if not question.answer:
        return
    before, after, *sounds = question.answer
    changed = analysis.utterances.iloc[question.utterances]
    times = f"{clock(changed['start_s'].iloc[0])} to {clock(changed['end_s'].iloc[-1])}"
    takeaway(f"The window's score moves by {after - before:+.3f}.")
    scored = (
        "" if len(changed) == n else f" No window starts this late, so the score is that of the last {n} utterances."
    )
    st.caption(literal(f"From {times}: {_described(question.change)}.{scored}"))
    words = textwrap.shorten(" ".join(changed["text"]), _OPENING_LETTERS, placeholder=" …")
    clips = [Clip("As spoken", f"score {before:.3f}", words), Clip("Changed", f"score {after:.3f}", words)]
    show_view(render("clips", clips=clips), "what-if-clips", sound=serve_clips(sounds, "what-if"))


def _described(change: dict[str, float]) -> str:
    moved = {_SLIDERS[name]: value for name, value in change.items() if value != _SLIDERS[name].unchanged}
    return (
        ", ".join(f"{slider.label.lower()} {slider.format % value}" for slider, value in moved.items()) or "no change"
    )


def ask(study: Study, question: str, *arguments: Any, **keywords: Any) -> Any:
    """PyTorch loads only once someone asks the model something."""
    from vowelscope.study import questions

    with _QUESTIONS_AT_ONCE:
        return getattr(questions, question)(study, *arguments, **keywords)
