"""How well scores tell two classes apart, on people whom their model never saw.

Throughout, `people` has a row per recording: person, sex and label, and `site` where sites were left out in turn.
`columns` has the same rows, and a column for each thing that could be a confound.
"""

from collections.abc import Mapping
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd

from vowelscope.common.sex import SEXES, Sex
from vowelscope.networks.evidence import Difference, Discrimination, Report, SeedResult, SizeComparison
from vowelscope.stats.intervals import FEWEST_TO_RESAMPLE, RESAMPLES, auc_interval, interval, person_weights
from vowelscope.stats.metrics import auc, f1, macro_f1
from vowelscope.training.confounds import ConfoundCheck

FEWEST_PER_CLASS = 30
FEWEST_PER_CLASS_AND_SEX = 10
LOWEST_AUC = 0.65
THRESHOLD = 0.5
_CURVE_POINTS = 41
_CALIBRATION_BINS = 5
_HISTOGRAM_BINS = 40
_NARROWEST_HALF_BAND = 0.05


def assess_sizes(
    people: pd.DataFrame,
    scores: Mapping[int, np.ndarray],
    *,
    columns: pd.DataFrame | None = None,
    within_sex: bool = True,
    seed: int = 0,
) -> SizeComparison:
    """`scores` are (recordings, seeds) for each window size, and NaN where a recording is too short."""

    checks: dict[bytes, ConfoundCheck] = {}  # the sizes mostly share their people

    def report_on(rows: np.ndarray, n: int) -> Report:
        if columns is not None and rows.tobytes() not in checks:
            checks[rows.tobytes()] = ConfoundCheck(people[rows], columns[rows], seed=seed)
        return _report(people[rows], scores[n][rows], checks.get(rows.tobytes()), within_sex=within_sex, seed=seed)

    scored = {n: np.isfinite(by_seed).all(1) for n, by_seed in scores.items()}
    usable = [n for n in scores if people["label"][scored[n]].nunique() == 2]
    sizes = {n: replace(report_on(scored[n], n), too_short=int((~scored[n]).sum())) for n in usable}
    untested = [n for n in scores if n not in usable]

    common = np.all([scored[n] for n in usable], 0)
    if not usable or people["label"][common].nunique() < 2:
        return SizeComparison(sizes=sizes, untested=untested)
    same_people = {n: sizes[n] if (scored[n] == common).all() else report_on(common, n) for n in usable}
    means = {str(n): scores[n][common].mean(1) for n in usable}
    differences = paired_differences(people[common], means, seed=seed)
    return SizeComparison(sizes=sizes, same_people=same_people, differences=differences, untested=untested)


def assess(
    people: pd.DataFrame,
    by_seed: np.ndarray,
    *,
    columns: pd.DataFrame | None = None,
    within_sex: bool = True,
    seed: int = 0,
) -> Report:
    """`by_seed` is (recordings, seeds). The score is their mean."""
    check = None if columns is None else ConfoundCheck(people, columns, seed=seed)
    return _report(people, by_seed, check, within_sex=within_sex, seed=seed)


def _report(
    people: pd.DataFrame, by_seed: np.ndarray, check: ConfoundCheck | None, *, within_sex: bool, seed: int
) -> Report:
    truth = people["label"].to_numpy() == 1
    scores = by_seed.mean(1)
    predicted = scores > THRESHOLD
    resampled = _weights(people, seed)
    weights = resampled[0]

    overall = _discrimination(people, scores, resampled)
    by_sex: dict[Sex, Discrimination] = {}
    for sex in SEXES:
        rows = (people["sex"] == sex).to_numpy()
        if rows.any():
            by_sex[sex] = _discrimination(people[rows], scores[rows], resampled[:, rows])

    sites = people.groupby("site").indices if "site" in people else {}
    by_site = {str(site): _discrimination(people.iloc[at], scores[at], resampled[:, at]) for site, at in sites.items()}
    confounds = check.of(scores) if check else []
    holds_within_rivals = all(confound.holds for confound in confounds if confound.rivals)

    women = (people["sex"] == "female").to_numpy()
    sex_known = people["sex"].notna().to_numpy()
    found = weights @ (truth & predicted)
    return Report(
        **vars(overall),
        macro_f1=float(macro_f1(truth, predicted, weights)),
        macro_f1_ci=interval(macro_f1(truth, predicted, resampled)),
        precision=float(found / max(weights @ predicted, 1e-12)),
        recall=float(found / (weights @ truth)),
        f1=float(f1(truth, predicted, weights)),
        confusion=np.bincount(2 * truth + predicted, minlength=4).reshape(2, 2).tolist(),
        seeds=[_seed_result(truth, one_seed, weights) for one_seed in by_seed.T],
        by_sex=by_sex,
        sex_auc=float(auc(women[sex_known], scores[sex_known], weights[sex_known])),
        roc=_roc(truth, scores),
        calibration=_calibration(truth, scores),
        band=_band(truth, scores),
        confounds=confounds,
        by_site=by_site,
        validated=holds_overall(overall) and holds_within_rivals and (holds_within_sex(by_sex) or not within_sex),
    )


