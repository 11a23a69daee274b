"""Trains a model by cross-validation.

The folds' networks are the model, so each person has members that never saw them.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

import numpy as np
import pandas as pd
from sklearn.covariance import LedoitWolf

from vowelscope.common.errors import VowelscopeError
from vowelscope.common.progress import Progress, part, silent
from vowelscope.networks.bundle import Bundle, TrainingSpeakers
from vowelscope.networks.card import Card, Recipe
from vowelscope.networks.ensemble import Ensemble
from vowelscope.networks.evidence import Evaluation
from vowelscope.networks.interfaces import Encoder, Head
from vowelscope.networks.roster import NEVER_HELD_OUT, Roster
from vowelscope.training.assessment import assess_sizes
from vowelscope.training.depression import fit_members
from vowelscope.training.examples import Example

_EDGE_FOLDS = 5


class Fit(Protocol):
    """Trains a head with one member per training set and seed, in that order."""

    def __call__(
        self,
        training_sets: Sequence[Sequence[Example]],
        n: int,
        recipe: Recipe,
        *,
        seeds: Sequence[int],
        progress: Progress,
    ) -> Head: ...


class Plan(NamedTuple):
    recipe: Recipe
    sizes: Sequence[int]
    seeds: Sequence[int]
    folds: Mapping[str, int]  # by person
    fit: Fit = fit_members

    @property
    def fold_count(self) -> int:
        return max(self.folds.values()) + 1


class CrossValidation(NamedTuple):
    """For each window size that the data allows."""

    heads: dict[int, Head]
    scores: dict[int, np.ndarray]  # out of fold, as (examples, seeds); NaN for one too short or never held out


def train_bundle(
    examples: Sequence[Example],
    plan: Plan,
    encoder: Encoder,
    *,
    name: str,
    target: str,
    classes: Sequence[str],
    about: Mapping[str, str],
    columns: pd.DataFrame | None = None,
    progress: Progress = silent,
) -> Bundle:
    """`encoder` is the one that gave the examples' embeddings. `columns` are their possible confounds."""
    heads, scores = cross_validate(examples, plan, progress)
    tested = np.array([plan.folds[example.person] != NEVER_HELD_OUT for example in examples])
    no_scores = np.full((len(examples), len(plan.seeds)), np.nan)
    comparison = assess_sizes(
        people_of(examples)[tested],
        {n: scores.get(n, no_scores)[tested] for n in plan.sizes},
        columns=None if columns is None else columns[tested],
        within_sex=target != "sex",
        seed=plan.seeds[0],
    )
    card = Card(
        name=name,
        target=target,
        classes=list(classes),
        encoder=encoder.kind,
        head=heads[min(heads)].kind,
        sizes=list(heads),
        recipe=plan.recipe,
        seeds=list(plan.seeds),
        folds=plan.fold_count,
        roster=Roster.of(plan.folds, [example.identity for example in examples]),
        about=dict(about),
        evaluation=Evaluation(**vars(comparison)),
    )
    return Bundle(card, encoder, heads, _training_speakers(examples)).identified()


def cross_validate(examples: Sequence[Example], plan: Plan, progress: Progress = silent) -> CrossValidation:
    result = CrossValidation({}, {})
    for index, n in enumerate(plan.sizes):
        long_enough = [example for example in examples if len(example.embeddings) >= n]
        training_sets = [
            [example for example in long_enough if plan.folds[example.person] != fold]
            for fold in range(plan.fold_count)
        ]
        if all(len({example.label for example in training}) == 2 for training in training_sets):
            this_size = part(progress, index, len(plan.sizes))
            result.heads[n] = plan.fit(training_sets, n, plan.recipe, seeds=plan.seeds, progress=this_size)
            result.scores[n] = out_of_fold(result.heads[n], examples, plan)
    if not result.heads:
        raise VowelscopeError(
            f"Too few recordings of each class have {min(plan.sizes)} utterances; "
            "add recordings, or choose a smaller window."
        )
    return result


def people_of(examples: Sequence[Example]) -> pd.DataFrame:
    rows = [(example.person, example.sex, example.label, example.site) for example in examples]
    people = pd.DataFrame(rows, columns=["person", "sex", "label", "site"])
    return people if people["site"].notna().any() else people.drop(columns="site")


def out_of_fold(head: Head, examples: Sequence[Example], plan: Plan) -> np.ndarray:
    """(examples, seeds), with NaN for one that is too short or never held out."""
    seeds = len(plan.seeds)
    step = plan.recipe.step(head.n)
    by_fold = [head.members(range(fold * seeds, (fold + 1) * seeds)) for fold in range(plan.fold_count)]
    scores = np.full((len(examples), seeds), np.nan)
    for row, example in enumerate(examples):
        fold = plan.folds[example.person]
        if len(example.embeddings) >= head.n and fold != NEVER_HELD_OUT:
            scores[row] = Ensemble(by_fold[fold], step, seeds).by_seed(example.embeddings).mean(1)
    return scores


def _training_speakers(examples: Sequence[Example]) -> TrainingSpeakers:
    """The edge comes from held-out speakers, since a fit lies close to its own."""
    means = np.array([example.embeddings.mean(0) for example in examples], float)
    fold_of = np.arange(len(examples)) % _EDGE_FOLDS
    squared_distances = []
    for fold in np.unique(fold_of):
        others = LedoitWolf().fit(means[fold_of != fold])
        squared_distances.extend(others.mahalanobis(means[fold_of == fold]))
    everyone = LedoitWolf().fit(means)
    return TrainingSpeakers(
        mean=np.array(everyone.location_, np.float32),
        precision=np.array(everyone.precision_, np.float32),
        edge=np.array(np.quantile(squared_distances, 0.95) ** 0.5, np.float32),
    )
