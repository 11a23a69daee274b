"""Knows a recording by its sound, whatever its file is called, however it is encoded, and at any volume."""

from dataclasses import dataclass

import numpy as np

from vowelscope.audio.samples import RATE

_FRAME = 512
_BAND_EDGES_HZ = np.geomspace(200, 3400, 17)  # every codec keeps these
_STRETCHES = 48
_SHORTEST_REACH_S = 0.6  # of a stretch, so that a codec's delay moves little of it
_FLOOR_DB = 20  # below a band's mean: codecs differ most in the silences
_FRAMES_AT_ONCE = 4096
PADDING_S = 0.35  # that an encoder may add
_SAME_SOUND = 0.93  # the correlation of two patterns; benchmarks/copies.py shows the room on both sides


@dataclass(frozen=True)
class Fingerprint:
    """The level of 16 bands in 48 stretches: far too coarse to give back a word or a voice."""

    duration_s: float
    pattern: bytes

    def matches(self, other: Fingerprint) -> bool:
        return lasts_alike(self.duration_s, other.duration_s) and self.likeness(other) >= _SAME_SOUND

    def likeness(self, other: Fingerprint) -> float:
        ours = np.frombuffer(self.pattern, np.int8).astype(float)
        theirs = np.frombuffer(other.pattern, np.int8).astype(float)
        return float(ours @ theirs / (np.linalg.norm(ours) * np.linalg.norm(theirs) + 1e-9))


def lasts_alike(first_s: float, second_s: float) -> bool:
    return abs(first_s - second_s) <= PADDING_S


def fingerprint(samples: np.ndarray) -> Fingerprint:
    power = _in_stretches(_band_power(samples))
    floor = power.mean(0) * 10 ** (-_FLOOR_DB / 10)
    levels = np.log(power + floor + 1e-20)
    levels -= levels.mean(0)  # leaves out the volume and the colour of the channel
    levels -= levels.mean(1, keepdims=True)  # two people who speak and pause at the same times are not one
    pattern = np.rint(127 * levels / (np.abs(levels).max() + 1e-9)).astype(np.int8)
    return Fingerprint(len(samples) / RATE, pattern.tobytes())


def _band_power(samples: np.ndarray) -> np.ndarray:
    """(frames, bands)."""
    whole = np.resize(samples, _FRAME) if len(samples) < _FRAME else samples
    frames = whole[: len(whole) // _FRAME * _FRAME].reshape(-1, _FRAME)
    edges = np.rint(_BAND_EDGES_HZ * _FRAME / RATE).astype(int)
    blocks = []
    for start in range(0, len(frames), _FRAMES_AT_ONCE):
        # No taper, so that every sample counts alike wherever the frames fall.
        spectrum = np.fft.rfft(frames[start : start + _FRAMES_AT_ONCE])[:, : edges[-1]]
        blocks.append(np.add.reduceat(np.abs(spectrum) ** 2, edges[:-1], axis=1))
    return np.concatenate(blocks)


def _in_stretches(power: np.ndarray) -> np.ndarray:
    """Means under overlapping triangles that are spread evenly over the recording."""
    spacing = len(power) / _STRETCHES
    reach = max(spacing, _SHORTEST_REACH_S * RATE / _FRAME)
    frames = np.arange(len(power))
    middles = (np.arange(_STRETCHES) + 0.5) * spacing
    return np.array([(1 - np.abs(frames - middle) / reach).clip(0) @ power for middle in middles])
