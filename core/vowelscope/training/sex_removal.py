"""Removes from the embeddings what a linear model could learn of sex (least-squares concept erasure)."""

from collections.abc import Sequence

import numpy as np

from vowelscope.common.sex import SEXES
from vowelscope.training.examples import Example


def sex_eraser(examples: Sequence[Example]) -> tuple[np.ndarray, np.ndarray]:
    """(matrix, shift) after which women and men have the same mean; the identity without both sexes.

    It is one map for everyone, so scoring a recording does not need its sex.
    """
    size = examples[0].embeddings.shape[1]
    means = [[e.embeddings.mean(0) for e in examples if e.sex == sex] for sex in SEXES]
    if not all(means):
        return np.eye(size), np.zeros(size)
    women, men = (np.mean(group, 0, dtype=float) for group in means)
    covariance = np.cov(np.concatenate([example.embeddings for example in examples]).T)
    ridge = np.eye(size) * np.trace(covariance) / size / 100
    gap = women - men
    reader = np.linalg.solve(covariance + ridge, gap)  # the direction that tells the sexes apart best
    erased = np.outer(reader / (reader @ gap), gap)
    midpoint = (women + men) / 2
    return np.eye(size) - erased, midpoint @ erased
