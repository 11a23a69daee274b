"""What measures are computed from, and what they give."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from vowelscope.common.sex import Sex
from vowelscope.stats.intervals import t_quantile

BLOCKS = 12  # of neighbouring utterances, which are alike, for the standard error


class Utterance(NamedTuple):
    """What the trackers found in one utterance. Arrays have a value for each 10 ms frame, unless noted."""

    f0_hz: np.ndarray  # of the voiced frames
    semitones: np.ndarray  # above 1 Hz, of the voiced frames within the speaker's usual range
    jitter: np.ndarray  # 0 where the voice is not sounding
    shimmer_db: np.ndarray  # likewise
    loudness: np.ndarray
    talk_s: float  # without pauses
    pauses_s: np.ndarray  # a length for each pause within it, or since the speaker's own last utterance
    latency_s: float | None  # None where it answers nobody
    syllables: int
    aligned: bool  # whether the syllables were counted from its words
    opens_answer: bool  # whether it takes the floor from another speaker
    answer_words: int  # its words, or 0 before anyone else has spoken


@dataclass(frozen=True)
class Speech:
    """All of a person's utterances in one recording that are not excluded."""

    sums: pd.DataFrame  # a row per utterance, and a column for each sum that a definition asks for
    formants_hz: np.ndarray  # F1 and F2 of every voiced frame
    sex: Sex | None

    @cached_property
    def totals(self) -> pd.DataFrame:
        """The first row is of all the speech, and each later one is without one block."""
        count = min(BLOCKS, len(self.sums))
        block_of_utterance = np.arange(len(self.sums)) * count // len(self.sums)
        blocks = self.sums.groupby(block_of_utterance).sum().to_numpy(float)
        total = blocks.sum(0)
        return pd.DataFrame(np.vstack([total, total - blocks]), columns=self.sums.columns)


class Measure(NamedTuple):
    """A value with its standard error, or the reason that there is none."""

    value: float | None = None
    error: float | None = None
    withheld: str | None = None
    blocks: int = BLOCKS  # that the error rests on

    @property
    def margin(self) -> float:
        """Half of the 95% interval, by Student's t."""
        return float(t_quantile(self.blocks - 1)) * self.error if self.error else 0.0
