"""Labelled recordings, and how they are split by person."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vowelscope.common.errors import VowelscopeError
from vowelscope.networks.roster import NEVER_HELD_OUT, Identity


@dataclass(frozen=True)
class Example:
    id: str
    person: str
    sex: str | None
    label: int
    embeddings: np.ndarray  # (utterances, width)
    saliency: np.ndarray
    split: str | None = None  # the corpus's own: train or dev
    identity: Identity = Identity()


def folds_by_person(persons: Sequence[str], strata: Sequence[object], *, count: int, seed: int) -> dict[str, int]:
    """Deals people out in turn, stratum by stratum, so that the folds are alike in label and sex."""
    seen: dict[str, set[str]] = {}
    for person, stratum in zip(persons, strata, strict=True):
        seen.setdefault(person, set()).add(str(stratum))
    shuffled = np.random.default_rng(seed).permutation(sorted(seen)).tolist()
    by_stratum = sorted(shuffled, key=lambda person: sorted(seen[person]))
    return {person: turn % count for turn, person in enumerate(by_stratum)}


def official_folds(examples: Sequence[Example]) -> dict[str, int]:
    """Trains on `train` and tests on `dev`. A person with a recording in `train` is never tested."""
    folds = {example.person: 0 for example in examples if example.split == "dev"}
    folds |= {example.person: NEVER_HELD_OUT for example in examples if example.split == "train"}
    if len(set(folds.values())) < 2:
        raise VowelscopeError("The study has no official split; add a `split` column that says train or dev.")
    return folds
