"""Scherer et al.'s vowel-space ratio, which needs no words."""

import warnings

import numpy as np

from vowelscope.common.sex import Sex
from vowelscope.measures.evidence import BLOCKS, Measure, Speech
from vowelscope.measures.pooling import TOO_LITTLE
from vowelscope.stats.intervals import jackknife_error

_FEWEST_FRAMES = 1000
_MOST_FRAMES = 6000
_RANGES_HZ = {"male": ((250, 800), (900, 2450)), "female": ((350, 1000), (1000, 2800))}
# Hillenbrand et al. 1995: (F1, F2) of /i a u/, then of the other nine vowels.
_REFERENCE_HZ = {
    "male": (
        (342, 2322), (768, 1333), (378, 997), (427, 2034), (476, 2089), (580, 1799),
        (588, 1952), (652, 997), (497, 910), (469, 1122), (623, 1200), (474, 1379),
    ),
    "female": (
        (437, 2761), (936, 1551), (459, 1105), (483, 2365), (536, 2530), (731, 2058),
        (669, 2349), (781, 1136), (555, 1035), (519, 1225), (753, 1426), (523, 1588),
    ),
}  # fmt: skip


def vowel_space(speech: Speech) -> Measure:
    if speech.sex is None:
        return Measure(withheld="Its reference depends on sex, which is not given.")
    frames = usable_frames(speech.formants_hz, speech.sex)
    if len(frames) < _FEWEST_FRAMES:
        return Measure(withheld=TOO_LITTLE)
    blocks = np.array_split(np.arange(len(frames)), BLOCKS)
    without_each_block = np.array([vowel_space_ratio(np.delete(frames, block, 0), speech.sex) for block in blocks])
    return Measure(vowel_space_ratio(frames, speech.sex), float(jackknife_error(without_each_block)))


def usable_frames(formants_hz: np.ndarray, sex: Sex) -> np.ndarray:
    low, high = _RANGES_HZ[sex]
    return formants_hz[((formants_hz >= low) & (formants_hz <= high)).all(1)].astype(float)


def vowel_space_ratio(frames: np.ndarray, sex: Sex) -> float:
    from scipy.cluster.vq import kmeans2

    reference = np.array(_REFERENCE_HZ[sex], float)
    with warnings.catch_warnings(action="ignore"):  # a vowel that nobody said leaves a cluster empty
        centres, members = kmeans2(frames[:: -(-len(frames) // _MOST_FRAMES)], reference.copy(), 20, minit="matrix")
    centres = centres[np.unique(members)]
    corners = centres[np.linalg.norm(centres - reference[:3, None], axis=2).argmin(1)]
    return float(abs(np.linalg.det(corners[1:] - corners[0]) / np.linalg.det(reference[1:3] - reference[0])))
