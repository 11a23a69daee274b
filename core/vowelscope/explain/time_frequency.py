"""Attribution of the score, through both networks, to the time and frequency of one utterance."""

import numpy as np
import torch
from captum.attr import IntegratedGradients
from torch import Tensor

from vowelscope.networks.depression_cnn import DepressionCNN
from vowelscope.networks.vowel_cnn import VowelCNN

_STEPS = 24


def time_frequency_attribution(
    vowel: VowelCNN, scorer: DepressionCNN, embeddings: np.ndarray, position: int, clip: np.ndarray, *, step: int
) -> np.ndarray:
    """(frames, mel bands), against a steady sound with the utterance's mean spectrum.

    The clip is at the model's level.
    """
    windows = len(range(0, len(embeddings) - scorer.n + 1, step))
    first = -(-max(position - scorer.n + 1, 0) // step) * step  # the first window that holds the utterance
    around, mel = torch.from_numpy(embeddings[first : position + scorer.n]), vowel.log_mel(clip)
    if first > position or len(around) < scorer.n:
        return np.zeros(mel.shape, np.float32)
    replaced = (torch.arange(len(around)) == position - first)[:, None]

    def score(mels: Tensor) -> Tensor:
        heard = vowel.embed(torch.stack([vowel(one.float()) for one in mels]))
        return scorer.window_scores(heard[:, None].where(replaced, around)).mean(0)[:, ::step].sum(1) / windows

    steady = mel.mean(0).expand_as(mel)
    return IntegratedGradients(score).attribute(mel[None], steady[None], n_steps=_STEPS)[0].float().numpy()
