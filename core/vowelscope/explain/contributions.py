"""Each utterance's signed contribution to a recording's score, measured from the average training utterance."""

import numpy as np
import torch
from captum.attr import IntegratedGradients
from torch import Tensor

from vowelscope.networks.ensemble import Ensemble

_STEPS = (8, 32, 128, 512)
_TOLERANCE = 0.01
_ROUNDING = 1e-6  # of a score in float32; no number of steps closes a smaller gap
_POSITIONS_AT_ONCE = 600


def integrated_gradients(ensemble: Ensemble, embeddings: np.ndarray, baseline: np.ndarray) -> np.ndarray:
    """(seeds, utterances). The seeds' mean sums to the score less the baseline's: steps are added until within 1%.

    The first layer is linear and the costliest, so the path is walked behind it, and the path's mean
    gradient goes back through it once. That equals Integrated Gradients on the embeddings.
    """
    head = ensemble.head

    def score(first_layer: Tensor) -> Tensor:
        by_member = head.scores_from_first_layer(first_layer.transpose(0, 1))
        return by_member[..., :: ensemble.step].mean((0, 2))

    utterances = torch.from_numpy(embeddings)[None]
    average = torch.from_numpy(baseline).expand_as(utterances)
    end = head.first_layer(utterances).transpose(0, 1)
    start = head.first_layer(average).transpose(0, 1)
    difference = float(score(end) - score(start))
    batch_size = max(1, _POSITIONS_AT_ONCE // len(embeddings))
    for steps in _STEPS:
        method = IntegratedGradients(score, multiply_by_inputs=False)
        gradient = method.attribute(end, start, n_steps=steps, internal_batch_size=batch_size).float()
        gap = float((gradient * (end - start)).sum()) - difference
        if abs(gap) <= max(_TOLERANCE * abs(difference), _ROUNDING):
            break

    by_seed = []
    for seed in range(ensemble.seeds):
        members = range(seed, len(head), ensemble.seeds)
        inputs = utterances.clone().requires_grad_()
        outputs = head.members(members).first_layer(inputs).transpose(0, 1)
        (pulled_back,) = torch.autograd.grad(outputs, inputs, gradient[:, members])
        share_of_mean = (pulled_back * (utterances - average))[0].sum(1)
        by_seed.append(share_of_mean * ensemble.seeds)
    return torch.stack(by_seed).numpy()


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
