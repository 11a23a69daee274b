"""A model's card: what it is, whom it trained on, and what its evaluation allows it to say."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from vowelscope.common.errors import VowelscopeError
from vowelscope.common.locations import MODELS
from vowelscope.common.plain_data import to_json

FORMAT = 1
CARD_FILE, EVALUATION_FILE = "card.json", "evaluation.json"
DAIC_IDS = range(300, 493)


@dataclass(frozen=True)
class Card:
    id: str
    name: str
    target: str
    classes: list[str]  # of a low score, then of a high one
    sizes: list[int]
    recipe: dict[str, Any]
    seeds: list[int]
    folds: int  # each has one member per seed, which did not train on the fold's people
    held_out: dict[str, int]  # by `person_key`
    about: dict[str, str]
    evaluation: dict[str, Any] = field(default_factory=dict)
    format: int = FORMAT

    def members_for(self, names: Iterable[str | None]) -> list[int]:
        """The members that never trained on a person who is known by any of these names."""
        folds = {self.held_out[key] for name in names if name and (key := person_key(name)) in self.held_out}
        return [m for m in range(self.folds * len(self.seeds)) if folds <= {m // len(self.seeds)}]

    def report(self, n: int) -> dict[str, Any] | None:
        return self.evaluation.get("sizes", {}).get(str(n))

    def verdict(self, scores: dict[int, float | None]) -> str | None:
        """From the largest validated window size that gave a score."""
        for n in sorted(scores, reverse=True):
            if (score := scores[n]) is not None and (report := self.report(n)) and report["validated"]:
                low, high = report["band"]
                return "indeterminate" if low <= score <= high else self.classes[score > high]
        return None

    def trust(self, n: int) -> str:
        """One sentence on how far the score can be trusted."""
        report = self.report(n)
        if not report:
            return "This model has not been tested on people it never saw, so its score says nothing about anyone."
        low, high = report["auc_ci"]
        tested = f"Tested on {report['people']} people it never saw, this score"
        pair, figures = (
            f"{self.classes[1]} from {self.classes[0]}",
            f"AUC {report['auc']:.2f}, 95% interval {low:.2f} to {high:.2f}",
        )
        if report["validated"]:
            return (
                f"{tested} told {pair} well enough to be validated ({figures}), for people and recordings like those."
            )
        if low <= 0.5:
            return f"{tested} told {pair} no better than a coin toss ({figures}), so draw no conclusion from it."
        return f"{tested} told {pair} better than chance ({figures}), but not surely enough for a verdict."

    def write(self, folder: Path) -> None:
        fields = asdict(self)
        (folder / EVALUATION_FILE).write_text(to_json(fields.pop("evaluation")) + "\n", "utf-8")
        (folder / CARD_FILE).write_text(to_json(fields, indent=1) + "\n", "utf-8")


def window_step(recipe: str, n: int) -> int:
    """Utterances from one scored window to the next: the paper lays its windows end to end."""
    return 1 if recipe == "stable" else n


def person_key(name: str) -> str:
    """A card recognises a name without spelling it out."""
    return hashlib.sha256(name.casefold().encode()).hexdigest()[:12]


def read_card(folder: Path) -> Card:
    try:
        fields, evaluation = (json.loads((folder / name).read_bytes()) for name in (CARD_FILE, EVALUATION_FILE))
        if fields["format"] > FORMAT:
            raise VowelscopeError(f"The model in {folder} is from a newer Vowelscope; upgrade to open it.")
        return Card(**fields, evaluation=evaluation)
    except (OSError, ValueError, TypeError, KeyError) as error:
        raise VowelscopeError(
            f"{folder} holds no readable model; give a folder that `vowelscope train` wrote."
        ) from error


@cache
def bundled_card() -> Card:
    return read_card(MODELS)
