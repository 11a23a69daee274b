"""F1 and F2 by Praat's Burg method. Praat holds the GIL: use a worker."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import soxr

from vowelscope.audio.samples import FRAME_S, FRAME_SAMPLES, RATE, frame_count, frame_levels_db, runs
from vowelscope.inputs.phonetics import Span

PAPER_CEILING_HZ = 6000
TOKENS_PER_VOWEL = 5  # fewer do not show where a vowel usually lies
_WINDOW_S = 0.025
_PADDING_S = _WINDOW_S - FRAME_S / 4  # Praat centres as many windows as fit: with this, one on each frame
_WINDOW_REACH = 2  # frames on each side
_SHORTEST_STRETCH = 3
_SOUNDING_DB = 15  # below a vowel's loudest frame
_HIGHEST_F1_SHARE = 0.22  # of the ceiling; above it the tracker has missed F1 and taken F2 for it
_MISTRACKED_OCTAVES = 1


class Formants(NamedTuple):
    """F1 and F2 of one utterance, in Hz."""

    track: np.ndarray  # for each frame
    tokens: np.ndarray  # for each vowel


class Spoken(NamedTuple):
    """An utterance moved onto the recording's frames, since Burg's values jump with a window's exact place."""

    clip: np.ndarray
    start_s: float
    lead: int  # samples, under half a frame either way
    vowels: Sequence[Span] = ()

    def samples(self) -> np.ndarray:
        """Not kept, or a long recording would be in memory twice."""
        return np.roll(self.clip, self.lead)

    def piece(self, start: int, stop: int) -> np.ndarray:
        """`samples()[start:stop]`, without copying the whole clip."""
        return self.clip.take(np.arange(start, min(stop, len(self.clip))) - self.lead, mode="wrap")


def on_grid(clip: np.ndarray, vowels: Sequence[Span], start_s: float) -> Spoken:
    lead = (round(start_s * RATE) + FRAME_SAMPLES // 2) % FRAME_SAMPLES - FRAME_SAMPLES // 2
    spoken = Spoken(clip, start_s, lead)
    return spoken._replace(vowels=_sounding(spoken.samples(), [vowel.shifted(lead / RATE) for vowel in vowels]))


def _sounding(clip: np.ndarray, vowels: Sequence[Span]) -> list[Span]:
    """Each vowel without the breath or silence that the aligner often adds at an utterance's edge."""
    levels, trimmed = _low_levels_db(clip), []
    for vowel in vowels:
        first = max(round(vowel.start_s / FRAME_S), 0)
        own = levels[first : round(vowel.end_s / FRAME_S)]
        loud = first + np.flatnonzero(own > own.max(initial=-200) - _SOUNDING_DB)
        trimmed.append(Span(vowel.label, loud[0] * FRAME_S, (loud[-1] + 1) * FRAME_S) if len(loud) else vowel)
    return trimmed


def measure(spoken: Spoken, ceiling_hz: int) -> Formants:
    track = _track(spoken.samples(), spoken.vowels, ceiling_hz)
    return Formants(track, np.reshape([token_formants(core_frames(track, vowel)) for vowel in spoken.vowels], (-1, 2)))


def unmeasured(clip: np.ndarray, vowels: Sequence[Span] = ()) -> Formants:
    return Formants(np.full((frame_count(clip), 2), np.nan), np.full((len(vowels), 2), np.nan))


def _track(clip: np.ndarray, vowels: Sequence[Span], ceiling_hz: int) -> np.ndarray:
    """(frames, 2) in Hz on the 10 ms grid, for the vowels and other loud, voice-like stretches; NaN elsewhere."""
    wanted = np.zeros(frame_count(clip), bool)
    for start, stop in runs(voice_like(clip)):
        wanted[start:stop] = stop - start >= _SHORTEST_STRETCH
    for vowel in vowels:
        wanted[_core(vowel)] = True
    hertz = np.full((len(wanted), 2), np.nan, np.float32)
    if wanted.any():
        # The stretches are joined with enough around them to fill a window, since Praat's cost is per frame.
        reach = np.ones(2 * _WINDOW_REACH + 1)
        needed = np.convolve(wanted, reach)[_WINDOW_REACH:-_WINDOW_REACH] > 0
        joined = np.resize(clip, (len(wanted), FRAME_SAMPLES))[needed].ravel()
        hertz[wanted] = burg(joined, ceiling_hz, FRAME_S)[wanted[needed]]
    hertz[hertz[:, 0] > _HIGHEST_F1_SHARE * ceiling_hz] = np.nan
    return hertz


def voice_like(clip: np.ndarray, range_db: float = 20) -> np.ndarray:
    """The frames that are near the clip's loudest."""
    levels = _low_levels_db(clip)
    return levels > levels.max(initial=-200) - range_db


def _low_levels_db(clip: np.ndarray) -> np.ndarray:
    """Of each frame below 1 kHz, where fricatives and breath have little."""
    return frame_levels_db(clip[: len(clip) // 8 * 8].reshape(-1, 8).mean(1), frame_s=FRAME_S / 8)


def burg(samples: np.ndarray, ceiling_hz: int, step_s: float) -> np.ndarray:
    import parselmouth  # only the workers need it

    # Praat's own resampling would cost twice as much as the analysis.
    resampled = soxr.resample(np.pad(samples, round(_PADDING_S * RATE)), RATE, 2 * ceiling_hz)
    sound = parselmouth.Sound(resampled.astype(float), 2 * ceiling_hz, start_time=-_PADDING_S)
    formant = sound.to_formant_burg(step_s, 5, ceiling_hz, _WINDOW_S, 50)
    hertz = np.stack([parselmouth.praat.call(formant, "To Matrix", number).values[0] for number in (1, 2)], 1)
    nearest = np.rint(((np.arange(frame_count(samples)) + 0.5) * FRAME_S - formant.x1) / step_s).astype(int)
    hertz = hertz[nearest.clip(0, len(hertz) - 1)]
    return np.where(hertz > 0, hertz, np.nan)


def _core(vowel: Span) -> slice:
    """A vowel without its edges, which belong as much to the consonants."""
    _, start_s, end_s = vowel
    edge = 0.149 * (end_s - start_s)  # no length of whole frames then ends on a tie in rounding
    first = max(round((start_s + edge) / FRAME_S), 0)
    return slice(first, max(round((end_s - edge) / FRAME_S), first + 1))


def core_frames(frames: np.ndarray, vowel: Span) -> np.ndarray:
    core = frames[_core(vowel)]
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
        if tokens.sum() >= TOKENS_PER_VOWEL:
            f1, f2 = np.log2(hertz[tokens] / np.median(hertz[tokens], 0)).T
            # From "pool" to "dude", UW's F2 really does span an octave.
            wrong[tokens] = (f1 > _MISTRACKED_OCTAVES) | ((np.abs(f2) > _MISTRACKED_OCTAVES) & (vowel != "UW"))
    return wrong
