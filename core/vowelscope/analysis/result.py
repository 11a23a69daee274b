"""What an analysis of one recording holds. Times are seconds from the start of the recording."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from vowelscope.common.plain_data import plain
from vowelscope.common.sex import Sex
from vowelscope.inputs.phonetics import Alignment, Span
from vowelscope.measures.definitions import MARKERS, Measure

NO_AUDIO = "This recording has no audio."


class Score(NamedTuple):
    value: float
    by_seed: list[float]
    baseline: float  # the score of average training utterances, which contributions are measured from


class Scoring(NamedTuple):
    model: str
    scores: dict[int, Score | None]
    distance: float  # from the training speakers; above 1 is further than 95% of them
    verdict: str | None
    unseen: bool = True  # false where every member trained on this person, so that there is no score


def _table(*columns: str) -> Any:
    return field(default_factory=lambda: pd.DataFrame({column: [] for column in columns}))


@dataclass(frozen=True)
class Analysis:
    id: str
    sex: Sex | None
    duration_s: float
    utterances: pd.DataFrame  # the participant's: start_s, end_s, text, saliency, turn, excluded, note
    embeddings: np.ndarray
    scoring: Scoring = Scoring("", {}, 0.0, None)
    participant: str = "Participant"
    turns: pd.DataFrame = _table("start_s", "end_s", "speaker", "text")  # everyone's
    segments: pd.DataFrame = _table("utterance", "start_s", "predicted")
    words: pd.DataFrame = _table("utterance", "word", "start_s", "end_s")
    vowels: pd.DataFrame = _table("utterance", "vowel", "start_s", "end_s", "f1_hz", "f2_hz")
    tracks: pd.DataFrame = _table("utterance", "frame", "f0_hz", "f1_hz", "f2_hz")  # the voiced 10 ms frames
    sums: pd.DataFrame = _table()
    windows: pd.DataFrame = _table("n", "start_s", "end_s", "score", "first", "last")
    contributions: pd.DataFrame = _table("n", "utterance", "contribution")
    measures: Mapping[str, Measure] = field(default_factory=lambda: dict.fromkeys(MARKERS, Measure(withheld=NO_AUDIO)))
    spoiled: Mapping[str, str] = field(default_factory=dict)
    gain: float = 1.0  # that brought the speech to the model's level
    ceiling_hz: int | None = None
    notices: Sequence[str] = ()
    awaits_words: bool = False
    clips: Sequence[bytes] = field(default=(), repr=False)  # of every turn; a study keeps them apart

    @property
    def has_audio(self) -> bool:
        return not self.turns.empty

    @property
    def kept(self) -> np.ndarray:
        """The utterances that are not excluded."""
        return np.flatnonzero(~self.utterances["excluded"].to_numpy())

    @property
    def kept_vowels(self) -> pd.DataFrame:
        return self.vowels[self.vowels["utterance"].isin(self.kept)]

    @property
    def rates_from_words(self) -> bool:
        """Otherwise syllables were counted as peaks of intensity, which compare only with their like."""
        return self.has_audio and bool(self.sums["aligned_s"].sum() >= 0.8 * self.sums["talk_s"].sum())

    def alignments(self) -> dict[int, Alignment]:
        """Of each utterance that has vowels, with times from its own start."""

        def spans(table: pd.DataFrame, label: str, index: int) -> list[Span]:
            rows = table.loc[table["utterance"] == index, [label, "start_s", "end_s"]].itertuples(index=False)
            return [Span(*row).shifted(-self.utterances["start_s"].iloc[index]) for row in rows]

        indices = self.vowels["utterance"].unique().tolist()
        return {i: Alignment(spans(self.words, "word", i), spans(self.vowels, "vowel", i)) for i in indices}

    def summary(self) -> dict[str, Any]:
        kept = self.utterances.iloc[self.kept]
        summary = {
            "id": self.id,
            "sex": self.sex,
            "duration_s": round(self.duration_s, 3),
            "speech_s": round(float((kept["end_s"] - kept["start_s"]).sum()), 3),
            "utterances": len(kept),
            "vowel_tokens": len(self.kept_vowels),
            "markers": {name: measure.value for name, measure in self.measures.items()},
            "scores": {n: score and score.value for n, score in self.scoring.scores.items()},
            "verdict": self.scoring.verdict,
            "withheld": {name: measure.withheld for name, measure in self.measures.items() if measure.withheld},
            "notices": self.notices,
            "model": self.scoring.model,
        }
        return plain(summary)
