"""Cummins et al.'s linear SVMs: gender-dependent and gender-independent, alone and fused.

The paper keeps a small subset of the formant features per gender without saying which, so the subset
is chosen inside the training folds. That makes this a reconstruction.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.svm import LinearSVC

from vowelscope.common.progress import Progress, silent
from vowelscope.common.sex import SEXES
from vowelscope.stats.intervals import auc_interval, person_weights
from vowelscope.stats.metrics import auc, f1
from vowelscope.training.assessment import people_per_class
from vowelscope.training.examples import folds_by_person

FORMANTS = "Formants"
_FOLDS, _INNER_FOLDS = 4, 3
_COSTS = (0.003, 0.03, 0.3)
_SUBSET_SIZES = (5, 10, 20)


class LinearModel(NamedTuple):
    mean: np.ndarray
    weights: np.ndarray  # per unit of each feature; 0 for those left out
    bias: float

    def terms(self, x: np.ndarray) -> np.ndarray:
        """Each feature's part of the decision. A missing value counts as the mean."""
        return np.nan_to_num(x - self.mean) * self.weights

    def decide(self, x: np.ndarray) -> np.ndarray:
        return self.terms(x).sum(1) + self.bias


def compare_systems(
    people: pd.DataFrame, features: Mapping[str, pd.DataFrame], *, seed: int = 0, progress: Progress = silent
) -> tuple[list[dict[str, Any]], pd.DataFrame]:
    """Table 1's rows, and each recording's out-of-fold terms of the gender-dependent formant classifier.

    `people` has person, sex and label; every feature table has the same index.
    """
    others = [name for name in features if name != FORMANTS]
    systems: list[tuple[tuple[str, ...], bool]] = [
        ((name,), dependent) for name in features for dependent in (False, True)
    ]
    fused: list[tuple[str, ...]] = [(FORMANTS, name) for name in others] if FORMANTS in features else []
    fused += [tuple(features)] if len(features) > 1 and (len(fused) != 1) else []
    systems += [(names, True) for names in fused]
    folds, decisions, terms = _folds(people, _FOLDS, seed), {}, pd.DataFrame()
    for index, (names, dependent) in enumerate(systems):
        progress(f"Fitting {' + '.join(names)}", index / len(systems))
        x = np.hstack([features[name].to_numpy(float) for name in names])
        optional = np.concatenate([np.full(features[name].shape[1], name == FORMANTS) for name in names])
        label = " + ".join(names) + (", early fusion" if len(names) > 1 else "")
        decisions[label, dependent], parts = _out_of_fold(people, x, optional, folds, dependent, seed)
        if names == (FORMANTS,) and dependent:
            terms = pd.DataFrame(parts, people.index, features[FORMANTS].columns).assign(
                decision=decisions[label, True]
            )
    for names in fused:
        decisions[" + ".join(names) + ", late fusion", True] = np.mean([decisions[name, True] for name in names], 0)
    return [row for system, decided in decisions.items() for row in _rows(people, folds, decided, *system, seed)], terms


def _folds(people: pd.DataFrame, count: int, seed: int) -> np.ndarray:
    strata = list(zip(people["sex"], people["label"], strict=True))
    return people["person"].map(folds_by_person(people["person"].tolist(), strata, count=count, seed=seed)).to_numpy()


def _out_of_fold(
    people: pd.DataFrame, x: np.ndarray, optional: np.ndarray, folds: np.ndarray, dependent: bool, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    decisions, terms = np.zeros(len(x)), np.zeros(x.shape)
    for group in [(people["sex"] == sex).to_numpy() for sex in SEXES] if dependent else [np.ones(len(x), bool)]:
        for fold in np.unique(folds[group]):
            training, testing = group & (folds != fold), group & (folds == fold)
            model = _tuned(people[training], x[training], optional, seed)
            decisions[testing], terms[testing] = model.decide(x[testing]), model.terms(x[testing])
    return decisions, terms


def _tuned(people: pd.DataFrame, x: np.ndarray, optional: np.ndarray, seed: int) -> LinearModel:
    labels, inner = people["label"].to_numpy(), _folds(people, _INNER_FOLDS, seed)

    def inner_auc(choice: tuple[float, int]) -> float:
        tests = [inner == fold for fold in np.unique(inner)]
        return sum(
            np.nan_to_num(auc(labels[t], _fit(x[~t], labels[~t], optional, *choice).decide(x[t]))) for t in tests
        )

    choices = [(cost, size) for cost in _COSTS for size in (_SUBSET_SIZES if optional.any() else (0,))]
    return _fit(x, labels, optional, *max(choices, key=inner_auc))


def _fit(x: np.ndarray, labels: np.ndarray, optional: np.ndarray, cost: float, subset: int) -> LinearModel:
    """Keeps the `subset` optional features that part the classes best, and all the others."""
    weights = np.zeros(x.shape[1])
    if len(np.unique(labels)) < 2:
        return LinearModel(weights, weights, 0.0)
    mean = np.nansum(x, 0) / np.isfinite(x).sum(0).clip(1)
    centred = np.nan_to_num(x - mean)
    spread = np.where(centred.std(0) > 1e-12, centred.std(0), np.inf)
    standard = centred / spread
    parting = np.abs(standard[labels == 1].mean(0) - standard[labels == 0].mean(0))
    kept = ~optional | ((-np.where(optional, parting, -1)).argsort().argsort() < subset)
    machine = LinearSVC(C=cost, class_weight="balanced", dual=False).fit(standard[:, kept], labels)
    weights[kept] = machine.coef_[0] / spread[kept]
    return LinearModel(mean, weights, float(machine.intercept_[0]))


def _rows(
    people: pd.DataFrame, folds: np.ndarray, decisions: np.ndarray, features: str, dependent: bool, seed: int
) -> list[dict[str, Any]]:
    """F1 is the mean over the folds, as in the paper. The AUC is over all folds, with an interval over people."""
    truth, predicted, rows = people["label"].to_numpy() == 1, decisions > 0, []
    for group in ("male", "female", "all"):
        inside = (people["sex"] == group).to_numpy() | (group == "all")
        if inside.any():
            by_fold = np.array([inside & (folds == fold) for fold in np.unique(folds[inside])], float)
            sides = {"f1_positive": (truth, predicted), "f1_negative": (~truth, ~predicted)}
            aucs = auc(
                truth[inside],
                decisions[inside],
                person_weights(people["person"][inside].to_numpy(str), seed=seed, resamples=1000),
            )
            rows.append(
                {"features": features, "gender": "dependent" if dependent else "independent", "group": group}
                | {
                    name: float(f1(*side, by_fold[by_fold @ side[0] > 0]).mean()) if (inside & side[0]).any() else None
                    for name, side in sides.items()
                }
                | {"auc": float(aucs[0]), "auc_ci": auc_interval(aucs, people_per_class(people[inside]))}
            )
    return rows
