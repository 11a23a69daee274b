"""What a study that found nothing could have found, from the width of its intervals."""

import math
from statistics import NormalDist

_POWER = 0.8
_Z = NormalDist().inv_cdf


def detectable(low: float, high: float, tests: int = 1) -> float:
    """The smallest effect that would be found four times in five, allowing for the number of tests."""
    standard_error = (high - low) / 2 / _Z(0.975)
    return standard_error * (_Z(1 - 0.025 / tests) + _Z(_POWER))


def more_people_needed(people: int, detectable_now: float, wanted: float) -> int:
    """Errors shrink with the root of the number of people. It is an estimate, so it has two digits."""
    if not math.isfinite(detectable_now):
        return 0
    more = math.ceil(people * (detectable_now / wanted) ** 2) - people
    return max(int(float(f"{more:.2g}")), 0)
