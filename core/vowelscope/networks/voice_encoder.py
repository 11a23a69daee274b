"""A small x-vector network that tells the voices of one recording apart."""

from functools import cache

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional as F

from vowelscope.locations import MODELS
from vowelscope.networks.logmel import FRAME_S as MEL_FRAME_S
from vowelscope.networks.logmel import log_mel

BANDS = 64
SIZE = 96
FRAME_S = 2 * MEL_FRAME_S
WEIGHTS_FILE = "voice_encoder.safetensors"
_RANGE_DB = 60.0


class VoiceEncoder(nn.Module):
    filter_bank: Tensor

    def __init__(self, filter_bank: Tensor) -> None:
        super().__init__()
        self.register_buffer("filter_bank", filter_bank)
        layers: list[nn.Module] = []
        for inputs, outputs, kernel, dilation in (
            (BANDS, 128, 3, 1),
            (128, 128, 3, 2),
            (128, 128, 3, 3),
            (128, 256, 1, 1),
        ):
            conv = nn.Conv1d(inputs, outputs, kernel, dilation=dilation, padding="same")
            layers += [conv, nn.ReLU(), nn.BatchNorm1d(outputs)]
        self.frames = nn.Sequential(*layers)
        self.voice = nn.Sequential(nn.Linear(512, SIZE), nn.BatchNorm1d(SIZE))

    def features(self, samples: np.ndarray) -> Tensor:
        """(bands, frames), the same at any gain."""
        mel = F.avg_pool1d(log_mel(samples, self.filter_bank).T[None], 2, ceil_mode=True)[0]
        return ((mel - mel.amax(0).quantile(0.9)).clamp_min(-_RANGE_DB) + 35) / 15

    def forward(self, features: Tensor) -> Tensor:
        frames = self.frames(features)
        return self._from_moments(frames.mean(2), frames.square().mean(2))

    @torch.no_grad()
    def embed_stretches(self, samples: np.ndarray, stretches_s: np.ndarray) -> np.ndarray:
        """A unit vector for each (start, end) of one clip; the stretches share the clip's frames."""
        features = self.features(samples)
        count = features.shape[1]
        # Few distinct widths mean few compiled kernels.
        frames = self.frames(F.pad(features, (0, -count % 64), value=-1.0)[None])[0, :, :count].T
        sums = F.pad(torch.cat([frames, frames.square()], 1).double().cumsum(0), (0, 0, 1, 0))
        first, last = torch.from_numpy(np.rint(stretches_s / FRAME_S).astype(int)).T
        first = first.clamp(0, count - 1)
        last = last.clamp_max(count).maximum(first + 1)
        return self._from_moments(*((sums[last] - sums[first]) / (last - first)[:, None]).float().chunk(2, 1)).numpy()

    def _from_moments(self, mean: Tensor, mean_square: Tensor) -> Tensor:
        spread = (mean_square - mean.square()).clamp_min(1e-4).sqrt()
        return F.normalize(self.voice(torch.cat([mean, spread], 1)))


@cache
def bundled_voice_encoder() -> VoiceEncoder:
    weights = load_file(MODELS / WEIGHTS_FILE)
    encoder = VoiceEncoder(weights["filter_bank"])
    encoder.load_state_dict(weights)
    return encoder.eval()
