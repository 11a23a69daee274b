"""Intervals and tests whose unit is the person, since one person's recordings and windows are not independent."""

from collections.abc import Sequence

import numpy as np

RESAMPLES = 2000
FEWEST_TO_RESAMPLE = 10  # people per class


def person_weights(persons: Sequence[str] | np.ndarray, *, seed: int = 0, resamples: int = RESAMPLES) -> np.ndarray:
    """(1 + resamples, rows): the data as it is, then a bootstrap over people. Each person counts once."""
    _, person_of_row, rows = np.unique(np.asarray(persons), return_inverse=True, return_counts=True)
    drawn = np.random.default_rng(seed).multinomial(len(rows), np.full(len(rows), 1 / len(rows)), resamples)
    return np.vstack([np.ones(len(rows)), drawn])[:, person_of_row] / rows[person_of_row]


def interval(resampled: np.ndarray, level: float = 0.95) -> list[float]:
    """The percentile interval of a statistic that was computed with `person_weights`."""
    drawn = resampled[1:][np.isfinite(resampled[1:])]
    return np.quantile(drawn, [(1 - level) / 2, (1 + level) / 2]).tolist() if len(drawn) else [np.nan, np.nan]


def auc_interval(resampled: np.ndarray, per_class: Sequence[int]) -> list[float]:
    """A few people who happen to part perfectly do so in every resample, so there Newcombe's interval widens it."""
    low, high = interval(resampled)
    if not 0 < min(per_class) < FEWEST_TO_RESAMPLE:
        return [low, high]
    true = np.linspace(0, 1, 1001)
    others = sum(per_class) / 2 - 1
    variance = true * (1 - true) * (1 + others * ((1 - true) / (2 - true) + true / (1 + true))) / np.prod(per_class)
    plausible = true[(true - resampled[0]) ** 2 <= 1.96**2 * variance]
    return [float(plausible.min(initial=low)), float(plausible.max(initial=high))]


def t_quantile(degrees: float | np.ndarray, level: float = 0.95) -> np.ndarray:
    from scipy.special import stdtrit

    return stdtrit(np.maximum(degrees, 1), (1 + level) / 2)


def jackknife_error(leave_one_out: np.ndarray) -> np.ndarray:
    """The standard error, from a statistic's values with each unit left out in turn (first axis)."""
    return np.sqrt((len(leave_one_out) - 1) * leave_one_out.var(0))


def holm(p_values: np.ndarray) -> np.ndarray:
    """Corrected for testing all of them; NaN is no test."""
    tested = np.flatnonzero(np.isfinite(p_values))
    order = tested[np.argsort(p_values[tested])]
    corrected = np.full(len(p_values), np.nan)
    corrected[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1)).clip(max=1)
    return corrected
