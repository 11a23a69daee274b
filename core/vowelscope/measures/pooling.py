"""From sums per utterance to a measure of any set of utterances, with its error and without the audio."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from vowelscope.measures.evidence import Measure, Speech, Utterance
from vowelscope.stats.intervals import jackknife_error

TOO_LITTLE = "There is too little speech."
NEEDS_ANALYSING_AGAIN = "This measure is newer than the analysis; analyse the recording again."
_FEWEST_BLOCKS = 3


class Need(NamedTuple):
    """The sum that a measure rests on, how much of it there must be, and what to say otherwise."""

    sum: str
    at_least: float
    otherwise: str = TOO_LITTLE


@dataclass(frozen=True)
class FromSums:
    """A measure that follows from sums: `formula` gets a table of totals, and gives a value for each row."""

    sums: Callable[[Utterance], Mapping[str, float]]
    formula: Callable[[pd.DataFrame], pd.Series]
    need: Need

    def __call__(self, speech: Speech) -> Measure:
        try:
            value, *without_each_block = self.formula(speech.totals).to_numpy()
            enough = speech.totals[self.need.sum].iloc[0] >= self.need.at_least
        except KeyError:
            return Measure(withheld=NEEDS_ANALYSING_AGAIN)
        if not enough or not np.isfinite(value):
            return Measure(withheld=self.need.otherwise)
        blocks = len(without_each_block)
        error = jackknife_error(np.array(without_each_block)) if blocks >= _FEWEST_BLOCKS else np.nan
        return Measure(float(value), float(error) if np.isfinite(error) else None, blocks=blocks)


def standard_deviation(count: pd.Series, total: pd.Series, squares: pd.Series) -> pd.Series:
    variance = squares / count - (total / count) ** 2
    return variance.clip(lower=0) ** 0.5
