"""What a person's speech tells of how it was recorded: level, noise, microphone, room and gain control."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from vowelscope.audio.samples import RATE

BAND_EDGES_HZ = (60, 350, 700, 1400, 2800, 5600)
_FRAME = 320  # 20 ms
_HERTZ = np.fft.rfftfreq(_FRAME, 1 / RATE)
_MOST_FRAMES = 9000
_FEWEST_FRAMES = 100
_SPEECH_RANGE_DB = 15  # frames this close to the loud vowels are surely speech
_DIGITAL_SILENCE_DBFS = -105
_FALL_FRAMES = 3
_REACH_FRAMES = 10  # further from any speech lies the middle of a pause
_FEWEST_PAUSE_FRAMES = 40
_BANDWIDTH_RANGE_DB = 35


@dataclass(frozen=True)
class Setup:
    level_dbfs: float  # of the speech, without its pauses
    noise_dbfs: float  # of the quietest moments
    bands_db: tuple[float, ...]  # the speech's spectrum, around its own mean; a microphone colours it
    bandwidth_hz: float  # up to which there is sound; a telephone or a codec lowers it
    fall_db: float  # how far the level can fall in 60 ms; a room's echo slows that
    spread_db: float  # between loud and middling speech; gain control narrows it
    swell_db: float | None = None  # of the background in the pauses, where gain control turns itself up
    quiet_share: float = 0.0  # of the time, that lies in the middle of pauses; the swell rests on it

    @property
    def signal_to_noise_db(self) -> float:
        return self.level_dbfs - self.noise_dbfs


def describe_setup(clips: Sequence[np.ndarray]) -> Setup | None:
    """From up to three minutes of one person's utterances, spread over the recording. None under two seconds."""
    frame_count = sum(len(clip) // _FRAME for clip in clips)
    if frame_count < _FEWEST_FRAMES:
        return None
    spectra = [_spectra(clip) for clip in clips[:: -(-frame_count // _MOST_FRAMES)]]
    levels_by_clip = [_decibels(spectrum[:, _HERTZ >= 100].sum(1)) for spectrum in spectra]
    falls = np.concatenate([levels[:-_FALL_FRAMES] - levels[_FALL_FRAMES:] for levels in levels_by_clip])
    if not len(falls):
        return None
    levels = np.concatenate(levels_by_clip)
    power = np.concatenate(spectra)

    loud_db = np.percentile(levels, 95)
    is_speech = levels > loud_db - _SPEECH_RANGE_DB
    in_pause = np.convolve(is_speech, np.ones(2 * _REACH_FRAMES + 1))[_REACH_FRAMES:-_REACH_FRAMES] == 0
    speech_spectrum = power[is_speech].mean(0)
    return Setup(
        level_dbfs=_rounded(_decibels(speech_spectrum.sum())),
        noise_dbfs=_rounded(np.percentile(levels, 2)),
        bands_db=_bands_db(power[is_speech]),
        bandwidth_hz=_bandwidth_hz(power.mean(0)),
        fall_db=_rounded(np.percentile(falls, 98)),
        spread_db=_rounded(loud_db - np.median(levels[is_speech])),
        swell_db=_swell_db(levels, in_pause),
        quiet_share=round(float(in_pause.mean()), 3),
    )


def _spectra(clip: np.ndarray) -> np.ndarray:
    """(frames, frequencies). A frame's row adds up to its mean square.

    Digital silence is left out: a gate or an editor made it, and it tells nothing of the room.
    """
    window = np.hanning(_FRAME).astype(np.float32)
    frames = clip[: len(clip) // _FRAME * _FRAME].reshape(-1, _FRAME)
    frames = frames[_decibels(frames.var(1)) > _DIGITAL_SILENCE_DBFS]
    return np.abs(np.fft.rfft(frames * window)) ** 2 * (2 / _FRAME / (window @ window))


def _bands_db(power: np.ndarray) -> tuple[float, ...]:
    """Averaged in decibels, so that a few loud vowels do not set it."""
    bands = [power[:, (low <= _HERTZ) & (high > _HERTZ)].sum(1) for low, high in pairwise(BAND_EDGES_HZ)]
    levels = _decibels(np.array(bands)).mean(1)
    return tuple(map(_rounded, levels - levels.mean()))


def _swell_db(levels: np.ndarray, in_pause: np.ndarray) -> float | None:
    """None where the utterances hold too few pauses. The lower quartile leaves out the breaths."""
    if in_pause.sum() < _FEWEST_PAUSE_FRAMES:
        return None
    return _rounded(np.percentile(levels[in_pause], 25) - np.percentile(levels, 2))


def _bandwidth_hz(spectrum: np.ndarray) -> float:
    levels = _decibels(spectrum)
    middle_db = np.median(levels[(_HERTZ > 500) & (_HERTZ < 3000)])
    return float(_HERTZ[levels > middle_db - _BANDWIDTH_RANGE_DB].max())


def _decibels(power: np.ndarray) -> np.ndarray:
    return 10 * np.log10(power + 1e-14)


def _rounded(value: np.ndarray | np.floating | float) -> float:
    return round(float(value), 2)
