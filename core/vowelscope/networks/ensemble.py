"""The members of a head that score one person, at one window size."""

from dataclasses import dataclass

import numpy as np

from vowelscope.networks.interfaces import Head
from vowelscope.networks.layers import sigmoid, trace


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
        by_member = self.head.window_scores(embeddings)[:, :: self.step]
        return by_member.reshape(-1, self.seeds, by_member.shape[1]).mean(0)

    def score(self, embeddings: np.ndarray) -> float:
        """The mean over windows and members."""
        return float(self.by_seed(embeddings).mean())

    def gradient_behind_first_layer(self, x: np.ndarray) -> np.ndarray:
        """Of the score, at each of a batch of that layer's outputs: (members, batch, positions, channels)."""
        logits, pull_back = trace(self.head.later_layers(), x)
        windows = x.shape[2] + self.head.first_layer().taps - self.n
        scored = slice(0, windows, self.step)
        scores = sigmoid(logits[:, :, scored])
        at_logits = np.zeros_like(logits)
        at_logits[:, :, scored] = scores * (1 - scores) / scores[:, 0].size
        return pull_back(at_logits)

    def gradient(self, embeddings: np.ndarray) -> np.ndarray:
        """Of the score, at the embeddings."""
        first_layer = self.head.first_layer()
        x = embeddings[None, None]
        by_member = first_layer.pull_back(x, self.gradient_behind_first_layer(first_layer(x)))
        return by_member.sum((0, 1))
