"""Feng & Chaspari's depression CNN, as a stack of members that train and run together."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional as F

from vowelscope.networks.card import DEPRESSION_CNN
from vowelscope.networks.interfaces import Head
from vowelscope.networks.layouts import Layout, last_width, layout_for
from vowelscope.networks.vowel_cnn import EMBEDDING_SIZE

FILTERS = 32


class DepressionCNN(Head):
    """Conv weights are (members, taps × inputs, filters)."""

    kind = DEPRESSION_CNN

    @property
    def layout(self) -> Layout:
        return layout_for(self.n)

    @classmethod
    def random(cls, n: int, generators: Sequence[torch.Generator]) -> DepressionCNN:
        """PyTorch's default start, drawn per member so that a member does not depend on its company."""
        layout = layout_for(n)
        shapes = {}
        for index, kernel in enumerate(layout.kernels):
            channels = FILTERS if index else EMBEDDING_SIZE
            shapes[f"conv{index}"] = (kernel * channels, FILTERS)
        shapes["dense"] = (last_width(n) * FILTERS, layout.dense)
        shapes["output"] = (layout.dense, 2)

        tensors = {}
        for name, (inputs, outputs) in shapes.items():
            for kind, rows in (("weight", inputs), ("bias", 1)):
                drawn = torch.stack([torch.rand(rows, outputs, generator=g) for g in generators])
                tensors[f"{name}.{kind}"] = (2 * drawn - 1) / math.sqrt(inputs)
        return cls(n, tensors)

    def logits(self, windows: Tensor) -> Tensor:
        """For training, where each member has its own batch: (batch, n, members, 128) to (members, batch, 2)."""
        # As one grouped convolution, the wide first layer takes half the time of a product per member.
        kernels = self.tensors["conv0.weight"].mT.reshape(len(self) * FILTERS, 1, -1, EMBEDDING_SIZE)
        inputs = windows.flatten(2)[:, None]
        bias = self.tensors["conv0.bias"].flatten()
        x = F.conv2d(inputs.permute(0, 3, 1, 2), kernels.permute(0, 3, 1, 2), bias, groups=len(self))
        x = x[:, :, 0].unflatten(1, (len(self), FILTERS)).permute(1, 0, 3, 2).contiguous()
        for index, kernel in enumerate(self.layout.kernels):
            if index:
                x = self._layer(f"conv{index}", _taps(x, kernel, 1))
            if self.layout.pool > 1:
                x = F.max_pool2d(x.permute(0, 3, 1, 2), (1, 2)).permute(0, 2, 3, 1)
            x = x.relu()
        return self._layer("output", self._layer("dense", x.flatten(2)).relu())

    def first_layer(self, embeddings: Tensor) -> Tensor:
        weight = self.tensors["conv0.weight"].transpose(0, 1).flatten(1)
        filtered = _taps(embeddings[None], self.layout.kernels[0], 1)[0] @ weight
        by_member = filtered.unflatten(2, (len(self), FILTERS)).permute(2, 0, 1, 3)
        return by_member + self.tensors["conv0.bias"][:, None]

    def scores_from_first_layer(self, x: Tensor) -> Tensor:
        """Overlapping windows share their work: a pool keeps every phase, and later taps lie further apart."""
        windows = x.shape[2] + self.layout.kernels[0] - self.n
        spacing = 1
        for index, kernel in enumerate(self.layout.kernels):
            if index:
                x = self._layer(f"conv{index}", _taps(x, kernel, spacing))
            if self.layout.pool > 1:
                x = x[:, :, :-spacing].maximum(x[:, :, spacing:])
                spacing *= 2
            x = x.relu()
        hidden = self._layer("dense", _taps(x, last_width(self.n), spacing)[:, :, :windows]).relu()
        return self._layer("output", hidden).diff(dim=-1)[..., 0].sigmoid()

    def _layer(self, name: str, x: Tensor) -> Tensor:
        flat = torch.baddbmm(self.tensors[f"{name}.bias"], x.flatten(1, -2), self.tensors[f"{name}.weight"])
        return flat.unflatten(1, x.shape[1:-1])


def _taps(x: Tensor, count: int, spacing: int) -> Tensor:
    """(members, batch, time, channels) to (members, batch, positions, taps × channels)."""
    positions = x.shape[2] - (count - 1) * spacing
    return torch.cat([x[:, :, tap * spacing : tap * spacing + positions] for tap in range(count)], 3)
