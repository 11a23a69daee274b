"""How often a change between visits is marked, rightly and wrongly: `python -m benchmarks.visits DATA`.

The readers are the half that the yardstick was not estimated on, and the set-ups are others than it was fitted to.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np

from benchmarks.measuring import row
from benchmarks.other_setups import SETUPS
from vowelscope.clinic.changes import IN_ORDER, Change, all_from_baseline, from_baseline, marked, trend
from vowelscope.clinic.comparability import differences
from vowelscope.clinic.series import Series, Visit
from vowelscope.clinic.yardstick import variation_of
from vowelscope.measures.definitions import RATE_MEASURES
from vowelscope.measures.evidence import Measure
from vowelscope.rebuild import passages
from vowelscope.rebuild.passages import Tracked, visit_of

SLOWED_PACE = 0.8  # takes 25% longer
PACE_PER_VISIT = 0.93
VISITS = 5
_SERIES_PER_READER = 2

type Pair = tuple[Visit, Visit]


def marks(pair: Pair) -> list[Change]:
    return marked(all_from_baseline(Series("reader", pair), pair[1]))


def is_slowing(changes: Sequence[Change]) -> bool:
    return any(change.measure in RATE_MEASURES and change.amount < 0 for change in changes)


def against_the_others(visits: Sequence[Visit], index: int, changed: Visit) -> list[Pair]:
    """The changed passage is never set against its own words."""
    return [(visit, changed) for other, visit in enumerate(visits) if other != index]


def short_series(tracked: Sequence[Tracked], start: int, pace: float) -> Series:
    """Five visits of 40 s, each on other words and, as far as there are any, from another passage."""
    runs = [passages.runs_of(one.clips, passages.SHORT_S) for one in tracked]
    pieces = [(one, own[turn]) for turn in range(3) for one, own in zip(tracked, runs, strict=True) if turn < len(own)]
    pieces = (pieces[start:] + pieces[:start])[:VISITS]
    visits = []
    for number, (whole, clips) in enumerate(pieces):
        piece = passages.part_of(whole, clips)
        visits.append(visit_of(piece if pace**number == 1 else passages.at_pace(piece, pace**number)))
    return Series("reader", [replace(visit, id=str(number)) for number, visit in enumerate(visits)])


def marks_in(series: Series) -> list[Change]:
    return [change for visit in series.follow_ups for change in marked(all_from_baseline(series, visit))]


def report(work: str, outcomes: Sequence[bool], *, at_most: float | None = None, at_least: float | None = None) -> None:
    share = float(np.mean(outcomes))
    result = f"{sum(outcomes)} of {len(outcomes)} ({share:.0%})"
    if at_most is not None:
        row(work, result, "", f"≤ {at_most:.0%}", share <= at_most)
    elif at_least is not None:
        row(work, result, "", f"≥ {at_least:.0%}", share >= at_least)
    else:
        row(work, result)


def main(data: Path) -> None:
    unchanged: list[Pair] = []
    slowed: list[Pair] = []
    by_setup: dict[str, list[Pair]] = defaultdict(list)
    slowing: list[Series] = []
    steady: list[Series] = []
    for reader, texts in enumerate(passages.readers(data, held_out=True).values()):
        tracked = [passages.track(clips) for clips in texts]
        visits = [visit_of(one) for one in tracked]
        if len(visits) < 2:
            continue
        unchanged += combinations(visits, 2)
        for index in (0, len(texts) - 1):
            slowed += against_the_others(visits, index, visit_of(passages.at_pace(tracked[index], SLOWED_PACE)))
        for number, (name, setup) in enumerate(list(SETUPS.items())[reader % 2 :: 2]):
            index = number % len(texts)
            by_setup[name] += against_the_others(visits, index, visit_of(passages.through(tracked[index], setup)))
        for start in range(0, 2 * _SERIES_PER_READER, 2):
            slowing.append(short_series(tracked, start, PACE_PER_VISIT))
            steady.append(short_series(tracked, start, 1))

    other_setup = [pair for pairs in by_setup.values() for pair in pairs]
    slowing = [series for series in slowing if len(series.visits) == VISITS]
    steady = [series for series in steady if len(series.visits) == VISITS]
    print("| Work | Result | | Target | |\n|---|---|---|---|---|")
    report("Unchanged pairs with any mark", [bool(marks(pair)) for pair in unchanged], at_most=0.10)
    report("Pairs in another set-up with any mark", [bool(marks(pair)) for pair in other_setup], at_most=0.15)
    report("25% slower, marked as slower", [is_slowing(marks(pair)) for pair in slowed], at_least=0.90)
    report("7% a visit at 40 s, by the fifth", [is_slowing(marks_in(series)) for series in slowing], at_least=0.80)
    report("The same, by the trend", [is_slowing(_trends(series)) for series in slowing])
    report("Five unchanged visits of 40 s with any mark", [bool(marks_in(series)) for series in steady])
    report("Unchanged pairs taken for another set-up", [bool(differences(*pair)) for pair in unchanged])
    for name, pairs in by_setup.items():
        noticed = Counter(difference.value for pair in pairs for difference in differences(*pair))
        wrong = Counter(change.measure for pair in pairs for change in marks(pair))
        count = sum(bool(differences(*pair)) for pair in pairs)
        row(name, f"noticed in {count} of {len(pairs)}: {dict(noticed)}", f"marks: {dict(wrong)}")


def _trends(series: Series) -> list[Change]:
    return marked([trend(series, series.visits[-1], name) for name in RATE_MEASURES])


def print_yardstick() -> None:
    """Each measure's repeatability, and its smallest believable change where a visit has no error of its own."""
    for name in IN_ORDER:
        limits = []
        for speech_s in (40, 100, 300):
            measures = {name: Measure(1.0)}
            pair = [Visit(id=id_, measures=measures, speech_s=speech_s) for id_ in ("then", "now")]
            change = from_baseline(Series("reader", pair), pair[1], name)
            if isinstance(change, Change):
                limits.append(f"{change.believable:.0%} at {speech_s} s")
        if limits:
            row(name, f"ICC {variation_of(name).repeatability}", ", ".join(limits))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
    print_yardstick()
