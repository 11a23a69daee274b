"""What an analysis of one recording holds. Times are seconds from the start of the recording."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from vowelscope.analysis.settings import Provenance
from vowelscope.audio.conditions import Fault
from vowelscope.audio.setup import Setup
from vowelscope.common.errors import VowelscopeError
from vowelscope.common.plain_data import plain
from vowelscope.common.sex import Sex
from vowelscope.inputs.phonetics import Alignment, Span
from vowelscope.inputs.transcripts import Turn
from vowelscope.measures.definitions import DEFINITIONS, measure_speech
from vowelscope.measures.evidence import Measure, Speech
from vowelscope.measures.windows import WINDOW_MEASURES, window_measures
from vowelscope.speech.roles import Evidence
from vowelscope.speech.voice_prints import Voice

NO_AUDIO = "This recording has no audio."
_ALIGNED_SHARE = 0.8


def _table(*columns: str) -> Any:
    empty = pd.DataFrame({column: [] for column in columns})
    return field(default_factory=empty.copy, repr=False)


class Score(NamedTuple):
    value: float
    by_seed: list[float]
    baseline: float  # the score of average training utterances, which contributions are measured from


class UtteranceKey(NamedTuple):
    """An utterance within its recording, whichever voice is measured and whatever row it is in."""

    voice: str
    start_s: float
    end_s: float

    def shared_s(self, start_s: float, end_s: float) -> float:
        return max(min(self.end_s, end_s) - max(self.start_s, start_s), 0)

    def overlaps(self, start_s: float, end_s: float) -> bool:
        """Whether the two share over half of the shorter."""
        return self.shared_s(start_s, end_s) > min(self.end_s - self.start_s, end_s - start_s) / 2


@dataclass(frozen=True)
class Scoring:
    """What one model made of a recording."""

    name: str  # a bundled model's, or else the id
    model: str  # the id, which changes with any weight
    encoder: str  # of the embeddings that it read
    members: list[int]  # those that never trained on this person; with none there is no score
    scores: dict[int, Score | None]  # by window size
    distance: float  # from the training speakers; above 1 is further than 95% of them
    verdict: str | None  # at the largest validated window size
    windows: pd.DataFrame = _table("n", "start_s", "end_s", "score", "first", "last")
    contributions: pd.DataFrame = _table("n", "utterance", "contribution")

    def values(self) -> dict[int, float | None]:
        return {n: score.value if score else None for n, score in self.scores.items()}


@dataclass(frozen=True)
class Analysis:
    """One person's speech in one recording. docs/reference.md lists the columns of its tables."""

    id: str
    sex: Sex | None
    duration_s: float
    utterances: pd.DataFrame  # the participant's: start_s, end_s, text, saliency, turn, excluded, note
    embeddings: np.ndarray
    encoder: str = ""  # the id of the network that gave the embeddings, saliency and segments
    scorings: Sequence[Scoring] = ()  # the chosen model's, then those of the bundled ones beside it
    provenance: Provenance = Provenance()
    participant: str = "Participant"
    chosen_by: Evidence = "role"
    language: str | None = None  # Whisper's code, where the user gave it or Whisper found it
    one_microphone: bool = True
    turns: pd.DataFrame = _table("start_s", "end_s", "speaker", "text")  # everyone's
    voices: pd.DataFrame = _table(*Voice._fields)  # only in a study, since voice prints are health data
    segments: pd.DataFrame = _table("utterance", "start_s", "predicted")
    words: pd.DataFrame = _table("utterance", "word", "start_s", "end_s")
    vowels: pd.DataFrame = _table("utterance", "vowel", "start_s", "end_s", "f1_hz", "f2_hz")
    tracks: pd.DataFrame = _table("utterance", "frame", "f0_hz", "f1_hz", "f2_hz")  # the voiced 10 ms frames
    sums: pd.DataFrame = _table()  # a row per utterance, from which the measures follow
    measures: Mapping[str, Measure] = field(default_factory=dict)
    faults: Sequence[Fault] = ()
    setup: Setup | None = None  # how it was recorded
    gain: float = 1.0  # that brought the speech to the model's level
    ceiling_hz: int | None = None
    notices: Sequence[str] = ()
    awaits_words: bool = False
    clips: Sequence[bytes] = field(default=(), repr=False)  # of every turn; a study keeps them apart

    @property
    def scoring(self) -> Scoring:
        return self.scorings[0]

    @property
    def windows(self) -> pd.DataFrame:
        return self.scoring.windows

    @property
    def contributions(self) -> pd.DataFrame:
        return self.scoring.contributions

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
    def kept_speech(self) -> Speech:
        voiced = self.tracks[self.tracks["utterance"].isin(self.kept)]
        return Speech(self.sums.iloc[self.kept], voiced[["f1_hz", "f2_hz"]].to_numpy(), self.sex)

    @property
    def speech_s(self) -> float:
        kept = self.utterances.iloc[self.kept]
        return float((kept["end_s"] - kept["start_s"]).sum())

    @property
    def rates_from_words(self) -> bool:
        """Otherwise syllables were counted as peaks of intensity, which compare only with their like."""
        return self.has_audio and bool(self.sums["aligned_s"].sum() >= _ALIGNED_SHARE * self.sums["talk_s"].sum())

    def all_turns(self) -> list[Turn]:
        return [Turn(*row) for row in self.turns[list(Turn._fields)].itertuples(index=False)]

    def voice_print(self, speaker: str) -> bytes:
        """Empty outside a study, and for a voice that says too little or is named as an interviewer's."""
        return next(iter(self.voices.loc[self.voices["name"] == speaker, "print"]), b"")

    def utterance_keys(self) -> list[UtteranceKey]:
        """One for each row of `utterances`."""
        times = self.utterances[["start_s", "end_s"]].to_numpy(float).tolist()
        return [UtteranceKey(self.participant, start_s, end_s) for start_s, end_s in times]

    def turn_keys(self) -> list[UtteranceKey]:
        """Of every voice."""
        if not self.has_audio:
            return self.utterance_keys()
        return [UtteranceKey(*row) for row in self.turns[["speaker", "start_s", "end_s"]].to_numpy().tolist()]

    def under(self, model: str) -> Analysis:
        """With the scores, windows and contributions of another of its models."""
        if model not in (scoring.name for scoring in self.scorings):
            raise VowelscopeError(f"{self.id} has not been scored by the model {model}; run `vowelscope use-model`.")
        return replace(self, scorings=sorted(self.scorings, key=lambda scoring: scoring.name != model))

    def measured(self) -> Analysis:
        """With the measures of the person and of each window, for the sex and the exclusions that it now has."""
        by_size = self._window_measures() if self.has_audio else {}
        scorings = [replace(one, windows=self._with_measures(one.windows, by_size)) for one in self.scorings]
        if not self.has_audio:
            return replace(self, scorings=scorings, measures=dict.fromkeys(DEFINITIONS, Measure(withheld=NO_AUDIO)))
        return replace(self, scorings=scorings, measures=measure_speech(self.kept_speech, self.faults))

    def alignments(self) -> dict[int, Alignment]:
        """Of each utterance that has vowels, with times from its own start."""

        def spans(table: pd.DataFrame, label: str, index: int) -> list[Span]:
            rows = table.loc[table["utterance"] == index, [label, "start_s", "end_s"]]
            origin_s = self.utterances["start_s"].iloc[index]
            return [Span(*row).shifted(-origin_s) for row in rows.itertuples(index=False)]

        indices = self.vowels["utterance"].unique().tolist()
        return {i: Alignment(spans(self.words, "word", i), spans(self.vowels, "vowel", i)) for i in indices}

    def summary(self) -> dict[str, Any]:
        """The main results, as plain values that JSON can hold."""
        summary = {
            "id": self.id,
            "sex": self.sex,
            "speaker": {"name": self.participant, "chosen_by": self.chosen_by},
            "language": self.language,
            "duration_s": round(self.duration_s, 3),
            "speech_s": round(self.speech_s, 3),
            "utterances": len(self.kept),
            "vowel_tokens": len(self.kept_vowels),
            "markers": {name: measure.value for name, measure in self.measures.items()},
            "scores": self.scoring.values(),
            "models": {scoring.name: scoring.values() for scoring in self.scorings},
            "verdict": self.scoring.verdict,
            "withheld": {name: measure.withheld for name, measure in self.measures.items() if measure.withheld},
            "notices": self.notices,
            "model": self.scoring.model,
        }
        return plain(summary)

    def _window_measures(self) -> dict[int, np.ndarray]:
        """For each window size, a row for the window that starts at each kept utterance."""
        sums = self.sums.iloc[self.kept]
        times = self.utterances[["start_s", "end_s"]].to_numpy()[self.kept]
        sizes = {n for scoring in self.scorings for n in scoring.windows["n"].unique().tolist()}
        return {n: window_measures(sums, times, n, self.faults).to_numpy() for n in sizes}

    def _with_measures(self, windows: pd.DataFrame, by_size: Mapping[int, np.ndarray]) -> pd.DataFrame:
        values = np.full((len(windows), len(WINDOW_MEASURES)), np.nan)
        starts = np.searchsorted(self.kept, windows["first"])
        for n, from_each_utterance in by_size.items():
            rows = windows["n"].to_numpy() == n
            values[rows] = from_each_utterance[starts[rows]]
        return windows.assign(**dict(zip(WINDOW_MEASURES, values.T, strict=True)))
