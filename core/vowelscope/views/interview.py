"""The second level of an explanation: the timeline, the moments worth hearing, and the transcript."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
import pandas as pd

from vowelscope.analysis.result import Analysis
from vowelscope.views import palette
from vowelscope.views.contributions import Contributions
from vowelscope.views.markup import clock, render

# In the units of the timeline's drawing, whose y runs downwards.
_WIDTH = 1000
_HEIGHT = 220
_SCORE_TOP = 8
_SCORE_BOTTOM = 80
_CONTRIBUTION_ZERO = 130
_CONTRIBUTION_HEIGHT = 32
_SALIENCY_ZERO = 218
_SALIENCY_HEIGHT = 44

_TICK_STEPS_S = (1, 2, 5, 10, 30, 60, 120, 300, 600, 1800)
_MOST_TICKS = 9
_LONG_ENOUGH_S = 1.0
_FEWEST_PITCH_FRAMES = 40


class Moment(NamedTuple):
    utterance: int
    turn: int
    time: str
    reason: str
    text: str


class _Bar(NamedTuple):
    """One utterance on the timeline. The last three are SVG paths."""

    turn: int
    excluded: bool
    side: str
    title: str
    hit: str
    contribution: str
    saliency: str


class _Line(NamedTuple):
    """Of the transcript."""

    start_s: float
    turn: int
    text: str
    utterance: int | None = None  # None for another speaker's turn
    excluded: bool = False
    note: str = ""
    ink: str = "transparent"

    @property
    def time(self) -> str:
        return clock(self.start_s)


def stored_contributions(analysis: Analysis, n: int) -> Contributions:
    """By Integrated Gradients."""
    return Contributions.of(analysis.contributions[analysis.contributions["n"] == n])


def moments(analysis: Analysis, contributions: Contributions) -> list[Moment]:
    """Where the model reacted most, and where the voice itself is at its extremes."""
    chosen = {
        "raises the score most": contributions.strongest(1),
        "lowers the score most": contributions.strongest(-1),
    }
    if analysis.has_audio:
        chosen |= _extremes_of_voice(analysis.sums.iloc[analysis.kept])
    reasons = defaultdict(list)
    for reason, index in chosen.items():
        if index is not None:
            reasons[index].append(reason)
    found = []
    for index, own in reasons.items():
        row = analysis.utterances.iloc[index]
        found.append(Moment(index, int(row["turn"]), clock(row["start_s"]), "; ".join(own), row["text"]))
    return found


def _extremes_of_voice(sums: pd.DataFrame) -> dict[str, int]:
    long = sums[(sums["talk_s"] >= _LONG_ENOUGH_S) & (sums["semitone_count"] > _FEWEST_PITCH_FRAMES)]
    mean_semitones = long["semitones"] / long["semitone_count"]
    pitch_variance = long["semitone_squares"] / long["semitone_count"] - mean_semitones**2
    strengths = {
        "flattest melody": -pitch_variance,
        "slowest speech": -long["syllables"] / long["talk_s"],
        "longest wait to answer": sums["latency_s"][sums["latency_count"] > 0],
    }
    return {reason: int(strength.idxmax()) for reason, strength in strengths.items() if len(strength)}


def timeline_view(analysis: Analysis, n: int, contributions: Contributions, *, with_moments: bool = True) -> str:
    windows = analysis.windows[analysis.windows["n"] == n]
    curve, ticks = _score_curve(windows, _WIDTH / analysis.duration_s)
    if len(contributions):
        reach = np.format_float_positional(contributions.reach, 6, trim="-")
        ticks += [
            (_CONTRIBUTION_ZERO - _CONTRIBUTION_HEIGHT, f"+{reach}"),
            (_CONTRIBUTION_ZERO, "0"),
            (_CONTRIBUTION_ZERO + _CONTRIBUTION_HEIGHT, f"−{reach}"),
        ]
    return render(
        "timeline",
        n=n,
        bars=_bars(analysis, windows, contributions),
        curve=curve,
        ticks=ticks,
        time_ticks=_time_ticks(analysis.duration_s),
        caveat=contributions.caveat(),
        moments=moments(analysis, contributions) if with_moments and analysis.has_audio else [],
    )


def _bars(analysis: Analysis, windows: pd.DataFrame, contributions: Contributions) -> list[_Bar]:
    utterances = analysis.utterances
    scale = _WIDTH / analysis.duration_s
    starts = utterances["start_s"].to_numpy() * scale
    ends = utterances["end_s"].to_numpy() * scale
    edges = np.concatenate([[0], (ends[:-1] + starts[1:]) / 2, [_WIDTH]])
    signed = contributions.values.reindex(utterances.index, fill_value=0).to_numpy()
    contribution_heights = _CONTRIBUTION_HEIGHT * signed / contributions.reach
    saliency = utterances["saliency"].to_numpy()
    saliency_heights = _SALIENCY_HEIGHT * saliency / (saliency.max() or 1)
    score_from = dict(zip(windows["first"], windows["score"], strict=True))

    def bar(index: int, zero: int, height: float) -> str:
        width = max(ends[index] - starts[index], 0.8)
        return f"M{starts[index]:.1f} {zero}v{-height:.1f}h{width:.1f}V{zero}z"

    bars = []
    for index, row in enumerate(utterances.itertuples()):
        facts = [contributions.describe(index), f"saliency {row.saliency:.1f}"]
        if index in score_from:
            facts.append(f"the window from here scores {score_from[index]:.3f}")
        one = _Bar(
            turn=row.turn,
            excluded=row.excluded,
            side=_side(contributions, index),
            title=f"{clock(row.start_s)} {row.text}\n{'; '.join(filter(None, facts))}",
            hit=f"M{edges[index]:.1f} 0H{edges[index + 1]:.1f}V{_HEIGHT}H{edges[index]:.1f}z",
            contribution=bar(index, _CONTRIBUTION_ZERO, contribution_heights[index]),
            saliency=bar(index, _SALIENCY_ZERO, saliency_heights[index]),
        )
        bars.append(one)
    return bars


def _side(contributions: Contributions, index: int) -> str:
    if not contributions.is_firm(index):
        return "unsure"
    return "raises" if contributions.values[index] > 0 else "lowers"


def _time_ticks(duration_s: float) -> list[tuple[float, str]]:
    """Each as a percentage of the width, and a label."""
    step = next((step for step in _TICK_STEPS_S if duration_s / step <= _MOST_TICKS), _TICK_STEPS_S[-1])
    times_s = range(0, int(0.98 * duration_s) + 1, step)
    return [(round(100 * time_s / duration_s, 2), clock(time_s) if time_s else "0 min") for time_s in times_s]


def _score_curve(windows: pd.DataFrame, scale: float) -> tuple[str, list[tuple[float, str]]]:
    """Each window is drawn at its middle. The axis is always the score's whole range, so nothing is magnified."""
    if windows.empty:
        return "", []

    def height(score: float) -> float:
        return round(_SCORE_BOTTOM - (_SCORE_BOTTOM - _SCORE_TOP) * score, 1)

    middles = (windows["start_s"] + windows["end_s"]) / 2 * scale
    points = [f"{x:.1f} {height(score)}" for x, score in zip(middles, windows["score"], strict=True)]
    return f"M{'L'.join(points)}h0.1", [(height(score), f"{score:g}") for score in (0, 0.5, 1)]


def transcript_view(analysis: Analysis, contributions: Contributions) -> str:
    reach = contributions.reach
    lines = []
    for index, row in enumerate(analysis.utterances.itertuples()):
        text = row.text or f"{row.end_s - row.start_s:.1f} s of speech"
        line = _Line(row.start_s, row.turn, text, index, row.excluded, row.note)
        if contributions.is_firm(index):
            line = line._replace(ink=_ink(contributions.values[index] / reach))
        lines.append(line)
    for turn in analysis.turns[analysis.turns["speaker"] != analysis.participant].itertuples():
        text = f"{turn.speaker}: {turn.text}" if turn.text else f"{turn.speaker} speaks"
        lines.append(_Line(turn.start_s, turn.Index, text))
    return render("transcript", turns=sorted(lines, key=lambda line: line.start_s))


def _ink(strength: float) -> str:
    """From -1 to 1."""
    colour = palette.RAISES if strength > 0 else palette.LOWERS
    return palette.translucent(colour, round(abs(strength) ** 0.7, 2))
