"""Fits the depression CNNs of every fold and seed in one stacked run."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from vowelscope.common.progress import Progress, silent
from vowelscope.networks.depression_cnn import DepressionCNN
from vowelscope.networks.vowel_cnn import EMBEDDING_SIZE
from vowelscope.training.examples import Example
from vowelscope.training.optimise import optimise, training_device
from vowelscope.training.recipes import BATCH, PERTURBED, PERTURBED_VALUE, Recipe, draw_windows, step_count
from vowelscope.training.sex_removal import sex_eraser

_RATE, _DECAY = 0.001, 0.01


def fit_members(
    training_sets: Sequence[Sequence[Example]],
    n: int,
    recipe: Recipe,
    *,
    seeds: Sequence[int],
    progress: Progress = silent,
) -> DepressionCNN:
    """One member per training set and seed, in that order. Every example has at least n utterances."""
    steps = round(np.mean([step_count(np.array([e.label for e in examples]), n, recipe) for examples in training_sets]))
    erasers = [sex_eraser(examples) if recipe.remove_sex else _identity() for examples in training_sets]
    table, rows, labels = _batches(training_sets, erasers, n, recipe, seeds, steps)
    starts = [torch.Generator().manual_seed(seed * 1000 + fold) for fold in range(len(training_sets)) for seed in seeds]
    network, device = DepressionCNN.random(n, starts), training_device()
    parameters = nn.ParameterList(tensor.to(device) for tensor in network.tensors.values())
    network.tensors = dict(zip(network.tensors, parameters, strict=True))
    table, batches = table.to(device), zip(rows.to(device).unbind(1), labels.to(device).unbind(1), strict=True)

    def loss() -> Tensor:
        windows, truth = next(batches)
        logits = network.logits(F.embedding(windows.permute(1, 2, 0), table))
        return F.cross_entropy(logits.flatten(0, 1), truth.flatten(), reduction="sum") / BATCH

    stage = f"Training n = {n}"
    optimise(parameters, loss, steps=steps, rate=_RATE, decay=_DECAY, one_cycle=False, stage=stage, progress=progress)
    # Weight decay leaves denormals, which are many times slower.
    tensors = {name: p.detach().where(p.abs() > 1e-12, 0) for name, p in zip(network.tensors, parameters, strict=True)}
    return _reading_raw_embeddings(DepressionCNN(n, tensors), [eraser for eraser in erasers for _ in seeds])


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
    tables, rows, labels = [np.full((1, EMBEDDING_SIZE), PERTURBED_VALUE, np.float32)], [], []
    for fold, (examples, (matrix, shift)) in enumerate(zip(training_sets, erasers, strict=True)):
        offset = sum(map(len, tables))
        tables.append((np.concatenate([e.embeddings for e in examples]) @ matrix + shift).astype(np.float32))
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
    matrices, shifts = (torch.tensor(np.stack(part), dtype=torch.float32) for part in zip(*erasers, strict=True))
    taps = network.tensors["conv0.weight"].unflatten(1, (-1, EMBEDDING_SIZE))
    folded = {
        "conv0.weight": (matrices[:, None] @ taps).flatten(1, 2),
        "conv0.bias": network.tensors["conv0.bias"] + shifts[:, None] @ taps.sum(1),
    }
    return DepressionCNN(network.n, network.tensors | folded)
