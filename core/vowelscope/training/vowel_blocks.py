"""The vowel CNN's three blocks in the form that trains, and their export to the form that runs."""

from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from vowelscope.networks.pyramid import LEVELS, kernel_and_stride
from vowelscope.networks.vowel_cnn import fold_block

# Neighbouring bands are nearly equal; as level, slope and curvature they are far easier to learn from.
_LEVEL_SLOPE_CURVATURE = torch.tensor([[1 / 45, 1 / 45, 1 / 45], [-1 / 8, 0, 1 / 8], [1 / 8, -1 / 4, 1 / 8]])
_TYPICAL_DB = -50.0


class TrainableBlocks(nn.Module):
    def __init__(self, widths: tuple[int, int, int], channels: int) -> None:
        super().__init__()
        first, second, third = widths
        self.convs = [nn.Conv2d(3, first, 1), nn.Conv2d(first, second, (1, 3)), nn.Conv2d(second, third, (1, 3))]
        self.norms = [nn.BatchNorm2d(width) for width in widths]
        self.readout = nn.Conv2d(third, channels, 1)
        self.layers = nn.ModuleList([*self.convs, *self.norms])
        self.to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    def forward(self, bands: Tensor) -> Tensor:
        """(frames, bands) to (frames, cells, channels)."""
        return self.readout(self.activations(bands)[-1])[0].permute(1, 2, 0)

    def activations(self, bands: Tensor) -> list[Tensor]:
        triples = (bands - _TYPICAL_DB).unfold(1, 3, 1) @ _LEVEL_SLOPE_CURVATURE.T.to(bands.device)
        outputs = [triples[None].permute(0, 3, 1, 2)]
        for conv, norm in zip(self.convs, self.norms, strict=True):
            outputs.append(F.max_pool2d(norm(conv(outputs[-1]).relu()), (1, 2)))
        return outputs[1:]

    @torch.no_grad()
    def slimmed(self, widths: tuple[int, int, int], bands: Tensor) -> TrainableBlocks:
        """A narrower copy. The next layer reads each dropped channel's best linear estimate instead."""
        slim = TrainableBlocks(widths, self.readout.out_channels)
        wide_layers = [*self.convs, self.readout]
        slim_layers = [*slim.convs, slim.readout]
        weight = wide_layers[0].weight
        bias = wide_layers[0].state_dict()["bias"]
        for block, output in enumerate(self.eval().activations(bands)):
            values = output[0].flatten(1).double()
            reader = wide_layers[block + 1].state_dict()
            kept = _most_needed(values.cov(), reader["weight"].square().sum((0, 2, 3)), widths[block])
            slim_layers[block].load_state_dict({"weight": weight[kept], "bias": bias[kept]})
            norm = self.norms[block].state_dict()
            slim.norms[block].load_state_dict({k: v[kept] if v.ndim else v for k, v in norm.items()})
            basis = torch.cat([values[kept], torch.ones_like(values[:1])])
            estimate = torch.linalg.lstsq(basis.T, values.T, driver="gelsd").solution.float()
            rewired = torch.einsum("oihw,ki->okhw", reader["weight"], estimate)
            weight = rewired[:, :-1]
            bias = reader["bias"] + rewired[:, -1].sum((1, 2))
        slim.readout.load_state_dict({"weight": weight, "bias": bias})
        return slim.eval()

    @torch.no_grad()
    def export(self) -> dict[str, np.ndarray]:
        state = [conv.state_dict() for conv in (*self.convs, self.readout)]
        first = (state[0]["weight"].flatten(1) @ _LEVEL_SLOPE_CURVATURE)[:, None]
        weights = [first, state[1]["weight"][:, :, 0], state[2]["weight"][:, :, 0]]
        biases = [state[0]["bias"] - _TYPICAL_DB * first.sum((1, 2)), state[1]["bias"], state[2]["bias"]]
        tensors = arrays({"readout.weight": state[3]["weight"].flatten(1), "readout.bias": state[3]["bias"]})
        for block, norm in enumerate(self.norms):
            folded = fold_block(weights[block].numpy(), biases[block].numpy(), arrays(norm.state_dict()))
            tensors |= {f"block{block + 1}.{name}": tensor for name, tensor in folded.items()}
        return tensors


def pyramid(cells: Tensor) -> Tensor:
    """(batch, frames, cells, channels) to (batch, 21 × channels), as `networks.pyramid` gives it."""
    channel_first = cells.permute(0, 3, 1, 2)
    levels = []
    for level in LEVELS:
        kernel, stride = zip(*(kernel_and_stride(size, level) for size in cells.shape[1:3]), strict=True)
        levels.append(F.max_pool2d(channel_first, kernel, stride).mT.flatten(1))
    return torch.cat(levels, 1)


def arrays(tensors: Mapping[str, Tensor]) -> dict[str, np.ndarray]:
    return {name: tensor.detach().numpy().copy() for name, tensor in tensors.items()}


def _most_needed(covariance: Tensor, outgoing: Tensor, count: int) -> list[int]:
    """Drops, one at a time, the channel whose loss the others best make up for."""
    kept = list(range(len(covariance)))
    while len(kept) > count:
        precision = (covariance[kept][:, kept] + 1e-9 * torch.eye(len(kept))).inverse()
        kept.pop(int((outgoing[kept] / precision.diagonal()).argmin()))
    return kept
