"""The demo's third model, which learns the planted styles, and so shows what explaining a real effect looks like."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from vowelscope.analysis.scoring import Scorer
from vowelscope.common.progress import Progress, silent
from vowelscope.networks.bundle import bundled_encoder
from vowelscope.networks.card import Recipe
from vowelscope.networks.catalogue import PLANTED
from vowelscope.networks.linear_head import LinearHead
from vowelscope.research.experiments import prepare
from vowelscope.research.results import Design
from vowelscope.study.rescoring import identity_of
from vowelscope.study.store import Study
from vowelscope.training.cross_validation import train_bundle
from vowelscope.training.examples import Example

_RECIPE = Recipe("linear", perturb=False, remove_sex=False)
_ABOUT = {
    "Data": "The demo's synthetic speakers, labelled by the style that was planted in them. "
    "The flat style is slower, has half the pitch range, and in most speakers more central vowels.",
    "Recipe": "Logistic regression on a window's mean embedding, since twelve speakers are too few for the CNN. "
    "Each speaker is scored by a fit that never heard them, though all are variants of the same two voices.",
    "Limits": "It is synthetic. It says nothing about depression, or about any real person.",
}


def add_planted_model(study: Study, progress: Progress = silent) -> Path:
    """Trains on a finished demo's `style` labels, and stores each recording's out-of-fold scores beside its others.

    Returns the model's folder inside the study, which has to travel with the study's file.
    """
    one_fold_each = len({record.person.key for record in study.register.analysed()})
    design = Design(target="style", folds=one_fold_each, seeds=1)
    examples, plan, classes = prepare(study, design)
    bundle = train_bundle(
        examples,
        plan._replace(recipe=_RECIPE, fit=_fit),
        bundled_encoder(),
        name="The planted styles (synthetic)",
        target=design.target,
        classes=classes,
        about=_ABOUT,
        progress=progress,
    )
    folder = Path(study.models.place_of(PLANTED))
    folder.mkdir(parents=True, exist_ok=True)
    bundle.write(folder, with_encoder=False)

    with study.writing():
        study.models.note_use(bundle.card)
        for record in study.register.analysed():
            analysis = study.load(record)
            members = bundle.card.members_for(identity_of(study, record))
            scoring = replace(Scorer(bundle, analysis, members).scoring(), name=PLANTED)
            study.analyses.prepare(record, replace(analysis, scorings=[scoring]).measured())
    return folder


def _fit(
    training_sets: Sequence[Sequence[Example]], n: int, recipe: Recipe, *, seeds: Sequence[int], progress: Progress
) -> LinearHead:
    """With scikit-learn's default penalty. The fit is convex, so there is one seed."""
    weights: list[np.ndarray] = []
    biases = []
    for examples in training_sets:
        progress(f"Fitting n = {n}", len(weights) / len(training_sets))
        windows = [sliding_window_view(example.embeddings, n, 0).mean(2) for example in examples]
        labels = np.repeat([example.label for example in examples], [len(means) for means in windows])
        scaler = StandardScaler()
        standardised = scaler.fit_transform(np.concatenate(windows).astype(float))
        fitted = LogisticRegression(class_weight="balanced", max_iter=1000).fit(standardised, labels)
        per_unit = fitted.coef_[0] / scaler.scale_
        weights.append(per_unit)
        biases.append(fitted.intercept_[0] - per_unit @ scaler.mean_)
    return LinearHead.of(n, np.array(weights), np.array(biases))
