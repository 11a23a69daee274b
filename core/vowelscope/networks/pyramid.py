"""Spatial pyramid pooling: the largest value of each channel in 1, 2 × 2 and 4 × 4 bins of time and frequency.

Its values are in the released network's order: level, channel, frequency, time.
"""

import math
from typing import NamedTuple

import numpy as np

LEVELS = (1, 2, 4)
BINS = sum(level**2 for level in LEVELS)


class Winners(NamedTuple):
    """Where each of the pyramid's values lies."""

    frame: np.ndarray
    cell: np.ndarray
    channel: np.ndarray


def kernel_and_stride(size: int, level: int) -> tuple[int, int]:
    """The kernel is rounded up and the stride down, as in the released network."""
    return math.ceil(size / level), size // level


def fits(frames: int) -> bool:
    """Whether that rounding gives each level its own number of bins. For some very short clips it gives more."""
    return all(frames >= level and len(_bins(frames, level)) == level for level in LEVELS)


def pyramids(cells: np.ndarray, stretches: np.ndarray) -> np.ndarray:
    """(frames, cells, channels) to (stretches, 21 × channels). Each row of `stretches` lists one's frames."""
    levels = []
    for level in LEVELS:
        by_frequency = _largest_in_bins(cells, level)
        by_time = _largest_in_bins(by_frequency[stretches], level)  # (stretches, time, frequency, channels)
        levels.append(by_time.transpose(0, 3, 2, 1).reshape(len(stretches), level**2 * cells.shape[2]))
    return np.concatenate(levels, 1)


def winners(cells: np.ndarray) -> Winners:
    """Of the pyramid over all the frames. Indexing `cells` with them gives that pyramid."""
    frames, heights, channels = cells.shape
    levels = []
    for level in LEVELS:
        by_frequency = _largest_in_bins(cells, level)
        frame = np.stack([time.start + by_frequency[time].argmax(0) for time in _bins(frames, level)]).T
        channel, frequency, _ = np.indices((channels, level, level))
        candidates = np.array([range(heights)[own] for own in _bins(heights, level)])[frequency]
        best = cells[frame[..., None], candidates, channel[..., None]].argmax(-1)
        cell = candidates[..., 0] + best
        levels.append(np.stack([frame, cell, channel]).reshape(3, -1))
    return Winners(*np.concatenate(levels, 1))


def _bins(size: int, level: int) -> list[slice]:
    kernel, stride = kernel_and_stride(size, level)
    return [slice(start, start + kernel) for start in range(0, size - kernel + 1, stride)]


def _largest_in_bins(x: np.ndarray, level: int) -> np.ndarray:
    """Along the second axis."""
    return np.stack([x[:, own].max(1) for own in _bins(x.shape[1], level)], 1)
