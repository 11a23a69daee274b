"""Finds stretches of two visits to hear side by side: the same words if there are any, or else typical speech."""

import math
from difflib import SequenceMatcher
from typing import NamedTuple

import pandas as pd

from vowelscope.analysis.result import Analysis

_FEWEST_WORDS = 4
_MOST_WORDS = 14
_MOST_PAIRS = 3
_PADDING_S = 0.08
_TYPICAL_LENGTH_S = (2, 12)


class Excerpt(NamedTuple):
    turn: int
    start_s: float  # within the turn's clip
    end_s: float
    text: str


class ThenAndNow(NamedTuple):
    pairs: list[tuple[Excerpt, Excerpt]]
    same_words: bool


def then_and_now(then: Analysis, now: Analysis) -> ThenAndNow:
    """No pairs where either has no audio."""
    if not (then.has_audio and now.has_audio):
        return ThenAndNow([], same_words=False)
    pairs = _shared_phrases(then, now)
    return ThenAndNow(pairs or [(_typical(then), _typical(now))], same_words=bool(pairs))


def _shared_phrases(then: Analysis, now: Analysis) -> list[tuple[Excerpt, Excerpt]]:
    """The longest runs of words that lie within one utterance in both."""
    earlier = _kept_words(then)
    later = _kept_words(now)
    matcher = SequenceMatcher(None, earlier["word"].tolist(), later["word"].tolist(), autojunk=False)
    runs = []
    for first, second, size in matcher.get_matching_blocks():
        rows = pd.DataFrame({"then": range(first, first + size), "now": range(second, second + size)})
        utterances = [earlier["utterance"].to_numpy()[rows["then"]], later["utterance"].to_numpy()[rows["now"]]]
        runs += [run[:_MOST_WORDS] for _, run in rows.groupby(utterances) if len(run) >= _FEWEST_WORDS]
    longest = sorted(runs, key=len, reverse=True)[:_MOST_PAIRS]
    return [(_excerpt(then, earlier.iloc[run["then"]]), _excerpt(now, later.iloc[run["now"]])) for run in longest]


def _kept_words(analysis: Analysis) -> pd.DataFrame:
    return analysis.words[analysis.words["utterance"].isin(analysis.kept)]


def _excerpt(analysis: Analysis, words: pd.DataFrame) -> Excerpt:
    utterance = analysis.utterances.iloc[int(words["utterance"].iloc[0])]
    start_s = max(words["start_s"].iloc[0] - _PADDING_S, utterance["start_s"])
    end_s = min(words["end_s"].iloc[-1] + _PADDING_S, utterance["end_s"])
    text = " ".join(words["word"])
    return Excerpt(int(utterance["turn"]), start_s - utterance["start_s"], end_s - utterance["start_s"], text)


def _typical(analysis: Analysis) -> Excerpt:
    """The utterance whose pace is nearest to that of the whole visit, among those of a length to listen to."""
    utterances = analysis.utterances.iloc[analysis.kept]
    sums = analysis.sums.iloc[analysis.kept]
    pace = sums["syllables"].sum() / sums["talk_s"].sum()
    distance = (sums["syllables"] / sums["talk_s"] - pace).abs().fillna(math.inf)
    lengths_s = utterances["end_s"] - utterances["start_s"]
    fitting = lengths_s.between(*_TYPICAL_LENGTH_S)
    index = distance[fitting].idxmin() if fitting.any() else lengths_s.idxmax()
    chosen = utterances.loc[index].to_dict()
    return Excerpt(int(chosen["turn"]), 0, float(chosen["end_s"] - chosen["start_s"]), str(chosen["text"]))
