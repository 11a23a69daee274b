"""Judges a measure at one visit: against the visit before, against the baseline, and as a trend."""

import datetime
import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from vowelscope.clinic import yardstick
from vowelscope.clinic.comparability import differences, swaying
from vowelscope.clinic.series import Series, Visit
from vowelscope.measures.definitions import MEASURES
from vowelscope.measures.differences import Difference

_MELODY_SHARE_OF_JITTER = 0.4
_FEWEST_FOR_A_TREND = 3
_TOO_LITTLE = "has too little speech to tell how much this varies"

# Those that go with depression come first, and of them timing, for which the evidence is best.
IN_ORDER = sorted(MEASURES, key=lambda name: (MEASURES[name].in_depression is None, not MEASURES[name].timing))


@dataclass(frozen=True)
class Change:
    measure: str
    against: Sequence[Visit]
    before: float
    after: float
    margin: float  # half of the 95% interval of `amount`
    believable: float  # the smallest amount that gets a mark
    marked: bool

    @property
    def amount(self) -> float:
        return self.after - self.before

    @property
    def towards_depression(self) -> bool | None:
        """Whether it goes the way that studies find in depression. None for a measure that has no such way."""
        way = MEASURES[self.measure].in_depression
        return None if way is None else (self.amount > 0) == (way == "more")


@dataclass(frozen=True)
class NotCompared:
    measure: str
    reason: str
    differences: Sequence[Difference] = ()


type Verdict = Change | NotCompared


def from_previous(series: Series, visit: Visit, name: str) -> Verdict | None:
    """Against the latest earlier visit that it can be compared with. None for a first visit."""
    earlier = series.visits[: series.visits.index(visit)]
    if not earlier:
        return None
    comparable = _comparable(name, visit, earlier)
    if not comparable:
        return _obstacle(name, visit, earlier[-1])
    return _difference(series, name, visit, comparable[-1:])


def from_baseline(series: Series, visit: Visit, name: str) -> Verdict | None:
    """Against the mean of the baseline visits that it can be compared with. None until the baseline is over."""
    if visit not in series.follow_ups:
        return None
    comparable = _comparable(name, visit, series.baseline)
    if not comparable:
        return _obstacle(name, visit, series.baseline[0])
    return _difference(series, name, visit, comparable)


def all_from_baseline(series: Series, visit: Visit) -> list[Verdict]:
    """For each measure that this visit or the baseline has, in the order of `IN_ORDER`."""
    measured = [name for name in IN_ORDER if any(other.has(name) for other in (visit, *series.baseline))]
    verdicts = [from_baseline(series, visit, name) for name in measured]
    return [verdict for verdict in verdicts if verdict]


def marked(verdicts: Sequence[Verdict | None]) -> list[Change]:
    return [verdict for verdict in verdicts if isinstance(verdict, Change) and verdict.marked]


def trend(series: Series, visit: Visit, name: str) -> Change | None:
    """The two ends of a straight line through the visits from the baseline's first to this one.

    None with fewer than three visits that can be compared with this one.
    """
    since_baseline = series.visits[series.visits.index(series.baseline[0]) : series.visits.index(visit)]
    visits = [*_comparable(name, visit, since_baseline), visit]
    times = _times(series, visits)
    if len(visits) < _FEWEST_FOR_A_TREND or times[0] == times[-1]:
        return None
    middle = fmean(times)
    squares = sum((time - middle) ** 2 for time in times)
    weights = [(time - middle) / squares * (times[-1] - times[0]) for time in times]
    weighted = list(zip(visits, weights, strict=True))
    rise = sum(weight * member.value(name) for member, weight in weighted)
    start = fmean(member.value(name) for member in visits) - rise * (middle - times[0]) / (times[-1] - times[0])
    return _judged(series, name, weighted, before=start, after=start + rise)


def _times(series: Series, visits: Sequence[Visit]) -> list[int]:
    """In days where every visit has a date, and otherwise in visits."""
    if all(visit.date for visit in visits):
        return [datetime.date.fromisoformat(str(visit.date)).toordinal() for visit in visits]
    return [series.number(visit) for visit in visits]


def _difference(series: Series, name: str, visit: Visit, against: Sequence[Visit]) -> Change:
    weighted = [*((earlier, -1 / len(against)) for earlier in against), (visit, 1.0)]
    before = fmean(earlier.value(name) for earlier in against)
    return _judged(series, name, weighted, before=before, after=visit.value(name))


def _judged(
    series: Series, name: str, weighted: Sequence[tuple[Visit, float]], *, before: float, after: float
) -> Change:
    """`weighted` gives `after - before` as a sum over visits, of which the last is the one being judged."""
    *against, visit = (member for member, _ in weighted)
    size = (abs(before) + abs(after)) / 2
    found = {difference for earlier in against for difference in differences(earlier, visit)}

    spread = yardstick.spread_of(name, weighted, size)
    if visit in series.follow_ups:
        spread = yardstick.with_own_scatter(name, spread, _comparable(name, visit, series.baseline))
    spread = yardstick.with_setup(name, spread, found, size)

    believable = max(yardstick.believable(name, spread), MEASURES[name].notable_change * abs(before))
    is_marked = abs(after - before) > believable
    if is_marked and name == "jitter_local":
        is_marked = not _jitter_follows_melody(weighted, before, after)
    return Change(name, against, before, after, spread.margin(), believable, is_marked)


def _jitter_follows_melody(weighted: Sequence[tuple[Visit, float]], before: float, after: float) -> bool:
    """A pitch that moves more differs more from one vibration to the next, however steady the voice."""
    melodies = [max(visit.value("f0_sd_semitones"), 0.01) for visit, _ in weighted]
    melody = sum(weight * math.log(value) for value, (_, weight) in zip(melodies, weighted, strict=True))
    jitter = (after - before) / fmean([abs(before), abs(after)])
    return melody / jitter > _MELODY_SHARE_OF_JITTER


def _comparable(name: str, visit: Visit, others: Sequence[Visit]) -> list[Visit]:
    return [other for other in others if _obstacle(name, visit, other) is None]


def _obstacle(name: str, visit: Visit, other: Visit) -> NotCompared | None:
    """Why a measure cannot be compared between two visits."""
    for member in (visit, other):
        if not member.has(name):
            return NotCompared(name, f"It was not measured in {member.id}. {member.measures[name].withheld}")
    found = swaying(MEASURES[name], differences(other, visit))
    if found:
        causes = ", ".join(difference.value for difference in found)
        return NotCompared(name, f"This visit seems to differ from {other.id} in {causes}.", found)
    for member in (visit, other):
        if not yardstick.can_be_judged(name, member):
            return NotCompared(name, f"{member.id} {_TOO_LITTLE}.")
    return None
