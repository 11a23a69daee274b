"""The third level of an explanation: one utterance's sound, words, vowels and tracks."""

from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from vowelscope.analysis.result import Analysis
from vowelscope.audio.samples import FRAME_S, RATE
from vowelscope.inputs.phonetics import VOWEL_CLASSES, VOWELS, class_of
from vowelscope.views.markup import clock, place, render
from vowelscope.views.spectrogram import TOP_HZ, attribution_image, height_of, spectrogram_image

_PIXELS_PER_S = 150
_SEGMENT_MIDDLE_S = (0.0625, 0.1875)  # the part of a segment that its neighbours lie no nearer to


class Attribution(NamedTuple):
    values: np.ndarray  # (frames, bands)
    band_centres_hz: np.ndarray


def utterance_view(
    analysis: Analysis,
    index: int,
    contribution: float | None,
    clip: np.ndarray | None,
    attribution: Attribution | None = None,
) -> str:
    row = analysis.utterances.iloc[index]
    facts = [
        f"Utterance {index + 1} of {len(analysis.utterances)}",
        f"{clock(row['start_s'])} to {clock(row['end_s'])}",
    ]
    facts += ["excluded"] * bool(row["excluded"]) + (
        [] if contribution is None else [f"contribution {contribution:+.4f}"]
    )
    lanes = None if clip is None else _lanes(analysis, index, clip, attribution)
    return render(
        "utterance",
        text=row["text"] or "No words",
        facts=" · ".join([*facts, f"saliency {row['saliency']:.1f}"]),
        turn=row["turn"],
        lanes=lanes,
    )


def attribution_by_class(analysis: Analysis, index: int, attribution: Attribution) -> pd.Series:
    """By the aligned vowels; by the network's predictions where there are none."""
    row, per_frame = analysis.utterances.iloc[index], attribution.values.sum(1)
    times = np.linspace(row["start_s"], row["end_s"], len(per_frame) + 2)[1:-1]
    vowels = analysis.vowels[analysis.vowels["utterance"] == index]
    spans = [(class_of(v.vowel), v.start_s, v.end_s) for v in vowels.itertuples()]
    classes = np.full(len(times), VOWEL_CLASSES.index("none"))
    for name, start, end in spans or [
        (VOWEL_CLASSES.index(name), a, b) for name, a, b in _predictions(analysis, index)
    ]:
        classes[(times >= start) & (times < end)] = name
    return pd.Series(np.bincount(classes, per_frame, len(VOWEL_CLASSES)), list(VOWEL_CLASSES))


def _predictions(analysis: Analysis, index: int) -> list[tuple[str, float, float]]:
    segments = analysis.segments[analysis.segments["utterance"] == index]
    runs = [
        (name, [start for _, start in run])
        for name, run in groupby(zip(segments["predicted"], segments["start_s"], strict=True), lambda s: s[0])
    ]
    return [
        (name, starts[0] + _SEGMENT_MIDDLE_S[0], starts[-1] + _SEGMENT_MIDDLE_S[1])
        for name, starts in runs
        if name != "none"
    ]


def _lanes(analysis: Analysis, index: int, clip: np.ndarray, attribution: Attribution | None) -> dict[str, Any]:
    origin_s, duration_s = analysis.utterances["start_s"].iloc[index], len(clip) / RATE
    words, vowels, track = (
        table[table["utterance"] == index] for table in (analysis.words, analysis.vowels, analysis.tracks)
    )

    def span(label: str, start_s: float, end_s: float, title: str) -> dict[str, Any]:
        start, end = round(start_s - origin_s, 3), round(end_s - origin_s, 3)
        return {
            "label": label,
            "start": start,
            "end": end,
            "title": title,
            "place": place(start / duration_s, end / duration_s),
        }

    def dots(heights: np.ndarray, shown: np.ndarray) -> str:
        across = 1000 * (track["frame"].to_numpy() + 0.5) * FRAME_S / duration_s
        return "".join(f"M{x:.1f} {100 * (1 - y):.1f}h0" for x, y in zip(across[shown], heights[shown], strict=True))

    def vowel_title(v: Any) -> str:
        return f"as in {VOWELS[v.vowel].example}" + (
            f": F1 {v.f1_hz:.0f} Hz, F2 {v.f2_hz:.0f} Hz" if np.isfinite(v.f1_hz) else ""
        )

    middle = float(np.median(analysis.tracks["f0_hz"])) if len(analysis.tracks) else 150.0
    low, high = round(middle / 1.8), round(middle * 1.8)  # the same for all of a person's utterances
    pitch = np.log(track["f0_hz"].to_numpy(float) / low) / np.log(high / low)
    formants = track[["f1_hz", "f2_hz"]].to_numpy(float).T
    return {
        "duration_s": duration_s,
        "width": round(duration_s * _PIXELS_PER_S),
        "top_khz": TOP_HZ // 1000,
        "pitch_range": (low, high),
        "spectrogram": spectrogram_image(clip * analysis.gain),
        "attribution": attribution and attribution_image(*attribution),
        "formants": "" if attribution else "".join(dots(height_of(hertz), hertz > 0) for hertz in formants),
        "pitch": dots(pitch, (pitch > 0) & (pitch < 1)),
        "words": [span(w.word, w.start_s, w.end_s, w.word) for w in words.itertuples()],
        "vowels": [span(VOWELS[v.vowel].ipa, v.start_s, v.end_s, vowel_title(v)) for v in vowels.itertuples()],
        "guesses": [span(*guess, f"The vowel network hears /{guess[0]}/") for guess in _predictions(analysis, index)],
        "seconds": [(place(s / duration_s), f"{s:g} s") for s in np.arange(0, duration_s - 0.15, 0.5)],
    }
