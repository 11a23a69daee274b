"""The baseline and the latest visit, to hear side by side."""

import streamlit as st

from vowelscope.clinic.same_words import then_and_now
from vowelscope.clinic.series import Visit
from vowelscope.dashboard.player import serve_clips, show_view
from vowelscope.dashboard.widgets import user_errors
from vowelscope.dashboard.workspace import Workspace
from vowelscope.views.markup import render
from vowelscope.views.visit_sentences import day


def show_then_and_now(workspace: Workspace, then: Visit, now: Visit) -> None:
    found = then_and_now(workspace.analysis(then.id), workspace.analysis(now.id))
    if not found.pairs:
        return
    st.subheader("Then and now", anchor=False)
    if not found.same_words:
        st.caption("The two visits share no phrase, so each is heard at its own typical pace.")

    clips: list[bytes] = []
    pairs = []
    for excerpts in found.pairs:
        pair = []
        for when, visit, excerpt in zip(("Then", "Now"), (then, now), excerpts, strict=True):
            pair.append((f"{when}, {day(visit.date)}", len(clips), excerpt))
            with user_errors(stop=True):
                clips += workspace.study.clips(workspace.record(visit.id), [excerpt.turn])
        pairs.append(pair)
    show_view(render("then_and_now", pairs=pairs), "then-and-now", sound=serve_clips(clips, "then-and-now"))
