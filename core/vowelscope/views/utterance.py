"""The third level of an explanation: one utterance's sound, words, vowels and tracks."""

from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np
import pandas as pd

from vowelscope.analysis.result import Analysis
from vowelscope.audio.samples import FRAME_S, RATE
from vowelscope.inputs.phonetics import VOWEL_CLASSES, VOWELS, Span, class_of
from vowelscope.views.contributions import Contributions
from vowelscope.views.markup import clock, place, render
from vowelscope.views.spectrogram import TOP_HZ, attribution_image, height_of, spectrogram_image

_PIXELS_PER_S = 150
_SEGMENT_MIDDLE_S = (0.0625, 0.1875)  # the part of a segment that its neighbours lie no nearer to
_PITCH_REACH = 1.8  # as a factor on each side of the person's median
_LEAST_ATTRIBUTION = 1e-4  # of the score, over all cells whatever their sign


class Attribution(NamedTuple):
    values: np.ndarray  # (frames, bands)
    band_centres_hz: np.ndarray

    @property
    def negligible(self) -> bool:
        return bool(np.abs(self.values).sum() < _LEAST_ATTRIBUTION)


class _Mark(NamedTuple):
    """A word or a vowel in its lane. Times are from the utterance's start."""

    label: str
    title: str
    start: float
    end: float
    place: str


@dataclass(frozen=True)
class _Lanes:
    duration_s: float
    width: int
    top_khz: int
    pitch_range: tuple[int, int]
    spectrogram: str  # pictures
    attribution: str | None
    formants: str  # SVG paths
    pitch: str
    words: list[_Mark]
    vowels: list[_Mark]
    guesses: list[_Mark]
    seconds: list[tuple[str, str]]


def utterance_view(
    analysis: Analysis,
    index: int,
    contributions: Contributions,
    clip: np.ndarray | None,
    attribution: Attribution | None = None,
) -> str:
    row = analysis.utterances.iloc[index]
    facts = [
        f"Utterance {index + 1} of {len(analysis.utterances)}",
        f"{clock(row['start_s'])} to {clock(row['end_s'])}",
        "excluded" if row["excluded"] else None,
        contributions.describe(index),
        f"saliency {row['saliency']:.1f}",
    ]
    return render(
        "utterance",
        text=row["text"] or "No words",
        facts=" · ".join(filter(None, facts)),
        turn=row["turn"],
        lanes=None if clip is None else _lanes(analysis, index, clip, attribution),
    )


def attribution_by_class(analysis: Analysis, index: int, attribution: Attribution) -> pd.Series:
    """By the aligned vowels; by the network's predictions where there are none."""
    row = analysis.utterances.iloc[index]
    per_frame = attribution.values.sum(1)
    times = np.linspace(row["start_s"], row["end_s"], len(per_frame) + 2)[1:-1]
    aligned = _of_utterance(analysis.vowels, index).itertuples()
    spans = [Span(VOWEL_CLASSES[class_of(vowel.vowel)], vowel.start_s, vowel.end_s) for vowel in aligned]
    classes = np.full(len(times), VOWEL_CLASSES.index("none"))
    for name, start_s, end_s in spans or _predictions(analysis, index):
        classes[(times >= start_s) & (times < end_s)] = VOWEL_CLASSES.index(name)
    names = ["outside vowels" if name == "none" else f"/{name}/" for name in VOWEL_CLASSES]
    return pd.Series(np.bincount(classes, per_frame, len(VOWEL_CLASSES)), names)


def about_attribution(attribution: Attribution, by_class: pd.Series, contributions: Contributions, index: int) -> str:
    if attribution.negligible:
        return "Nothing in this utterance moves the score."
    colours = "Orange raises the score and blue lowers it, against a steady sound."
    if contributions.negligible:
        return f"{colours} This model's contributions are negligible here, so no sound is ranked."
    if not contributions.is_firm(index):
        return f"{colours} Training runs disagree on this utterance, so no sound is ranked."
    return f"{colours} The largest share is {by_class.abs().idxmax()}."


def _of_utterance(table: pd.DataFrame, index: int) -> pd.DataFrame:
    return table[table["utterance"] == index]


def _predictions(analysis: Analysis, index: int) -> list[Span]:
    """Each run of segments in which the network hears one vowel."""
    before_s, after_s = _SEGMENT_MIDDLE_S
    segments = _of_utterance(analysis.segments, index).itertuples()
    spans = []
    for name, run in groupby(segments, lambda segment: segment.predicted):
        starts_s = [segment.start_s for segment in run]
        if name != "none":
            spans.append(Span(name, starts_s[0] + before_s, starts_s[-1] + after_s))
    return spans


def _lanes(analysis: Analysis, index: int, clip: np.ndarray, attribution: Attribution | None) -> _Lanes:
    origin_s = analysis.utterances["start_s"].iloc[index]
    duration_s = len(clip) / RATE
    track = _of_utterance(analysis.tracks, index)

    def mark(label: str, title: str, start_s: float, end_s: float) -> _Mark:
        start = round(start_s - origin_s, 3)
        end = round(end_s - origin_s, 3)
        return _Mark(label, title, start, end, place(start / duration_s, end / duration_s))

    def dots(heights: np.ndarray, shown: np.ndarray) -> str:
        across = 1000 * (track["frame"].to_numpy() + 0.5) * FRAME_S / duration_s
        return "".join(f"M{x:.1f} {100 * (1 - y):.1f}h0" for x, y in zip(across[shown], heights[shown], strict=True))

    # The pitch axis is the same for all of a person's utterances.
    middle = float(np.median(analysis.tracks["f0_hz"])) if len(analysis.tracks) else 150.0
    low = round(middle / _PITCH_REACH)
    high = round(middle * _PITCH_REACH)
    pitch = np.log(track["f0_hz"].to_numpy(float) / low) / np.log(high / low)

    overlay = attribution_image(*attribution) if attribution and not attribution.negligible else None
    formants = "".join(dots(height_of(hertz), hertz > 0) for hertz in track[["f1_hz", "f2_hz"]].to_numpy(float).T)
    words = _of_utterance(analysis.words, index).itertuples()
    vowels = _of_utterance(analysis.vowels, index).itertuples()
    guesses = _predictions(analysis, index)
    return _Lanes(
        duration_s=duration_s,
        width=round(duration_s * _PIXELS_PER_S),
        top_khz=TOP_HZ // 1000,
        pitch_range=(low, high),
        spectrogram=spectrogram_image(clip * analysis.gain),
        attribution=overlay,
        formants="" if overlay else formants,
        pitch=dots(pitch, (pitch > 0) & (pitch < 1)),
        words=[mark(word.word, word.word, word.start_s, word.end_s) for word in words],
        vowels=[mark(VOWELS[v.vowel].ipa, _vowel_title(v.vowel, v.f1_hz, v.f2_hz), v.start_s, v.end_s) for v in vowels],
        guesses=[mark(name, f"The vowel network hears /{name}/", start_s, end_s) for name, start_s, end_s in guesses],
        seconds=[(place(time_s / duration_s), f"{time_s:g} s") for time_s in np.arange(0, duration_s - 0.15, 0.5)],
    )


def _vowel_title(vowel: str, f1_hz: float, f2_hz: float) -> str:
    example = f"as in {VOWELS[vowel].example}"
    return f"{example}: F1 {f1_hz:.0f} Hz, F2 {f2_hz:.0f} Hz" if np.isfinite(f1_hz) else example
