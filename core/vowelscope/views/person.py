"""The first level of an explanation: sentences, each measure on its range, and the score with its evidence."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from vowelscope.analysis.result import Analysis
from vowelscope.clinic.ranges import Range, Reference
from vowelscope.measures.definitions import MEASURES
from vowelscope.measures.evidence import Measure
from vowelscope.networks.card import Card
from vowelscope.views.markup import place, render
from vowelscope.views.sentences import about_person


def default_size(analysis: Analysis) -> int:
    """The smallest window says most about where to listen, and suits the shortest recordings."""
    return min(analysis.scoring.scores)


def person_view(analysis: Analysis, n: int, card: Card, reference: Reference) -> str:
    scoring = analysis.scoring
    measures = [_measure(name, analysis.measures[name], reference.ranges.get(name)) for name in MEASURES]
    short = f"No score: it takes {n} utterances, and there are {len(analysis.kept)}."
    far = (
        f"This recording lies {scoring.distance:.1f} times as far from the training "
        "speakers as the edge of their range, so even that test may not apply."
    )
    return render(
        "person",
        sentences=about_person(analysis, reference),
        measures=measures if analysis.has_audio else [],
        legend=_legend(analysis, reference),
        n=n,
        score=_score(analysis, n),
        verdict=card.verdict(n, scoring.values().get(n)),
        trust=card.trust(n),
        no_score=short if scoring.members else "No score: the model trained on this person.",
        distance=far if scoring.distance > 1 else "This recording lies within the range of the training speakers.",
    )


def _legend(analysis: Analysis, reference: Reference) -> str:
    legend = "Dot and line: this person, with a 95% interval."
    if counts := sorted({limits.people for limits in reference.ranges.values()}):
        people = "–".join(map(str, dict.fromkeys([counts[0], counts[-1]])))
        legend += (
            f" Grey: the middle 50% and 90% of {people} {reference.name}, "
            "where they can be compared. These are not clinical norms."
        )
    return legend + (
        ""
        if analysis.rates_from_words
        else " Without words, syllables are counted from the sound, which gives lower rates."
    )


def _measure(name: str, measure: Measure, limits: Range | None) -> dict[str, Any]:
    definition = MEASURES[name]
    if measure.value is None:
        return {"definition": definition, "withheld": measure.withheld}
    value, margin = measure.value, measure.margin
    error = (value - margin, value + margin)
    if limits:
        low, lower, _, upper, high = limits.quantiles
        strip = _strip(value, error, [(low, high), (lower, upper)], [low, high], definition.format)
    else:
        strip = _strip(value, error, [], [0, value + max(0.6 * abs(value), 2 * margin)], definition.format)
    shown_margin = definition.format(max(margin, 0.6 * 10**-definition.digits / definition.scale)) if margin else None
    return {"definition": definition, "value": definition.format(value), "margin": shown_margin, "strip": strip}


def _score(analysis: Analysis, n: int) -> dict[str, Any] | None:
    if not (score := analysis.scoring.scores.get(n)):
        return None
    windows = analysis.windows["score"][analysis.windows["n"] == n]
    seeds = (min(score.by_seed), max(score.by_seed))
    spread = (
        f"It runs from {windows.min():.2f} to {windows.max():.2f} over the windows (grey), "
        f"and from {seeds[0]:.2f} to {seeds[1]:.2f} over the training seeds."
    )
    return {
        "value": score.value,
        "spread": spread,
        "strip": _strip(score.value, seeds, [(windows.min(), windows.max())], [0, 0.5, 1], "{:g}".format),
    }


def _strip(
    value: float,
    error: tuple[float, float],
    bands: Sequence[tuple[float, float]],
    ticks: Sequence[float],
    label: Callable[[float], str],
) -> dict[str, Any]:
    low, high = min(*error, *ticks), max(*error, *ticks)

    def at(*values: float) -> str:
        return place(*(0.07 + 0.86 * (np.array(values) - low) / (high - low or 1)))

    return {
        "dot": at(value),
        "error": at(*error),
        "bands": [at(*band) for band in bands],
        "ticks": [(at(tick), label(tick)) for tick in ticks],
        "description": f"{label(value)}, on a scale from {label(ticks[0])} to {label(ticks[-1])}",
    }
