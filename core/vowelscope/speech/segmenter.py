"""How many people talk at each moment, by pyannote's segmentation-3.0 (Plaquet & Bredin 2023, MIT licence)."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime

from vowelscope.audio.samples import RATE, gain_to_level
from vowelscope.common.progress import Progress
from vowelscope.common.threads import on_threads
from vowelscope.speech.downloads import Published, installed

SEGMENTER = Published(
    name="the overlap detector",
    repository="onnx-community/pyannote-segmentation-3.0",
    revision="733a93b6473d019a773298e08cefa686894b1854",
    files=["onnx/model.onnx"],
    size_bytes=6e6,
    folder="pyannote-segmentation-3.0",
)
_WINDOW_S = 10
_FIRST_FRAME_S, _FRAME_S = 495 / RATE, 270 / RATE
_ALONE, _TOGETHER = slice(1, 4), slice(4, 7)  # its classes: nobody, three people, and their three pairs
_LEVEL_DBFS = -26.0


class Segmented(NamedTuple):
    """One entry for each cell of speech."""

    overlap: np.ndarray  # the chance that two talk at once
    window: np.ndarray
    alone: np.ndarray  # (cells, 3): the chance of each person. They are the same people only within a window

    def of(self, cells: np.ndarray) -> Segmented:
        return Segmented(*(column[cells] for column in self))


def segment(samples: np.ndarray, moments_s: np.ndarray, progress: Progress) -> Segmented:
    """At the middle of each cell. Raises DownloadError if the model is not on this machine and cannot be fetched."""
    session = _session(installed(SEGMENTER, progress))
    windows = (moments_s // _WINDOW_S).astype(int)
    chances = np.zeros((len(moments_s), _TOGETHER.stop), np.float32)
    last_start = max(len(samples) - _WINDOW_S * RATE, 0)

    def segment_window(window: int) -> None:
        progress("Telling the voices apart", 0)
        start = min(window * _WINDOW_S * RATE, last_start)
        clip = samples[start : start + _WINDOW_S * RATE]
        clip = np.pad(clip * gain_to_level([clip], _LEVEL_DBFS), (0, _WINDOW_S * RATE - len(clip)))
        scores = session.run(None, {"input_values": clip[None, None].astype(np.float32)})[0][0]
        frames = np.rint((moments_s[windows == window] - start / RATE - _FIRST_FRAME_S) / _FRAME_S).astype(int)
        chances[windows == window] = np.exp(scores[frames.clip(0, len(scores) - 1)])

    on_threads(segment_window, np.unique(windows).tolist())
    return Segmented(chances[:, _TOGETHER].sum(1), windows, chances[:, _ALONE])


@cache
def _session(folder: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(folder / SEGMENTER.files[0], options)
