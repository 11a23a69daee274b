"""A small residual network that tells the voices of one recording apart."""

from functools import cache

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional as F

from vowelscope.audio.logmel import FRAME_S as MEL_FRAME_S
from vowelscope.audio.logmel import log_mel
from vowelscope.common.locations import MODELS

BANDS = 64
SIZE = 128
WEIGHTS_FILE = "voice_encoder.safetensors"
_FRAME_S = 4 * MEL_FRAME_S
_FRAME_SIZE = 512
_RANGE_DB = 60.0


class VoiceEncoder(nn.Module):
    filter_bank: Tensor

    def __init__(self, filter_bank: Tensor) -> None:
        super().__init__()
        self.register_buffer("filter_bank", filter_bank)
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

    def spectrogram(self, samples: np.ndarray) -> Tensor:
        """(bands, time) in dB."""
        return F.avg_pool1d(log_mel(samples, self.filter_bank).T[None], 2, ceil_mode=True)[0]

    def forward(self, features: Tensor) -> Tensor:
        frames = self._frames(features).float()
        return self._from_moments(frames.mean(2), frames.square().mean(2))

    @torch.no_grad()
    def embed_stretches(self, samples: np.ndarray, stretches_s: np.ndarray) -> np.ndarray:
        """A unit vector for each (start, end) of one clip; the stretches share the clip's frames."""
        features = levelled(self.spectrogram(samples)[None])
        count = -(-features.shape[2] // 2)
        # Few distinct widths mean few compiled kernels.
        frames = self._frames(F.pad(features, (0, -features.shape[2] % 64), value=-1.0))[0, :, :count].T
        sums = F.pad(torch.cat([frames, frames.square()], 1).double().cumsum(0), (0, 0, 1, 0))
        first, last = torch.from_numpy(np.rint(stretches_s / _FRAME_S).astype(int)).T
        first = first.clamp(0, count - 1)
        last = last.clamp_max(count).maximum(first + 1)
        return self._from_moments(*((sums[last] - sums[first]) / (last - first)[:, None]).float().chunk(2, 1)).numpy()

    def _frames(self, features: Tensor) -> Tensor:
        return self.layers(features[:, None].contiguous(memory_format=torch.channels_last)).flatten(1, 2)

    def _from_moments(self, mean: Tensor, mean_square: Tensor) -> Tensor:
        spread = (mean_square - mean.square()).clamp_min(1e-4).sqrt()
        return F.normalize(self.voice(torch.cat([mean, spread], 1)).float())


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


def levelled(spectrograms: Tensor) -> Tensor:
    """The encoder's input, (clips, bands, time): the same at any gain."""
    peaks = spectrograms.amax(1).quantile(0.9, dim=1)[:, None, None]
    return ((spectrograms - peaks).clamp_min(-_RANGE_DB) + 35) / 15


@cache
def bundled_voice_encoder() -> VoiceEncoder:
    weights = load_file(MODELS / WEIGHTS_FILE)
    encoder = VoiceEncoder(weights["filter_bank"])
    encoder.load_state_dict(weights)
    return encoder.eval()
