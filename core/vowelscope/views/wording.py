"""Small pieces of the sentences about results."""

import math
import statistics
from collections.abc import Sequence

from vowelscope.research.sample import Omission
from vowelscope.stats.intervals import FEWEST_TO_RESAMPLE
from vowelscope.stats.power import detectable, more_people_needed

_USEFUL_GAIN_IN_AUC = 0.1


def counted(count: int, singular: str, plural: str = "") -> str:
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def people(count: int) -> str:
    return counted(count, "person", "people")


def number(value: float | None) -> str:
    """Nothing if it is unknown."""
    return "" if value is None or math.isnan(value) else f"{value:.2f}"


def span(interval: Sequence[float] | None) -> str:
    """Nothing if an end is unknown."""
    ends = [number(end) for end in interval or []]
    return " to ".join(ends) if all(ends) else ""


def about_too_few(subject: str, per_class: Sequence[int]) -> str:
    """Nothing if there are enough people to resample."""
    missing = sum(max(FEWEST_TO_RESAMPLE - count, 0) for count in per_class)
    return f"{subject} were not tested; that takes {counted(missing, 'more person', 'more people')}." if missing else ""


def about_auc_power(intervals: Sequence[Sequence[float]], count: int, tests: int) -> str:
    """From the intervals of paired differences among `count` people. Nothing if they are enough."""
    smallest = statistics.median(detectable(low, high, tests) for low, high in intervals)
    more = more_people_needed(count, smallest, _USEFUL_GAIN_IN_AUC)
    return f"To show a gain of {_USEFUL_GAIN_IN_AUC} in AUC would take some {more:,} more people." if more else ""


def about_omissions(omissions: Sequence[Omission]) -> str:
    """Nothing if nobody was left out."""
    parts = [f"{counted(len(omission.keys), 'recording')} {omission.reason}" for omission in omissions]
    return f"Left out: {'; '.join(parts)}." if parts else ""


def joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
