"""Starting an experiment, and choosing the study's model."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import streamlit as st

import vowelscope
from vowelscope.common import limits
from vowelscope.dashboard.actions import action_button
from vowelscope.dashboard.jobs import Job
from vowelscope.dashboard.target_choice import choose_target, targets_of
from vowelscope.dashboard.widgets import literal
from vowelscope.dashboard.workspace import Workspace
from vowelscope.inputs.files import UserFile
from vowelscope.networks.catalogue import BUNDLED
from vowelscope.research.baselines import CNNS
from vowelscope.research.columns import column_names
from vowelscope.research.confounds import checked_columns
from vowelscope.research.families import FAMILIES
from vowelscope.study.switching import use_model
from vowelscope.views.glossary import explain
from vowelscope.views.models import model_title

type Settings = dict[str, Any]  # a public function's keywords


class _Experiment(NamedTuple):
    function: str  # in `vowelscope`
    description: str
    ask: Callable[[Workspace], Settings]  # draws its controls


def start_experiment(workspace: Workspace) -> None:
    titles = list(_EXPERIMENTS)
    title = st.pills("Experiment", titles, default=titles[0], required=True, label_visibility="collapsed")
    experiment = _EXPERIMENTS[title]
    st.caption(experiment.description, help=explain(experiment.description), width="content")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        settings = experiment.ask(workspace)
        settings["seed"] = st.number_input("Seed", 0, 10**6, 0, width=90, help="The same seed repeats a result.")

        def work(job: Job) -> None:
            getattr(vowelscope, experiment.function)(workspace.study, progress=job.progress, **settings)

        def start() -> None:
            workspace.start(title, work, settings=settings)

        action_button("Run", f"run-{experiment.function}", start, type="primary")


def choose_model(workspace: Workspace) -> None:
    study = workspace.study
    kept = study.models.kept()
    titles: dict[str | Path, str] = {name: model_title(name) for name in BUNDLED}
    titles |= {folder: f"{card.name} ({card.id})" for folder, card in kept.items()}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        current = list(titles).index(study.model)
        chosen = st.selectbox("The study's model", list(titles), current, format_func=titles.__getitem__, width=520)

        def start() -> None:
            workspace.start("Scoring", lambda job: use_model(study, chosen, progress=job.progress), settings=chosen)

        action_button("Score the study with it", f"use-{Path(chosen).name}", start)
    if isinstance(chosen, Path):
        st.caption(literal(kept[chosen].trust(max(kept[chosen].validated_sizes() or kept[chosen].sizes))))


def _baselines(workspace: Workspace) -> Settings:
    target, groups = choose_target("Predict", workspace.cached(targets_of) or {"depression": []})
    features = st.multiselect("Features", [*FAMILIES, *CNNS], placeholder="all", width=260)
    split = _split(workspace, target)
    with st.popover("Own features"):
        about = "A table with the recordings' names under `id`, and columns of numbers."
        upload = st.file_uploader(about, type=["csv", "tsv", "xlsx"], max_upload_size=limits.TEXT_BYTES >> 20)
    own = UserFile(upload.name, upload.getvalue()) if upload else None
    return {"target": target, "groups": groups, "features": features, "own": own, **split}


def _evaluation(workspace: Workspace) -> Settings:
    return _model(workspace, _two_groups(workspace, with_sex=True))


def _training(workspace: Workspace) -> Settings:
    return _model(workspace, _two_groups(workspace))


def _model(workspace: Workspace, target: str) -> Settings:
    models = {"stable": "CNN, stable recipe", "paper": "CNN, paper's recipe", "whisper": "Linear, on Whisper"}
    model = st.selectbox("Model", list(models), format_func=models.__getitem__, width=200)
    settings = {"features": "whisper", "sizes": _sizes([])} if model == "whisper" else _cnn(model)
    return {"target": target, **settings, **_split(workspace, target), **_not_confounds(workspace, target)}


def _perturbation(workspace: Workspace) -> Settings:
    target = _two_groups(workspace)
    recipe = st.selectbox("Recipe", ["stable", "paper"], width=120)
    return {"target": target, **_cnn(recipe), **_split(workspace, target)}


def _vowel_sampling(workspace: Workspace) -> Settings:
    return {"from_scratch": st.checkbox("Whole network (slow)"), "official_split": st.checkbox("Official split")}


def _cummins(workspace: Workspace) -> Settings:
    return {"target": _two_groups(workspace)}


def _audit(workspace: Workspace) -> Settings:
    return _not_confounds(workspace, "")


def _two_groups(workspace: Workspace, *, with_sex: bool = False) -> str:
    targets = [name for name, groups in workspace.cached(targets_of).items() if len(groups) == 2]
    offered = [name for name in targets if with_sex or name != "sex"] or ["depression"]
    titles = {"sex": "sex (a control)"}
    return st.selectbox("Tell apart", offered, format_func=lambda name: titles.get(name, name), width=160)


def _cnn(recipe: str) -> Settings:
    sizes = _sizes([10, 21, 42])
    return {"recipe": recipe, "sizes": sizes, "seeds": st.number_input("Networks per fold", 1, 20, 3, width=130)}


def _sizes(default: list[int]) -> list[int] | None:
    return st.multiselect("Window sizes", range(2, 101), default, placeholder="automatic", width=270) or None


def _split(workspace: Workspace, target: str) -> Settings:
    splits: dict[str, Mapping[str, str]] = {"Five folds": {}}
    if "split" in column_names(workspace.speakers):
        splits["Train and dev"] = {"split": "official"}
    groups = workspace.cached(targets_of)
    for name in checked_columns(workspace.speakers, target):
        if groups.get(name):
            splits[f"Leave one {name} out"] = {"leave_out": name}
    return dict(splits[st.selectbox("Split", list(splits), width=190)])


def _not_confounds(workspace: Workspace, target: str) -> Settings:
    columns = checked_columns(workspace.speakers, target)
    if not columns:
        return {}
    about = "Every label column is checked as a confound. Exempt one that only measures the outcome."
    return {"not_confounds": st.multiselect("Not confounds", columns, placeholder="none", help=about, width=200)}


_EXPERIMENTS = {
    "Baselines": _Experiment(
        "baselines", "Which kind of feature predicts the label? Each is tested on people whom it never saw.", _baselines
    ),
    "Evaluate": _Experiment(
        "evaluate", "Tests a model on people whom it never saw, and checks it for confounds.", _evaluation
    ),
    "Train a model": _Experiment("train", "Evaluates a model, and keeps it so that it can be the study's.", _training),
    "Audit": _Experiment(
        "audit", "Does the study's model beat chance, or follow sex, confounds, luck or the volume?", _audit
    ),
    "Perturbation": _Experiment(
        "compare_perturbation", "Does Feng & Chaspari's blanking of some utterances in training help?", _perturbation
    ),
    "Vowel sampling": _Experiment(
        "compare_vowel_sampling",
        "Does their way of drawing rare vowels beat repeating them?",
        _vowel_sampling,
    ),
    "Cummins et al.": _Experiment(
        "cummins", "Do vowel formants, for each sex apart, add to eGeMAPS and COVAREP? It uses linear SVMs.", _cummins
    ),
}
