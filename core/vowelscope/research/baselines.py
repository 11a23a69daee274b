"""One table of baselines: every family of features on the same people and the same folds."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd

from vowelscope.common.errors import NoWordsError, VowelscopeError
from vowelscope.common.progress import Progress, part, silent
from vowelscope.inputs.feature_table import read_features
from vowelscope.inputs.files import UserFile
from vowelscope.research.accounts import Account, keep_result, prediction_table
from vowelscope.research.families import FAMILIES
from vowelscope.research.results import Design
from vowelscope.research.sample import Omission, Sample, Target
from vowelscope.research.splits import Split, with_folds
from vowelscope.stats.intervals import FEWEST_TO_RESAMPLE, auc_interval, interval, person_weights
from vowelscope.stats.metrics import auc, concordance, mean_absolute_error
from vowelscope.study.copies import refuse_shared_sound
from vowelscope.study.store import Study
from vowelscope.training.assessment import people_per_class
from vowelscope.training.linear import predict_groups, predict_score

type Interval = tuple[float, float]

MEAN = "mean"
OWN = "own"
CNNS: dict[str, Literal["paper", "stable"]] = {"cnn-paper": "paper", "cnn-stable": "stable"}
COVERED_SHARE = 0.8  # of the recordings; the others are given the training folds' average
_USUAL_WINDOW = 10


@dataclass(frozen=True, kw_only=True)
class Comparison(Split):
    target: str = "depression"
    groups: tuple[str, ...] = ()
    features: tuple[str, ...] = ()  # none is all
    own: str | None = None  # the path of a table
    against: str | None = None
    n: int | None = None  # the CNNs' window


@dataclass(frozen=True)
class Baseline:
    """Groups have an AUC, and a score has an MAE and a CCC. A family that cannot run has a `reason` instead."""

    features: str
    auc: float | None = None
    auc_ci: Interval | None = None
    mae: float | None = None
    mae_ci: Interval | None = None
    ccc: float | None = None
    ccc_ci: Interval | None = None
    difference: float | None = None  # its AUC or MAE less that of the row that all are set against, paired
    difference_ci: Interval | None = None
    beyond_noise: bool | None = None  # the difference, allowing for their number; None with too few people
    by_site: dict[str, float | None] = field(default_factory=dict)  # AUC or MAE, where sites were left out
    lacking: int = 0  # recordings without these features
    reason: str | None = None


@dataclass(frozen=True)
class Baselines:
    rows: list[Baseline]
    target: Target
    people: int  # who were tested
    tested: list[int]  # of them, those in each class, or all
    lacking: list[Omission]
    settings: Comparison
    account: Account

    @property
    def table(self) -> pd.DataFrame:
        """A row per family, with the fields of `Baseline`."""
        return pd.DataFrame(map(asdict, self.rows))


class _CannotRunError(Exception):
    """The message is the row's reason."""


