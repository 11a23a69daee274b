"""An analysis's voice measures, for its sex and its exclusions."""

from dataclasses import replace

import numpy as np
import pandas as pd

from vowelscope.analysis.result import Analysis
from vowelscope.measures.definitions import WINDOW_MEASURES
from vowelscope.measures.pooling import person_measures, window_measures


def measured(analysis: Analysis) -> Analysis:
    windows = analysis.windows.assign(**dict.fromkeys(WINDOW_MEASURES, np.nan))
    if not analysis.has_audio:
        return replace(analysis, windows=windows)
    kept, tracks = analysis.kept, analysis.tracks
    sums, times = analysis.sums.iloc[kept], analysis.utterances[["start_s", "end_s"]].to_numpy()[kept]
    for n, rows in analysis.windows.groupby("n"):
        every: pd.DataFrame = window_measures(sums, times, n, analysis.spoiled)
        windows.loc[rows.index, list(WINDOW_MEASURES)] = every.to_numpy()[np.searchsorted(kept, rows["first"])]
    formants = tracks.loc[tracks["utterance"].isin(kept), ["f1_hz", "f2_hz"]].to_numpy()
    return replace(analysis, windows=windows, measures=person_measures(sums, formants, analysis.sex, analysis.spoiled))
