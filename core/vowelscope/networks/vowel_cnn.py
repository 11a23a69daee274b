"""Feng & Chaspari's vowel CNN, arranged for speed.

No kernel spans time, so the three blocks are a function of one frame. Their output, the *cells*, is
computed once per utterance and shared by the embedding, the saliency and the overlapping segments.
"""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Self

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional as F

from vowelscope.audio.logmel import HOP, log_mel
from vowelscope.audio.samples import RATE
from vowelscope.networks.card import VOWEL_CNN
from vowelscope.networks.interfaces import Encoder, packed

VOWEL_FILE = "vowel_cnn.safetensors"
SEGMENT_S = 0.25
SEGMENT_STEP_S = 0.125
SEGMENT_FRAMES = 28
EMBEDDING_SIZE = 128
CELLS_PER_FRAME = 14
PYRAMID_LEVELS = (1, 2, 4)
PYRAMID_BINS = sum(level**2 for level in PYRAMID_LEVELS)
_BANDS_PER_CELL = 22
_BANDS_BETWEEN_CELLS = 8
_FRAMES_IN_CACHE = 64


class VowelCNN(nn.Module, Encoder):
    """Built from its tensors, whose shapes give the widths.

    Each block is the paper's conv, ReLU, batch norm and pool with the norm folded in (see
    `fold_block`). `readout` maps the last block to the embedding's channels, and `hidden` gives the
    classes a layer of their own; without them this is the released network.
    """

    kind = VOWEL_CNN

    def __init__(self, tensors: Mapping[str, Tensor]) -> None:
        super().__init__()
        self.tensors = dict(tensors)

    @classmethod
    def read(cls, folder: Path) -> Self:
        return cls(load_file(folder / VOWEL_FILE))

    def files(self) -> dict[str, bytes]:
        return {VOWEL_FILE: packed(self.tensors)}

    def encode(self, clip: np.ndarray) -> np.ndarray:
        cells = self.cells(self.log_mel(clip))
        return self.embed(pyramid(cells[None]))[0].numpy()

    @property
    def filter_bank(self) -> Tensor:
        return self.tensors["filter_bank"]

    def log_mel(self, samples: np.ndarray) -> Tensor:
        """Repeats the frames of a clip so short that the paper's pyramid has the wrong number of bins."""
        mel = log_mel(samples, self.filter_bank)
        fits = all(len(mel) >= bins and _bin_count(len(mel), bins) == bins for bins in PYRAMID_LEVELS)
        return mel if fits else mel.repeat_interleave(max(PYRAMID_LEVELS), 0)

    def blocks(self, bands: Tensor) -> Tensor:
        """(frames, bands) to (frames, cells, channels)."""
        x = bands[None, :, :, None].permute(0, 3, 1, 2)
        for block in ("block1", "block2", "block3"):
            weight, bias, low, high = (self.tensors[f"{block}.{k}"] for k in ("weight", "bias", "low", "high"))
            x = F.conv2d(x, weight, bias).contiguous(memory_format=torch.channels_last)
            paired = x.shape[3] // 2 * 2
            x = F.max_pool2d(x, (1, 2)) if x.requires_grad else x[..., :paired:2].maximum(x[..., 1::2])
            x = x.clamp(low, high)
        cells = x[0].permute(1, 2, 0)
        return self._dense("readout", cells) if "readout.weight" in self.tensors else cells

    @torch.no_grad()
    def cells(self, mel: Tensor) -> Tensor:
        # Pieces of one size stay in the processor's cache, and need one compiled kernel.
        padded = F.pad(mel, (0, 0, 0, -len(mel) % _FRAMES_IN_CACHE))
        return torch.cat([self.blocks(piece) for piece in padded.split(_FRAMES_IN_CACHE)])[: len(mel)]

    def forward(self, mel: Tensor, cells: Tensor | None = None) -> Tensor:
        """The pyramid of one utterance, differentiable in `mel`.

        Gradients pass only through cells that win a bin, so only those are computed again with a graph.
        """
        cells = self.cells(mel) if cells is None else cells
        channel_first = cells.permute(2, 0, 1)[None]
        pooled = [F.max_pool2d_with_indices(channel_first, *_pooling(channel_first, bins)) for bins in PYRAMID_LEVELS]
        winners = _flatten([indices for _, indices in pooled])[0]
        places, place_of_winner = winners.unique(return_inverse=True)
        places = F.pad(places, (0, -len(places) % _FRAMES_IN_CACHE))
        frames = places // CELLS_PER_FRAME
        lowest_bands = places % CELLS_PER_FRAME * _BANDS_BETWEEN_CELLS
        starts = frames * mel.shape[1] + lowest_bands
        bands = mel.flatten()[starts[:, None] + torch.arange(_BANDS_PER_CELL)]
        winning_cells = self.blocks(bands)[:, 0]
        channels = torch.arange(cells.shape[2])
        channel_of_winner = torch.cat([channels.repeat_interleave(bins**2) for bins in PYRAMID_LEVELS])
        return winning_cells[place_of_winner, channel_of_winner]

    def embed(self, pyramids: Tensor) -> Tensor:
        """The first dense layer, before its ReLU."""
        return self._dense("embedding", pyramids)

    def classify(self, pyramids: Tensor) -> Tensor:
        """Probabilities of a, e, i, o, u and none."""
        hidden = self._dense("hidden" if "hidden.weight" in self.tensors else "embedding", pyramids)
        return self._dense("classes", hidden.relu()).softmax(-1)

    def _dense(self, name: str, x: Tensor) -> Tensor:
        return F.linear(x, self.tensors[f"{name}.weight"], self.tensors[f"{name}.bias"])


