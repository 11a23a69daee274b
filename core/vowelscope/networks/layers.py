"""The layers that trained networks run on, each with its gradient.

They are NumPy's, because loading PyTorch takes longer than analysing a short recording. Tests hold them to PyTorch's
values and Captum's attributions. Arrays are (..., positions, channels).
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

type PullBack = Callable[[np.ndarray], np.ndarray]  # from a gradient at the output to the gradient at the input


class Layer(Protocol):
    def __call__(self, x: np.ndarray) -> np.ndarray: ...

    def pull_back(self, x: np.ndarray, gradient: np.ndarray) -> np.ndarray:
        """The gradient at the input `x`, from that at its output."""
        ...


@dataclass(frozen=True)
class Convolution:
    """With one tap it is a dense layer. A stack of members has them as the first axis of the weights and of x."""

    weight: np.ndarray  # a row for each tap and input, and a column for each output
    bias: np.ndarray
    taps: int = 1
    spacing: int = 1  # between the taps

    def __call__(self, x: np.ndarray) -> np.ndarray:
        tapped = [x[..., positions, :] for positions in self._tap_positions(x)]
        side_by_side = np.concatenate(tapped, -1) if self.taps > 1 else x
        return _product(side_by_side, self.weight, self.bias)

    def pull_back(self, x: np.ndarray, gradient: np.ndarray) -> np.ndarray:
        by_tap = np.split(_product(gradient, self.weight.mT), self.taps, -1)
        total = np.zeros(gradient.shape[:-2] + x.shape[-2:], np.float32)
        for positions, share in zip(self._tap_positions(x), by_tap, strict=True):
            total[..., positions, :] += share
        return total

    def _tap_positions(self, x: np.ndarray) -> list[slice]:
        outputs = x.shape[-2] - (self.taps - 1) * self.spacing
        return [slice(tap * self.spacing, tap * self.spacing + outputs) for tap in range(self.taps)]


@dataclass(frozen=True)
class MaxPool:
    """The larger of two positions that lie `spacing` apart, at every `stride`-th position."""

    spacing: int = 1
    stride: int = 2

    def __call__(self, x: np.ndarray) -> np.ndarray:
        first, second = self._pairs(x)
        return np.maximum(first, second)

    def pull_back(self, x: np.ndarray, gradient: np.ndarray) -> np.ndarray:
        first, second = self._pairs(x)
        through_first = gradient * (first >= second)
        total = np.zeros_like(x)
        to_first, to_second = self._pairs(total)
        to_first += through_first
        to_second += gradient - through_first
        return total

    def _pairs(self, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return x[..., : -self.spacing : self.stride, :], x[..., self.spacing :: self.stride, :]


@dataclass(frozen=True)
class Clamp:
    """Between a floor and a ceiling for each channel."""

    low: np.ndarray
    high: np.ndarray

    def __call__(self, x: np.ndarray) -> np.ndarray:
        return np.minimum(np.maximum(x, self.low), self.high)

    def pull_back(self, x: np.ndarray, gradient: np.ndarray) -> np.ndarray:
        return gradient * ((x >= self.low) & (x <= self.high))


class Relu:
    def __call__(self, x: np.ndarray) -> np.ndarray:
        return np.maximum(x, 0)

    def pull_back(self, x: np.ndarray, gradient: np.ndarray) -> np.ndarray:
        return gradient * (x > 0)


def run(layers: Sequence[Layer], x: np.ndarray) -> np.ndarray:
    for layer in layers:
        x = layer(x)
    return x


def trace(layers: Sequence[Layer], x: np.ndarray) -> tuple[np.ndarray, PullBack]:
    """The output, and the way back from a gradient there."""
    inputs = []
    for layer in layers:
        inputs.append(x)
        x = layer(x)

    def pull_back(gradient: np.ndarray) -> np.ndarray:
        for layer, own_input in zip(reversed(layers), reversed(inputs), strict=True):
            gradient = layer.pull_back(own_input, gradient)
        return gradient

    return x, pull_back


def sigmoid(x: np.ndarray) -> np.ndarray:
    return np.exp(-np.logaddexp(0, -x))


def softmax(x: np.ndarray) -> np.ndarray:
    powers = np.exp(x - x.max(-1, keepdims=True))
    return powers / powers.sum(-1, keepdims=True)


def _product(x: np.ndarray, weight: np.ndarray, bias: np.ndarray | None = None) -> np.ndarray:
    """As one matrix product for each member, which is many times quicker than one for each row of x."""
    member_axes = weight.ndim - 2
    rows = x.reshape(*x.shape[:member_axes], -1, x.shape[-1]) @ weight
    if bias is not None:
        rows += bias
    return rows.reshape(*rows.shape[:member_axes], *x.shape[member_axes:-1], weight.shape[-1])
