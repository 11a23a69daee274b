"""How well scores or predictions tell two classes apart, with a weight for each row."""

import numpy as np


def auc(labels: np.ndarray, scores: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
    """One value per row of `weights`; NaN where a class is missing. Ties count half."""
    weights = np.ones(len(labels)) if weights is None else weights
    if not len(labels):
        return np.full(weights.shape[:-1], np.nan)
    order = np.argsort(scores)
    ties = np.flatnonzero(np.diff(scores[order], prepend=-np.inf))
    positive = np.add.reduceat((weights * (labels == 1))[..., order], ties, -1)
    negative = np.add.reduceat((weights * (labels == 0))[..., order], ties, -1)
    negative_below = negative.cumsum(-1) - negative / 2
    with np.errstate(invalid="ignore"):
        return (positive * negative_below).sum(-1) / positive.sum(-1) / negative.sum(-1)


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
