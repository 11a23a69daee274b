"""Whose scores a page shows: the study's own model's, unless the URL names another."""

from typing import Any

import streamlit as st

from vowelscope.dashboard import view_state
from vowelscope.dashboard.actions import action_button
from vowelscope.dashboard.widgets import literal
from vowelscope.dashboard.workspace import Workspace
from vowelscope.networks.catalogue import PLANTED
from vowelscope.study.scores import model_names, scored_speakers
from vowelscope.study.switching import score_with
from vowelscope.views.models import ABOUT_MODELS, model_title

_WIDGET = "view-model"


def choose_model(workspace: Workspace) -> str:
    """The study's own is not remembered, so that the view follows when the study takes another."""
    names = workspace.cached(model_names)
    own = names[0]
    wanted = view_state.recalled("model")
    name = wanted if wanted in names else own
    if wanted:
        view_state.remember(model=wanted if wanted in names else None)

    def chosen() -> None:
        clicked = st.session_state[_WIDGET]
        view_state.remember(model=None if clicked == own else clicked)

    st.session_state[_WIDGET] = name
    look: dict[str, Any] = {"format_func": model_title, "help": ABOUT_MODELS, "size": "large", "wrap": True}
    st.segmented_control("Model", names, key=_WIDGET, required=True, on_change=chosen, **look)
    return name


def offer_scoring(workspace: Workspace, name: str) -> None:
    """Where this model has not scored every recording, says so. Another model's scores never stand in."""
    missing = len(workspace.speakers) - len(workspace.cached(scored_speakers, name))
    if not missing:
        return

    def start() -> None:
        workspace.start("Scoring", lambda job: score_with(workspace.study, name, progress=job.progress), settings=name)

    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        count = f"{missing} of {len(workspace.speakers)} recordings"
        st.markdown(literal(f"{model_title(name)} has not scored {count}, which are left out."), width="stretch")
        fixed = workspace.study.read_only or name == PLANTED  # its scores are made with the demo
        action_button("Score them", f"score-with-{name}", start, disabled=fixed)
