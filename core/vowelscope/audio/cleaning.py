"""Takes out what is not speech but would set its level: DC offset, rumble and pops.

A recording that has none of them keeps every sample.
"""

import math

import numpy as np
import soxr

from vowelscope.audio.samples import RATE, frame_levels_db, runs

_FRAME_S = 0.04  # holds three periods of the lowest voice
_FRAME = round(_FRAME_S * RATE)
_FEWEST_FRAMES = 25
_RUMBLE_RATE = 140  # sampled this slowly, only what lies under 65 Hz is left: mains hum, but no voice
_RUMBLE_BELOW_SPEECH_DB = 18  # under the loud vowels; from here on it adds a quarter to the speech's power
_POP_ABOVE_SPEECH_DB = 10
_MOST_POP_SHARE = 0.15  # of the time; more is the speech itself, as in a whisper over a hum
_HARMLESS_POWER_SHARE = 0.02
_VOICED_SHARE = 0.4
_FULL_SCALE = 0.95
_CLIPPED_SHARE = 0.02
_PITCH_RATE = 4000
_PITCH_LAGS = slice(8, 58)  # 500 to 70 Hz
_PERIODIC = 0.6
_JUDGED_FRAMES = 3000


def clean(samples: np.ndarray) -> None:
    """Cleans one channel in place, since a long recording should not be in memory twice."""
    if len(samples) < _FEWEST_FRAMES * _FRAME:
        return
    speech_db = _speech_level_db(samples)
    if _has_rumble(samples, speech_db):
        is_clipped = _is_clipped(samples)
        samples -= samples.mean()
        if not is_clipped and _has_rumble(samples, speech_db):  # filtering would hide the clipping, but not undo it
            samples -= soxr.resample(np.pad(_rumble(samples), (0, 1)), _RUMBLE_RATE, RATE, "MQ")[: len(samples)]
        speech_db = _speech_level_db(samples)
    _turn_down_pops(samples, speech_db)


def _speech_level_db(samples: np.ndarray) -> float:
    """The level of loud vowels. They are told from bangs by their pitch; a whisper has none, but goes on."""
    frames = _some_frames(samples)
    levels = 10 * np.log10(frames.var(1) + 1e-12)
    lasting_db = np.percentile(levels, 85)
    voiced = _are_voiced(frames)
    if voiced.sum() < 5:
        return float(lasting_db)
    return float(max(np.percentile(levels[voiced], 95), lasting_db))


def _frames(samples: np.ndarray) -> np.ndarray:
    return samples[: len(samples) // _FRAME * _FRAME].reshape(-1, _FRAME)


def _some_frames(samples: np.ndarray) -> np.ndarray:
    frames = _frames(samples)
    return frames[:: math.ceil(len(frames) / _JUDGED_FRAMES)]


def _are_voiced(frames: np.ndarray) -> np.ndarray:
    """By the peak of each frame's autocorrelation. Taking differences first keeps a slow thump from counting."""
    low = frames.reshape(len(frames), -1, RATE // _PITCH_RATE).mean(2)
    steps = np.diff(low)
    size = steps.shape[1]
    correlation = np.fft.irfft(np.abs(np.fft.rfft(steps, 2 * size)) ** 2)[:, :size] / np.arange(size, 0, -1)
    has_turned = np.minimum.accumulate(correlation, 1) < 0
    return (correlation * has_turned)[:, _PITCH_LAGS].max(1) > _PERIODIC * correlation[:, 0]


def _is_clipped(samples: np.ndarray) -> bool:
    """In its vowels: a pop may reach full scale in the quietest recording."""
    frames = _some_frames(samples)
    at_full_scale = frames[np.abs(frames).max(1) > _FULL_SCALE]
    return len(at_full_scale) > 0 and _are_voiced(at_full_scale).sum() > _CLIPPED_SHARE * len(frames)


def _has_rumble(samples: np.ndarray, speech_db: float) -> bool:
    """DC offset is the slowest rumble."""
    return 10 * np.log10(np.mean(_rumble(samples) ** 2) + 1e-20) > speech_db - _RUMBLE_BELOW_SPEECH_DB


def _rumble(samples: np.ndarray) -> np.ndarray:
    return soxr.resample(samples, RATE, _RUMBLE_RATE, "MQ")


def _turn_down_pops(samples: np.ndarray, speech_db: float) -> None:
    """A pop is far louder than any vowel and, unlike a shout, has no pitch."""
    frames = _frames(samples)
    excess_db = frame_levels_db(samples, frame_s=_FRAME_S) - speech_db
    in_pop = np.zeros(len(frames), bool)
    for start, stop in runs(excess_db > 0):
        loudest = frames[start:stop][excess_db[start:stop] > _POP_ABOVE_SPEECH_DB]
        if len(loudest):
            in_pop[start:stop] = _are_voiced(loudest).mean() < _VOICED_SHARE
    power = 10 ** (excess_db / 10)
    if power[in_pop].sum() > _HARMLESS_POWER_SHARE * power.sum() and in_pop.mean() < _MOST_POP_SHARE:
        frames[in_pop] /= np.sqrt(power[in_pop, None])
