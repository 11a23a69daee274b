"""Which windows a depression CNN trains on: the paper's recipe (Algorithm 1) and the stable one."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from vowelscope.training.examples import Example

BATCH = 16
PERTURBED_VALUE = 0.001
PERTURBED = -1  # the row that stands for a replaced utterance
_FEWEST_STABLE_STEPS = 200


@dataclass(frozen=True)
class Recipe:
    name: Literal["stable", "paper"] = "stable"
    perturb: bool = True
    remove_sex: bool = True


class Augmentation(NamedTuple):
    """Algorithm 1's pos, neg, p and r, and the epochs."""

    positives: int
    negatives: int
    perturbed: int
    protected: int
    epochs: int


def augmentation_for(n: int) -> Augmentation:
    """The authors' settings for 10, 21 and 42; any other n scales those of the nearest."""
    base, (positives, negatives, perturbed, epochs) = (
        (42, (8, 4, 6, 15)) if n >= 32 else (21, (16, 8, 2, 8)) if n >= 16 else (10, (32, 16, 1, 10))
    )
    return Augmentation(positives, negatives, max(1, round(perturbed * n / base)), n // 2, epochs)


def step_count(labels: np.ndarray, n: int, recipe: Recipe) -> int:
    settings = augmentation_for(n)
    steps = -(-int(np.where(labels, settings.positives, settings.negatives).sum()) // BATCH) * settings.epochs
    return max(steps, _FEWEST_STABLE_STEPS) if recipe.name == "stable" else steps


def draw_windows(
    examples: Sequence[Example], n: int, recipe: Recipe, *, steps: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Rows of the examples' joined embeddings, (steps, batch, n), and each window's label."""
    settings, labels, needed = augmentation_for(n), np.array([e.label for e in examples]), steps * BATCH
    if recipe.name == "paper":
        owners = np.repeat(np.arange(len(examples)), np.where(labels, settings.positives, settings.negatives))
        order = np.concatenate([rng.permutation(len(owners)) for _ in range(-(-needed // len(owners)))])[:needed]
    else:
        owners, order = rng.choice(len(examples), needed, p=balanced_chances(examples)), np.arange(needed)
    lengths = np.array([len(example.embeddings) for example in examples])
    starts = (lengths.cumsum() - lengths)[owners] + rng.integers(lengths[owners] - n + 1)
    rows = starts[:, None] + np.arange(n)
    if recipe.perturb:
        saliency = np.concatenate([example.saliency for example in examples])[rows]
        rows[perturbation_mask(saliency, settings, rng)] = PERTURBED
    return rows[order].reshape(steps, BATCH, n), labels[owners[order]].reshape(steps, BATCH)


def perturbation_mask(saliency: np.ndarray, settings: Augmentation, rng: np.random.Generator) -> np.ndarray:
    """In each window (row), p random utterances from outside the r most salient."""
    protected = (-saliency).argsort(1).argsort(1) < settings.protected
    return (rng.random(saliency.shape) + protected).argsort(1).argsort(1) < settings.perturbed


def balanced_chances(examples: Sequence[Example]) -> np.ndarray:
    """Equal for each label, within it for each sex, and within that for each person."""
    recordings = Counter((e.label, e.sex, e.person) for e in examples)
    people = Counter(key[:2] for key in recordings)
    sexes = Counter(key[0] for key in people)
    shares = np.array(
        [sexes[e.label] * people[e.label, e.sex] * recordings[e.label, e.sex, e.person] for e in examples]
    )
    return 1 / shares / (1 / shares).sum()
