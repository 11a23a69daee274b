"""Faults of a recording. Each measure's definition says which of them spoil it."""

from collections.abc import Sequence
from enum import Enum

import numpy as np

from vowelscope.audio.samples import RATE, frame_levels_db, gain_to_level

_CLIPPED_SHARE = 0.003
_LOWEST_SIGNAL_TO_NOISE_DB = 15
_TELEPHONE_TREBLE_DB = -48
_SAMPLE_CLIPS = 60


class Fault(Enum):
    """Studies store these values."""

    TELEPHONE = "telephone"
    NOISY = "noisy"
    CLIPPED = "clipped"

    @property
    def reason(self) -> str:
        return _REASONS[self]

    @property
    def hides_formants(self) -> bool:
        """Whether the tracker takes other peaks for F1 and F2, so that no token keeps its values."""
        return self is Fault.TELEPHONE


_REASONS = {
    Fault.TELEPHONE: "The recording has telephone bandwidth.",
    Fault.NOISY: "The recording is too noisy.",
    Fault.CLIPPED: "The recording is clipped: it was made too loud.",
}


def find_faults(clips: Sequence[np.ndarray]) -> list[Fault]:
    sample = clips[:: max(1, len(clips) // _SAMPLE_CLIPS)]
    found = {
        Fault.TELEPHONE: _treble_db(sample) < _TELEPHONE_TREBLE_DB,
        Fault.NOISY: _signal_to_noise_db(sample) < _LOWEST_SIGNAL_TO_NOISE_DB,
        Fault.CLIPPED: _clipped_share(sample) > _CLIPPED_SHARE,
    }
    return [fault for fault, present in found.items() if present]


def _signal_to_noise_db(clips: Sequence[np.ndarray]) -> float:
    audible = [_without_rumble(clip) for clip in clips]
    speech_db = -20 * np.log10(gain_to_level(audible, 0))
    return speech_db - noise_floor_db(audible)


def _clipped_share(clips: Sequence[np.ndarray]) -> float:
    sizes = np.abs(np.concatenate(clips))
    peak = np.quantile(sizes[::3], 0.9999)
    return float((sizes > 0.95 * peak).mean())


def noise_floor_db(clips: Sequence[np.ndarray]) -> float:
    levels = np.concatenate([frame_levels_db(clip, frame_s=0.02) for clip in clips])
    return float(np.percentile(levels, 2)) if len(levels) > 50 else -120.0


def _without_rumble(clip: np.ndarray) -> np.ndarray:
    """Hum below the voice's own range spoils nothing."""
    return clip - np.convolve(clip, np.full(81, 1 / 81, np.float32))[40:-40]


def _treble_db(clips: Sequence[np.ndarray]) -> float:
    size = 512
    frames = np.concatenate([clip[: len(clip) // size * size].reshape(-1, size)[::3] for clip in clips])
    power = np.square(np.abs(np.fft.rfft(frames * np.hanning(size).astype(np.float32)))).sum(0) + 1e-20
    hertz = np.fft.rfftfreq(size, 1 / RATE)
    return 10 * np.log10(power[hertz > 4300].sum() / power[(hertz > 300) & (hertz < 3400)].sum())