def baselines(
    study: Study,
    target: str = "depression",
    *,
    groups: Sequence[str] = (),
    features: Sequence[str] = (),
    own: str | Path | UserFile | None = None,
    against: str | None = None,
    n: int | None = None,
    split: Literal["folds", "official"] = "folds",
    folds: int = 5,
    leave_out: str | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> Baselines:
    """Cross-validates each family of features by person, and keeps the result and its predictions in the study.

    Args:
        target: `depression`, `phq`, `sex`, or a label column of groups or numbers.
        groups: The two groups to tell apart, where the target has more.
        features: The families to run; by default all.
        own: A table of further features, with the recordings' names under `id`.
        against: The family that the others are compared with: by default `demographics`, or `mean` for a score.
        n: The CNNs' window: by default 10 utterances, or fewer where recordings are short.
        leave_out: A column such as `site`, each of whose groups is tested by a model of the others.

    Raises:
        VowelscopeError: A column, family or table is unknown or unreadable, or there are too few people.
    """
    settings = Comparison(
        target=target,
        groups=tuple(groups),
        features=tuple(features),
        own=_path_of(own),
        against=against,
        n=n,
        split=split,
        folds=folds,
        leave_out=leave_out,
        seed=seed,
    )
    sample, goal = Sample.of(study).labelled(target, groups)
    sample = with_folds(sample, goal, settings)
    names = _families(settings, goal)
    refuse_shared_sound(study, sample.rows["key"])
    settings = replace(settings, target=goal.name, n=n or _window_for(sample.rows["utterances"]))

    tables = {MEAN: pd.DataFrame({"nothing": 0.0}, sample.rows.index)}
    if own:
        tables[OWN] = _own_features(sample, goal, own)

    predictions = {}
    rows = {}
    lacking = []
    for index, name in enumerate(names):
        its_progress = part(progress, index, len(names))
        its_progress(f"Fitting {name}", 0)
        try:
            if name in CNNS:
                predictions[name], has_it = _predict_by_cnn(study, sample, goal, name, settings, its_progress)
            else:
                table = tables[name] if name in tables else FAMILIES[name].read(study, sample, goal, its_progress)
                predictions[name], has_it = _predict(sample.rows, goal, name, table, settings.seed)
        except (_CannotRunError, NoWordsError) as error:
            rows[name] = Baseline(name, reason=str(error))
        else:
            rows[name] = Baseline(name, lacking=int((~has_it).sum()))
            if not has_it.all():
                lacking.append(Omission(name, sample.rows["key"][~has_it].tolist()))

    settings = replace(settings, against=_reference(settings, [name for name in names if name in predictions]))
    tested = sample.rows["fold"].to_numpy() >= 0
    people = sample.rows[tested]
    rows |= _assessed(rows, people, goal, {name: values[tested] for name, values in predictions.items()}, settings)
    result = Baselines(
        rows=[rows[name] for name in names],
        target=goal,
        people=people["person"].nunique(),
        tested=_head_count(people, goal),
        lacking=lacking,
        settings=settings,
        account=Account.of(sample),
    )
    keep_result(study, "baselines", result, sample, prediction_table(sample, predictions))
    return result


def _path_of(own: str | Path | UserFile | None) -> str | None:
    if isinstance(own, UserFile):
        return own.name
    return str(Path(own).resolve()) if own else None


def _families(settings: Comparison, target: Target) -> list[str]:
    known = [*FAMILIES, *CNNS]
    optional = [MEAN] if not target.classes else []
    own = [OWN] if settings.own else []
    for name in filter(None, [*settings.features, settings.against]):
        if name not in [*optional, *known, *own]:
            raise VowelscopeError(f"There are no features named {name}; choose from: {', '.join(known + own)}.")
    wanted = {*(settings.features or known), settings.against}
    return [*optional, *(name for name in known if name in wanted), *own]


def _window_for(utterances: pd.Series) -> int:
    """From the recordings' lengths alone, and so blind to the labels."""
    reached_by_most = utterances.quantile(1 - COVERED_SHARE, interpolation="lower")
    return int(np.clip(reached_by_most, 2, _USUAL_WINDOW))


def _predict(
    people: pd.DataFrame, target: Target, name: str, table: pd.DataFrame, seed: int
) -> tuple[np.ndarray, pd.Series]:
    """Each recording's out-of-fold prediction, and whether it has the features."""
    table = table.reindex(people.index)
    has_it = table.notna().any(axis=1)
    _require_most(has_it, FAMILIES[name].needs if name in FAMILIES else "a row in the table")
    predict = predict_groups if target.classes else predict_score
    return predict(people, table.to_numpy(float), people["fold"].to_numpy(), seed), has_it


def _predict_by_cnn(
    study: Study, sample: Sample, target: Target, name: str, settings: Comparison, progress: Progress
) -> tuple[np.ndarray, pd.Series]:
    if not target.classes:
        raise _CannotRunError("The CNN tells two groups apart, and this target is a score.")
    from vowelscope.research.model_training import cnn_scores

    n = settings.n or _USUAL_WINDOW
    has_it = sample.rows["utterances"] >= n
    _require_most(has_it, f"{n} utterances")
    if any(sample.rows["label"][has_it & (sample.rows["fold"] != fold)].nunique() < 2 for fold in _folds_in(sample)):
        raise _CannotRunError(f"Too few recordings of each class have {n} utterances.")
    design = Design(target=target.name, sizes=(n,), recipe=CNNS[name], seed=settings.seed)
    scores = pd.Series(cnn_scores(study, sample, design, progress)[n], sample.rows.index)
    return scores.fillna(scores.mean()).where(sample.rows["fold"] >= 0).to_numpy(), has_it


def _folds_in(sample: Sample) -> set[int]:
    return {fold for fold in sample.rows["fold"] if fold >= 0}


def _own_features(sample: Sample, target: Target, own: str | Path | UserFile) -> pd.DataFrame:
    answers = [target.name, "label"]
    if target.name in ("depression", "phq"):
        answers += ["depression", "depressed", "phq", "phq8", "phq9", "phq8_score", "phq9_score", "phq8_binary"]
    file = own if isinstance(own, UserFile) else UserFile.read(Path(own))
    return read_features(file, sample.rows.index.tolist(), answers)


def _require_most(has_it: pd.Series, needs: str) -> None:
    if not has_it.any():
        raise _CannotRunError(f"No recording has {needs}.")
    if has_it.mean() < COVERED_SHARE:
        raise _CannotRunError(
            f"Only {has_it.sum()} of {len(has_it)} recordings have {needs}, and it takes {COVERED_SHARE:.0%}."
        )


def _reference(settings: Comparison, ran: Sequence[str]) -> str | None:
    """The one asked for if it ran, and otherwise the first, which is the simplest."""
    return settings.against if settings.against in ran else next(iter(ran), None)


def _head_count(people: pd.DataFrame, target: Target) -> list[int]:
    if not target.classes:
        return [people["person"].nunique()]
    return people_per_class(people)


def _assessed(
    rows: Mapping[str, Baseline],
    people: pd.DataFrame,
    target: Target,
    predictions: Mapping[str, np.ndarray],
    settings: Comparison,
) -> dict[str, Baseline]:
    """Every row is resampled with the same draws of people, which is what pairs the differences."""
    labels = people["label"].to_numpy()
    weights = person_weights(people["person"].to_numpy(str), seed=settings.seed)
    head_count = _head_count(people, target)
    metric = auc if target.classes else mean_absolute_error
    resampled = {name: metric(labels, values, weights) for name, values in predictions.items()}

    assessed = {}
    for name, values in resampled.items():
        row = rows[name]
        if target.classes:
            row = replace(row, auc=float(values[0]), auc_ci=_pair(auc_interval(values, head_count)))
        else:
            agreement = concordance(labels, predictions[name], weights)
            row = replace(row, mae=float(values[0]), mae_ci=_pair(interval(values)))
            row = replace(row, ccc=float(agreement[0]), ccc_ci=_pair(interval(agreement)))
        if settings.against and name != settings.against:
            difference = values - resampled[settings.against]
            low, high = interval(difference, 1 - 0.05 / (len(resampled) - 1))
            beyond_noise = (low > 0 or high < 0) if min(head_count) >= FEWEST_TO_RESAMPLE else None
            row = replace(row, difference=float(difference[0]), difference_ci=_pair(interval(difference)))
            row = replace(row, beyond_noise=beyond_noise)
        if settings.leave_out:
            for site, at in people.groupby("site").indices.items():
                value = metric(labels[at], predictions[name][at], weights[0, at])
                row.by_site[str(site)] = float(value) if np.isfinite(value) else None
        assessed[name] = row
    return assessed


def _pair(ends: Sequence[float]) -> Interval:
    low, high = ends
    return low, high
