"""A head that is logistic regression on a window's mean embedding."""

import numpy as np

from vowelscope.networks.interfaces import Head
from vowelscope.networks.layers import Convolution, Layer


class LinearHead(Head):
    kind = "linear"

    @classmethod
    def of(cls, n: int, weights: np.ndarray, biases: np.ndarray) -> LinearHead:
        """`weights` is (members, width), per unit of the raw embedding, and `biases` is (members,)."""
        return cls(n, {"weight": weights.astype(np.float32), "bias": biases.astype(np.float32)})

    def first_layer(self) -> Convolution:
        """Each utterance's own logit."""
        return Convolution(self.tensors["weight"][:, :, None], self.tensors["bias"][:, None, None])

    def later_layers(self) -> list[Layer]:
        """Their mean over the window."""
        return [Convolution(np.full((self.n, 1), 1 / self.n, np.float32), np.zeros(1, np.float32), taps=self.n)]
