"""Whether something other than the speech, such as the site, could be what a model has learnt."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd

from vowelscope.networks.evidence import Confound
from vowelscope.stats.intervals import auc_interval, interval, person_weights
from vowelscope.stats.metrics import auc, auc_within
from vowelscope.training.linear import person_folds

if TYPE_CHECKING:
    from sklearn.tree import DecisionTreeRegressor

FEWEST_PER_CLASS_WITHIN = 10
_MOST_BANDS = 4
_SMALLEST_BAND = 0.1
_FOLDS = 3
_RESAMPLES = 1000


class _Column(NamedTuple):
    """What a column says of the label, whatever the scores."""

    name: str
    alone: np.ndarray  # its own AUC in each resample
    alone_ci: list[float]
    groups: np.ndarray
    within_per_class: int


class ConfoundCheck:
    """Made once for some people, and then asked of each window size's scores of them."""

    def __init__(self, people: pd.DataFrame, columns: pd.DataFrame, *, seed: int = 0) -> None:
        """`people` has person, sex and label; `columns` holds numbers or groups for the same rows."""
        self._labels = people["label"].to_numpy()
        self._columns: list[_Column] = []
        varied = [name for name in columns if columns[name].nunique(dropna=False) > 1]
        if varied and people["person"].nunique() >= 2 * _FOLDS:
            self._weights = person_weights(people["person"].to_numpy(str), seed=seed, resamples=_RESAMPLES)
            folds = person_folds(people, _FOLDS, seed)
            self._columns = [_describe(columns[name], people, folds, self._weights) for name in varied]

    def of(self, scores: np.ndarray) -> list[Confound]:
        """The strongest first."""
        if not self._columns:
            return []
        overall = auc(self._labels, scores, self._weights)
        found = [self._check(column, scores, overall) for column in self._columns]
        return sorted(found, key=lambda confound: -np.nan_to_num(confound.auc))

    def _check(self, column: _Column, scores: np.ndarray, overall: np.ndarray) -> Confound:
        model_gain_low, _ = interval(overall - column.alone)
        within = auc_within(column.groups, self._labels, scores, self._weights)
        within_low, within_high = auc_interval(within, [column.within_per_class] * 2)
        return Confound(
            column=column.name,
            auc=float(column.alone[0]),
            auc_ci=list(column.alone_ci),
            rivals=column.alone_ci[0] > 0.5 and model_gain_low <= 0,
            within_auc=float(within[0]),
            within_ci=[within_low, within_high],
            within_per_class=column.within_per_class,
            holds=column.within_per_class >= FEWEST_PER_CLASS_WITHIN and within_low > 0.5,
        )


def _describe(column: pd.Series, people: pd.DataFrame, folds: np.ndarray, weights: np.ndarray) -> _Column:
    labels = people["label"].to_numpy()
    per_class = [people["person"][labels == label].nunique() for label in (0, 1)]
    alone = _auc_alone(column, labels, folds, weights)
    groups = _groups(column, labels)
    counts = people.groupby([groups, labels])["person"].nunique().unstack(fill_value=0)
    return _Column(str(column.name), alone, auc_interval(alone, per_class), groups, int(counts.min(axis=1).sum()))


def _auc_alone(column: pd.Series, labels: np.ndarray, folds: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Out of fold, or a column of many groups would seem to know everyone's label.

    Only pairs from one fold count: across folds, one group's predictions differ against the label.
    """
    from sklearn.model_selection import PredefinedSplit, cross_val_predict

    predicted = cross_val_predict(_tree(column), _as_features(column), labels, cv=PredefinedSplit(folds))
    return auc_within(folds, labels, predicted, weights)


def _groups(column: pd.Series, labels: np.ndarray) -> np.ndarray:
    """Numbers are cut into the bands that say most about the label, and so leave least for the model to lean on."""
    if not pd.api.types.is_float_dtype(column):
        return pd.factorize(column)[0]
    features = _as_features(column)
    return _tree(column).fit(features, labels).apply(features)


def _tree(column: pd.Series) -> DecisionTreeRegressor:
    """It predicts the share of label 1 in a group, or in a band of numbers."""
    from sklearn.tree import DecisionTreeRegressor

    if pd.api.types.is_float_dtype(column):
        return DecisionTreeRegressor(max_leaf_nodes=_MOST_BANDS, min_samples_leaf=_SMALLEST_BAND, random_state=0)
    return DecisionTreeRegressor(random_state=0)


def _as_features(column: pd.Series) -> np.ndarray:
    if pd.api.types.is_float_dtype(column):
        return column.to_numpy()[:, None]
    return pd.get_dummies(column, dummy_na=True).to_numpy(float)
