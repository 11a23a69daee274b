"""A small residual network that tells the voices of one recording apart, and its export to the form that runs."""

from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn import functional as F

from vowelscope.audio.logmel import mel_filter_bank
from vowelscope.speech.voice_encoder import BANDS, FILTER_BANK_FILE, GRAPH_FILE

WEIGHTS_FILE = "voice_encoder.safetensors"
SIZE = 128
_FRAME_SIZE = 512


class VoiceNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        # Kernels that slide over frequency too learn far more from an hour of speech than an x-vector's do.
        self.layers = nn.Sequential(
            _layer(1, 16, (5, 3), (2, 1), (2, 1)),
            _layer(16, 32, stride=(2, 2)),
            _Residual(32),
            _Residual(32),
            _layer(32, 64, stride=(2, 1)),
            _Residual(64),
            _Residual(64),
            _layer(64, _FRAME_SIZE, (BANDS // 8, 1), padding=(0, 0)),
        )
        self.voice = nn.Sequential(nn.Linear(2 * _FRAME_SIZE, SIZE), nn.BatchNorm1d(SIZE))

    def forward(self, features: Tensor) -> Tensor:
        frames = self._frames(features).float()
        return self._from_moments(frames.mean(2), frames.square().mean(2))

    def stretches(self, features: Tensor, first: Tensor, last: Tensor) -> Tensor:
        """A vector for each range of one clip's output frames. Running sums let the ranges share their work."""
        frames = self._frames(features)[0].T
        sums = F.pad(torch.cat([frames, frames.square()], 1).double().cumsum(0), (0, 0, 1, 0))
        means = ((sums[last] - sums[first]) / (last - first)[:, None]).float()
        return self._from_moments(means[:, :_FRAME_SIZE], means[:, _FRAME_SIZE:])

    def export(self, folder: Path) -> None:
        """Writes its weights, and what `speech.voice_encoder` runs. It needs the `rebuild` extra."""
        save_file(self.state_dict(), folder / WEIGHTS_FILE)
        example = (torch.zeros(1, BANDS, 128), torch.tensor([0, 1, 2]), torch.tensor([3, 4, 5]))
        varying = torch.export.Dim.DYNAMIC
        program = torch.onnx.export(
            _Stretches(self).eval(),
            example,
            input_names=["features", "first", "last"],
            dynamic_shapes=({2: varying}, {0: varying}, {0: varying}),
            verbose=False,
        )
        assert program
        for node in program.model.graph:
            node.metadata_props.clear()  # they hold the paths of the source files
        program.save(folder / GRAPH_FILE)
        np.save(folder / FILTER_BANK_FILE, mel_filter_bank(BANDS))

    def _frames(self, features: Tensor) -> Tensor:
        return self.layers(features[:, None].contiguous(memory_format=torch.channels_last)).flatten(1, 2)

    def _from_moments(self, mean: Tensor, mean_square: Tensor) -> Tensor:
        spread = (mean_square - mean.square()).clamp_min(1e-4).sqrt()
        return F.normalize(self.voice(torch.cat([mean, spread], 1)).float())


class _Stretches(nn.Module):
    def __init__(self, network: VoiceNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, features: Tensor, first: Tensor, last: Tensor) -> Tensor:
        return self.network.stretches(features, first, last)


class _Residual(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.layer = _layer(channels, channels)

    def forward(self, maps: Tensor) -> Tensor:
        return maps + self.layer(maps)


def _layer(
    inputs: int,
    outputs: int,
    kernel: tuple[int, int] = (3, 3),
    stride: tuple[int, int] = (1, 1),
    padding: tuple[int, int] = (1, 1),
) -> nn.Module:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, padding, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))
