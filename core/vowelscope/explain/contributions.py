"""Each utterance's signed contribution to a recording's score, measured from the average training utterance."""

import numpy as np
import torch
from captum.attr import IntegratedGradients
from torch import Tensor

from vowelscope.networks.depression_cnn import DepressionCNN

_STEPS = (8, 32, 128, 512)
_TOLERANCE = 0.01
_POSITIONS_AT_ONCE = 600


def integrated_gradients(network: DepressionCNN, embeddings: Tensor, baseline: Tensor, *, step: int) -> np.ndarray:
    """Sums to the score less the baseline's, within 1%: steps are added until it does.

    The first layer is linear and the costliest, so the path is walked behind it, and the path's mean
    gradient goes back through it once. That equals Integrated Gradients on the embeddings.
    """

    def score(first_layer: Tensor) -> Tensor:
        return network.scores_from_first_layer(first_layer.transpose(0, 1))[..., ::step].mean((0, 2))

    inputs = embeddings[None].clone().requires_grad_()
    end = network.first_layer(inputs).transpose(0, 1)
    start = network.first_layer(baseline.expand_as(inputs)).transpose(0, 1)
    difference = float(score(end.detach()) - score(start))
    for steps in _STEPS:
        gradient = IntegratedGradients(score, multiply_by_inputs=False).attribute(
            end.detach(), start, n_steps=steps, internal_batch_size=max(1, _POSITIONS_AT_ONCE // len(embeddings))
        )
        (pulled_back,) = torch.autograd.grad(end, inputs, gradient.float(), retain_graph=True)
        contributions = (pulled_back[0] * (embeddings - baseline)).sum(1)
        if abs(float(contributions.sum()) - difference) <= _TOLERANCE * abs(difference):
            break
    return contributions.numpy()


def occlusion(network: DepressionCNN, embeddings: Tensor, baseline: Tensor, *, step: int) -> np.ndarray:
    """How far the score falls when one utterance is replaced by the baseline.

    Utterances n apart share no window, so n passes occlude them all.
    """
    intact = network.window_scores(embeddings[None]).mean(0)[0, ::step]
    starts, contributions = torch.arange(len(intact)) * step, torch.zeros(len(embeddings))
    for offset in range(network.n):
        occluded = embeddings.clone()
        occluded[offset :: network.n] = baseline
        fall = intact - network.window_scores(occluded[None]).mean(0)[0, ::step]
        contributions.index_add_(0, starts + (offset - starts) % network.n, fall / len(intact))
    return contributions.numpy()
