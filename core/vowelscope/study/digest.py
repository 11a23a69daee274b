"""A few numbers per recording, from which every view across a study is drawn without opening its tables."""

from typing import Any

import numpy as np

from vowelscope.analysis.result import Analysis
from vowelscope.inputs.phonetics import VOWELS
from vowelscope.measures.definitions import WINDOW_MEASURES

VOWEL_COLUMNS = ("vowel", "tokens", "f1_hz", "f2_hz", "f1_sd_hz", "f2_sd_hz")
MOMENT_COLUMNS = ("n", "measure", "count", "x", "y", "xx", "yy", "xy")  # means, then centred sums; y is the score
SAMPLE_COLUMNS = ("n", "first", "score", *WINDOW_MEASURES)
_SAMPLED_WINDOWS = 12


def overview(analysis: Analysis) -> dict[str, Any]:
    summary, scoring = analysis.summary(), analysis.scoring
    return (
        {name: summary[name] for name in ("duration_s", "speech_s", "utterances", "vowel_tokens", "verdict", "model")}
        | summary["markers"]
        | {f"{name}_error": measure.error for name, measure in analysis.measures.items()}
        | {f"score_{n}": score and score.value for n, score in scoring.scores.items()}
        | {f"seeds_{n}": score.by_seed for n, score in scoring.scores.items() if score}
        | {
            "has_audio": analysis.has_audio,
            "rates_from_words": analysis.rates_from_words,
            "awaits_words": analysis.awaits_words,
        }
    )


def vowel_means(analysis: Analysis) -> np.ndarray:
    tokens = analysis.kept_vowels.dropna()
    names, hertz = tokens["vowel"].to_numpy(), tokens[["f1_hz", "f2_hz"]].to_numpy(float)
    groups = [(index, hertz[names == name]) for index, name in enumerate(VOWELS)]
    return np.array(
        [
            [index, len(g), *g.mean(0), *(g.std(0, ddof=1) if len(g) > 1 else [np.nan] * 2)]
            for index, g in groups
            if len(g)
        ]
    )


def window_moments(analysis: Analysis) -> np.ndarray:
    rows = []
    for n, windows in analysis.windows.groupby("n"):
        for index, name in enumerate(WINDOW_MEASURES):
            pairs = windows[[name, "score"]].dropna().to_numpy(float)
            if len(pairs):
                centred = pairs - pairs.mean(0)
                rows.append([n, index, len(pairs), *pairs.mean(0), *np.square(centred).sum(0), centred.prod(1).sum()])
    return np.array(rows)


def window_sample(analysis: Analysis) -> np.ndarray:
    sized = [windows[list(SAMPLE_COLUMNS)].to_numpy(float) for _, windows in analysis.windows.groupby("n")]
    return np.array([row for rows in sized for row in rows[:: -(-len(rows) // _SAMPLED_WINDOWS)]])
