"""Which windows a depression CNN trains on: the paper's recipe (Algorithm 1) and the stable one."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vowelscope.networks.card import Recipe
from vowelscope.training.examples import Example

BATCH = 16
PERTURBED_VALUE = 0.001
PERTURBED = -1  # the row that stands for a replaced utterance
_FEWEST_STABLE_STEPS = 200


class Augmentation(NamedTuple):
    """Algorithm 1's pos, neg, p and r, and the epochs."""

    positives: int
    negatives: int
    perturbed: int
    protected: int
    epochs: int


_AUTHORS_SETTINGS = {
    10: Augmentation(positives=32, negatives=16, perturbed=1, protected=5, epochs=10),
    21: Augmentation(positives=16, negatives=8, perturbed=2, protected=10, epochs=8),
    42: Augmentation(positives=8, negatives=4, perturbed=6, protected=21, epochs=15),
}


def augmentation_for(n: int) -> Augmentation:
    """The authors' settings for 10, 21 and 42; any other n scales those of the nearest."""
    nearest = min(_AUTHORS_SETTINGS, key=lambda size: abs(size - n))
    settings = _AUTHORS_SETTINGS[nearest]
    perturbed = max(1, round(settings.perturbed * n / nearest))
    return settings._replace(perturbed=perturbed, protected=n // 2)


def step_count(labels: np.ndarray, n: int, recipe: Recipe) -> int:
    settings = augmentation_for(n)
    windows = int(np.where(labels, settings.positives, settings.negatives).sum())
    steps = math.ceil(windows / BATCH) * settings.epochs
    return max(steps, _FEWEST_STABLE_STEPS) if recipe.name == "stable" else steps


def draw_windows(
    examples: Sequence[Example], n: int, recipe: Recipe, *, steps: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Rows of the examples' joined embeddings, (steps, batch, n), and each window's label."""
    settings = augmentation_for(n)
    labels = np.array([example.label for example in examples])
    needed = steps * BATCH
    if recipe.name == "paper":
        # A fixed set of windows, shuffled for each epoch.
        windows_each = np.where(labels, settings.positives, settings.negatives)
        owners = np.repeat(np.arange(len(examples)), windows_each)
        epochs = math.ceil(needed / len(owners))
        order = np.concatenate([rng.permutation(len(owners)) for _ in range(epochs)])[:needed]
    else:
        owners = rng.choice(len(examples), needed, p=balanced_chances(examples))
        order = np.arange(needed)

    lengths = np.array([len(example.embeddings) for example in examples])
    first_rows = lengths.cumsum() - lengths
    starts = first_rows[owners] + rng.integers(lengths[owners] - n + 1)
    rows = starts[:, None] + np.arange(n)
    if recipe.perturb:
        saliency = np.concatenate([example.saliency for example in examples])[rows]
        rows[perturbation_mask(saliency, settings, rng)] = PERTURBED
    return rows[order].reshape(steps, BATCH, n), labels[owners[order]].reshape(steps, BATCH)


def perturbation_mask(saliency: np.ndarray, settings: Augmentation, rng: np.random.Generator) -> np.ndarray:
    """In each window (row), p random utterances from outside the r most salient."""
    protected = _ranks(-saliency) < settings.protected
    lots = rng.random(saliency.shape) + protected  # the protected draw last
    return _ranks(lots) < settings.perturbed


def balanced_chances(examples: Sequence[Example]) -> np.ndarray:
    """Equal for each label, within it for each sex, and within that for each person."""
    recordings = Counter((e.label, e.sex, e.person) for e in examples)
    people = Counter((label, sex) for label, sex, _ in recordings)
    sexes = Counter(label for label, _ in people)
    sharers = [sexes[e.label] * people[e.label, e.sex] * recordings[e.label, e.sex, e.person] for e in examples]
    chances = 1 / np.array(sharers)
    return chances / chances.sum()


def _ranks(rows: np.ndarray) -> np.ndarray:
    return rows.argsort(1).argsort(1)
