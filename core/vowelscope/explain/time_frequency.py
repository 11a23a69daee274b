"""Attribution of the score, through both networks, to the time and frequency of one utterance."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from captum.attr import IntegratedGradients
from torch import Tensor

from vowelscope.networks.ensemble import Ensemble
from vowelscope.networks.vowel_cnn import VowelCNN

_STEPS = 24


def time_frequency_attribution(
    vowel: VowelCNN, ensemble: Ensemble, embeddings: np.ndarray, position: int, clip: np.ndarray
) -> np.ndarray:
    """(frames, mel bands), against a steady sound with the utterance's mean spectrum.

    It sums to how much higher the recording scores with the utterance than with that sound. The clip is at the
    model's level.
    """
    n = ensemble.n
    step = ensemble.step
    spoken = torch.from_numpy(vowel.log_mel(clip))
    earliest_start = max(position - n + 1, 0)
    first = math.ceil(earliest_start / step) * step  # of the first window that holds the utterance
    around = embeddings[first : position + n].copy()
    if len(around) < n:  # windows that lie end to end leave the last utterances out
        return np.zeros(spoken.shape, np.float32)
    share_of_windows = len(range(0, len(around) - n + 1, step)) / len(range(0, len(embeddings) - n + 1, step))

    def score_and_gradient(mel: np.ndarray) -> tuple[float, np.ndarray]:
        pyramid, back_to_mel = vowel.traced_pyramid(mel, vowel.cells(mel))
        around[position - first] = vowel.embedding(pyramid)[0]
        at_embedding = ensemble.gradient(around)[None, position - first]
        return ensemble.score(around), back_to_mel(vowel.embedding.pull_back(pyramid, at_embedding))

    def scores(mels: Tensor) -> Tensor:
        return share_of_windows * torch.stack([_WithGradient.apply(mel, score_and_gradient) for mel in mels])

    steady = spoken.mean(0).expand_as(spoken)
    attribution = IntegratedGradients(scores).attribute(spoken[None], steady[None], n_steps=_STEPS)
    return attribution[0].float().numpy()


class _WithGradient(torch.autograd.Function):
    """Lets Captum differentiate a function that gives its own gradient."""

    @staticmethod
    def forward(context: Any, x: Tensor, function: Callable[[np.ndarray], tuple[float, np.ndarray]]) -> Tensor:
        value, gradient = function(x.detach().float().numpy())
        context.gradient = torch.from_numpy(gradient).to(x.dtype)
        return x.new_tensor(value)

    @staticmethod
    def backward(context: Any, *at_output: Tensor) -> tuple[Tensor, None]:
        return at_output[0] * context.gradient, None