def pyramid(cells: Tensor) -> Tensor:
    """(batch, frames, cells, channels) to (batch, 21 × channels)."""
    channel_first = cells.permute(0, 3, 1, 2)
    return _flatten([F.max_pool2d(channel_first, *_pooling(channel_first, bins)) for bins in PYRAMID_LEVELS])


def segment_starts(samples: int) -> np.ndarray:
    """Seconds at which whole segments start on the plain 125 ms grid."""
    return np.arange(0, samples - round(SEGMENT_S * RATE) + 1, round(SEGMENT_STEP_S * RATE)) / RATE


def segment_frames(starts_s: np.ndarray, frames: int) -> Tensor:
    """(segments, 28) indices of the utterance's frames that lie nearest each segment's own."""
    first = np.minimum(np.rint(starts_s * RATE / HOP).astype(int), frames - SEGMENT_FRAMES)
    return torch.from_numpy(first)[:, None] + torch.arange(SEGMENT_FRAMES)


def fold_block(weight: Tensor, bias: Tensor, norm: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """Turns conv, ReLU, batch norm, pool into the equal conv, pool, clamp, which has half the work.

    The norm moves the ReLU's corner to its shift, and a negative scale turns the floor into a ceiling.
    `weight` is (out, in, 3).
    """
    scale = norm["weight"] / (norm["running_var"] + 1e-5).sqrt()
    shift = norm["bias"] - norm["running_mean"] * scale
    return {
        "weight": (weight * scale[:, None, None])[:, :, None],
        "bias": bias * scale + shift,
        "low": shift.where(scale >= 0, -math.inf)[:, None, None],
        "high": shift.where(scale < 0, math.inf)[:, None, None],
    }


def _bin_count(size: int, bins: int) -> int:
    return (size - math.ceil(size / bins)) // (size // bins) + 1


def _pooling(x: Tensor, bins: int) -> tuple[list[int], list[int]]:
    """The kernel is rounded up and the stride down, as in the released network."""
    return [math.ceil(size / bins) for size in x.shape[2:]], [size // bins for size in x.shape[2:]]


def _flatten(levels: list[Tensor]) -> Tensor:
    """In the released network's order: level, channel, frequency, time."""
    return torch.cat([level.transpose(2, 3).flatten(1) for level in levels], 1)
