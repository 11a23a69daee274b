"""Feng & Chaspari's six measures of a window of utterances."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from vowelscope.audio.conditions import Fault
from vowelscope.measures.definitions import DEFINITIONS
from vowelscope.measures.pooling import FromSums, standard_deviation

WINDOW_MEASURES = {
    "speech_percent": "Speech percentage (%)",
    "f0_mean_hz": "Mean F0 (Hz)",
    "f0_sd_hz": "SD of F0 (Hz)",
    "jitter_local": "Jitter (ratio)",
    "shimmer_db": "Shimmer (dB)",
    "loudness": "Loudness (sone-like)",
}


def window_measures(sums: pd.DataFrame, times: np.ndarray, n: int, faults: Collection[Fault]) -> pd.DataFrame:
    """A row for the window that starts at each utterance. `times` is (utterances, 2)."""
    starts, ends = times.T
    totals = sums.assign(speech_s=ends - starts).rolling(n).sum()
    totals = totals.iloc[n - 1 :].reset_index(drop=True)
    span_s = np.maximum.accumulate(ends)[n - 1 :] - starts[: len(totals)]

    table = pd.DataFrame(np.nan, totals.index, list(WINDOW_MEASURES))
    table["speech_percent"] = (100 * totals["speech_s"] / span_s).clip(upper=100)
    for name, definition in DEFINITIONS.items():
        if name in WINDOW_MEASURES and isinstance(definition.compute, FromSums) and not definition.spoiler(faults):
            table[name] = definition.compute.formula(totals)
    if not DEFINITIONS["f0_mean_hz"].spoiler(faults):
        table["f0_sd_hz"] = standard_deviation(totals["f0_count"], totals["f0"], totals["f0_squares"])
    return table
