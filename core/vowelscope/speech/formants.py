"""F1 and F2 by Praat's Burg method, with a ceiling fitted to the speaker. Praat holds the GIL: use a worker."""

from collections.abc import Sequence

import numpy as np
import parselmouth
import soxr

from vowelscope.sound import FRAME_S, RATE, frame_count

CEILINGS_HZ = tuple(range(4500, 6751, 250))
PAPER_CEILING_HZ = 6000
_WINDOW_S = 0.025
_TOKENS_PER_VOWEL = 5
_FEWEST_AGREEING_TOKENS = 60


def track(clip: np.ndarray, ceiling_hz: int) -> np.ndarray:
    """(frames, 2) in Hz on the 10 ms grid; NaN where Praat finds none."""
    # Praat's own resampling would cost twice as much as the analysis.
    samples = soxr.resample(np.pad(clip, round(2 * _WINDOW_S * RATE)), RATE, 2 * ceiling_hz)
    sound = parselmouth.Sound(samples.astype(float), 2 * ceiling_hz, start_time=-2 * _WINDOW_S)
    formant = sound.to_formant_burg(FRAME_S, 5, ceiling_hz, _WINDOW_S, 50)
    hertz = np.stack([parselmouth.praat.call(formant, "To Matrix", number).values[0] for number in (1, 2)], 1)
    nearest = np.rint(((np.arange(frame_count(clip)) + 0.5) * FRAME_S - formant.x1) / FRAME_S).astype(int)
    hertz = hertz[nearest.clip(0, len(hertz) - 1)].astype(np.float32)
    return np.where(hertz > 0, hertz, np.nan)


def core_frames(frames: np.ndarray, start_s: float, end_s: float) -> np.ndarray:
    """A vowel's frames without its edges, which belong as much to the consonants."""
    edge = 0.15 * (end_s - start_s)
    first = max(round((start_s + edge) / FRAME_S), 0)
    core = frames[first : max(round((end_s - edge) / FRAME_S), first + 1)]
    return core[np.isfinite(core).all(1)]


def token_formants(core: np.ndarray) -> np.ndarray:
    """The mean over the frames, leaving out those where the tracker jumped to another formant."""
    if not len(core):
        return np.full(2, np.nan)
    near = core[(np.abs(np.log(core / np.median(core, 0))) < 0.25).all(1)]
    return near.mean(0) if len(near) else np.median(core, 0)


def ceiling_costs(sample: np.ndarray, spans: np.ndarray, vowels: Sequence[str], ceiling_hz: int) -> tuple[float, float]:
    """How much each vowel's tokens disagree (NaN where they are too few), and how rough the tracks are."""
    frames = track(sample, ceiling_hz)
    cores = [core_frames(frames, start, end) for start, end in spans]
    steps = np.concatenate([np.abs(np.diff(np.log(core), axis=0)) for core in cores])
    tokens, names = np.log([token_formants(core) for core in cores]), np.array(vowels)
    groups = [tokens[names == name] for name in set(vowels) - {""} if vowels.count(name) >= _TOKENS_PER_VOWEL]
    deviations = [np.abs(group - np.nanmedian(group, 0)) for group in groups]
    enough = sum(map(len, groups)) >= _FEWEST_AGREEING_TOKENS
    return float(np.nanmean(np.concatenate(deviations))) if enough else np.nan, float(steps.mean()) if len(
        steps
    ) else np.nan


def best_ceiling(costs: np.ndarray) -> int:
    """From `ceiling_costs` at each of CEILINGS_HZ. Neighbours are averaged, since the minimum is shallow."""
    known = np.isfinite(costs).all(0)
    if not known.any():
        return 5500
    relative = (costs[:, known] / (costs[:, known].min(0) + 1e-9)).sum(1)
    return CEILINGS_HZ[np.convolve(np.pad(relative, 1, "edge"), [1, 2, 1], "valid").argmin()]
