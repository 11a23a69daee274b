"""Simulated changes of set-up, for estimating what they do to the measures of someone who has not changed."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import signal

from vowelscope.audio.samples import RATE, decode, encode, gain_to_level

type Channel = Callable[[np.ndarray, np.random.Generator], np.ndarray]


def at_level_of(samples: np.ndarray, original: np.ndarray) -> np.ndarray:
    changed = samples[: len(original)].astype(np.float32)
    return changed * np.float32(gain_to_level([changed]) / gain_to_level([original]))


def _room(samples: np.ndarray, rng: np.random.Generator, *, decay_s: float, direct_db: float) -> np.ndarray:
    """The echoes fall by 60 dB in `decay_s`, and lie `direct_db` under the direct sound."""
    times_s = np.arange(round(decay_s * RATE)) / RATE
    response = rng.normal(size=len(times_s)) * 10 ** (-3 * times_s / decay_s)
    response *= 10 ** (-direct_db / 20) / np.linalg.norm(response)
    response[0] = 1
    return at_level_of(signal.oaconvolve(samples, response), samples)


def _filtered(samples: np.ndarray, _: np.random.Generator, *, order: int, band_hz: tuple[float, float]) -> np.ndarray:
    sections = signal.butter(order, band_hz, "bandpass", fs=RATE, output="sos")
    return at_level_of(signal.sosfilt(sections, samples), samples)


def _gain_control(samples: np.ndarray, _: np.random.Generator, *, memory_s: float, strength: float) -> np.ndarray:
    """Evens out the level; at a strength of 1 wholly, but for the quietest sounds."""
    step = 1 / (memory_s * RATE)
    power = signal.lfilter([step], [1, step - 1], samples**2)
    return at_level_of(samples / (power + 0.01 * np.mean(samples**2)) ** (strength / 2), samples)


def _noise(samples: np.ndarray, rng: np.random.Generator, *, below_db: float, redness: float) -> np.ndarray:
    noise = signal.lfilter([1], [1, -redness], rng.normal(size=len(samples)))
    return samples + at_level_of(noise, samples) * np.float32(10 ** (-below_db / 20))


def _quieter(samples: np.ndarray, _: np.random.Generator) -> np.ndarray:
    return samples / 3


def _compressed(samples: np.ndarray, _: np.random.Generator) -> np.ndarray:
    return decode(encode(samples, "opus"))


CHANNELS: dict[str, Channel] = {
    "small room": partial(_room, decay_s=0.3, direct_db=6),
    "large room": partial(_room, decay_s=0.7, direct_db=0),
    "thin microphone": partial(_filtered, order=2, band_hz=(300, 7500)),
    "dull microphone": partial(_filtered, order=1, band_hz=(60, 1800)),
    "narrow band": partial(_filtered, order=8, band_hz=(200, 3600)),
    "lower gain": _quieter,
    "slow gain control": partial(_gain_control, memory_s=0.5, strength=1),
    "fast gain control": partial(_gain_control, memory_s=0.03, strength=0.6),
    "Opus": _compressed,
    "hiss": partial(_noise, below_db=28, redness=0),
    "fan": partial(_noise, below_db=18, redness=0.95),
}
