"""Labelled recordings, and how they are split by person."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vowelscope.networks.roster import Identity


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
    site: str | None = None  # where each site is left out in turn


def folds_by_person(persons: Sequence[str], strata: Sequence[object], *, count: int, seed: int) -> dict[str, int]:
    """Deals people out in turn, stratum by stratum, so that the folds are alike in label and sex."""
    seen: dict[str, set[str]] = {}
    for person, stratum in zip(persons, strata, strict=True):
        seen.setdefault(person, set()).add(str(stratum))
    shuffled = np.random.default_rng(seed).permutation(sorted(seen)).tolist()
    by_stratum = sorted(shuffled, key=lambda person: sorted(seen[person]))
    return {person: turn % count for turn, person in enumerate(by_stratum)}


def shuffled_by_person(persons: np.ndarray, labels: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Labels with nothing to find, but with the study's own design. `persons` are numbered from 0.

    Those who have one label trade it with each other. Those who have both have them swapped, or not, by a coin.
    """
    shares = np.bincount(persons, labels) / np.bincount(persons)
    steady = (shares == 0) | (shares == 1)
    shares[steady] = rng.permutation(shares[steady])
    swapped = rng.random(len(shares)) < 0.5
    return np.where(steady[persons], shares[persons], labels != swapped[persons]).astype(int)
