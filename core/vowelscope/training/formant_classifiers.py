"""Cummins et al.'s linear SVMs: gender-dependent and gender-independent, alone and fused.

The paper keeps a small subset of the formant features per gender without saying which, so the subset
is chosen inside the training folds. That makes this a reconstruction.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import nan
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from vowelscope.common.progress import Progress, silent
from vowelscope.common.sex import SEXES
from vowelscope.stats.intervals import auc_interval, person_weights
from vowelscope.stats.metrics import auc, f1
from vowelscope.training.linear import LinearModel, person_folds, standardise

type Gender = Literal["dependent", "independent"]

FORMANTS = "Formants"
FOLDS = 4
_INNER_FOLDS = 3
_COSTS = (0.003, 0.03, 0.3)
_SUBSET_SIZES = (5, 10, 20)


class System(NamedTuple):
    features: str  # as Table 1 names them
    gender: Gender


@dataclass(frozen=True)
class SystemScore:
    """Over the pooled out-of-fold predictions. A figure is NaN where the group lacks a class that it needs."""

    features: str
    gender: Gender
    group: str  # male, female or all
    f1_positive: float = nan
    f1_negative: float = nan
    auc: float = nan
    auc_ci: Sequence[float] = (nan, nan)
    paper: Sequence[float] | None = None  # its two F1


class Systems(NamedTuple):
    scores: list[SystemScore]
    folds: np.ndarray
    decisions: dict[System, np.ndarray]  # out of fold; above 0 is label 1
    terms: pd.DataFrame  # of the gender-dependent formant classifier, with their sum as `decision`


def compare_systems(
    people: pd.DataFrame, features: Mapping[str, pd.DataFrame], *, seed: int = 0, progress: Progress = silent
) -> Systems:
    """Table 1. `people` has person, sex and label; every feature table has the same index."""
    folds = person_folds(people, FOLDS, seed)
    fusions = _fusions(list(features))
    runs: list[tuple[list[str], Gender]] = []
    for name in features:
        runs += [([name], "independent"), ([name], "dependent")]
    runs += [(names, "dependent") for names in fusions]

    decisions = {}
    terms = pd.DataFrame()
    for index, (names, gender) in enumerate(runs):
        progress(f"Fitting {' + '.join(names)}", index / len(runs))
        values = np.hstack([features[name].to_numpy(float) for name in names])
        optional = np.concatenate([np.full(features[name].shape[1], name == FORMANTS) for name in names])
        system = System(names[0] if len(names) == 1 else f"{' + '.join(names)}, early fusion", gender)
        decisions[system], parts = _out_of_fold(people, values, optional, folds, gender, seed)
        if system == (FORMANTS, "dependent"):
            terms = pd.DataFrame(parts, people.index, features[FORMANTS].columns).assign(decision=decisions[system])
    for names in fusions:
        singles = [decisions[System(name, "dependent")] for name in names]
        decisions[System(f"{' + '.join(names)}, late fusion", "dependent")] = np.mean(singles, 0)

    scores = [score for system in decisions for score in score_system(people, system, decisions[system], seed)]
    return Systems(scores, folds, decisions, terms)


def score_system(people: pd.DataFrame, system: System, decisions: np.ndarray, seed: int) -> list[SystemScore]:
    """The folds are pooled. A mean over folds would have to skip those that lack a class, and so their errors."""
    scores = []
    for group in ("male", "female", "all"):
        inside = (people["sex"] == group).to_numpy() | (group == "all")
        if not inside.any():
            continue
        persons = people["person"].to_numpy(str)[inside]
        truth = people["label"].to_numpy()[inside] == 1
        predicted = decisions[inside] > 0
        weights = person_weights(persons, seed=seed, resamples=1000)
        aucs = auc(truth, decisions[inside], weights)
        per_class = [len(set(persons[side])) for side in (~truth, truth)]
        score = SystemScore(
            features=system.features,
            gender=system.gender,
            group=group,
            f1_positive=float(f1(truth, predicted, weights[0])) if truth.any() else nan,
            f1_negative=float(f1(~truth, ~predicted, weights[0])) if not truth.all() else nan,
            auc=float(aucs[0]),
            auc_ci=auc_interval(aucs, per_class),
        )
        scores.append(score)
    return scores


def _fusions(names: list[str]) -> list[list[str]]:
    """The formants with each other set, and all sets together."""
    pairs = [[FORMANTS, name] for name in names if name != FORMANTS and FORMANTS in names]
    all_together_is_new = len(names) > 1 and len(pairs) != 1
    return [*pairs, names] if all_together_is_new else pairs


def _out_of_fold(
    people: pd.DataFrame, values: np.ndarray, optional: np.ndarray, folds: np.ndarray, gender: Gender, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    decisions = np.zeros(len(values))
    terms = np.zeros(values.shape)
    by_sex = [(people["sex"] == sex).to_numpy() for sex in SEXES]
    for group in by_sex if gender == "dependent" else [np.ones(len(values), bool)]:
        for fold in np.unique(folds[group]):
            training = group & (folds != fold)
            testing = group & (folds == fold)
            model = _tuned(people[training], values[training], optional, seed)
            decisions[testing] = model.decide(values[testing])
            terms[testing] = model.terms(values[testing])
    return decisions, terms


def _tuned(people: pd.DataFrame, values: np.ndarray, optional: np.ndarray, seed: int) -> LinearModel:
    labels = people["label"].to_numpy()
    inner = person_folds(people, _INNER_FOLDS, seed)

    def inner_auc(choice: tuple[float, int]) -> float:
        total = 0.0
        for fold in np.unique(inner):
            tested = inner == fold
            model = _fit(values[~tested], labels[~tested], optional, *choice)
            total += np.nan_to_num(auc(labels[tested], model.decide(values[tested])))
        return total

    sizes = _SUBSET_SIZES if optional.any() else (0,)
    choices = [(cost, size) for cost in _COSTS for size in sizes]
    return _fit(values, labels, optional, *max(choices, key=inner_auc))


def _fit(values: np.ndarray, labels: np.ndarray, optional: np.ndarray, cost: float, subset: int) -> LinearModel:
    """Keeps the `subset` optional features that part the classes best, and all the others."""
    from sklearn.svm import LinearSVC

    weights = np.zeros(values.shape[1])
    if len(np.unique(labels)) < 2:
        return LinearModel(weights, weights, 0.0)
    standard = standardise(values)
    parting = np.abs(standard.values[labels == 1].mean(0) - standard.values[labels == 0].mean(0))
    rank = (-np.where(optional, parting, -1)).argsort().argsort()
    kept = ~optional | (rank < subset)
    machine = LinearSVC(C=cost, class_weight="balanced", dual=False).fit(standard.values[:, kept], labels)
    weights[kept] = machine.coef_[0] / standard.spread[kept]
    return LinearModel(standard.mean, weights, float(machine.intercept_[0]))
