"""Fits the linear head of every fold."""

from collections.abc import Sequence

import numpy as np

from vowelscope.common.progress import Progress, silent
from vowelscope.networks.card import Recipe
from vowelscope.networks.linear_head import LinearHead
from vowelscope.training.cross_validation import people_of
from vowelscope.training.examples import Example
from vowelscope.training.linear import fit_classifier

LINEAR_RECIPE = Recipe("linear", perturb=False, remove_sex=False)


def fit_linear_heads(
    training_sets: Sequence[Sequence[Example]],
    n: int,
    recipe: Recipe,
    *,
    seeds: Sequence[int],
    progress: Progress = silent,
) -> LinearHead:
    """On each recording's mean embedding, as in the table of baselines. A seed only deals the inner folds."""
    members = []
    for fold, examples in enumerate(training_sets):
        progress(f"Fitting n = {n}", fold / len(training_sets))
        means = np.array([example.embeddings.mean(0) for example in examples], float)
        members += [fit_classifier(people_of(examples), means, seed) for seed in seeds]
    weights = np.array([member.weights for member in members])
    biases = np.array([member.bias - member.mean @ member.weights for member in members])
    return LinearHead.of(n, weights, biases)
