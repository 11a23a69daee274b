"""Attribution of the score, through both networks, to the time and frequency of one utterance."""

import math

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
    mel = vowel.log_mel(clip)
    earliest_start = max(position - n + 1, 0)
    first = math.ceil(earliest_start / step) * step  # of the first window that holds the utterance
    around = torch.from_numpy(embeddings[first : position + n])
    if len(around) < n:  # windows that lie end to end leave the last utterances out
        return np.zeros(mel.shape, np.float32)
    replaced = (torch.arange(len(around)) == position - first)[:, None]
    windows = len(range(0, len(embeddings) - n + 1, step))

    def score(mels: Tensor) -> Tensor:
        heard = vowel.embed(torch.stack([vowel(one.float()) for one in mels]))
        batch = heard[:, None].where(replaced, around)
        return ensemble.windows(batch).sum(1) / windows

    steady = mel.mean(0).expand_as(mel)
    attribution = IntegratedGradients(score).attribute(mel[None], steady[None], n_steps=_STEPS)
    return attribution[0].float().numpy()
