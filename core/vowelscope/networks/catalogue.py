"""The models that go by a name, and their cards. Nothing here loads a network."""

from functools import cache
from pathlib import Path

from vowelscope.common.locations import MODELS
from vowelscope.networks.card import Card, read_card

type ModelChoice = str | Path | None  # a name, a folder, or None for the default

BUNDLED = {"sex-removed": MODELS}
DEFAULT_MODEL = "sex-removed"
RELEASED_ENCODER = "4d3381ae1726"  # the id of the one that made the embeddings that can be imported


def folder_of(choice: ModelChoice) -> Path:
    wanted = choice or DEFAULT_MODEL
    return BUNDLED.get(str(wanted), Path(wanted))


@cache
def bundled_card(name: str = DEFAULT_MODEL) -> Card:
    return read_card(BUNDLED[name])


def name_of(card: Card) -> str:
    """What a study files its scores under: a bundled model's name, or else its id."""
    return next((name for name in BUNDLED if bundled_card(name).id == card.id), card.id)
