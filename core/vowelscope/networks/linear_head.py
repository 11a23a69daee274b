"""A head that is logistic regression on a window's mean embedding."""

import numpy as np
import torch
from torch import Tensor

from vowelscope.networks.interfaces import Head


class LinearHead(Head):
    kind = "linear"

    @classmethod
    def of(cls, n: int, weights: np.ndarray, biases: np.ndarray) -> LinearHead:
        """`weights` is (members, width), per unit of the raw embedding, and `biases` is (members,)."""
        tensors = {"weight": torch.tensor(weights), "bias": torch.tensor(biases)}
        return cls(n, {name: tensor.float() for name, tensor in tensors.items()})

    def first_layer(self, embeddings: Tensor) -> Tensor:
        """Each utterance's own logit."""
        logits = embeddings @ self.tensors["weight"].T + self.tensors["bias"]
        return logits.permute(2, 0, 1)[..., None]

    def scores_from_first_layer(self, x: Tensor) -> Tensor:
        windows = x[..., 0].unfold(2, self.n, 1)
        return windows.mean(3).sigmoid()
