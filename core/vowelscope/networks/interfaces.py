"""The two halves of a model: an encoder of utterances, and a head over windows of them.

A new kind of either is a subclass, and a line in `kinds.py`.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import ClassVar, Self

import numpy as np
from safetensors.torch import save
from torch import Tensor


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

    def __init__(self, n: int, tensors: Mapping[str, Tensor]) -> None:
        self.n = n
        self.tensors = dict(tensors)

    @abstractmethod
    def first_layer(self, embeddings: Tensor) -> Tensor:
        """(batch, utterances, width) to (members, batch, positions, channels). It must be linear, plus a bias."""

    @abstractmethod
    def scores_from_first_layer(self, x: Tensor) -> Tensor:
        """To (members, batch, windows), with a window starting at every utterance."""

    def window_scores(self, embeddings: Tensor) -> Tensor:
        return self.scores_from_first_layer(self.first_layer(embeddings))

    def members(self, chosen: Sequence[int]) -> Self:
        return type(self)(self.n, {name: tensor[list(chosen)] for name, tensor in self.tensors.items()})

    def __len__(self) -> int:
        return len(next(iter(self.tensors.values())))


def packed(tensors: Mapping[str, Tensor]) -> bytes:
    """As a safetensors file."""
    return save({name: tensor.contiguous() for name, tensor in tensors.items()})
