"""How well scores tell two classes apart, on people whom their model never saw."""

from collections.abc import Mapping
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from vowelscope.common.sex import SEXES
from vowelscope.stats.intervals import FEWEST_TO_RESAMPLE, RESAMPLES, auc_interval, interval, person_weights
from vowelscope.stats.metrics import auc, f1, macro_f1

FEWEST_PER_CLASS, FEWEST_PER_CLASS_AND_SEX = 30, 10
LOWEST_AUC = 0.65
THRESHOLD = 0.5
_CURVE_POINTS = 41
_CALIBRATION_BINS = 5
_NARROWEST_HALF_BAND = 0.05


def assess_sizes(
    people: pd.DataFrame, scores: Mapping[int, np.ndarray], *, within_sex: bool = True, seed: int = 0
) -> dict[str, Any]:
    """`people` has a row per recording: person, sex, label. `scores` are (recordings, seeds), NaN where too short."""
    scored = {n: np.isfinite(by_seed).all(1) for n, by_seed in scores.items()}
    usable = [n for n in scores if people["label"][scored[n]].nunique() == 2]
    reports = {n: assess(people[scored[n]], scores[n][scored[n]], within_sex=within_sex, seed=seed) for n in usable}
    common = np.all([scored[n] for n in usable], 0)
    result: dict[str, Any] = {
        "sizes": {str(n): report | {"too_short": int((~scored[n]).sum())} for n, report in reports.items()}
    }
    if not usable or people["label"][common].nunique() < 2:
        return result
    shared = {
        str(n): reports[n]
        if (scored[n] == common).all()
        else assess(people[common], scores[n][common], within_sex=within_sex, seed=seed)
        for n in usable
    }
    means = {str(n): scores[n][common].mean(1) for n in usable}
    return result | {"same_people": shared, "differences": paired_differences(people[common], means, seed=seed)}


def assess(people: pd.DataFrame, by_seed: np.ndarray, *, within_sex: bool = True, seed: int = 0) -> dict[str, Any]:
    truth, scores, weights = people["label"].to_numpy() == 1, by_seed.mean(1), _weights(people, seed)
    predicted, own = scores > THRESHOLD, weights[0]
    aucs, women = auc(truth, scores, weights), (people["sex"] == "female").to_numpy()
    known = people["sex"].notna().to_numpy()
    report = _discrimination(people, aucs) | {
        "macro_f1": float(macro_f1(truth, predicted, own)),
        "macro_f1_ci": interval(macro_f1(truth, predicted, weights)),
        "precision": own @ (truth & predicted) / max(own @ predicted, 1e-12),
        "recall": own @ (truth & predicted) / (own @ truth),
        "f1": float(f1(truth, predicted, own)),
        "confusion": [[int(((truth == t) & (predicted == p)).sum()) for p in (0, 1)] for t in (0, 1)],
        "seeds": [
            {"auc": float(auc(truth, s, own)), "macro_f1": float(macro_f1(truth, s > THRESHOLD, own))}
            for s in by_seed.T
        ],
        "by_sex": {
            sex: _discrimination(people[rows], auc(truth[rows], scores[rows], weights[:, rows]))
            for sex in SEXES
            if (rows := (people["sex"] == sex).to_numpy()).any()
        },
        "sex_auc": float(auc(women[known], scores[known], own[known])),
        "roc": _roc(truth, scores),
        "calibration": _calibration(truth, scores),
        "band": _band(truth, scores),
    }
    return report | {"validated": is_validated(report, within_sex=within_sex)}


def is_validated(report: Mapping[str, Any], *, within_sex: bool = True) -> bool:
    """Within each sex too, or a model that only hears sex would pass wherever one sex is more often depressed."""
    overall = min(report["per_class"]) >= FEWEST_PER_CLASS and report["auc_ci"][0] >= LOWEST_AUC
    parts = [report["by_sex"].get(sex) for sex in SEXES]
    each = all(p and min(p["per_class"]) >= FEWEST_PER_CLASS_AND_SEX and p["auc_ci"][0] > 0.5 for p in parts)
    return bool(overall and (each or not within_sex))


def paired_differences(
    people: pd.DataFrame, scores: Mapping[str, np.ndarray], *, seed: int = 0, against: str | None = None
) -> list[dict[str, Any]]:
    """The second's AUC and macro F1 less the first's. `beyond_noise` allows for the number of comparisons."""
    truth, weights = people["label"].to_numpy() == 1, _weights(people, seed)
    metrics = {"auc": {name: auc(truth, s, weights) for name, s in scores.items()}}
    metrics["macro_f1"] = {name: macro_f1(truth, s > THRESHOLD, weights) for name, s in scores.items()}
    pairs = [(against, name) for name in scores if name != against] if against else list(combinations(scores, 2))
    rows, enough = [], min(people_per_class(people)) >= FEWEST_TO_RESAMPLE
    for metric, values in metrics.items():
        for first, second in pairs:
            difference = values[second] - values[first]
            low, high = interval(difference, 1 - 0.05 / len(pairs) / len(metrics))
            rows.append(
                {"metric": metric, "first": first, "second": second, "difference": difference[0]}
                | {"ci": interval(difference), "beyond_noise": enough and bool(low > 0 or high < 0)}
            )
    return rows


def people_per_class(people: pd.DataFrame) -> list[int]:
    return [people["person"][people["label"] == label].nunique() for label in (0, 1)]


def _weights(people: pd.DataFrame, seed: int) -> np.ndarray:
    # Among many people the intervals are narrow, and fewer resamples place them as well.
    return person_weights(
        people["person"].to_numpy(str), seed=seed, resamples=max(300, min(RESAMPLES, 600_000 // len(people)))
    )


def _discrimination(people: pd.DataFrame, aucs: np.ndarray) -> dict[str, Any]:
    per_class = people_per_class(people)
    return {
        "auc": float(aucs[0]),
        "auc_ci": auc_interval(aucs, per_class),
        "people": people["person"].nunique(),
        "per_class": per_class,
    }


def _roc(truth: np.ndarray, scores: np.ndarray) -> list[list[float]]:
    cuts = [np.inf, *np.quantile(scores, np.linspace(1, 0, _CURVE_POINTS))]
    return [[round(float((scores[side] >= cut).mean()), 3) for cut in cuts] for side in (~truth, truth)]


def _calibration(truth: np.ndarray, scores: np.ndarray) -> list[list[float]]:
    bins = np.array_split(scores.argsort(), min(_CALIBRATION_BINS, len(scores)))
    return [[float(values[rows].mean()) for rows in bins] for values in (scores, truth)]


def _band(truth: np.ndarray, scores: np.ndarray) -> list[float]:
    """Scores between these get no verdict: at most a tenth of either class lies beyond the other's edge."""
    low, high = np.quantile(scores[truth], 0.1), np.quantile(scores[~truth], 0.9)
    middle, half = (low + high) / 2, max((high - low) / 2, _NARROWEST_HALF_BAND)
    return [float(middle - half), float(middle + half)]
