"""Reads the checkpoints that Feng & Chaspari released into this project's networks."""

import pickle
from pathlib import Path

import numpy as np

from vowelscope.common.errors import VowelscopeError
from vowelscope.networks.card import Card, Recipe
from vowelscope.networks.depression_cnn import DepressionCNN
from vowelscope.networks.fetching import DEPRESSION_CHECKPOINT, DEV_SPLIT, VOWEL_CHECKPOINT, participant_numbers
from vowelscope.networks.roster import DAIC_IDS, NEVER_HELD_OUT, Roster
from vowelscope.networks.vowel_cnn import VowelCNN, fold_block

_NORM_TENSORS = ("weight", "bias", "running_mean", "running_var")
_PLACES = (".", "utils")  # a clone keeps its checkpoint in utils/


def holds_release(folder: Path) -> bool:
    names = (VOWEL_CHECKPOINT, DEPRESSION_CHECKPOINT)
    return any((folder / place / name).is_file() for place in _PLACES for name in names)


def checkpoint_in(folder: Path, name: str) -> Path:
    for place in _PLACES:
        if (folder / place / name).is_file():
            return folder / place / name
    raise VowelscopeError(
        f"{folder} lacks the authors' {name}, so it is not their whole model; "
        "give the model as `released`, which fetches both of their networks."
    )


def released_card(folder: Path) -> Card:
    """Without their dev split, every participant counts as one whom it trained on."""
    split = folder / DEV_SPLIT
    dev = participant_numbers(split.read_bytes()).decode().split() if split.is_file() else []
    trained_on = [str(person) for person in DAIC_IDS if str(person) not in dev]
    return Card(
        name="Feng & Chaspari's released model",
        target="depression",
        classes=["not depressed", "depressed"],
        sizes=[42],
        recipe=Recipe("paper", remove_sex=False),
        seeds=[0],
        folds=1,
        roster=Roster.of(dict.fromkeys(trained_on, NEVER_HELD_OUT)),
        about={"Data": "The training split of DAIC-WOZ.", "Credit": "Feng & Chaspari 2023, Apache-2.0."},
    )


def read_checkpoint(path: Path, needs: str) -> dict[str, np.ndarray]:
    """Weights only: a checkpoint that holds code is refused."""
    import torch

    refusal = VowelscopeError(f"{path.name} is not one of the released checkpoints; use the file as published.")
    try:
        weights = torch.load(path, map_location="cpu", weights_only=True)
    except (OSError, RuntimeError, EOFError, LookupError, pickle.UnpicklingError) as error:
        raise refusal from error
    if not isinstance(weights, dict) or needs not in weights:
        raise refusal
    # The files hold denormals, which are many times slower and add nothing.
    return {name: tensor.where(tensor.abs() > 1e-12, 0).detach().float().numpy() for name, tensor in weights.items()}


def released_vowel_cnn(path: Path, filter_bank: np.ndarray) -> VowelCNN:
    weights = read_checkpoint(path, needs="bn3.running_var")
    tensors = {"filter_bank": filter_bank}
    for block in (1, 2, 3):
        norm = {name: weights[f"bn{block}.{name}"] for name in _NORM_TENSORS}
        folded = fold_block(weights[f"conv{block}.weight"][..., 0], weights[f"conv{block}.bias"], norm)
        tensors |= {f"block{block}.{name}": tensor for name, tensor in folded.items()}
    for ours, theirs in (("embedding", "fc1"), ("classes", "fc2")):
        tensors |= {f"{ours}.{name}": weights[f"{theirs}.{name}"] for name in ("weight", "bias")}
    return VowelCNN(tensors)


def released_depression_cnn(path: Path) -> DepressionCNN:
    weights = read_checkpoint(path, needs="conv2.weight")
    channels = len(weights["conv2.weight"])
    weights["fc1.weight"] = weights["fc1.weight"].reshape(len(weights["fc1.weight"]), channels, -1)
    tensors = {}
    for ours, theirs in (("conv0", "conv1"), ("conv1", "conv2"), ("dense", "fc1"), ("output", "fc2")):
        weight = weights[f"{theirs}.weight"]
        tensors[f"{ours}.weight"] = np.ascontiguousarray(weight.T).reshape(1, -1, len(weight))
        tensors[f"{ours}.bias"] = weights[f"{theirs}.bias"][None, None]
    return DepressionCNN(42, tensors)
