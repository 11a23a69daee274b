"""Runs the small network that tells voices apart. `training/voice_encoder.py` defines it, and exports it."""

import math
from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime

from vowelscope.audio import logmel
from vowelscope.common.locations import MODELS

BANDS = 64
GRAPH_FILE = "voice_encoder.onnx"
FILTER_BANK_FILE = "voice_filter_bank.npy"
_FRAME_S = 4 * logmel.FRAME_S  # of the network's output
_RANGE_DB = 60.0
_PADDED_TO = 64  # frames; few distinct widths mean few plans for its memory


class VoiceEncoder:
    def __init__(self, folder: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(folder / GRAPH_FILE, options)
        self._filter_bank = np.load(folder / FILTER_BANK_FILE)

    def embed_stretches(self, samples: np.ndarray, stretches_s: np.ndarray) -> np.ndarray:
        """A unit vector for each (start, end) of one clip; the stretches share the clip's frames."""
        features = levelled(spectrogram(samples, self._filter_bank)[None])
        count = math.ceil(features.shape[2] / 2)
        padded = np.pad(features, [(0, 0), (0, 0), (0, -features.shape[2] % _PADDED_TO)], constant_values=-1)
        first, last = np.rint(stretches_s / _FRAME_S).astype(np.int64).T
        first = first.clip(0, count - 1)
        last = last.clip(first + 1, count)
        return self._session.run(None, {"features": padded, "first": first, "last": last})[0]


def spectrogram(samples: np.ndarray, filter_bank: np.ndarray) -> np.ndarray:
    """(bands, time) in dB, with each two frames averaged."""
    mel = logmel.log_mel(samples, filter_bank)
    even = np.pad(mel, [(0, len(mel) % 2), (0, 0)], "edge")
    return ((even[::2] + even[1::2]) / 2).T


def levelled(spectrograms: np.ndarray) -> np.ndarray:
    """The encoder's input, (clips, bands, time): the same at any gain."""
    peaks = np.quantile(spectrograms.max(1), 0.9, axis=1)[:, None, None]
    return ((np.maximum(spectrograms - peaks, -_RANGE_DB) + 35) / 15).astype(np.float32)


@cache
def bundled_voice_encoder() -> VoiceEncoder:
    return VoiceEncoder(MODELS)
