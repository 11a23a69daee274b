"""Feng & Chaspari's Table 6, with the person as the unit of evidence."""

import numpy as np
import pandas as pd

from vowelscope.measures.windows import WINDOW_MEASURES
from vowelscope.research.papers import TABLE_6
from vowelscope.stats.intervals import holm, jackknife_error, t_quantile
from vowelscope.study import cohort
from vowelscope.study.store import Study

KINDS = ("pooled", "within sex", "within speaker")
_FEWEST_PEOPLE = 4
_COLUMNS = ["n", "measure", "kind", "r", "low", "high", "p", "people", "windows", "paper"]


def correlations(study: Study) -> pd.DataFrame:
    """Pearson's r of each measure with the window score, with its 95% interval and Holm-corrected p."""
    speakers = cohort.speakers(study)
    if speakers.empty:
        return pd.DataFrame(columns=[*_COLUMNS, "p_corrected"])
    speakers = speakers[speakers["model"] == speakers["model"].mode().iloc[0]]  # two models' scores do not mix
    codes = pd.DataFrame({name: pd.factorize(speakers[name])[0] for name in ("person", "sex")}, speakers.index)
    moments = cohort.window_moments(study).join(codes, "id", how="inner")
    rows = []
    for (n, measure), part in moments.groupby(["n", "measure"]):
        for kind in KINDS:
            used = part[part["sex"] >= 0] if kind == "within sex" else part
            strata = {"pooled": np.zeros(len(used), int), "within sex": used["sex"].to_numpy()}.get(kind)
            estimate = clustered_correlation(
                used[["count", "x", "y", "xx", "yy", "xy"]].to_numpy(), used["person"].to_numpy(), strata
            )
            rows.append(
                (
                    n,
                    measure,
                    kind,
                    *estimate,
                    used["person"].nunique(),
                    int(used["count"].sum()),
                    TABLE_6.get(n, {}).get(measure),
                )
            )
    rows.sort(key=lambda row: (row[0], list(WINDOW_MEASURES).index(row[1])))
    table = pd.DataFrame(rows, columns=_COLUMNS)
    return table.assign(p_corrected=holm(table["p"].to_numpy(float)))


def clustered_correlation(
    moments: np.ndarray, persons: np.ndarray, strata: np.ndarray | None
) -> tuple[float, float, float, float]:
    """r, its interval and p, by leaving out one person at a time on Fisher's scale.

    `moments` has a row per recording: its count of windows, the means of x and y, and the centred sums
    xx, yy and xy. Each stratum is centred on its own mean; with None, each recording is.
    """
    from scipy.special import stdtr

    if not len(moments):
        return (np.nan,) * 4
    _, person = np.unique(persons, return_inverse=True)
    count, x, y, xx, yy, xy = moments.T
    x, y = (x - x.mean(), y - y.mean()) if strata is not None else (0 * x, 0 * y)
    by_person = np.zeros((person.max() + 1, 1 if strata is None else strata.max() + 1, 6))
    raw = np.column_stack([count, count * x, count * y, xx + count * x * x, yy + count * y * y, xy + count * x * y])
    np.add.at(by_person, (person, 0 * person if strata is None else strata), raw)
    total = by_person.sum(0)
    with np.errstate(all="ignore"):
        z = np.arctanh(_pearson(np.concatenate([total[None], total - by_person])).clip(-1 + 1e-9, 1 - 1e-9))
        error, degrees = jackknife_error(z[1:]) if len(by_person) >= _FEWEST_PEOPLE else np.nan, len(by_person) - 1
        reach = t_quantile(degrees) * error
        return np.tanh(z[0]), np.tanh(z[0] - reach), np.tanh(z[0] + reach), 2 * stdtr(degrees, -abs(z[0]) / error)


def _pearson(sums: np.ndarray) -> np.ndarray:
    count, x, y, xx, yy, xy = np.moveaxis(sums, -1, 0)
    xx, yy, xy = (
        (total - a * b / np.maximum(count, 1)).sum(-1) for total, a, b in ((xx, x, x), (yy, y, y), (xy, x, y))
    )
    return xy / np.sqrt(xx * yy)
