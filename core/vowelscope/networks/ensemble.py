"""The members of a head that score one person, at one window size."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from vowelscope.networks.interfaces import Head


@dataclass(frozen=True)
class Ensemble:
    head: Head
    step: int = 1  # utterances from one scored window to the next
    seeds: int = 1  # members in each fold

    @property
    def n(self) -> int:
        return self.head.n

    def by_seed(self, embeddings: np.ndarray) -> np.ndarray:
        """(utterances, width) to (seeds, windows), with each seed averaged over its folds."""
        by_member = self.head.window_scores(torch.from_numpy(embeddings)[None])[:, 0, :: self.step]
        return by_member.unflatten(0, (-1, self.seeds)).mean(0).numpy()

    def score(self, embeddings: np.ndarray) -> float:
        """The mean over windows and members."""
        return float(self.by_seed(embeddings).mean())

    def windows(self, batch: Tensor) -> Tensor:
        """(batch, utterances, width) to (batch, windows), averaged over the members. It can be differentiated."""
        return self.head.window_scores(batch).mean(0)[:, :: self.step]
