"""The models that go by a name, and their cards. Nothing here loads a network."""

from functools import cache
from pathlib import Path

from vowelscope.common.locations import MODELS
from vowelscope.networks.card import CARD_FILE, Card, read_card

type ModelChoice = str | Path | None  # a name, a folder, or None for the default

PAPER = "paper"
CONTROL = "sex-removed"
PLANTED = "planted"  # the demo alone has it
RELEASED = "released"  # the authors' own checkpoints, which are fetched when asked for
BUNDLED = {PAPER: MODELS / PAPER, CONTROL: MODELS / CONTROL}  # they share the encoder in MODELS
DEFAULT_MODEL = PAPER
RELEASED_ENCODER = "74202117a4af"  # the id of the one that made the embeddings that can be imported
RELEASED_ENCODER_IN_FORMAT_1 = "4d3381ae1726"  # the same, as models of that format rounded it


def folder_of(choice: ModelChoice) -> Path:
    """A path that holds a model is that folder, even if it is called `paper`."""
    wanted = choice or DEFAULT_MODEL
    if isinstance(wanted, Path) and (wanted / CARD_FILE).is_file():
        return wanted
    if str(wanted) == RELEASED:
        from vowelscope.networks.fetching import fetch_release

        return fetch_release()
    return BUNDLED.get(str(wanted), Path(wanted))


@cache
def bundled_card(name: str = DEFAULT_MODEL) -> Card:
    return read_card(BUNDLED[name])


def name_of(card: Card) -> str:
    """What a study files its scores under: a bundled model's name, or else its id."""
    return next((name for name in BUNDLED if bundled_card(name).id == card.id), card.id)
