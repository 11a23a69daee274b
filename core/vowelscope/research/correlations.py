"""Feng & Chaspari's Table 6, with the person as the unit of evidence."""

from itertools import product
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
_SEXES = ["male", "female"]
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
    persons = pd.factorize(moments["person"], sort=True)[0]
    sexes = pd.Index(_SEXES).get_indexer(moments["sex"])
    values = moments[_MOMENTS].to_numpy(float)
    rows_of = moments.groupby(["n", "measure"]).indices
    rows = []
    for n, measure in product(sorted(moments["n"].unique().tolist()), WINDOW_MEASURES):
        at = rows_of.get((n, measure))
        if at is None:
            continue
        paper = TABLE_6.get(n, {}).get(measure)
        has_visits = len(np.unique(persons[at])) < len(at)
        for kind in KINDS if has_visits else KINDS[:-1]:  # without visits, the last two are one
            rows.append((n, measure, kind, *_of_kind(kind, values[at], persons[at], sexes[at]), paper))
    table = pd.DataFrame(rows, columns=_COLUMNS)
    return table.assign(p_corrected=holm(table["p"].to_numpy(float)))


def _of_kind(kind: str, moments: np.ndarray, persons: np.ndarray, sexes: np.ndarray) -> tuple[float, ...]:
    """The estimate, then the people and the windows behind it. `sexes` index _SEXES, and are -1 where unknown."""
    used = np.full(len(moments), True)
    strata = np.zeros(len(moments), int)
    if kind == "within speaker":
        moments = _centred_on_person(moments, persons)
    elif kind == "within sex":
        used, strata = sexes >= 0, sexes
    elif kind in _SEX_OF_KIND:
        used = sexes == _SEXES.index(_SEX_OF_KIND[kind])
    estimate = clustered_correlation(moments[used], persons[used], None if kind == "within recording" else strata[used])
    return *estimate, len(np.unique(persons[used])), int(moments[used, 0].sum())


def _centred_on_person(moments: np.ndarray, persons: np.ndarray) -> np.ndarray:
    """What changes between a person's visits then counts, and what differs between people does not."""
    count, x, y, *sums = moments.T
    windows = np.bincount(persons, count)[persons]
    centred = [values - np.bincount(persons, count * values)[persons] / windows for values in (x, y)]
    return np.column_stack([count, *centred, *sums])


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