def holds_overall(overall: Discrimination) -> bool:
    return min(overall.per_class) >= FEWEST_PER_CLASS and overall.auc_ci[0] >= LOWEST_AUC


def holds_within_sex(by_sex: Mapping[Sex, Discrimination]) -> bool:
    """Or a model that only hears sex would pass wherever one sex is more often depressed."""
    if len(by_sex) < len(SEXES):
        return False
    return all(min(one.per_class) >= FEWEST_PER_CLASS_AND_SEX and one.auc_ci[0] > 0.5 for one in by_sex.values())


def paired_differences(
    people: pd.DataFrame, scores: Mapping[str, np.ndarray], *, seed: int = 0, against: str | None = None
) -> list[Difference]:
    """In AUC and macro F1: between every two of the named scores, or of each from `against`."""
    truth = people["label"].to_numpy() == 1
    weights = _weights(people, seed)
    metrics = {
        "auc": {name: auc(truth, values, weights) for name, values in scores.items()},
        "macro_f1": {name: macro_f1(truth, values > THRESHOLD, weights) for name, values in scores.items()},
    }
    pairs = [(against, name) for name in scores if name != against] if against else list(combinations(scores, 2))
    enough_people = min(people_per_class(people)) >= FEWEST_TO_RESAMPLE
    differences = []
    for metric, resampled in metrics.items():
        for first, second in pairs:
            difference = resampled[second] - resampled[first]
            corrected_level = 1 - 0.05 / (len(pairs) * len(metrics))
            low, high = interval(difference, corrected_level)
            row = Difference(
                metric=metric,
                first=first,
                second=second,
                difference=float(difference[0]),
                ci=interval(difference),
                beyond_noise=enough_people and (low > 0 or high < 0),
            )
            differences.append(row)
    return differences


def people_per_class(people: pd.DataFrame) -> list[int]:
    return [people["person"][people["label"] == label].nunique() for label in (0, 1)]


def _weights(people: pd.DataFrame, seed: int) -> np.ndarray:
    # Among many people the intervals are narrow, and fewer resamples place them as well.
    resamples = max(300, min(RESAMPLES, 600_000 // len(people)))
    return person_weights(people["person"].to_numpy(str), seed=seed, resamples=resamples)


def _discrimination(people: pd.DataFrame, scores: np.ndarray, resampled: np.ndarray) -> Discrimination:
    truth = people["label"].to_numpy() == 1
    aucs = auc(truth, scores, resampled)
    per_class = people_per_class(people)
    return Discrimination(
        auc=float(aucs[0]),
        auc_ci=auc_interval(aucs, per_class),
        people=people["person"].nunique(),
        per_class=per_class,
        histograms=[_histogram(scores[side], resampled[0, side]) for side in (~truth, truth)],
    )


def _histogram(scores: np.ndarray, weights: np.ndarray) -> list[float]:
    counts, _ = np.histogram(scores, _HISTOGRAM_BINS, range=(0, 1), weights=weights)
    return counts.round(2).tolist()


def _seed_result(truth: np.ndarray, scores: np.ndarray, weights: np.ndarray) -> SeedResult:
    return SeedResult(
        auc=float(auc(truth, scores, weights)), macro_f1=float(macro_f1(truth, scores > THRESHOLD, weights))
    )


def _roc(truth: np.ndarray, scores: np.ndarray) -> list[list[float]]:
    cuts = np.array([np.inf, *np.quantile(scores, np.linspace(1, 0, _CURVE_POINTS))])
    called_positive = scores >= cuts[:, None]
    return [called_positive[:, side].mean(1).round(3).tolist() for side in (~truth, truth)]


def _calibration(truth: np.ndarray, scores: np.ndarray) -> list[list[float]]:
    bins = np.array_split(scores.argsort(), min(_CALIBRATION_BINS, len(scores)))
    return [[float(values[rows].mean()) for rows in bins] for values in (scores, truth)]


def _band(truth: np.ndarray, scores: np.ndarray) -> list[float]:
    """Scores between these get no verdict: at most a tenth of either class lies beyond the other's edge."""
    low = np.quantile(scores[truth], 0.1)
    high = np.quantile(scores[~truth], 0.9)
    middle = (low + high) / 2
    half = max((high - low) / 2, _NARROWEST_HALF_BAND)
    return [float(middle - half), float(middle + half)]
