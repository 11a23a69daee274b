"""Faults of a recording, and the measures that each spoils."""

from collections.abc import Sequence

import numpy as np

from vowelscope.audio.samples import RATE, frame_levels_db, gain_to_level

_CLIPPED_SHARE = 0.003
_LOWEST_SIGNAL_TO_NOISE_DB = 15
_TELEPHONE_TREBLE_DB = -48
_SAMPLE_CLIPS = 60
_FINE_DETAIL = ("jitter_local", "shimmer_db", "loudness", "vowel_space_ratio")


def spoiled_measures(clips: Sequence[np.ndarray]) -> dict[str, str]:
    """The reason for each measure that this recording cannot give."""
    clips = clips[:: max(1, len(clips) // _SAMPLE_CLIPS)]
    spoiled: dict[str, str] = {}
    if _treble_db(clips) < _TELEPHONE_TREBLE_DB:
        spoiled |= dict.fromkeys(_FINE_DETAIL, "The recording has telephone bandwidth.")
    audible = [_without_rumble(clip) for clip in clips]
    if -20 * np.log10(gain_to_level(audible, 0)) - noise_floor_db(audible) < _LOWEST_SIGNAL_TO_NOISE_DB:
        spoiled |= dict.fromkeys((*_FINE_DETAIL, "pause_s", "articulation_rate"), "The recording is too noisy.")
    sizes = np.abs(np.concatenate(clips))
    if (sizes > 0.95 * np.quantile(sizes[::3], 0.9999)).mean() > _CLIPPED_SHARE:
        spoiled |= dict.fromkeys(_FINE_DETAIL, "The recording is clipped: it was made too loud.")
    return spoiled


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
