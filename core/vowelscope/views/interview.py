"""The second level of an explanation: the timeline, the moments worth hearing, and the transcript."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from vowelscope.analysis.result import Analysis
from vowelscope.views import palette
from vowelscope.views.markup import clock, render

_WIDTH = 1000
_SCORE_TOP, _SCORE_BOTTOM, _CONTRIBUTION_ZERO, _CONTRIBUTION_HEIGHT, _SALIENCY_ZERO, _SALIENCY_HEIGHT = (
    8,
    80,
    124,
    30,
    218,
    52,
)
_TICK_STEPS_S = (1, 2, 5, 10, 30, 60, 120, 300, 600, 1800)
_LONG_ENOUGH_S = 1.0
_ROUNDING_ERROR = 1e-6


class Moment(NamedTuple):
    utterance: int
    turn: int
    time: str
    reason: str
    text: str


def stored_contributions(analysis: Analysis, n: int) -> pd.Series:
    """Integrated Gradients, by utterance."""
    rows = analysis.contributions[analysis.contributions["n"] == n]
    values = rows["contribution"].to_numpy(float)
    # A network that learnt nothing gives only rounding errors, which the charts would scale up.
    return pd.Series(values * (np.abs(values).max(initial=0) > _ROUNDING_ERROR), rows["utterance"].to_numpy(int))


def moments(analysis: Analysis, contributions: pd.Series) -> list[Moment]:
    """Where the model reacted most, and where the voice itself is at its extremes."""
    candidates = {
        "raises the score most": contributions[contributions > 0],
        "lowers the score most": -contributions[contributions < 0],
    }
    if analysis.has_audio:
        sums = analysis.sums.iloc[analysis.kept]
        long = sums[(sums["talk_s"] >= _LONG_ENOUGH_S) & (sums["semitone_count"] > 40)]
        count = long["semitone_count"]
        candidates["flattest melody"] = (long["semitones"] / count) ** 2 - long["semitone_squares"] / count
        candidates["slowest speech"] = -long["syllables"] / long["talk_s"]
        candidates["longest wait to answer"] = sums["latency_s"][sums["latency_count"] > 0]
    found: list[Moment] = []
    for reason, strength in candidates.items():
        if len(strength):
            row = analysis.utterances.iloc[index := int(strength.idxmax())]
            same = next((at for at, moment in enumerate(found) if moment.utterance == index), None)
            if same is None:
                found.append(Moment(index, int(row["turn"]), clock(row["start_s"]), reason, row["text"]))
            else:
                found[same] = found[same]._replace(reason=f"{found[same].reason}; {reason}")
    return found


def timeline_view(analysis: Analysis, n: int, contributions: pd.Series, *, with_moments: bool = True) -> str:
    utterances, scale = analysis.utterances, _WIDTH / analysis.duration_s
    starts, ends = (utterances[column].to_numpy() * scale for column in ("start_s", "end_s"))
    edges = np.concatenate([[0], (ends[:-1] + starts[1:]) / 2, [_WIDTH]])
    signed = contributions.reindex(utterances.index, fill_value=0).to_numpy()
    heights = _CONTRIBUTION_HEIGHT * _relative(signed), _SALIENCY_HEIGHT * _relative(utterances["saliency"].to_numpy())

    def bar(index: int, zero: int, height: float) -> str:
        return f"M{starts[index]:.1f} {zero}v{-height:.1f}h{max(ends[index] - starts[index], 0.8):.1f}V{zero}z"

    bars = [
        {
            "turn": row.turn,
            "excluded": row.excluded,
            "side": "raises" if signed[i] > 0 else "lowers",
            "title": f"{clock(row.start_s)} {row.text}\ncontribution {signed[i]:+.4f}, saliency {row.saliency:.1f}",
            "hit": f"M{edges[i]:.1f} 0H{edges[i + 1]:.1f}V220H{edges[i]:.1f}z",
            "contribution": bar(i, _CONTRIBUTION_ZERO, heights[0][i]),
            "saliency": bar(i, _SALIENCY_ZERO, heights[1][i]),
        }
        for i, row in enumerate(utterances.itertuples())
    ]
    step = next((s for s in _TICK_STEPS_S if analysis.duration_s / s <= 9), _TICK_STEPS_S[-1])
    time_ticks = [
        (round(100 * s / analysis.duration_s, 2), clock(s) if s else "0:00 min")
        for s in range(0, int(0.98 * analysis.duration_s) + 1, step)
    ]
    curve, score_ticks = _score_curve(analysis.windows[analysis.windows["n"] == n], scale)
    worth_hearing = moments(analysis, contributions) if with_moments and analysis.has_audio else []
    return render(
        "timeline", n=n, bars=bars, curve=curve, score_ticks=score_ticks, time_ticks=time_ticks, moments=worth_hearing
    )


def transcript_view(analysis: Analysis, contributions: pd.Series) -> str:
    strengths = _relative(contributions.reindex(analysis.utterances.index, fill_value=0).to_numpy())
    rows = [
        {
            "turn": row.turn,
            "utterance": index,
            "start_s": row.start_s,
            "excluded": row.excluded,
            "note": row.note,
            "text": row.text or f"{row.end_s - row.start_s:.1f} s of speech",
            "ink": palette.translucent(
                palette.RAISES if strength > 0 else palette.LOWERS, round(abs(strength) ** 0.7, 2)
            ),
        }
        for index, (row, strength) in enumerate(zip(analysis.utterances.itertuples(), strengths, strict=True))
    ]
    others = analysis.turns[analysis.turns["speaker"] != analysis.participant]
    rows += [
        {
            "turn": t.Index,
            "utterance": None,
            "start_s": t.start_s,
            "text": f"{t.speaker}: {t.text}" if t.text else f"{t.speaker} speaks",
        }
        for t in others.itertuples()
    ]
    return render(
        "transcript",
        turns=[row | {"time": clock(row["start_s"])} for row in sorted(rows, key=lambda row: row["start_s"])],
    )


def _relative(values: np.ndarray) -> np.ndarray:
    return values / max(np.abs(values).max(), _ROUNDING_ERROR)


def _score_curve(windows: pd.DataFrame, scale: float) -> tuple[str, list[tuple[float, str]]]:
    """Each window is drawn at its middle, on an axis that is centred on 0.5."""
    if windows.empty:
        return "", []
    reach = min(0.5, np.ceil(10 * (windows["score"] - 0.5).abs().max() + 1e-9) / 10)

    def height(score: float) -> float:
        return round(_SCORE_BOTTOM - (_SCORE_BOTTOM - _SCORE_TOP) * (score - 0.5 + reach) / (2 * reach), 1)

    points = [f"{(w.start_s + w.end_s) / 2 * scale:.1f} {height(w.score)}" for w in windows.itertuples()]
    return f"M{'L'.join(points)}h0.1", [(height(score), f"{score:.1f}") for score in (0.5 - reach, 0.5, 0.5 + reach)]
