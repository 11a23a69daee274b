"""The first level of an explanation: sentences, and each measure on its range."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from vowelscope.analysis.result import Analysis
from vowelscope.clinic.ranges import Range, Reference
from vowelscope.measures.definitions import MEASURES, Definition
from vowelscope.measures.evidence import Measure
from vowelscope.views.markup import place, render
from vowelscope.views.sentences import about_person

_STRIP_MARGIN = 0.07  # of its width, on each side


@dataclass(frozen=True)
class _Strip:
    """CSS that places each part on a measure's line."""

    dot: str
    error: str
    bands: list[str]
    ticks: list[tuple[str, str]]  # with their labels
    description: str


@dataclass(frozen=True)
class _Tile:
    definition: Definition
    withheld: str | None = None
    value: str = ""
    margin: str | None = None
    strip: _Strip | None = None


def default_size(analysis: Analysis) -> int:
    """The smallest window says most about where to listen, and suits the shortest recordings."""
    return min(analysis.scoring.scores)


def person_view(analysis: Analysis, reference: Reference) -> str:
    tiles = [_tile(MEASURES[name], analysis.measures[name], reference.ranges.get(name)) for name in MEASURES]
    groups = {
        "Timing": [tile for tile in tiles if tile.definition.timing],
        "Voice": [tile for tile in tiles if not tile.definition.timing],
    }
    return render(
        "person",
        sentences=about_person(analysis, reference),
        groups=groups if analysis.has_audio else {},
        legend=_legend(analysis, reference),
    )


def _legend(analysis: Analysis, reference: Reference) -> str:
    sentences = ["± and the line around a dot are 95% intervals."]
    counts = [limits.people for limits in reference.ranges.values()]
    if counts:
        people = f"{min(counts)}–{max(counts)}" if min(counts) < max(counts) else str(counts[0])
        sentences.append(f"Grey: the middle 50% and 90% of {people} {reference.name}, which is no clinical norm.")
    if not analysis.rates_from_words:
        sentences.append("Without words, syllables are counted from the sound, which gives lower rates.")
    return " ".join(sentences)


def _tile(definition: Definition, measure: Measure, limits: Range | None) -> _Tile:
    if measure.value is None:
        return _Tile(definition, withheld=measure.withheld)
    value = measure.value
    margin = measure.margin
    least_shown = 0.6 * 10**-definition.digits / definition.scale  # so that a margin never rounds to 0
    return _Tile(
        definition,
        value=definition.format(value),
        margin=definition.format(max(margin, least_shown)) if margin else None,
        strip=_strip(value, margin, limits, definition.format) if limits else None,
    )


def _strip(value: float, margin: float, limits: Range, label: Callable[[float], str]) -> _Strip:
    lowest, lower, _, upper, highest = limits.quantiles
    bands = [(lowest, highest), (lower, upper)]
    ticks = [lowest, highest]
    low = min(value - margin, *ticks)
    high = max(value + margin, *ticks)

    def at(*values: float) -> str:
        shares = (np.array(values) - low) / (high - low or 1)
        return place(*(_STRIP_MARGIN + (1 - 2 * _STRIP_MARGIN) * shares))

    return _Strip(
        dot=at(value),
        error=at(value - margin, value + margin),
        bands=[at(*band) for band in bands],
        ticks=[(at(tick), label(tick)) for tick in ticks],
        description=f"{label(value)}, where most others lie from {label(lowest)} to {label(highest)}",
    )
