"""Each utterance's signed contribution to a recording's score, measured from the average training utterance."""

import numpy as np
from numpy.polynomial.legendre import leggauss

from vowelscope.common.threads import on_threads
from vowelscope.networks.ensemble import Ensemble

_STEPS = (8, 32, 128, 512)
_TOLERANCE = 0.01
_ROUNDING = 1e-6  # of a score in float32; no number of steps closes a smaller gap
_POSITIONS_AT_ONCE = 150
_PARTS = 4  # of the path, for as many threads; fixed, so that the sum is the same on any machine


def integrated_gradients(ensemble: Ensemble, embeddings: np.ndarray, baseline: np.ndarray) -> np.ndarray:
    """(seeds, utterances). The seeds' mean sums to the score less the baseline's: steps are added until within 1%.

    The first layer is linear and the costliest, so the path is walked behind it, and the path's mean
    gradient goes back through it once. That equals Integrated Gradients on the embeddings.
    """
    first_layer = ensemble.head.first_layer()
    utterances = embeddings[None, None]
    average = np.tile(baseline, (ensemble.n, 1))
    end = first_layer(utterances)
    start = first_layer(average[None, None])[:, :, :1]  # the same at every position
    difference = ensemble.score(embeddings) - ensemble.score(average)

    for steps in _STEPS:
        gradient = _mean_gradient(ensemble, start, end, steps)
        gap = float((gradient * (end - start)).sum()) - difference
        if abs(gap) <= max(_TOLERANCE * abs(difference), _ROUNDING):
            break

    shares_of_mean = (first_layer.pull_back(utterances, gradient) * (embeddings - baseline)).sum(-1)
    by_fold_and_seed = shares_of_mean.reshape(-1, ensemble.seeds, len(embeddings))
    return by_fold_and_seed.sum(0) * ensemble.seeds


def _mean_gradient(ensemble: Ensemble, start: np.ndarray, end: np.ndarray, steps: int) -> np.ndarray:
    """Along the straight path, by Gauss-Legendre quadrature, as Captum takes it."""
    nodes, weights = (part.astype(np.float32)[:, None, None] for part in leggauss(steps))
    shares_of_path = (nodes + 1) / 2
    at_once = max(1, _POSITIONS_AT_ONCE // end.shape[2])

    def weighted_sum(own_steps: np.ndarray) -> np.ndarray:
        total = np.zeros_like(end)
        for first in range(0, len(own_steps), at_once):
            batch = own_steps[first : first + at_once]
            gradients = ensemble.gradient_behind_first_layer(start + shares_of_path[batch] * (end - start))
            total += (gradients * weights[batch] / 2).sum(1, keepdims=True)
        return total

    return np.sum(on_threads(weighted_sum, np.array_split(np.arange(steps), _PARTS)), 0)


def occlusion(ensemble: Ensemble, embeddings: np.ndarray, baseline: np.ndarray) -> np.ndarray:
    """(seeds, utterances): how far the score falls when one utterance is replaced by the baseline.

    Utterances n apart share no window, so n passes occlude them all.
    """
    n = ensemble.n
    intact = ensemble.by_seed(embeddings)
    windows = intact.shape[1]
    starts = np.arange(windows) * ensemble.step
    contributions = np.zeros((ensemble.seeds, len(embeddings)))
    for offset in range(n):
        occluded = embeddings.copy()
        occluded[offset::n] = baseline
        falls = intact - ensemble.by_seed(occluded)
        occluded_in_window = starts + (offset - starts) % n
        np.add.at(contributions.T, occluded_in_window, falls.T / windows)
    return contributions
