"""Feng & Chaspari's vowel CNN, arranged for speed.

No kernel spans time, so the three blocks are a function of one frame. Their output, the *cells*, is
computed once per utterance and shared by the embedding, the saliency and the overlapping segments.
"""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
from safetensors.numpy import load_file

from vowelscope.audio.logmel import HOP, log_mel
from vowelscope.audio.samples import RATE
from vowelscope.networks import pyramid
from vowelscope.networks.card import VOWEL_CNN
from vowelscope.networks.interfaces import Encoder, packed
from vowelscope.networks.layers import Clamp, Convolution, Layer, MaxPool, PullBack, Relu, run, softmax, trace

VOWEL_FILE = "vowel_cnn.safetensors"
SEGMENT_S = 0.25
SEGMENT_STEP_S = 0.125
SEGMENT_FRAMES = 28
EMBEDDING_SIZE = 128
_CELLS_PER_FRAME = 14
_BANDS_PER_CELL = 22
_BANDS_BETWEEN_CELLS = 8
_FRAMES_IN_CACHE = 32


class VowelCNN(Encoder):
    """Built from its tensors, whose shapes give the widths.

    Each block is the paper's conv, ReLU, batch norm and pool with the norm folded in (see
    `fold_block`). `readout` maps the last block to the embedding's channels, and `hidden` gives the
    classes a layer of their own; without them this is the released network.
    """

    kind = VOWEL_CNN

    def __init__(self, tensors: Mapping[str, np.ndarray]) -> None:
        self.tensors = dict(tensors)

    @classmethod
    def read(cls, folder: Path) -> Self:
        return cls(load_file(folder / VOWEL_FILE))

    def files(self) -> dict[str, bytes]:
        return {VOWEL_FILE: packed(self.tensors)}

    @property
    def filter_bank(self) -> np.ndarray:
        return self.tensors["filter_bank"]

    @cached_property
    def blocks(self) -> list[Layer]:
        """From (frames, bands, 1) to (frames, cells, channels)."""
        layers: list[Layer] = []
        for block in ("block1", "block2", "block3"):
            weight, bias, low, high = (self.tensors[f"{block}.{part}"] for part in ("weight", "bias", "low", "high"))
            taps_by_inputs = weight[:, :, 0].T.reshape(-1, len(weight))
            layers += [Convolution(taps_by_inputs, bias, taps=3), MaxPool(), Clamp(low.ravel(), high.ravel())]
        return [*layers, self._dense("readout")] if "readout.weight" in self.tensors else layers

    @cached_property
    def embedding(self) -> Convolution:
        """From pyramids. It is the first dense layer, before its ReLU."""
        return self._dense("embedding")

    @cached_property
    def classifier(self) -> list[Layer]:
        """From pyramids to the logits of a, e, i, o, u and none."""
        hidden = self._dense("hidden") if "hidden.weight" in self.tensors else self.embedding
        return [hidden, Relu(), self._dense("classes")]

    def encode(self, clip: np.ndarray) -> np.ndarray:
        return self.embedding(self.pyramid_of(self.log_mel(clip)))[0]

    def log_mel(self, samples: np.ndarray) -> np.ndarray:
        """Repeats the frames of a clip so short that the paper's pyramid has the wrong number of bins."""
        mel = log_mel(samples, self.filter_bank)
        return mel if pyramid.fits(len(mel)) else mel.repeat(max(pyramid.LEVELS), 0)

    def cells(self, mel: np.ndarray) -> np.ndarray:
        starts = range(0, len(mel), _FRAMES_IN_CACHE)
        return np.concatenate([run(self.blocks, mel[start : start + _FRAMES_IN_CACHE, :, None]) for start in starts])

    def pyramid_of(self, mel: np.ndarray) -> np.ndarray:
        """(1, 21 × channels), of a whole utterance."""
        return pyramid.pyramids(self.cells(mel), np.arange(len(mel))[None])

    def traced_pyramid(self, mel: np.ndarray, cells: np.ndarray) -> tuple[np.ndarray, PullBack]:
        """The same, and the way back to `mel`. It leads only through cells that win a bin, so only those are traced."""
        won = pyramid.winners(cells)

        def pull_back(gradient: np.ndarray) -> np.ndarray:
            places, place_of_winner = np.unique(won.frame * _CELLS_PER_FRAME + won.cell, return_inverse=True)
            frames, heights = np.divmod(places, _CELLS_PER_FRAME)
            bands = heights[:, None] * _BANDS_BETWEEN_CELLS + np.arange(_BANDS_PER_CELL)
            in_mel = frames[:, None] * mel.shape[1] + bands
            traced_cells, back_to_bands = trace(self.blocks, mel.take(in_mel)[..., None])
            at_cells = np.zeros_like(traced_cells)
            np.add.at(at_cells[:, 0], (place_of_winner, won.channel), gradient[0])
            return np.bincount(in_mel.ravel(), back_to_bands(at_cells).ravel(), mel.size).reshape(mel.shape)

        return cells[won][None], pull_back

    def classify(self, pyramids: np.ndarray) -> np.ndarray:
        """Probabilities of a, e, i, o, u and none."""
        return softmax(run(self.classifier, pyramids))

    def _dense(self, name: str) -> Convolution:
        return Convolution(np.ascontiguousarray(self.tensors[f"{name}.weight"].T), self.tensors[f"{name}.bias"])


def segment_starts(samples: int) -> np.ndarray:
    """Seconds at which whole segments start on the plain 125 ms grid."""
    return np.arange(0, samples - round(SEGMENT_S * RATE) + 1, round(SEGMENT_STEP_S * RATE)) / RATE


def segment_frames(starts_s: np.ndarray, frames: int) -> np.ndarray:
    """(segments, 28) indices of the utterance's frames that lie nearest each segment's own."""
    first = np.minimum(np.rint(starts_s * RATE / HOP).astype(int), frames - SEGMENT_FRAMES)
    return first[:, None] + np.arange(SEGMENT_FRAMES)


def fold_block(weight: np.ndarray, bias: np.ndarray, norm: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    """Turns conv, ReLU, batch norm, pool into the equal conv, pool, clamp, which has half the work.

    The norm moves the ReLU's corner to its shift, and a negative scale turns the floor into a ceiling.
    `weight` is (out, in, 3).
    """
    scale = norm["weight"] / np.sqrt(norm["running_var"] + 1e-5)
    shift = norm["bias"] - norm["running_mean"] * scale
    return {
        "weight": (weight * scale[:, None, None])[:, :, None],
        "bias": bias * scale + shift,
        "low": np.where(scale >= 0, shift, -np.inf)[:, None, None],
        "high": np.where(scale < 0, shift, np.inf)[:, None, None],
    }
