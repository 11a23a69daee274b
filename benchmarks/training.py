"""Cross-validation as one stacked run, against the same fits one after another."""

from pathlib import Path

import numpy as np
import torch
from torch import nn

from benchmarks.measuring import row, seconds_of
from vowelscope.networks.card import Recipe
from vowelscope.networks.layouts import FILTERS, last_width, layout_for
from vowelscope.training.depression import fit_members
from vowelscope.training.examples import Example
from vowelscope.training.recipes import draw_windows, step_count

_SEEDS = (0, 1, 2)
_FOLDS = 5
_SIZES = (10, 21, 42)


def cross_validation(scratch: Path) -> None:
    rng = np.random.default_rng(0)
    recipe = Recipe(remove_sex=False)
    people = [
        Example(str(k), str(k), None, int(k < 42), rng.standard_normal((166, 128), np.float32), rng.random(166))
        for k in range(142)
    ]
    sets = [[person for k, person in enumerate(people) if k % _FOLDS != fold] for fold in range(_FOLDS)]
    stacked = seconds_of(lambda: [fit_members(sets, n, recipe, seeds=_SEEDS) for n in _SIZES])
    plain = seconds_of(
        lambda: [_fit_one(examples, n, recipe, seed) for n in _SIZES for examples in sets for seed in _SEEDS]
    )
    row(
        "45 fits: 3 sizes, 5 folds, 3 seeds",
        f"{stacked:.0f} s, {plain / stacked:.1f}x",
        f"{plain:.0f} s",
        "≥ 3x",
        plain / stacked >= 3,
    )


def _fit_one(examples: list[Example], n: int, recipe: Recipe, seed: int) -> None:
    kernels, pool, dense = layout_for(n)
    network = nn.Sequential()
    for index, kernel in enumerate(kernels):
        network.extend([nn.Conv1d(FILTERS if index else 128, FILTERS, kernel), nn.ReLU(), nn.MaxPool1d(pool)])
    network.extend([nn.Flatten(), nn.Linear(FILTERS * last_width(n), dense), nn.ReLU(), nn.Linear(dense, 2)])
    optimiser = torch.optim.Adam(network.parameters(), 0.001, weight_decay=0.01)
    table = torch.from_numpy(np.concatenate([example.embeddings for example in examples]))
    steps = step_count(np.array([example.label for example in examples]), n, recipe)
    for rows, labels in zip(
        *draw_windows(examples, n, recipe, steps=steps, rng=np.random.default_rng(seed)), strict=True
    ):
        optimiser.zero_grad()
        nn.functional.cross_entropy(network(table[rows].mT), torch.from_numpy(labels)).backward()
        optimiser.step()
