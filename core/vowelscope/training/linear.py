"""Linear models on a table of features. Filling, scaling and the choice of penalty all see only the training fold."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from vowelscope.training.examples import folds_by_person

PENALTIES = np.logspace(4, -1, 6)
INNER_FOLDS = 4


class LinearModel(NamedTuple):
    mean: np.ndarray
    weights: np.ndarray  # per unit of each feature; 0 for those left out
    bias: float

    def terms(self, features: np.ndarray) -> np.ndarray:
        """Each feature's part of the decision. A missing value counts as the mean."""
        return np.nan_to_num(features - self.mean) * self.weights

    def decide(self, features: np.ndarray) -> np.ndarray:
        return self.terms(features).sum(1) + self.bias


class Standardised(NamedTuple):
    values: np.ndarray  # 0 where one is missing
    mean: np.ndarray
    spread: np.ndarray  # infinite for a feature that does not vary


def standardise(features: np.ndarray) -> Standardised:
    mean = np.nansum(features, 0) / np.isfinite(features).sum(0).clip(1)
    centred = np.nan_to_num(features - mean)
    spread = centred.std(0)
    spread[spread <= 1e-12 + 1e-9 * np.abs(mean)] = np.inf
    return Standardised(centred / spread, mean, spread)


def person_folds(people: pd.DataFrame, count: int, seed: int) -> np.ndarray:
    """Each recording's fold. The folds are alike in label, or in its half of the range, and in sex."""
    labels = people["label"]
    sides = labels if labels.nunique() <= 2 else labels > labels.median()
    strata = list(zip(sides, people["sex"], strict=True))
    fold_of = folds_by_person(people["person"].tolist(), strata, count=count, seed=seed)
    return people["person"].map(fold_of).to_numpy()


def predict_groups(people: pd.DataFrame, features: np.ndarray, folds: np.ndarray, seed: int) -> np.ndarray:
    """Out-of-fold probabilities of label 1. `people` has a row per recording: person, sex and label."""
    from scipy.special import expit

    decisions = np.full(len(people), np.nan)
    for fold in np.unique(folds[folds >= 0]):
        tested = folds == fold
        decisions[tested] = fit_classifier(people[~tested], features[~tested], seed).decide(features[tested])
    return expit(decisions)


def predict_score(people: pd.DataFrame, features: np.ndarray, folds: np.ndarray, seed: int) -> np.ndarray:
    """Out-of-fold predictions of a score. With no features they are the training folds' mean."""
    predictions = np.full(len(people), np.nan)
    for fold in np.unique(folds[folds >= 0]):
        tested = folds == fold
        predictions[tested] = fit_regression(people[~tested], features[~tested], seed).decide(features[tested])
    return predictions


def fit_classifier(people: pd.DataFrame, features: np.ndarray, seed: int) -> LinearModel:
    """Logistic regression with an L2 penalty. Each person counts once, and each class as much as the other."""
    from sklearn.linear_model import LogisticRegressionCV

    standard = standardise(features)
    labels = people["label"].to_numpy()
    splits = [split for split in _inner_splits(people, seed) if len(np.unique(labels[split[0]])) == 2]
    if not splits:
        return LinearModel(standard.mean, np.zeros(features.shape[1]), 0.0)
    weights = _once_each(people)
    weights *= weights.sum() / 2 / np.bincount(labels, weights)[labels]
    # Log loss, unlike the AUC, keeps the folds' scores on one scale, so that they can be pooled.
    classifier = LogisticRegressionCV(alphas=PENALTIES, cv=splits, scoring="neg_log_loss", max_iter=1000)
    classifier.fit(standard.values, labels, sample_weight=weights)
    return LinearModel(standard.mean, classifier.coef_[0] / standard.spread, float(classifier.intercept_[0]))


def fit_regression(people: pd.DataFrame, features: np.ndarray, seed: int) -> LinearModel:
    """Ridge regression. Each person counts once."""
    from sklearn.linear_model import RidgeCV

    standard = standardise(features)
    scores = people["label"].to_numpy()
    weights = _once_each(people)
    if not standard.values.any():
        return LinearModel(standard.mean, np.zeros(features.shape[1]), float(np.average(scores, weights=weights)))
    ridge = RidgeCV(PENALTIES, cv=_inner_splits(people, seed), scoring="neg_mean_squared_error")
    ridge.fit(standard.values, scores, sample_weight=weights)
    return LinearModel(standard.mean, ridge.coef_ / standard.spread, float(ridge.intercept_))


def _inner_splits(people: pd.DataFrame, seed: int) -> list[tuple[np.ndarray, np.ndarray]]:
    folds = person_folds(people, INNER_FOLDS, seed)
    return [(np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)) for fold in np.unique(folds)]


def _once_each(people: pd.DataFrame) -> np.ndarray:
    return 1 / people.groupby("person")["label"].transform("size").to_numpy()
