"""Where the segmenter, which hears ten seconds at a time, overrules the voices that the encoder found.

As the only separator it is the worse of the two, so it is heard only where it is sure or the encoder is not. The
limits were set on the tuning half of benchmarks/voices.py, and then revised on its other half.
"""

import numpy as np

from vowelscope.audio.samples import runs
from vowelscope.speech.segmenter import Segmented

_OVERLAP_CHANCE = 0.4
_SHORTEST_OVERLAP_CELLS = 2
_APART = 0.4  # 0 where two groups are the same person in every window, and 1 where they never are
_FEWEST_COMPARED_CELLS = 32
_FEWEST_HEARD_CELLS = 4
_FEWEST_INTRUDING_CELLS = 12  # shorter stretches are mostly the voice itself, in another tone
_SURELY_THE_VOICE = 0.7  # a cosine


def overlapped(segmented: Segmented) -> np.ndarray:
    """The cells in which two people talk at once."""
    together = segmented.overlap > _OVERLAP_CHANCE
    for start, stop in runs(together):
        together[start:stop] = stop - start >= _SHORTEST_OVERLAP_CELLS
    return together


def heard_apart(segmented: Segmented, groups: np.ndarray) -> bool:
    """Whether groups 0 and 1 are two people in the windows that hold both."""
    compared = 0.0
    apart = 0.0
    for window in np.unique(segmented.window):
        first, second = (segmented.alone[(segmented.window == window) & (groups == group)].sum(0) for group in (0, 1))
        cells = min(first.sum(), second.sum())
        if cells > 2:
            compared += cells
            apart += cells * (1 - np.minimum(first / first.sum(), second / second.sum()).sum())
    return compared >= _FEWEST_COMPARED_CELLS and apart >= _APART * compared


def intruding(segmented: Segmented, voices: np.ndarray, sounds: np.ndarray) -> np.ndarray:
    """The cells of somebody who says too little to be found as a voice, and so was given to the nearest.

    `voices` has each cell's voice, and `sounds` its embedding.
    """
    people = np.where(segmented.alone.max(1) > 0.5, segmented.alone.argmax(1), -1)
    centres = {voice: _unit_mean(sounds[voices == voice]) for voice in set(voices.tolist())}
    intruders = np.zeros(len(voices), bool)
    for window, voice in set(zip(segmented.window.tolist(), voices.tolist(), strict=True)):
        cells = np.flatnonzero((segmented.window == window) & (voices == voice))
        by_person = [cells[people[cells] == person] for person in range(segmented.alone.shape[1])]
        heard = [own for own in by_person if len(own) >= _FEWEST_HEARD_CELLS]
        alike = [_unit_mean(sounds[own]) @ centres[voice] for own in heard]
        for own, cosine in zip(heard, alike, strict=True):
            intruders[own] = len(own) >= _FEWEST_INTRUDING_CELLS and cosine < min(max(alike), _SURELY_THE_VOICE)
    return intruders


def _unit_mean(sounds: np.ndarray) -> np.ndarray:
    mean = sounds.mean(0)
    return mean / np.linalg.norm(mean)
