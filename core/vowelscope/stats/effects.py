"""How far a measure moves with a label, by linear regression, with the person as the unit of evidence."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from vowelscope.stats.intervals import t_quantile

if TYPE_CHECKING:
    from statsmodels.regression.linear_model import RegressionResults

FEWEST_WITH_CHANGE = 5  # people, for a comparison of each with themselves
_FEWEST_DEGREES_OF_FREEDOM = 3
_LARGEST_T = 200  # beyond it the interval's ends only scale, and SciPy takes minutes to find them


class NotTestableError(Exception):
    """The data cannot answer the question. The message completes "It was not tested, because"."""


@dataclass(frozen=True)
class Effect:
    """The change of a measure, in its own unit, for one step of the label."""

    difference: float
    low: float  # of its 95% interval
    high: float
    p: float
    sd: float  # of the measure, once the label and the covariates are allowed for
    people: int
    degrees: float  # of freedom

    def in_sds(self) -> tuple[float, float, float]:
        """Cohen's d, with its 95% interval from the noncentral t, which allows for the SD being an estimate too."""
        from scipy.special import nctdtrinc

        error = (self.high - self.low) / 2 / float(t_quantile(self.degrees))
        error = max(error, abs(self.difference) / _LARGEST_T)
        low, high = nctdtrinc(self.degrees, [0.975, 0.025], self.difference / error) * error / self.sd
        return self.difference / self.sd, low, high


def between_people(measure: pd.Series, label: pd.Series, covariates: pd.DataFrame, persons: pd.Series) -> Effect:
    """Ordinary least squares on each person's means."""
    from statsmodels.regression.linear_model import OLS

    predictors = _predictors(label, covariates).groupby(persons).mean()
    means = measure.groupby(persons).mean()
    coefficients = 2 + int((predictors.iloc[:, :-1].nunique() > 1).sum())  # with the intercept's and the label's
    missing = coefficients + _FEWEST_DEGREES_OF_FREEDOM - len(means)
    if missing > 0:
        raise NotTestableError(f"it takes {_more_people(missing)}")
    fit = OLS(means.to_numpy(), _design(predictors, intercept=True)).fit()
    return _of_label(fit, _spread(fit.scale, measure), len(means), fit.df_resid)


def within_people(measure: pd.Series, label: pd.Series, covariates: pd.DataFrame, persons: pd.Series) -> Effect:
    """Each recording less its person's mean, with errors clustered by person. For two visits, it is a paired t-test."""
    from statsmodels.regression.linear_model import OLS

    changes = label.groupby(persons).transform("nunique") > 1
    people = persons[changes].nunique()
    if people < FEWEST_WITH_CHANGE:
        raise NotTestableError(f"it takes {_more_people(FEWEST_WITH_CHANGE - people)} whose label changes")
    measure = measure[changes]
    persons = persons[changes]
    predictors = _predictors(label, covariates)[changes]

    design = _design(predictors - predictors.groupby(persons).transform("mean"), intercept=False)
    if len(design) - people - design.shape[1] < _FEWEST_DEGREES_OF_FREEDOM:
        raise NotTestableError("there are too few visits to adjust for so many columns")
    departures = measure - measure.groupby(persons).transform("mean")
    clusters = {"groups": pd.factorize(persons)[0]}
    fit = OLS(departures.to_numpy(), design).fit(cov_type="cluster", cov_kwds=clusters, use_t=True)
    if not fit.bse[-1] > 0:
        raise NotTestableError("the measure does not vary")

    # The SD between recordings, so that this effect and one between people are on one scale.
    across_people = OLS(measure.to_numpy(), _design(predictors, intercept=True)).fit()
    return _of_label(fit, _spread(across_people.scale, measure), people, people - 1)


def false_discovery(p_values: list[float]) -> list[float]:
    """Benjamini and Hochberg's q-values."""
    from statsmodels.stats.multitest import fdrcorrection

    return fdrcorrection(p_values)[1].tolist() if p_values else []


def _of_label(fit: RegressionResults, sd: float, people: int, degrees: float) -> Effect:
    low, high = fit.conf_int()[-1]
    return Effect(fit.params[-1], low, high, fit.pvalues[-1], sd, people, degrees)


def _predictors(label: pd.Series, covariates: pd.DataFrame) -> pd.DataFrame:
    """The label comes last. A column of groups becomes one of 0 and 1 for each group but the first."""
    numbers = pd.get_dummies(covariates, drop_first=True, dtype=float) if len(covariates.columns) else covariates
    return pd.concat([numbers, label.astype(float)], axis=1, ignore_index=True)


def _design(predictors: pd.DataFrame, *, intercept: bool) -> np.ndarray:
    """Without the covariates that add nothing to those before them."""
    *covariates, label = predictors.to_numpy(float).round(12).T
    if not np.ptp(label):
        raise NotTestableError("everyone has the same label")
    kept = [np.ones(len(label))] if intercept else []
    for covariate in covariates:
        if _adds_to(kept, covariate):
            kept.append(covariate)
    if not _adds_to(kept, label):
        raise NotTestableError("the label follows wholly from the columns that are adjusted for")
    return np.column_stack([*kept, label])


def _adds_to(columns: list[np.ndarray], column: np.ndarray) -> bool:
    return np.linalg.matrix_rank(np.column_stack([*columns, column])) > len(columns)


def _spread(variance: float, measure: pd.Series) -> float:
    if variance <= 1e-18 * np.square(measure).mean():
        raise NotTestableError("the measure does not vary")
    return variance**0.5


def _more_people(count: int) -> str:
    return "1 more person" if count == 1 else f"{count} more people"
