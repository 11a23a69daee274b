"""Faults of a recording. Each measure's definition says which of them spoil it."""

from collections.abc import Sequence
from enum import Enum

import numpy as np

from vowelscope.audio.samples import RATE, frame_levels_db, gain_to_level

_CLIPPED_SHARE = 0.003
_LOWEST_SIGNAL_TO_NOISE_DB = 15
_TELEPHONE_TREBLE_DB = -48
_TELEPHONE_BASS_DB = -16  # without it, pitch comes out up to 12% high and its variation up to double
_SAMPLE_CLIPS = 60


class Fault(Enum):
    """Studies store these values."""

    TELEPHONE = "telephone"
    NOISY = "noisy"
    CLIPPED = "clipped"
    NO_BASS = "no bass"
    WHISPERED = "whispered"  # this and the rest are found by the trackers, in measures/voice_faults.py
    HIGH_VOICE = "high voice"
    FORMANTS_LOST = "formants lost"

    @property
    def reason(self) -> str:
        return _REASONS[self]

    @property
    def hides_formants(self) -> bool:
        """Whether the tracker takes other peaks for F1 and F2, so that no token keeps its values."""
        return self in LOSE_FORMANTS


LOSE_FORMANTS = (Fault.TELEPHONE, Fault.WHISPERED, Fault.HIGH_VOICE, Fault.FORMANTS_LOST)
_REASONS = {
    Fault.TELEPHONE: "The recording has telephone bandwidth.",
    Fault.NOISY: "The recording is too noisy.",
    Fault.CLIPPED: "The recording is clipped: it was made too loud.",
    Fault.NO_BASS: "The telephone has cut off the low tones that pitch is found in.",
    Fault.WHISPERED: "The speech is whispered, or its voice is lost in noise.",
    Fault.HIGH_VOICE: "The voice is too high for its formants to be measured.",
    Fault.FORMANTS_LOST: "The formants could not be followed, as happens with a child's voice.",
}


def find_faults(clips: Sequence[np.ndarray]) -> list[Fault]:
    sample = clips[:: max(1, len(clips) // _SAMPLE_CLIPS)]
    bass_db, treble_db = _band_levels_db(sample)
    found = {
        Fault.TELEPHONE: treble_db < _TELEPHONE_TREBLE_DB,
        Fault.NO_BASS: treble_db < _TELEPHONE_TREBLE_DB and bass_db < _TELEPHONE_BASS_DB,
        Fault.NOISY: _signal_to_noise_db(sample) < _LOWEST_SIGNAL_TO_NOISE_DB,
        Fault.CLIPPED: _clipped_share(sample) > _CLIPPED_SHARE,
    }
    return [fault for fault, present in found.items() if present]


def _signal_to_noise_db(clips: Sequence[np.ndarray]) -> float:
    audible = [_without_rumble(clip) for clip in clips]
    speech_db = -20 * np.log10(gain_to_level(audible, 0))
    return speech_db - noise_floor_db(audible)


def _clipped_share(clips: Sequence[np.ndarray]) -> float:
    """Of the samples at either peak. With a DC offset taken out, the two peaks differ."""
    samples = np.concatenate(clips)
    lowest, highest = np.quantile(samples[::3], [0.0001, 0.9999])
    return float(((samples > 0.95 * highest) | (samples < 0.95 * lowest)).mean())


def noise_floor_db(clips: Sequence[np.ndarray]) -> float:
    levels = np.concatenate([frame_levels_db(clip, frame_s=0.02) for clip in clips])
    return float(np.percentile(levels, 2)) if len(levels) > 50 else -120.0


def _without_rumble(clip: np.ndarray) -> np.ndarray:
    """Hum below the voice's own range spoils nothing."""
    return clip - np.convolve(clip, np.full(81, 1 / 81, np.float32))[40:-40]


def _band_levels_db(clips: Sequence[np.ndarray]) -> tuple[float, float]:
    """Of what lies below a telephone's band and of what lies above it, against the band itself."""
    size = 512
    frames = np.concatenate([clip[: len(clip) // size * size].reshape(-1, size)[::3] for clip in clips])
    power = np.square(np.abs(np.fft.rfft(frames * np.hanning(size).astype(np.float32)))).sum(0) + 1e-20
    hertz = np.fft.rfftfreq(size, 1 / RATE)
    band = power[(hertz > 300) & (hertz < 3400)].sum()
    bass = power[(hertz > 70) & (hertz < 240)].sum()
    treble = power[hertz > 4300].sum()
    return 10 * np.log10(bass / band), 10 * np.log10(treble / band)
