"""Fits the depression CNNs of every fold and seed in one stacked run."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from vowelscope.common.progress import Progress, silent
from vowelscope.networks.card import Recipe
from vowelscope.networks.depression_cnn import DepressionCNN
from vowelscope.networks.layouts import FILTERS
from vowelscope.networks.vowel_cnn import EMBEDDING_SIZE
from vowelscope.training.examples import Example
from vowelscope.training.optimise import optimise, training_device
from vowelscope.training.recipes import BATCH, PERTURBED, PERTURBED_VALUE, draw_windows, step_count
from vowelscope.training.sex_removal import sex_eraser
from vowelscope.training.stacked_cnn import StackedCNN

_RATE = 0.001
_DECAY = 0.01


def fit_members(
    training_sets: Sequence[Sequence[Example]],
    n: int,
    recipe: Recipe,
    *,
    seeds: Sequence[int],
    progress: Progress = silent,
) -> DepressionCNN:
    """One member per training set and seed, in that order. Every example has at least n utterances."""
    labels_by_set = [np.array([example.label for example in examples]) for examples in training_sets]
    steps = round(np.mean([step_count(labels, n, recipe) for labels in labels_by_set]))
    erasers = [sex_eraser(examples) if recipe.remove_sex else _identity() for examples in training_sets]
    device = training_device()
    table, rows, labels = (part.to(device) for part in _batches(training_sets, erasers, n, recipe, seeds, steps))
    batches = zip(rows.unbind(1), labels.unbind(1), strict=True)

    network = StackedCNN(n, [seed * 1000 + fold for fold in range(len(training_sets)) for seed in seeds])

    def loss() -> Tensor:
        windows, truth = next(batches)
        logits = network(F.embedding(windows.permute(1, 2, 0), table))
        return F.cross_entropy(logits.flatten(0, 1), truth.flatten(), reduction="sum") / BATCH

    stage = f"Training n = {n}"
    optimise(network, loss, steps=steps, rate=_RATE, decay=_DECAY, one_cycle=False, stage=stage, progress=progress)
    eraser_of_member = [eraser for eraser in erasers for _ in seeds]
    return _reading_raw_embeddings(network.export(), eraser_of_member)


def _identity() -> tuple[np.ndarray, np.ndarray]:
    return np.eye(EMBEDDING_SIZE), np.zeros(EMBEDDING_SIZE)


def _batches(
    training_sets: Sequence[Sequence[Example]],
    erasers: Sequence[tuple[np.ndarray, np.ndarray]],
    n: int,
    recipe: Recipe,
    seeds: Sequence[int],
    steps: int,
) -> tuple[Tensor, Tensor, Tensor]:
    """A table of embeddings whose first row is the perturbed one, and every member's rows and labels."""
    tables = [np.full((1, EMBEDDING_SIZE), PERTURBED_VALUE, np.float32)]
    rows = []
    labels = []
    for fold, (examples, (matrix, shift)) in enumerate(zip(training_sets, erasers, strict=True)):
        offset = sum(map(len, tables))
        embeddings = np.concatenate([example.embeddings for example in examples])
        tables.append((embeddings @ matrix + shift).astype(np.float32))
        for seed in seeds:
            drawn, truth = draw_windows(examples, n, recipe, steps=steps, rng=np.random.default_rng([seed, fold]))
            rows.append(np.where(drawn == PERTURBED, 0, drawn + offset).astype(np.int32))
            labels.append(truth)
    return (
        torch.from_numpy(np.concatenate(tables)),
        torch.from_numpy(np.stack(rows)),
        torch.tensor(np.stack(labels)).long(),
    )


def _reading_raw_embeddings(network: DepressionCNN, erasers: Sequence[tuple[np.ndarray, np.ndarray]]) -> DepressionCNN:
    """Folds each member's eraser into its first layer."""
    matrices, shifts = (np.stack(part, dtype=np.float32) for part in zip(*erasers, strict=True))
    taps = network.tensors["conv0.weight"].reshape(len(network), -1, EMBEDDING_SIZE, FILTERS)
    folded = {
        "conv0.weight": (matrices[:, None] @ taps).reshape(len(network), -1, FILTERS),
        "conv0.bias": network.tensors["conv0.bias"] + shifts[:, None] @ taps.sum(1),
    }
    return DepressionCNN(network.n, network.tensors | folded)
