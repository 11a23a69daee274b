"""A model: an encoder of utterances, a head for each window size, and their card."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file

from vowelscope.common.errors import VowelscopeError
from vowelscope.common.locations import MODELS
from vowelscope.networks import released
from vowelscope.networks.card import VOWEL_CNN, Card, read_card
from vowelscope.networks.catalogue import (
    BUNDLED,
    RELEASED_ENCODER,
    RELEASED_ENCODER_IN_FORMAT_1,
    ModelChoice,
    folder_of,
)
from vowelscope.networks.ensemble import Ensemble
from vowelscope.networks.interfaces import Encoder, Head, packed
from vowelscope.networks.kinds import ENCODERS, HEADS
from vowelscope.networks.vowel_cnn import VOWEL_FILE, VowelCNN

HEADS_FILE = "depression_cnn.safetensors"


@dataclass(frozen=True)
class TrainingSpeakers:
    """Where their mean embeddings lie. These are aggregates."""

    mean: np.ndarray
    precision: np.ndarray
    edge: np.ndarray  # the distance within which 95% of them lie from the rest


@dataclass(frozen=True)
class Bundle:
    card: Card
    encoder: Encoder
    heads: Mapping[int, Head]
    training: TrainingSpeakers

    @cached_property
    def encoder_id(self) -> str:
        return _digest(self.encoder.files().values())

    @property
    def vowel(self) -> VowelCNN:
        """The network that gives the saliency and the segments' classes. Another kind of encoder has neither."""
        return self.encoder if isinstance(self.encoder, VowelCNN) else bundled_encoder()

    @property
    def baseline(self) -> np.ndarray:
        """The average training utterance, from which contributions are measured."""
        return self.training.mean

    def reads(self, encoder_id: str) -> bool:
        """Whether that encoder's embeddings will do. The bundled one was trained to give the released one's."""
        if encoder_id == self.encoder_id:
            return True
        return encoder_id == RELEASED_ENCODER and self.encoder_id in (
            load_bundle().encoder_id,
            RELEASED_ENCODER_IN_FORMAT_1,
        )

    def ensemble(self, n: int, members: Sequence[int] | None = None) -> Ensemble:
        """Of the members that `card.members_for` allows, or of all."""
        head = self.heads[n] if members is None else self.heads[n].members(members)
        return Ensemble(head, self.card.recipe.step(n), len(self.card.seeds))

    def distance(self, embeddings: np.ndarray) -> float:
        """From the training speakers, where 1 is the edge of their range."""
        offset = embeddings.mean(0) - self.training.mean
        squared = offset @ self.training.precision @ offset
        return float(np.sqrt(squared) / self.training.edge)

    def identified(self) -> Bundle:
        """With an id that changes when any weight does."""
        digest = _digest([*self.encoder.files().values(), self._heads_file()])
        return replace(self, card=replace(self.card, id=digest))

    def write(self, folder: Path, *, with_encoder: bool = True) -> None:
        """Only a model that ships with the bundled encoder may go without a copy of it."""
        if with_encoder:
            for name, content in self.encoder.files().items():
                (folder / name).write_bytes(content)
        (folder / HEADS_FILE).write_bytes(self._heads_file())
        self.card.write(folder)

    def _heads_file(self) -> bytes:
        tensors = {f"training/{name}": tensor for name, tensor in vars(self.training).items()}
        for n, head in self.heads.items():
            tensors |= {f"{n}/{name}": tensor for name, tensor in head.tensors.items()}
        return packed(tensors)


@cache
def bundled_encoder() -> VowelCNN:
    return VowelCNN.read(MODELS)


def load_bundle(choice: ModelChoice = None) -> Bundle:
    """A model by its name, from a folder that training wrote, or from the authors' checkpoints.

    Raises:
        VowelscopeError: If there is no whole model there, or `released` cannot be fetched.
    """
    path = folder_of(choice).resolve()
    files = [*path.glob("*.json"), *path.glob("*.safetensors"), *path.glob("*.pth")]
    modified = max((file.stat().st_mtime_ns for file in files), default=0)
    return _load(path, modified)


def load_with_bundled(choice: ModelChoice) -> list[Bundle]:
    """The chosen model, then the bundled ones that always score beside it."""
    bundles = [load_bundle(choice), *map(load_bundle, BUNDLED)]
    by_id = {bundle.card.id: bundle for bundle in bundles}
    return list(by_id.values())


@lru_cache(6)
def _load(path: Path, _modified: int) -> Bundle:
    if path.is_file():
        return _ours_on_released_encoder(path)
    if released.holds_release(path):
        return _released(path)
    return _trained(path)


def _trained(folder: Path) -> Bundle:
    card = read_card(folder)
    if card.encoder not in ENCODERS or card.head not in HEADS:
        raise VowelscopeError(f"The model in {folder} is from a newer Vowelscope; upgrade to open it.")
    damaged = VowelscopeError(f"The weights in {folder} are missing or damaged; train the model again.")
    borrows_encoder = card.encoder == VOWEL_CNN and not (folder / VOWEL_FILE).exists()
    try:
        encoder = bundled_encoder() if borrows_encoder else ENCODERS[card.encoder].read(folder)
        tensors = load_file(folder / HEADS_FILE)
        training = TrainingSpeakers(**_group(tensors, "training"))
    except (OSError, SafetensorError, TypeError) as error:
        raise damaged from error
    heads = {n: HEADS[card.head](n, _group(tensors, str(n))) for n in card.sizes}
    bundle = Bundle(card, encoder, heads, training).identified()
    if borrows_encoder and bundle.card.id != card.id:
        raise damaged
    return bundle


def _released(folder: Path) -> Bundle:
    """Our training speakers are theirs too, and so give the baseline."""
    head = released.released_depression_cnn(released.checkpoint_in(folder, released.DEPRESSION_CHECKPOINT))
    checkpoint = released.checkpoint_in(folder, released.VOWEL_CHECKPOINT)
    encoder = released.released_vowel_cnn(checkpoint, bundled_encoder().filter_bank)
    return Bundle(released.released_card(folder), encoder, {head.n: head}, load_bundle().training).identified()


def _ours_on_released_encoder(checkpoint: Path) -> Bundle:
    """The released vowel CNN shares its embedding with ours, so our heads can read it."""
    ours = load_bundle()
    encoder = released.released_vowel_cnn(checkpoint, bundled_encoder().filter_bank)
    card = replace(ours.card, name=f"{ours.card.name}, on the released vowel CNN")
    return replace(ours, encoder=encoder, card=card).identified()


def _group(tensors: Mapping[str, np.ndarray], group: str) -> dict[str, np.ndarray]:
    prefix = f"{group}/"
    return {name.removeprefix(prefix): tensor for name, tensor in tensors.items() if name.startswith(prefix)}


def _digest(contents: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(contents)).hexdigest()[:12]
