"""What the vowel CNN makes of an utterance: its embedding, the paper's saliency, and each segment's class."""

from typing import NamedTuple

import numpy as np
import torch
from captum.attr import Saliency
from torch import Tensor

from vowelscope.inputs.phonetics import VOWEL_CLASSES
from vowelscope.networks.vowel_cnn import VowelCNN, pyramid, segment_frames, segment_starts


class Heard(NamedTuple):
    embedding: np.ndarray
    saliency: float  # how sensitive the vowel network is here; not what drove the score
    segment_starts_s: np.ndarray
    segment_probabilities: np.ndarray


def hear(network: VowelCNN, clip: np.ndarray) -> Heard:
    """The clip is at the model's level."""
    mel = network.log_mel(clip)
    cells = network.cells(mel)
    pyramids = []

    def largest_probability(mels: Tensor) -> Tensor:
        pyramids.append(network(mels[0], cells))
        return network.classify(pyramids[0]).max()[None]

    saliency = Saliency(largest_probability).attribute(mel[None].requires_grad_()).sum()
    starts = segment_starts(len(clip))
    probabilities = torch.empty(0, len(VOWEL_CLASSES))
    if len(starts):
        probabilities = network.classify(pyramid(cells[segment_frames(starts, len(mel))]))
    embedding = network.embed(pyramids[0].detach()).numpy()
    return Heard(embedding, float(saliency), starts, probabilities.numpy())
