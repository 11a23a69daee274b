"""Trains a model by cross-validation.

The folds' networks are the model, so each person has members that never saw them.
"""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import NamedTuple

import numpy as np
import pandas as pd
import torch
from sklearn.covariance import LedoitWolf
from torch import Tensor

from vowelscope.common.errors import VowelscopeError
from vowelscope.common.progress import Progress, part, silent
from vowelscope.networks.bundle import Bundle
from vowelscope.networks.card import Card, window_step
from vowelscope.networks.depression_cnn import DepressionCNN
from vowelscope.networks.roster import Roster
from vowelscope.networks.vowel_cnn import VowelCNN
from vowelscope.training.assessment import assess_sizes
from vowelscope.training.depression import fit_members
from vowelscope.training.examples import Example
from vowelscope.training.recipes import Recipe


class Plan(NamedTuple):
    recipe: Recipe
    sizes: Sequence[int]
    seeds: Sequence[int]
    folds: Mapping[str, int]  # by person


def train_bundle(
    examples: Sequence[Example], plan: Plan, vowel: VowelCNN, *, name: str, target: str, classes: Sequence[str],
    about: Mapping[str, str], progress: Progress = silent,
) -> Bundle:  # fmt: skip
    networks, scores = cross_validate(examples, plan, progress)
    tested = np.array([plan.folds[example.person] >= 0 for example in examples])
    evaluation = assess_sizes(
        people_of(examples)[tested],
        {n: s[tested] for n, s in scores.items()},
        within_sex=target != "sex",
        seed=plan.seeds[0],
    )
    roster = Roster.of(plan.folds, [example.identity for example in examples])
    folds = max(plan.folds.values()) + 1
    card = Card(
        "",
        name,
        target,
        list(classes),
        list(networks),
        asdict(plan.recipe),
        list(plan.seeds),
        folds,
        roster,
        dict(about),
        evaluation,
    )
    return Bundle(card, vowel, networks, _training_statistics(examples)).identified()


def cross_validate(
    examples: Sequence[Example], plan: Plan, progress: Progress = silent
) -> tuple[dict[int, DepressionCNN], dict[int, np.ndarray]]:
    """For each window size that the data allows: the members, and out-of-fold scores as (examples, seeds)."""
    networks, scores, seeds = {}, {}, len(plan.seeds)
    for index, n in enumerate(plan.sizes):
        long_enough = [example for example in examples if len(example.embeddings) >= n]
        sets = [
            [e for e in long_enough if plan.folds[e.person] != fold] for fold in range(max(plan.folds.values()) + 1)
        ]
        if any(len({example.label for example in training}) < 2 for training in sets):
            continue
        networks[n] = fit_members(
            sets, n, plan.recipe, seeds=plan.seeds, progress=part(progress, index, len(plan.sizes))
        )
        by_fold = [networks[n].members(range(fold * seeds, (fold + 1) * seeds)) for fold in range(len(sets))]
        scores[n] = np.full((len(examples), seeds), np.nan)
        for row, example in enumerate(examples):
            if len(example.embeddings) >= n and plan.folds[example.person] >= 0:
                windows = by_fold[plan.folds[example.person]].window_scores(torch.from_numpy(example.embeddings)[None])
                scores[n][row] = windows[:, 0, :: window_step(plan.recipe.name, n)].mean(1)
    if not networks:
        raise VowelscopeError(
            f"Too few recordings of each class have {min(plan.sizes)} utterances; "
            "add recordings, or choose a smaller window."
        )
    return networks, scores


def people_of(examples: Sequence[Example]) -> pd.DataFrame:
    return pd.DataFrame([(e.person, e.sex, e.label) for e in examples], columns=["person", "sex", "label"])


def _training_statistics(examples: Sequence[Example]) -> dict[str, Tensor]:
    """Aggregates only. The edge comes from held-out speakers, since a fit lies close to its own."""
    means, part_of = np.array([example.embeddings.mean(0) for example in examples], float), np.arange(len(examples)) % 5
    distances = [LedoitWolf().fit(means[part_of != p]).mahalanobis(means[part_of == p]) for p in np.unique(part_of)]
    fitted = LedoitWolf().fit(means)
    values = {
        "mean": fitted.location_,
        "precision": fitted.precision_,
        "edge": np.quantile(np.concatenate(distances), 0.95) ** 0.5,
    }
    return {name: torch.tensor(value, dtype=torch.float32) for name, value in values.items()}
