"""The depression CNN in the form that trains: a stack of members, each with a batch of its own."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from vowelscope.networks.depression_cnn import DepressionCNN
from vowelscope.networks.layouts import FILTERS, last_width, layout_for
from vowelscope.networks.vowel_cnn import EMBEDDING_SIZE

_SMALLEST_WEIGHT = 1e-12  # weight decay leaves denormals, which are many times slower


class StackedCNN(nn.Module):
    def __init__(self, n: int, seeds: Sequence[int]) -> None:
        """PyTorch's default start, drawn from each member's seed so that a member does not depend on its company."""
        super().__init__()
        self.n = n
        self.layout = layout_for(n)
        shapes = {}
        for index, kernel in enumerate(self.layout.kernels):
            channels = FILTERS if index else EMBEDDING_SIZE
            shapes[f"conv{index}"] = (kernel * channels, FILTERS)
        shapes["dense"] = (last_width(n) * FILTERS, self.layout.dense)
        shapes["output"] = (self.layout.dense, 2)

        generators = [torch.Generator().manual_seed(seed) for seed in seeds]
        self.weights = nn.ParameterDict()
        self.biases = nn.ParameterDict()
        for name, (inputs, outputs) in shapes.items():
            for parameters, rows in ((self.weights, inputs), (self.biases, 1)):
                drawn = torch.stack([torch.rand(rows, outputs, generator=generator) for generator in generators])
                parameters[name] = (2 * drawn - 1) / math.sqrt(inputs)

    def forward(self, windows: Tensor) -> Tensor:
        """(batch, n, members, 128) to logits, (members, batch, 2)."""
        members = windows.shape[2]
        # As one grouped convolution, the wide first layer takes half the time of a product per member.
        kernels = self.weights["conv0"].mT.reshape(members * FILTERS, 1, -1, EMBEDDING_SIZE)
        inputs = windows.flatten(2)[:, None]
        bias = self.biases["conv0"].flatten()
        x = F.conv2d(inputs.permute(0, 3, 1, 2), kernels.permute(0, 3, 1, 2), bias, groups=members)
        x = x[:, :, 0].unflatten(1, (members, FILTERS)).permute(1, 0, 3, 2).contiguous()
        for index, kernel in enumerate(self.layout.kernels):
            if index:
                positions = x.shape[2] - kernel + 1
                taps = torch.cat([x[:, :, tap : tap + positions] for tap in range(kernel)], 3)
                x = self._layer(f"conv{index}", taps)
            if self.layout.pool > 1:
                x = F.max_pool2d(x.permute(0, 3, 1, 2), (1, 2)).permute(0, 2, 3, 1)
            x = x.relu()
        return self._layer("output", self._layer("dense", x.flatten(2)).relu())

    def export(self) -> DepressionCNN:
        """In the form that runs."""
        tensors = {f"{name}.weight": weight for name, weight in self.weights.items()}
        tensors |= {f"{name}.bias": bias for name, bias in self.biases.items()}
        cleaned = {name: tensor.where(tensor.abs() > _SMALLEST_WEIGHT, 0) for name, tensor in tensors.items()}
        return DepressionCNN(self.n, {name: tensor.detach().numpy() for name, tensor in cleaned.items()})

    def _layer(self, name: str, x: Tensor) -> Tensor:
        flat = torch.baddbmm(self.biases[name], x.flatten(1, -2), self.weights[name])
        return flat.unflatten(1, x.shape[1:-1])
