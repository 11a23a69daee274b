"""Questions put to the model from the page."""

import threading
from typing import Any

import streamlit as st

from vowelscope.dashboard.player import serve_clips, show_view
from vowelscope.dashboard.widgets import takeaway, user_errors
from vowelscope.dashboard.workspace import Workspace
from vowelscope.study.store import Study
from vowelscope.views.markup import render

_QUESTIONS_AT_ONCE = threading.Semaphore(2)


def show_what_if(workspace: Workspace, recording: str, n: int, index: int) -> None:
    with st.form("what-if", border=False):
        left, right = st.columns(2)
        change = {
            "pitch_semitones": left.slider("Pitch (semitones)", -8.0, 8.0, 0.0, 1.0, "%+.0f"),
            "pitch_range": right.slider("Pitch range", 0.0, 2.0, 1.0, 0.1, "%.1f×"),
            "tract_length": left.slider("Vocal-tract length", 0.8, 1.2, 1.0, 0.02, "%.2f×"),
            "pace": right.slider("Pace", 0.6, 1.5, 1.0, 0.05, "%.2f×"),
        }
        asked = st.form_submit_button(f"Change the {n} utterances from here", type="primary")
    if asked:
        with user_errors(), st.spinner("Changing the voice with Praat"):
            answer = ask(workspace.study, "what_if", recording, n, index, **change)
            takeaway(f"The window's score moves by {answer.score_after - answer.score_before:+.3f}.")
            clips = [
                (0, "As spoken", f"score {answer.score_before:.3f}"),
                (1, "Changed", f"score {answer.score_after:.3f}"),
            ]
            show_view(
                render("clips", clips=clips),
                "what-if-clips",
                sound=serve_clips([answer.clip_before, answer.clip_after], "what-if"),
            )


def ask(study: Study, question: str, *arguments: Any, **keywords: Any) -> Any:
    """PyTorch loads only once someone asks the model something."""
    from vowelscope.study import questions

    with _QUESTIONS_AT_ONCE:
        return getattr(questions, question)(study, *arguments, **keywords)
