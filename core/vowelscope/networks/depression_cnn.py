"""Feng & Chaspari's depression CNN, as a stack of members that slides over a recording."""

from vowelscope.networks.card import DEPRESSION_CNN
from vowelscope.networks.interfaces import Head
from vowelscope.networks.layers import Convolution, Layer, MaxPool, Relu
from vowelscope.networks.layouts import last_width, layout_for


class DepressionCNN(Head):
    """Weights are (members, taps × inputs, outputs)."""

    kind = DEPRESSION_CNN

    def first_layer(self) -> Convolution:
        return self._convolution("conv0", layout_for(self.n).kernels[0], spacing=1)

    def later_layers(self) -> list[Layer]:
        """Overlapping windows share their work: a pool keeps every phase, and later taps lie further apart."""
        layout = layout_for(self.n)
        layers: list[Layer] = []
        spacing = 1
        for index, kernel in enumerate(layout.kernels):
            if index:
                layers.append(self._convolution(f"conv{index}", kernel, spacing))
            if layout.pool > 1:
                layers.append(MaxPool(spacing, stride=1))
                spacing *= 2
            layers.append(Relu())
        return [*layers, self._convolution("dense", last_width(self.n), spacing), Relu(), self._logit()]

    def _convolution(self, name: str, taps: int, spacing: int) -> Convolution:
        return Convolution(self.tensors[f"{name}.weight"], self.tensors[f"{name}.bias"], taps, spacing)

    def _logit(self) -> Convolution:
        """A softmax over two classes is the sigmoid of their difference."""
        weight, bias = self.tensors["output.weight"], self.tensors["output.bias"]
        return Convolution(weight[..., 1:] - weight[..., :1], bias[..., 1:] - bias[..., :1])
