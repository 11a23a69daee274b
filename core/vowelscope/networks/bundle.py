"""A model: the vowel CNN, a depression CNN for each window size, and their card."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor

from vowelscope.common.errors import VowelscopeError
from vowelscope.networks.card import Card, read_card, window_step
from vowelscope.networks.catalogue import BUNDLED, RELEASED_ENCODER, ModelChoice, folder_of
from vowelscope.networks.depression_cnn import DepressionCNN
from vowelscope.networks.released import released_depression_cnn, released_vowel_cnn
from vowelscope.networks.roster import DAIC_IDS, NEVER_HELD_OUT, Roster
from vowelscope.networks.vowel_cnn import VowelCNN

VOWEL_FILE, DEPRESSION_FILE = "vowel_cnn.safetensors", "depression_cnn.safetensors"


@dataclass(frozen=True)
class Bundle:
    card: Card
    vowel: VowelCNN
    depression: Mapping[int, DepressionCNN]
    training: Mapping[str, Tensor]  # the training speakers' `mean` embedding, `precision`, and `distances`

    @cached_property
    def encoder_id(self) -> str:
        return hashlib.sha256(self.weight_files()[VOWEL_FILE]).hexdigest()[:12]

    def reads(self, encoder_id: str) -> bool:
        """Whether that encoder's embeddings will do. The bundled one was trained to give the released one's."""
        return encoder_id == self.encoder_id or (
            encoder_id == RELEASED_ENCODER and self.encoder_id == load_bundle().encoder_id
        )

    def step(self, n: int) -> int:
        return window_step(self.card.recipe["name"], n)

    def distance(self, embeddings: np.ndarray) -> float:
        """From the training speakers, where 1 is as far as all but one in twenty of them lie from the rest."""
        offset = torch.from_numpy(embeddings.mean(0)) - self.training["mean"]
        return float((offset @ self.training["precision"] @ offset).sqrt() / self.training["edge"])

    def weight_files(self) -> dict[str, bytes]:
        tensors = {f"{n}/{name}": t for n, network in self.depression.items() for name, t in network.tensors.items()}
        tensors |= {f"training/{name}": tensor for name, tensor in self.training.items()}
        files = {VOWEL_FILE: self.vowel.tensors, DEPRESSION_FILE: tensors}
        return {file: save({name: t.contiguous() for name, t in content.items()}) for file, content in files.items()}

    def identified(self) -> Bundle:
        """With an id that changes when any weight does."""
        digest = hashlib.sha256(b"".join(self.weight_files().values())).hexdigest()[:12]
        return replace(self, card=replace(self.card, id=digest))

    def write(self, folder: Path) -> None:
        for file, content in self.weight_files().items():
            (folder / file).write_bytes(content)
        self.card.write(folder)


def load_bundle(choice: ModelChoice = None) -> Bundle:
    """A bundled model, a folder that training wrote, or the authors' released checkpoints."""
    path = folder_of(choice).resolve()
    files = [*path.glob("*.json"), *path.glob("*.safetensors")]
    return _load(path, max((file.stat().st_mtime_ns for file in files), default=0))


def load_with_bundled(choice: ModelChoice) -> list[Bundle]:
    """The chosen model, then the bundled ones that always score beside it."""
    bundles = [load_bundle(choice), *map(load_bundle, BUNDLED)]
    return list({bundle.card.id: bundle for bundle in bundles}.values())


@lru_cache(4)
def _load(path: Path, _modified: int) -> Bundle:
    checkpoints = [path] if path.is_file() else [path / "vowel_CNN.pth", path / "utils" / "vowel_CNN.pth"]
    if checkpoint := next((file for file in checkpoints if file.is_file()), None):
        return _released(checkpoint, with_depression=path.is_dir())
    card = read_card(path)
    try:
        vowel, tensors = load_file(path / VOWEL_FILE), load_file(path / DEPRESSION_FILE)
    except (OSError, SafetensorError) as error:
        raise VowelscopeError(f"The weights in {path} are missing or damaged; train the model again.") from error

    def group(prefix: object) -> dict[str, Tensor]:
        return {name.partition("/")[2]: tensor for name, tensor in tensors.items() if name.startswith(f"{prefix}/")}

    heads = {n: DepressionCNN(n, group(n)) for n in card.sizes}
    return Bundle(card, VowelCNN(vowel), heads, group("training")).identified()


def _released(checkpoint: Path, *, with_depression: bool) -> Bundle:
    """The released vowel CNN shares its embedding with ours, so our depression CNNs stand in for missing ones."""
    ours = load_bundle()
    vowel = released_vowel_cnn(checkpoint, ours.vowel.tensors["filter_bank"])
    scorer = checkpoint.with_name("depression_CNN_42.pth")
    if not (with_depression and scorer.is_file()):
        return replace(
            ours, vowel=vowel, card=replace(ours.card, name="Bundled, on the released vowel CNN")
        ).identified()
    dev_split = checkpoint.parent / "processed_data" / "dev_split_Depression_AVEC2017.csv"
    dev = {line.partition(",")[0] for line in dev_split.read_text().splitlines()} if dev_split.is_file() else set()
    card = replace(
        ours.card,
        name="Feng & Chaspari's released model",
        sizes=[42], recipe={"name": "paper", "perturb": True, "remove_sex": False}, seeds=[0], folds=1, evaluation={},
        roster=Roster.of({str(person): NEVER_HELD_OUT for person in DAIC_IDS if str(person) not in dev}),
        about={"Data": "The training split of DAIC-WOZ.", "Credit": "Feng & Chaspari 2023, Apache-2.0."},
    )  # fmt: skip
    return Bundle(card, vowel, {42: released_depression_cnn(scorer)}, ours.training).identified()
