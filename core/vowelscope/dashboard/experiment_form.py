"""Starting an experiment, and choosing the study's model."""

from importlib import import_module
from typing import Any

import streamlit as st

from vowelscope.dashboard.widgets import literal, user_errors
from vowelscope.dashboard.workspace import Workspace
from vowelscope.networks.catalogue import BUNDLED
from vowelscope.study import cohort
from vowelscope.study.switching import use_model

# The function in `vowelscope`, and what it does.
_EXPERIMENTS = {
    "Evaluate": ("evaluate", "Cross-validates the depression CNN. Splits are by person."),
    "Train a model": ("train", "Cross-validates, and keeps the model so that it can become the study's."),
    "Perturbation": ("compare_perturbation", "Feng & Chaspari's saliency-protected perturbation against p = 0."),
    "Vowel sampling": (
        "compare_vowel_sampling",
        "Their vowel-dependent sampling against random oversampling, with McNemar's test.",
    ),
    "Cummins et al.": ("cummins", "Linear SVMs on vowel formants, eGeMAPS and COVAREP, by gender and fused."),
    "Audit": ("audit", "Tests the study's model against seeds, window shifts, gain, chance and sex."),
}


def start_experiment(workspace: Workspace) -> None:
    title = st.segmented_control(
        "Experiment", list(_EXPERIMENTS), default="Evaluate", required=True, label_visibility="collapsed"
    )
    function, description = _EXPERIMENTS[title]
    st.caption(description)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        settings = _settings(function, cohort.targets(workspace.speakers))
        settings["seed"] = st.number_input("Seed", 0, 10**6, 0, width=110)
        clicked = st.button("Run", type="primary")
    if clicked:
        workspace.start(
            title,
            lambda job: getattr(import_module("vowelscope"), function)(
                workspace.study, progress=job.progress, **settings
            ),
        )
        st.rerun()


def _settings(function: str, targets: list[str]) -> dict[str, Any]:
    if function == "audit":
        return {}
    if function == "compare_vowel_sampling":
        return {"from_scratch": st.checkbox("Whole network (slow)"), "official_split": st.checkbox("Official split")}
    options = [target for target in targets if target != "sex" or function == "evaluate"] or ["depression"]
    target = {
        "target": st.selectbox(
            "Tell apart", options, width=160, format_func=lambda t: "sex (a control)" if t == "sex" else t
        )
    }
    if function == "cummins":
        return target
    sizes = st.multiselect("Window sizes", range(2, 101), [10, 21, 42], width=290)
    recipe = st.selectbox("Recipe", ["stable", "paper"], width=120)
    split = st.selectbox(
        "Split",
        ["folds", "official"],
        format_func={"folds": "Five folds", "official": "Train and dev"}.__getitem__,
        width=160,
    )
    return target | {
        "sizes": sizes,
        "recipe": recipe,
        "split": split,
        "seeds": st.number_input("Networks per fold", 1, 20, 3, width=130),
    }


def choose_model(workspace: Workspace) -> None:
    study = workspace.study
    models = study.models.kept()
    names = {name: f"The bundled model, {name}" for name in BUNDLED} | {
        folder: f"{card.name} ({card.id})" for folder, card in models.items()
    }
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = st.selectbox(
            "The study's model",
            list(names),
            list(names).index(study.model),
            format_func=names.__getitem__,
            width=520,
        )
        if st.button("Score the study with it"):
            with user_errors():
                workspace.start("Scoring", lambda job: use_model(study, chosen, progress=job.progress))
                st.rerun()
    if chosen in models:
        st.caption(literal(models[chosen].trust(max(models[chosen].sizes))))
