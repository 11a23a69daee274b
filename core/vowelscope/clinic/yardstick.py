"""How far a measure may move between the visits of someone who has not changed.

A visit's value strays for three reasons: it rests on a limited amount of speech, another day and passage sound a little
different however long they last, and another set-up shifts even those measures that it does not spoil.
"""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from statistics import fmean
from typing import NamedTuple

import msgspec

from vowelscope.clinic.ranges import reference_data
from vowelscope.clinic.series import Visit
from vowelscope.measures.definitions import MEASURES, RATE_MEASURES
from vowelscope.measures.differences import Difference
from vowelscope.stats.intervals import t_quantile

STANDARD_S = 100
OWN_FROM_VISITS = 3  # of baseline, for the person's own variation to count
_FALSE_ALARMS = 0.1  # at most, for all measures of one comparison together
_SHARES_OF_A_RATE = 3  # slower speech is the best attested sign, so it gets more of them
_READERS_WORTH_BLOCKS = 3  # against a recording's own standard error
_READERS_WORTH_VISITS = 4  # against the scatter of a person's own baseline
_LEAST_SPEECH_S = 20  # for the readers' figure alone to stand in for a recording's own error
_ASSUMED_DEGREES = 20


@dataclass(frozen=True)
class Variation:
    """Of one measure among readers, as standard deviations and as shares of its value."""

    sampling: float | None  # from 100 s of speech; None where reading aloud cannot show it
    occasion: float  # what no amount of speech takes away
    degrees: float  # of freedom, of these estimates
    setups: Mapping[str, float] = field(default_factory=dict)  # of the shift across each Difference, by its name
    repeatability: float | None = None  # the intraclass correlation, at 100 s


class Spread(NamedTuple):
    """A variance, with the degrees of freedom that it was estimated on."""

    variance: float
    degrees: float

    def margin(self, level: float = 0.95) -> float:
        return float(t_quantile(self.degrees, level)) * math.sqrt(self.variance)


def believable(name: str, spread: Spread) -> float:
    """The change that chance seldom exceeds. The false alarms are shared out among all measures, as by Bonferroni."""
    shares = {other: _SHARES_OF_A_RATE if other in RATE_MEASURES else 1 for other in MEASURES}
    return spread.margin(1 - _FALSE_ALARMS * shares[name] / sum(shares.values()))


@cache
def variation_of(name: str) -> Variation:
    """The readers' figures. A measure that has none is taken to vary by a quarter of its notable change."""
    estimated = reference_data().get("variation", {}).get(name)
    if estimated:
        return msgspec.convert(estimated, Variation)
    return Variation(None, MEASURES[name].notable_change / 4, _ASSUMED_DEGREES)


def can_be_judged(name: str, visit: Visit) -> bool:
    """Whether there is any way to tell how far this visit's value may be off."""
    has_own_error = visit.measures[name].error is not None
    return has_own_error or (variation_of(name).sampling is not None and visit.speech_s >= _LEAST_SPEECH_S)


def spread_of(name: str, weighted: Sequence[tuple[Visit, float]], size: float) -> Spread:
    """Of a weighted sum of visits, such as a difference, where the measure is about `size`."""
    variation = variation_of(name)
    own_parts = []
    readers_part = 0.0
    for visit, weight in weighted:
        measure = visit.measures[name]
        own_share = _own_share(name, visit)
        expected = (size * (variation.sampling or 0)) ** 2 * STANDARD_S / visit.speech_s
        own_parts.append(Spread(weight**2 * own_share * (measure.error or 0) ** 2, measure.blocks - 1))
        readers_part += weight**2 * ((1 - own_share) * expected + (size * variation.occasion) ** 2)
    return _summed([*own_parts, Spread(readers_part, variation.degrees)])


def with_own_scatter(name: str, spread: Spread, baseline: Sequence[Visit]) -> Spread:
    """Widened or narrowed by how much this person's baseline visits scatter, against how much they were expected to."""
    if len(baseline) < OWN_FROM_VISITS:
        return spread
    values = [visit.value(name) for visit in baseline]
    mean = fmean(values)
    degrees = len(baseline) - 1
    seen = sum((value - mean) ** 2 for value in values) / degrees
    expected = fmean(spread_of(name, [(visit, 1)], abs(mean)).variance for visit in baseline)
    if not expected:
        return spread
    own_share = degrees / (degrees + _READERS_WORTH_VISITS)
    own_part = Spread(own_share * spread.variance * seen / expected, degrees)
    return _summed([own_part, Spread((1 - own_share) * spread.variance, spread.degrees)])


def with_setup(name: str, spread: Spread, found: Collection[Difference], size: float) -> Spread:
    """Widened by the largest shift that these differences gave the readers."""
    variation = variation_of(name)
    shift = max((variation.setups.get(difference.name, 0) for difference in found), default=0)
    return _summed([spread, Spread((size * shift) ** 2, variation.degrees)])


def _own_share(name: str, visit: Visit) -> float:
    """An error from three blocks is itself far from sure, so it is blended with the readers'."""
    measure = visit.measures[name]
    if measure.error is None:
        return 0
    if variation_of(name).sampling is None:
        return 1
    return (measure.blocks - 1) / (measure.blocks - 1 + _READERS_WORTH_BLOCKS)


def _summed(parts: Sequence[Spread]) -> Spread:
    """With Satterthwaite's degrees of freedom."""
    variance = sum(part.variance for part in parts)
    doubt = sum(part.variance**2 / part.degrees for part in parts if part.variance)
    return Spread(variance, variance**2 / doubt if doubt else 1)
