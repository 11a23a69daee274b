"""The two halves of a model: an encoder of utterances, and a head over windows of them.

A new kind of either is a subclass, and a line in `kinds.py`.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import ClassVar, Self

import numpy as np
from safetensors.numpy import save

from vowelscope.networks.layers import Convolution, Layer, run, sigmoid


class Encoder(ABC):
    """Turns an utterance into an embedding, of any width."""

    kind: ClassVar[str]

    @classmethod
    @abstractmethod
    def read(cls, folder: Path) -> Self:
        """From the `files` in a model's folder."""

    @abstractmethod
    def files(self) -> dict[str, bytes]:
        """What a model's folder keeps of it, by file name. They must change whenever its embeddings would."""

    @abstractmethod
    def encode(self, clip: np.ndarray) -> np.ndarray:
        """16 kHz samples at the model's level, to one embedding in float32."""


class Head(ABC):
    """Scores windows of n embeddings from 0 to 1.

    It is a stack of members, one for each fold and seed in that order. Every tensor's first axis is the member.
    """

    kind: ClassVar[str]

    def __init__(self, n: int, tensors: Mapping[str, np.ndarray]) -> None:
        self.n = n
        self.tensors = dict(tensors)

    @abstractmethod
    def first_layer(self) -> Convolution:
        """From (1, batch, utterances, width) to (members, batch, positions, channels)."""

    @abstractmethod
    def later_layers(self) -> list[Layer]:
        """From there to one logit for the window that starts at each utterance. Any beyond the last are ignored."""

    def window_scores(self, embeddings: np.ndarray) -> np.ndarray:
        """(utterances, width) to (members, windows), with a window starting at every utterance."""
        logits = run([self.first_layer(), *self.later_layers()], embeddings[None, None])
        return sigmoid(logits[:, 0, : len(embeddings) - self.n + 1, 0])

    def members(self, chosen: Sequence[int]) -> Self:
        return type(self)(self.n, {name: tensor[list(chosen)] for name, tensor in self.tensors.items()})

    def __len__(self) -> int:
        return len(next(iter(self.tensors.values())))


def packed(tensors: Mapping[str, np.ndarray]) -> bytes:
    """As a safetensors file."""
    return save({name: np.asarray(tensor, order="C") for name, tensor in tensors.items()})
