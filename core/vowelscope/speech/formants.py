"""F1 and F2 by Praat's Burg method, with a ceiling fitted to the speaker. Praat holds the GIL: use a worker."""

from collections.abc import Sequence

import numpy as np
import parselmouth
import soxr

from vowelscope.phonetics import Span
from vowelscope.sound import FRAME_S, FRAME_SAMPLES, RATE, frame_count, frame_levels_db, runs

CEILINGS_HZ = tuple(range(4500, 6751, 250))
PAPER_CEILING_HZ = 6000
_WINDOW_S = 0.025
_WINDOW_REACH = 2  # frames on each side
_SHORTEST_STRETCH = 3
_HIGHEST_F1_SHARE = 0.22  # of the ceiling; above it the tracker has missed F1 and taken F2 for it
_MISTRACKED_OCTAVES = 1
_VALLEY_DEPTH = 0.05  # of the lowest cost
_CEILING_STEP_HZ = 25
_TOKENS_PER_VOWEL = 5
_FEWEST_AGREEING_TOKENS = 60


def track(clip: np.ndarray, vowels: Sequence[Span], ceiling_hz: int) -> np.ndarray:
    """(frames, 2) in Hz on the 10 ms grid, for the vowels and other loud, voice-like stretches; NaN elsewhere."""
    wanted = np.zeros(frame_count(clip), bool)
    for start, stop in runs(voice_like(clip)):
        wanted[start:stop] = stop - start >= _SHORTEST_STRETCH
    for _, start_s, end_s in vowels:
        wanted[_core(start_s, end_s)] = True
    hertz = np.full((len(wanted), 2), np.nan, np.float32)
    if wanted.any():
        # The stretches are joined with enough around them to fill a window, since Praat's cost is per frame.
        reach = np.ones(2 * _WINDOW_REACH + 1)
        needed = np.convolve(wanted, reach)[_WINDOW_REACH:-_WINDOW_REACH] > 0
        joined = np.resize(clip, (len(wanted), FRAME_SAMPLES))[needed].ravel()
        hertz[wanted] = _burg(joined, ceiling_hz, FRAME_S)[wanted[needed]]
    hertz[hertz[:, 0] > _HIGHEST_F1_SHARE * ceiling_hz] = np.nan
    return hertz


def voice_like(clip: np.ndarray, range_db: float = 20) -> np.ndarray:
    """The frames that are near the clip's loudest below 1 kHz, where fricatives have little."""
    low = clip[: len(clip) // 8 * 8].reshape(-1, 8).mean(1)
    levels = frame_levels_db(low, frame_s=FRAME_S / 8)
    return levels > levels.max(initial=-200) - range_db


def _burg(samples: np.ndarray, ceiling_hz: int, step_s: float) -> np.ndarray:
    # Praat's own resampling would cost twice as much as the analysis.
    resampled = soxr.resample(np.pad(samples, round(2 * _WINDOW_S * RATE)), RATE, 2 * ceiling_hz)
    sound = parselmouth.Sound(resampled.astype(float), 2 * ceiling_hz, start_time=-2 * _WINDOW_S)
    formant = sound.to_formant_burg(step_s, 5, ceiling_hz, _WINDOW_S, 50)
    hertz = np.stack([parselmouth.praat.call(formant, "To Matrix", number).values[0] for number in (1, 2)], 1)
    nearest = np.rint(((np.arange(frame_count(samples)) + 0.5) * FRAME_S - formant.x1) / step_s).astype(int)
    hertz = hertz[nearest.clip(0, len(hertz) - 1)]
    return np.where(hertz > 0, hertz, np.nan)


def _core(start_s: float, end_s: float) -> slice:
    """A vowel without its edges, which belong as much to the consonants."""
    edge = 0.15 * (end_s - start_s)
    first = max(round((start_s + edge) / FRAME_S), 0)
    return slice(first, max(round((end_s - edge) / FRAME_S), first + 1))


def core_frames(frames: np.ndarray, start_s: float, end_s: float) -> np.ndarray:
    core = frames[_core(start_s, end_s)]
    return core[np.isfinite(core).all(1)]


def token_formants(core: np.ndarray) -> np.ndarray:
    """The mean over the frames, leaving out those where the tracker jumped to another formant."""
    if not len(core):
        return np.full(2, np.nan)
    middle = np.sort(core, 0)[[(len(core) - 1) // 2, len(core) // 2]].mean(0)  # np.median takes far longer
    near = core[(np.abs(np.log(core / middle)) < 0.25).all(1)]
    return near.mean(0) if len(near) else middle


def mistracked(hertz: np.ndarray, vowels: np.ndarray) -> np.ndarray:
    """The tokens whose (F1, F2) lie so far from their vowel's usual ones that the tracker took other peaks for them."""
    wrong = np.zeros(len(hertz), bool)
    for vowel in set(vowels):
        tokens = (vowels == vowel) & np.isfinite(hertz).all(1)
        if tokens.sum() >= _TOKENS_PER_VOWEL:
            f1, f2 = np.log2(hertz[tokens] / np.median(hertz[tokens], 0)).T
            # From "pool" to "dude", UW's F2 really does span an octave.
            wrong[tokens] = (f1 > _MISTRACKED_OCTAVES) | ((np.abs(f2) > _MISTRACKED_OCTAVES) & (vowel != "UW"))
    return wrong


def ceiling_costs(sample: np.ndarray, spans: np.ndarray, vowels: Sequence[str], ceiling_hz: int) -> tuple[float, float]:
    """How much each vowel's tokens disagree (NaN where they are too few), and how rough the tracks are."""
    frames = _burg(sample, ceiling_hz, FRAME_S * (1 if len(spans) < _FEWEST_AGREEING_TOKENS else 2))
    cores = [core_frames(frames, start, end) for start, end in spans]
    steps = np.concatenate([np.abs(np.diff(np.log(core), axis=0)) for core in cores])
    tokens, names = np.log([token_formants(core) for core in cores]), np.array(vowels)
    groups = [tokens[names == name] for name in set(vowels) - {""} if vowels.count(name) >= _TOKENS_PER_VOWEL]
    deviations = [np.abs(group - np.nanmedian(group, 0)) for group in groups]
    enough = sum(map(len, groups)) >= _FEWEST_AGREEING_TOKENS
    disagreement = float(np.nanmean(np.concatenate(deviations))) if enough else np.nan
    return disagreement, float(steps.mean()) if len(steps) else np.nan


def best_ceiling(costs: np.ndarray) -> int:
    """From `ceiling_costs` at each of CEILINGS_HZ.

    The costs form a valley with a flat, noisy floor, so this takes its middle.
    """
    known = np.isfinite(costs).all(0)
    if not known.any():
        return 5500
    relative = (costs[:, known] / (costs[:, known].min(0) + 1e-9)).mean(1)
    middle = np.average(CEILINGS_HZ, weights=np.exp((relative.min() - relative) / _VALLEY_DEPTH))
    return int(round(middle / _CEILING_STEP_HZ) * _CEILING_STEP_HZ)
