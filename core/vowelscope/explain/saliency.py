"""What the vowel CNN makes of an utterance: its embedding, the paper's saliency, and each segment's class."""

from typing import NamedTuple

import numpy as np

from vowelscope.networks.layers import softmax, trace
from vowelscope.networks.pyramid import pyramids
from vowelscope.networks.vowel_cnn import VowelCNN, segment_frames, segment_starts


class Heard(NamedTuple):
    embedding: np.ndarray
    saliency: float  # how sensitive the vowel network is here; not what drove the score
    segment_starts_s: np.ndarray
    segment_probabilities: np.ndarray


def hear(network: VowelCNN, clip: np.ndarray) -> Heard:
    """The clip is at the model's level."""
    mel = network.log_mel(clip)
    cells = network.cells(mel)
    pyramid, back_to_mel = network.traced_pyramid(mel, cells)
    logits, back_to_pyramid = trace(network.classifier, pyramid)
    gradient = back_to_mel(back_to_pyramid(_gradient_of_largest_probability(logits)))

    starts = segment_starts(len(clip))
    segments = pyramids(cells, segment_frames(starts, len(mel)))
    return Heard(network.embedding(pyramid)[0], float(np.abs(gradient).sum()), starts, network.classify(segments))


def _gradient_of_largest_probability(logits: np.ndarray) -> np.ndarray:
    probabilities = softmax(logits)
    is_largest = np.arange(logits.size) == logits.argmax()
    return probabilities.max() * (is_largest - probabilities)
