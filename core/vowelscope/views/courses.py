"""Each measure across a person's visits, as small charts that reflow to any width."""

import datetime
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from vowelscope.clinic.changes import Change, NotCompared, Verdict, from_baseline, trend
from vowelscope.clinic.series import Series, Visit
from vowelscope.measures.definitions import MEASURES, Definition
from vowelscope.views.markup import render
from vowelscope.views.visit_sentences import day

type Scale = Callable[[float], float]  # to a percentage of the chart, from its left or its top

_SIDE_MARGIN = 6  # percent
_ROUND_STEPS = (1, 2, 5, 10)
_MOST_STEPS = 3.5


@dataclass(frozen=True)
class _Point:
    x: float
    y: float
    whisker: tuple[float, float]
    shape: str  # "dot", "hollow" where not compared, or "up" or "down" for a marked change
    title: str


@dataclass(frozen=True)
class _Trend:
    start: tuple[float, float]
    end: tuple[float, float]
    marked: bool


@dataclass(frozen=True)
class _Course:
    definition: Definition
    word: str | None  # for the latest visit's change, if that is marked
    points: list[_Point]
    trend: _Trend | None
    band: list[float]  # its top and bottom, if there is one
    ticks: list[tuple[float, str]]


def courses_view(series: Series, names: Sequence[str]) -> str:
    """Visits stand at their dates, or evenly while any of them has none."""
    first, last = series.visits[0], series.visits[-1]
    ends = (day(first.date), day(last.date)) if series.is_dated else ("Visit 1", f"Visit {len(series.visits)}")
    start, end = _time(series, first), _time(series, last)

    def across(time: float) -> float:
        share = (time - start) / (end - start) if end > start else 0.5
        return round(_SIDE_MARGIN + (100 - 2 * _SIDE_MARGIN) * share, 1)

    events = [across(_ordinal(event.date)) for event in series.events] if series.is_dated else []
    places = {visit: across(_time(series, visit)) for visit in series.visits}
    courses = [_course(series, name, places) for name in names]
    return render("courses", courses=courses, ends=ends, events=[x for x in events if 0 <= x <= 100])


def _time(series: Series, visit: Visit) -> int:
    return _ordinal(str(visit.date)) if series.is_dated else series.number(visit)


def _ordinal(date: str) -> int:
    return datetime.date.fromisoformat(date).toordinal()


def _course(series: Series, name: str, places: dict[Visit, float]) -> _Course:
    definition = MEASURES[name]
    verdicts = {visit: from_baseline(series, visit, name) for visit in series.visits if visit.has(name)}
    changes = [verdict for verdict in verdicts.values() if isinstance(verdict, Change)]
    # Within these limits, the last compared visit would get no mark.
    usual = [changes[-1].before + side * changes[-1].believable for side in (1, -1)] if changes else []
    low, high = _extent([visit.value(name) for visit in verdicts], usual, definition)

    def down(value: float) -> float:
        return round(float(np.clip(100 * (high - value) / (high - low), 0, 100)), 1)

    latest = verdicts.get(series.visits[-1])
    return _Course(
        definition,
        word=definition.words[latest.amount > 0] if isinstance(latest, Change) and latest.marked else None,
        points=[_point(visit, name, verdict, places[visit], down) for visit, verdict in verdicts.items()],
        trend=_trend(series, name, places, down),
        band=[down(limit) for limit in usual],
        ticks=[(down(tick / definition.scale), f"{tick:zg}") for tick in _ticks(low, high, definition.scale)],
    )


def _extent(values: Sequence[float], usual: Sequence[float], definition: Definition) -> tuple[float, float]:
    """Never so close that a trivial change looks large."""
    reach = definition.notable_change * abs(values[0])
    shown = [*values, *usual, values[0] - reach, values[0] + reach]
    room = 0.2 * (max(shown) - min(shown)) or 1 / definition.scale
    return min(shown) - room, max(shown) + room


def _ticks(low: float, high: float, scale: float) -> np.ndarray:
    """Round numbers, in the unit that is shown. No measure is negative."""
    least_step = scale * (high - low) / _MOST_STEPS
    power = 10 ** np.floor(np.log10(least_step))
    step = next(factor * power for factor in _ROUND_STEPS if factor * power >= least_step)
    return step * np.arange(np.ceil(scale * max(low, 0) / step), scale * high / step)


def _point(visit: Visit, name: str, verdict: Verdict | None, x: float, down: Scale) -> _Point:
    value, margin = visit.value(name), visit.measures[name].margin
    title = f"{visit.id}, {day(visit.date)}: {MEASURES[name].format(value)}"
    shape = "dot"
    if isinstance(verdict, NotCompared):
        shape, title = "hollow", f"{title}, not compared"
    elif verdict and verdict.marked:
        shape = "up" if verdict.amount > 0 else "down"
    return _Point(x, down(value), (down(value + margin), down(value - margin)), shape, title)


def _trend(series: Series, name: str, places: dict[Visit, float], down: Scale) -> _Trend | None:
    last = series.visits[-1]
    line = trend(series, last, name)
    if line is None:
        return None
    return _Trend((places[line.against[0]], down(line.before)), (places[last], down(line.after)), line.marked)
