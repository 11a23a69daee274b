"""Times for a transcript that has only a rough start for each turn, taken from where speech is heard."""

from dataclasses import replace

import numpy as np

from vowelscope.inputs.transcripts.types import Transcript

# A stamp is rounded down to the second, so its turn begins about half a second later.
_TYPICAL_DELAY_S = 0.5
_TOLERANCE_S = 0.9
_LEAST_SHARE_AT_ONSETS = 0.7
_LEAST_TURNS_FOR_A_CLOCK = 8
_CLEARLY_BETTER = 0.1


def timed_by_speech(transcript: Transcript, stretches: np.ndarray) -> Transcript | None:
    """`stretches` are the (start, end) of the speech in the recording. None where the stamps do not fit them."""
    if not transcript.stamped or not len(stretches):
        return None
    onsets, offsets = np.asarray(stretches).T
    stamps = np.array([turn.start_s for turn in transcript.turns]) + _TYPICAL_DELAY_S
    shift_s = 0.0 if stamps[-1] < offsets[-1] + _TOLERANCE_S else _clock_shift(stamps, onsets, offsets[-1])
    if shift_s is None or _share_at_onsets(stamps + shift_s, onsets) < _LEAST_SHARE_AT_ONSETS:
        return None
    stamps += shift_s
    nearest = _nearest(onsets, stamps)
    starts = np.where(np.abs(nearest - stamps) <= _TOLERANCE_S, nearest, stamps)
    turns = []
    for turn, start_s, next_start_s in zip(transcript.turns, starts, [*starts[1:], np.inf], strict=True):
        last_stretch = max(np.searchsorted(onsets, next_start_s) - 1, 0)
        turns.append(turn._replace(start_s=float(start_s), end_s=float(min(offsets[last_stretch], next_start_s))))
    return replace(transcript, turns=turns, timed=True)


def _clock_shift(stamps: np.ndarray, onsets: np.ndarray, end_s: float) -> float | None:
    """Stamps by the time of day do not say when the recording began. One shift has to fit clearly best."""
    shifts = np.arange(-stamps[0], end_s - stamps[-1], 0.1)
    if len(stamps) < _LEAST_TURNS_FOR_A_CLOCK or not len(shifts):
        return None
    misfits = np.array([_distances(stamps + shift, onsets).clip(max=_TOLERANCE_S).mean() for shift in shifts])
    best = shifts[misfits.argmin()]
    rivals = misfits[np.abs(shifts - best) > 2 * _TOLERANCE_S]
    return float(best) if misfits.min() < rivals.min(initial=np.inf) - _CLEARLY_BETTER else None


def _share_at_onsets(stamps: np.ndarray, onsets: np.ndarray) -> float:
    return float(np.mean(_distances(stamps, onsets) <= _TOLERANCE_S))


def _distances(times: np.ndarray, onsets: np.ndarray) -> np.ndarray:
    return np.abs(_nearest(onsets, times) - times)


def _nearest(onsets: np.ndarray, times: np.ndarray) -> np.ndarray:
    halfway = (onsets[:-1] + onsets[1:]) / 2
    return onsets[np.searchsorted(halfway, times)]
