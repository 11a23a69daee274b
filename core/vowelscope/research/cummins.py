"""Cummins et al.'s Table 1 on a study."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from vowelscope.common.errors import VowelscopeError
from vowelscope.common.plain_data import plain
from vowelscope.common.progress import Progress, part, silent
from vowelscope.research.accounts import Account, keep_result, prediction_table
from vowelscope.research.papers import TABLE_1
from vowelscope.research.sample import Sample, Target
from vowelscope.study import features
from vowelscope.study.copies import refuse_shared_sound
from vowelscope.study.store import Study
from vowelscope.study.store.frames import FORMANT_TERMS
from vowelscope.training.assessment import people_per_class
from vowelscope.training.formant_classifiers import FORMANTS, SystemScore, compare_systems

_FEWEST_PEOPLE_PER_CLASS = 4
_COVERED_SHARE = 0.8


@dataclass(frozen=True)
class Table1Settings:
    target: str
    seed: int


@dataclass(frozen=True)
class Table1:
    rows: list[SystemScore]
    classes: list[str]
    recordings: int
    left_out: int
    missing_features: list[str]
    settings: Table1Settings
    account: Account | None = None  # an older Vowelscope stored none, and took F1 as a mean over folds


def cummins(study: Study, *, target: str = "depression", seed: int = 0, progress: Progress = silent) -> dict[str, Any]:
    """Runs Cummins et al.'s classifiers with each feature set that most labelled recordings have.

    Returns:
        The fields of `Table1`, and in `explanations` each recording's out-of-fold decision as a sum over vowels and
        formants.

    Raises:
        VowelscopeError: The target is not two groups, or too few people have audio and a sex.
    """
    sample, goal = Sample.of(study).labelled(target, scores=False)
    if goal.name == "sex":
        raise VowelscopeError("Gender-dependent classifiers cannot tell sex; choose another target.")
    sample = sample.with_audio()
    sample = sample.keeping(sample.rows["sex"].notna(), "without a sex")
    _require_people(sample, goal)
    refuse_shared_sound(study, sample.rows["key"])

    ids = sample.rows.index.tolist()
    found = {
        "eGeMAPS": features.egemaps(study, ids, part(progress, 0, 2)),
        "COVAREP": features.covarep(study, ids),
        FORMANTS: features.formants(study, sample.with_vowels().rows.index.tolist()),
    }
    usable = {name: table for name, table in found.items() if len(table) >= _COVERED_SHARE * len(ids)}
    for name, table in usable.items():
        sample = sample.keeping(pd.Series(True, table.index), f"without comparable features of the set {name}")
    _require_people(sample, goal)

    tables = {name: table.loc[sample.rows.index] for name, table in usable.items()}
    systems = compare_systems(sample.rows, tables, seed=seed, progress=part(progress, 1, 2))
    result = Table1(
        rows=[replace(score, paper=_in_the_paper(score)) for score in systems.scores],
        classes=goal.classes,
        recordings=len(sample.rows),
        left_out=sum(len(omission.keys) for omission in sample.left_out),
        missing_features=[name for name in found if name not in usable],
        settings=Table1Settings(goal.name, seed),
        account=Account.of(sample),
    )
    decisions = {f"{system.features}, gender-{system.gender}": values for system, values in systems.decisions.items()}
    predictions = prediction_table(replace(sample, rows=sample.rows.assign(fold=systems.folds)), decisions)
    if not study.read_only:
        _keep_terms(study, systems.terms, sample.rows["key"])
    values = keep_result(study, "Cummins et al.", result, sample, predictions)
    return values | {"explanations": plain(systems.terms.to_dict("index"))}


def _require_people(sample: Sample, target: Target) -> None:
    for group, count in zip(target.classes, people_per_class(sample.rows), strict=True):
        if count < _FEWEST_PEOPLE_PER_CLASS:
            raise VowelscopeError(
                f"This needs audio and the sex of {_FEWEST_PEOPLE_PER_CLASS} people or more in each class, and "
                f"“{group}” has {count}; add {_FEWEST_PEOPLE_PER_CLASS - count} more."
            )


def _in_the_paper(score: SystemScore) -> Sequence[float] | None:
    return TABLE_1.get((score.features, score.gender), {}).get(score.group)


def _keep_terms(study: Study, terms: pd.DataFrame, keys: pd.Series) -> None:
    with study.writing():
        study.frames.drop_everywhere(FORMANT_TERMS)
        study.frames.scatter(FORMANT_TERMS, terms.rename(index=keys))
