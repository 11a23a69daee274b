"""The voice measures of a person and of each window, from the sums per utterance."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from vowelscope.common.sex import Sex
from vowelscope.measures.definitions import MARKERS, WINDOW_MEASURES, Measure
from vowelscope.measures.vowel_space import FEWEST_FRAMES, usable_frames, vowel_space_ratio
from vowelscope.stats.intervals import jackknife_error

BLOCKS = 12  # of neighbouring utterances, which are alike, for the standard error
_TOO_LITTLE = "There is too little speech."
_NEEDS = {  # the sum that a measure rests on, how much of it, and what to say otherwise
    **dict.fromkeys(
        ("pitch_hz", "f0_mean_hz", "f0_sd_semitones", "jitter_local", "shimmer_db"), ("f0_count", 15, _TOO_LITTLE)
    ),
    **dict.fromkeys(("speaking_rate", "articulation_rate"), ("syllables", 4, _TOO_LITTLE)),
    "loudness": ("frames", 15, _TOO_LITTLE),
    "pause_s": ("pause_count", 3, "There are too few pauses."),
    "latency_s": ("latency_count", 3, "There are too few answers to another speaker."),
}


def person_measures(
    sums: pd.DataFrame, voiced_formants: np.ndarray, sex: Sex | None, spoiled: Mapping[str, str]
) -> dict[str, Measure]:
    blocks = sums.groupby(np.arange(len(sums)) * min(BLOCKS, len(sums)) // len(sums)).sum()
    total = blocks.sum()
    values, without_each = _from_sums(total.to_frame().T).iloc[0], _from_sums(total - blocks)
    measures = {"vowel_space_ratio": _vowel_space(voiced_formants, sex)}
    for name, (basis, least, lacking) in _NEEDS.items():
        error = float(jackknife_error(without_each[name].to_numpy())) if len(blocks) >= 3 else np.nan
        enough = total[basis] >= least and np.isfinite(values[name])
        measures[name] = (
            Measure(float(values[name]), error if np.isfinite(error) else None) if enough else Measure(withheld=lacking)
        )
    return {name: Measure(withheld=spoiled[name]) if name in spoiled else measures[name] for name in MARKERS}


def window_measures(sums: pd.DataFrame, times: np.ndarray, n: int, spoiled: Mapping[str, str]) -> pd.DataFrame:
    """A row for the window that starts at each utterance. `times` is (utterances, 2)."""
    rolling = sums.assign(speech_s=times[:, 1] - times[:, 0]).rolling(n).sum().iloc[n - 1 :].reset_index(drop=True)
    span_s = np.maximum.accumulate(times[:, 1])[n - 1 :] - times[: len(rolling), 0]
    measures = _from_sums(rolling).assign(speech_percent=(100 * rolling["speech_s"] / span_s).clip(upper=100))
    return measures.assign(**dict.fromkeys(spoiled, np.nan))[list(WINDOW_MEASURES)]


def _from_sums(sums: pd.DataFrame) -> pd.DataFrame:
    def spread(count: str, total: str, squares: str) -> pd.Series:
        return (sums[squares] / sums[count] - (sums[total] / sums[count]) ** 2).clip(lower=0) ** 0.5

    return pd.DataFrame(
        {
            "pitch_hz": 2 ** (sums["semitones"] / sums["semitone_count"] / 12),
            "f0_mean_hz": sums["f0"] / sums["f0_count"],
            "f0_sd_hz": spread("f0_count", "f0", "f0_squares"),
            "f0_sd_semitones": spread("semitone_count", "semitones", "semitone_squares"),
            "speaking_rate": sums["syllables"] / (sums["talk_s"] + sums["pause_s"]),
            "articulation_rate": sums["syllables"] / sums["talk_s"],
            "pause_s": sums["pause_s"] / sums["pause_count"],
            "latency_s": sums["latency_s"] / sums["latency_count"],
            "jitter_local": sums["jitter"] / sums["jitter_count"],
            "shimmer_db": sums["shimmer"] / sums["shimmer_count"],
            "loudness": sums["loudness"] / sums["frames"],
        }
    )


def _vowel_space(voiced_formants: np.ndarray, sex: Sex | None) -> Measure:
    if sex is None:
        return Measure(withheld="Its reference depends on sex, which is not given.")
    frames = usable_frames(voiced_formants, sex)
    if len(frames) < FEWEST_FRAMES:
        return Measure(withheld=_TOO_LITTLE)
    blocks = np.array_split(np.arange(len(frames)), BLOCKS)
    without_each = np.array([vowel_space_ratio(np.delete(frames, block, 0), sex) for block in blocks])
    return Measure(vowel_space_ratio(frames, sex), float(jackknife_error(without_each)))
