"""Which people are tested together. A person's recordings always share a fold."""

from dataclasses import dataclass, replace
from typing import Literal

import pandas as pd

from vowelscope.common.errors import VowelscopeError
from vowelscope.networks.roster import NEVER_HELD_OUT
from vowelscope.research.columns import column_named, column_names, column_text
from vowelscope.research.sample import Sample, Target
from vowelscope.training.assessment import people_per_class
from vowelscope.training.linear import person_folds

FEWEST_PEOPLE_PER_CLASS = 3
_FEWEST_PEOPLE_FOR_A_SCORE = 8
_MOST_SITES = 20


@dataclass(frozen=True, kw_only=True)
class Split:
    split: Literal["folds", "official"] = "folds"
    folds: int = 5
    leave_out: str | None = None  # a column such as site, each of whose groups is then a fold
    seed: int = 0


def with_folds(sample: Sample, target: Target, split: Split) -> Sample:
    """With each recording's `fold`, and the fold's `site` if sites are left out.

    Raises:
        VowelscopeError: There are too few people, or the study lacks the column that the split needs.
    """
    if split.folds < 2:
        raise VowelscopeError("One fold leaves nobody to test on; use two folds or more.")
    if split.leave_out and split.split == "official":
        raise VowelscopeError("The official split and leaving out a site exclude each other; choose one of them.")
    _require_people(sample, target)
    if split.leave_out:
        sample = _by_site(sample, column_named(sample.rows, split.leave_out))
    elif split.split == "official":
        sample = _official(sample)
    else:
        folds = person_folds(sample.rows, min(split.folds, sample.people), split.seed)
        sample = replace(sample, rows=sample.rows.assign(fold=folds))
    if target.classes:
        _require_both_classes_to_train_on(sample.rows)
    return sample


def _official(sample: Sample) -> Sample:
    """Trains on `train` and tests on `dev`. A person with a recording in `train` is never tested."""
    if "split" in column_names(sample.rows):
        parts = column_text(sample.rows, "split")
        sample = sample.keeping(parts.isin(["train", "dev"]), "in neither the train nor the dev split")
        trained_on = sample.rows["person"].isin(sample.rows["person"][parts == "train"])
        if trained_on.nunique() == 2:
            return replace(sample, rows=sample.rows.assign(fold=trained_on.map({True: NEVER_HELD_OUT, False: 0})))
    raise VowelscopeError("The study has no official split; add a `split` column that says train or dev.")


def _by_site(sample: Sample, column: str) -> Sample:
    sites = column_text(sample.rows, column).astype("str")
    sample = sample.keeping(sites.notna(), f"without a value of {column}")
    sites_of_person = sites.groupby(sample.rows["person"]).transform("nunique")
    sample = sample.keeping(sites_of_person == 1, f"of people with more than one {column}")
    sites = sites[sample.rows.index]
    if not 2 <= sites.nunique() <= _MOST_SITES:
        raise VowelscopeError(
            f"`{column}` does not part the people into 2 to {_MOST_SITES} groups; leave out a column such as site."
        )
    return replace(sample, rows=sample.rows.assign(fold=pd.factorize(sites, sort=True)[0], site=sites))


def _require_people(sample: Sample, target: Target) -> None:
    if not target.classes and sample.people < _FEWEST_PEOPLE_FOR_A_SCORE:
        raise VowelscopeError(
            f"This takes {_FEWEST_PEOPLE_FOR_A_SCORE} people with a value of {target.name}, and the study has "
            f"{sample.people}; label more recordings."
        )
    for group, count in zip(target.classes, people_per_class(sample.rows), strict=False):  # a score has none
        if count < FEWEST_PEOPLE_PER_CLASS:
            raise VowelscopeError(
                f"The study has fewer than {FEWEST_PEOPLE_PER_CLASS} people in the class “{group}”; "
                f"label {FEWEST_PEOPLE_PER_CLASS - count} more."
            )


def _require_both_classes_to_train_on(rows: pd.DataFrame) -> None:
    for fold, held_out in rows[rows["fold"] != NEVER_HELD_OUT].groupby("fold"):
        if rows["label"][rows["fold"] != fold].nunique() < 2:
            who = f"“{held_out['site'].iloc[0]}”" if "site" in rows else "the people who are tested"
            raise VowelscopeError(
                f"Without {who}, only one class is left to train on, so the label cannot be told from where a "
                "recording belongs; add people of the other class."
            )
    if rows["label"][rows["fold"] != NEVER_HELD_OUT].nunique() < 2:
        raise VowelscopeError("The people held out for testing are all of one class; add recordings, or use folds.")
