"""How well scores or predictions tell two classes apart, with a weight for each row."""

import numpy as np


def auc(labels: np.ndarray, scores: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
    """One value per row of `weights`; NaN where a class is missing. Ties count half."""
    weights = np.ones(len(labels)) if weights is None else weights
    positive = np.flatnonzero(labels == 1)
    negative = np.flatnonzero(labels == 0)
    negative = negative[np.argsort(scores[negative])]
    lower = np.searchsorted(scores[negative], scores[positive], "left")
    not_higher = np.searchsorted(scores[negative], scores[positive], "right")

    by_row = weights.T  # `person_weights` lays a row's resamples side by side, so whole rows are quick to pick
    below = np.cumulative_sum(by_row[negative], axis=0, include_initial=True)
    own = by_row[positive]
    ordered = np.einsum("i...,i...", own, below[lower]) + np.einsum("i...,i...", own, below[not_higher])
    with np.errstate(invalid="ignore"):
        return ordered / 2 / own.sum(0) / below[-1]


def f1(truth: np.ndarray, predicted: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Of the class that is true in both masks; one value per row of `weights`."""
    return 2 * (weights @ (truth & predicted)) / np.maximum(weights @ truth + weights @ predicted, 1e-12)


def macro_f1(truth: np.ndarray, predicted: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return (f1(truth, predicted, weights) + f1(~truth, ~predicted, weights)) / 2


def auc_within(groups: np.ndarray, labels: np.ndarray, scores: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The AUC over only those pairs that share a group; one value per row of `weights`."""
    ordered = np.zeros(len(weights))
    pairs = np.zeros(len(weights))
    for group in np.unique(groups):
        inside = groups == group
        own_weights = weights[:, inside]
        own_pairs = (own_weights @ (labels[inside] == 1)) * (own_weights @ (labels[inside] == 0))
        ordered += own_pairs * np.nan_to_num(auc(labels[inside], scores[inside], own_weights))
        pairs += own_pairs
    with np.errstate(invalid="ignore"):
        return ordered / pairs


def mean_absolute_error(truth: np.ndarray, predicted: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return weights @ np.abs(predicted - truth) / weights.sum(-1)


def concordance(truth: np.ndarray, predicted: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Lin's concordance correlation coefficient (CCC); one value per row of `weights`."""
    shares = weights / weights.sum(-1, keepdims=True)
    covariance = shares @ (truth * predicted) - (shares @ truth) * (shares @ predicted)
    squared_error = shares @ np.square(predicted - truth)
    with np.errstate(invalid="ignore"):
        return 2 * covariance / (squared_error + 2 * covariance)
