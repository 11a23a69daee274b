"""Feng & Chaspari's Table 6, with the person as the unit of evidence."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from vowelscope.measures.windows import WINDOW_MEASURES
from vowelscope.research.papers import TABLE_6
from vowelscope.research.sample import UNSCORED, Sample
from vowelscope.stats.intervals import holm, jackknife_error, t_quantile
from vowelscope.study import cohort
from vowelscope.study.scores import scored_speakers
from vowelscope.study.store import Study

KINDS = ("pooled", "within sex", "women", "men", "within speaker", "within recording")
_SEX_OF_KIND = {"women": "female", "men": "male"}
FEWEST_PEOPLE = 4
_MOMENTS = ["count", "x", "y", "xx", "yy", "xy"]
_COLUMNS = ["n", "measure", "kind", "r", "low", "high", "p", "people", "windows", "paper"]


class Estimate(NamedTuple):
    r: float = np.nan
    low: float = np.nan
    high: float = np.nan
    p: float = np.nan


def correlations(study: Study, *, model: str | None = None) -> pd.DataFrame:
    """Pearson's r of each acoustic measure with the window score.

    Args:
        study: A study with audio.
        model: The name of another model that has scored the study, such as `sex-removed`.

    Returns:
        A row for each `n`, `measure` and `kind`: `r`, its 95% interval from `low` to `high`, `p`, the `people` and
        `windows` behind it, the `paper`'s pooled r, and `p_corrected` by Holm's method.

    Raises:
        VowelscopeError: If the study cannot show a model of that name.
    """
    speakers = correlated(study, model).rows if len(scored_speakers(study, model)) else cohort.speakers(study, model)
    moments = cohort.window_moments(study, model).join(speakers[["person", "sex"]], "id", how="inner")
    return correlation_table(moments)


def correlated(study: Study, model: str | None = None) -> Sample:
    """The recordings that have windows under this model, at one size at least."""
    sample = Sample.scored_by(study, model).with_audio()
    smallest = min(study.models.card(model or study.models.chosen).sizes)
    sample = sample.keeping(sample.rows["utterances"] >= smallest, f"with fewer than {smallest} utterances")
    return sample.keeping(sample.rows.filter(regex="^score_").notna().any(axis=1), UNSCORED)


def correlation_table(moments: pd.DataFrame) -> pd.DataFrame:
    """From `cohort.window_moments`, with each recording's person and sex."""
    rows = []
    for n, sized in moments.groupby("n"):
        for measure in WINDOW_MEASURES:
            measured = sized[sized["measure"] == measure]
            if measured.empty:
                continue
            paper = TABLE_6.get(n, {}).get(measure)
            has_visits = measured["person"].duplicated().any()
            for kind in KINDS if has_visits else KINDS[:-1]:  # without visits, the last two are one
                used, strata = _rows_and_strata(measured, kind)
                estimate = clustered_correlation(used[_MOMENTS].to_numpy(), used["person"].to_numpy(str), strata)
                rows.append((n, measure, kind, *estimate, used["person"].nunique(), int(used["count"].sum()), paper))
    table = pd.DataFrame(rows, columns=_COLUMNS)
    return table.assign(p_corrected=holm(table["p"].to_numpy(float)))


def _rows_and_strata(moments: pd.DataFrame, kind: str) -> tuple[pd.DataFrame, np.ndarray | None]:
    if kind == "within recording":
        return moments, None
    if kind == "within speaker":
        moments = _centred_on_person(moments)
    if kind == "within sex":
        known = moments[moments["sex"].notna()]
        return known, (known["sex"] == "female").to_numpy(int)
    if kind in _SEX_OF_KIND:
        moments = moments[moments["sex"] == _SEX_OF_KIND[kind]]
    return moments, np.zeros(len(moments), int)


def _centred_on_person(moments: pd.DataFrame) -> pd.DataFrame:
    """What changes between a person's visits then counts, and what differs between people does not."""
    totals = moments[["x", "y"]].mul(moments["count"], axis=0).groupby(moments["person"]).transform("sum")
    windows = moments.groupby("person")["count"].transform("sum")
    return moments.assign(**(moments[["x", "y"]] - totals.div(windows, axis=0)))


def clustered_correlation(moments: np.ndarray, persons: np.ndarray, strata: np.ndarray | None) -> Estimate:
    """Its interval and p come from leaving out one person at a time, on Fisher's scale.

    `moments` has a row per recording: its count of windows, the means of x and y, and the centred sums
    xx, yy and xy. Each stratum is centred on its own mean; with None, each recording is.
    """
    from scipy.special import stdtr

    if not len(moments):
        return Estimate()
    by_person = _sums_by_person(moments, persons, strata)
    everyone = by_person.sum(0)
    with np.errstate(all="ignore"):
        z = float(_fisher_z(everyone))
        if len(by_person) < FEWEST_PEOPLE:
            return Estimate(np.tanh(z))
        error = jackknife_error(_fisher_z(everyone - by_person))
        degrees = len(by_person) - 1
        reach = float(t_quantile(degrees) * error)
        p_value = 2 * stdtr(degrees, -abs(z) / error)
        return Estimate(np.tanh(z), np.tanh(z - reach), np.tanh(z + reach), p_value)


def _sums_by_person(moments: np.ndarray, persons: np.ndarray, strata: np.ndarray | None) -> np.ndarray:
    """(people, strata, 6): the count, and the plain sums of x, y, xx, yy and xy."""
    count, x, y, xx, yy, xy = moments.T
    if strata is None:
        x = y = np.zeros(len(moments))
        strata = np.zeros(len(moments), int)
    x = x - x.mean()  # for precision alone
    y = y - y.mean()
    sums = np.column_stack([count, count * x, count * y, xx + count * x * x, yy + count * y * y, xy + count * x * y])
    _, person = np.unique(persons, return_inverse=True)
    by_person = np.zeros((person.max() + 1, strata.max() + 1, sums.shape[1]))
    np.add.at(by_person, (person, strata), sums)
    return by_person


def _fisher_z(sums: np.ndarray) -> np.ndarray:
    """Of sums whose last two axes are the strata and the six sums."""
    count, x, y, xx, yy, xy = np.moveaxis(sums, -1, 0)
    count = np.maximum(count, 1)
    x_variation = (xx - x * x / count).sum(-1)
    y_variation = (yy - y * y / count).sum(-1)
    covariation = (xy - x * y / count).sum(-1)
    r = covariation / np.sqrt(x_variation * y_variation)
    return np.arctanh(r.clip(-1 + 1e-9, 1 - 1e-9))
