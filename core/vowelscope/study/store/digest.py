"""A few numbers per recording, from which every view across a study is drawn without opening its tables."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from vowelscope.analysis.result import Analysis, Score
from vowelscope.audio.setup import Setup
from vowelscope.inputs.phonetics import VOWELS
from vowelscope.measures.evidence import Measure
from vowelscope.measures.windows import WINDOW_MEASURES
from vowelscope.speech.roles import Evidence

VOWEL_COLUMNS = ("vowel", "tokens", "f1_hz", "f2_hz", "f1_sd_hz", "f2_sd_hz")
MOMENT_COLUMNS = ("n", "measure", "count", "x", "y", "xx", "yy", "xy")  # means, then centred sums; y is the score
SAMPLE_COLUMNS = ("n", "first", "score", *WINDOW_MEASURES)
_SAMPLED_WINDOWS = 12


@dataclass(frozen=True)
class Overview:
    duration_s: float
    speech_s: float
    utterances: int
    vowel_tokens: int
    measures: dict[str, Measure]
    has_audio: bool
    rates_from_words: bool
    awaits_words: bool
    setup: Setup | None = None
    answers: int = 0  # times that they took over from another speaker
    speaker: str = "Participant"
    chosen_by: Evidence = "role"
    voice_print: bytes = b""


@dataclass(frozen=True)
class Scored:
    """Of a `Scoring`, what a row of a study's table shows."""

    model: str
    scores: dict[int, Score | None]
    verdict: str | None


def overview(analysis: Analysis) -> Overview:
    return Overview(
        duration_s=round(analysis.duration_s, 3),
        speech_s=round(analysis.speech_s, 3),
        utterances=len(analysis.kept),
        vowel_tokens=len(analysis.kept_vowels),
        measures=dict(analysis.measures),
        has_audio=analysis.has_audio,
        rates_from_words=analysis.rates_from_words,
        awaits_words=analysis.awaits_words,
        setup=analysis.setup,
        answers=int(analysis.sums["latency_count"].sum()) if analysis.has_audio else 0,
        speaker=analysis.participant,
        chosen_by=analysis.chosen_by,
        voice_print=analysis.voice_print(analysis.participant),
    )


def vowel_means(analysis: Analysis) -> np.ndarray:
    tokens = analysis.kept_vowels.dropna()
    names = tokens["vowel"].to_numpy()
    hertz = tokens[["f1_hz", "f2_hz"]].to_numpy(float)
    rows = []
    for index, vowel in enumerate(VOWELS):
        own = hertz[names == vowel]
        if len(own):
            spread = own.std(0, ddof=1) if len(own) > 1 else [np.nan, np.nan]
            rows.append([index, len(own), *own.mean(0), *spread])
    return np.array(rows)


def window_moments(windows: pd.DataFrame) -> np.ndarray:
    rows = []
    for n, sized in windows.groupby("n"):
        for index, name in enumerate(WINDOW_MEASURES):
            pairs = np.column_stack([sized[name], sized["score"]]).astype(float)
            pairs = pairs[~np.isnan(pairs).any(1)]
            if len(pairs):
                centred = pairs - pairs.mean(0)
                rows.append([n, index, len(pairs), *pairs.mean(0), *np.square(centred).sum(0), centred.prod(1).sum()])
    return np.array(rows)


def window_sample(windows: pd.DataFrame) -> np.ndarray:
    rows: list[np.ndarray] = []
    for _, sized in windows.groupby("n"):
        every = math.ceil(len(sized) / _SAMPLED_WINDOWS)
        rows.extend(sized[list(SAMPLE_COLUMNS)].to_numpy(float)[::every])
    return np.array(rows)
