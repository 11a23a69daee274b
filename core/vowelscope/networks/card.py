"""A model's card: what it is, whom it trained on, and what its evaluation allows it to say."""

import json
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from vowelscope.common.errors import VowelscopeError
from vowelscope.common.plain_data import to_json
from vowelscope.networks.roster import Identity, Roster

FORMAT = 2
CARD_FILE, EVALUATION_FILE = "card.json", "evaluation.json"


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
    roster: Roster
    about: dict[str, str]
    evaluation: dict[str, Any] = field(default_factory=dict)
    format: int = FORMAT

    def members_for(self, identity: Identity) -> list[int]:
        """The members that never trained on this person."""
        return self.members_outside(self.roster.folds_of(identity))

    def members_outside(self, folds: set[int]) -> list[int]:
        members = range(self.folds * len(self.seeds))
        return [member for member in members if folds <= {member // len(self.seeds)}]

    def report(self, n: int) -> dict[str, Any] | None:
        return self.evaluation.get("sizes", {}).get(str(n))

    def verdict(self, n: int, score: float | None) -> str | None:
        """None unless the model is validated at this window size."""
        report = self.report(n)
        if score is None or not report or not report["validated"]:
            return None
        low, high = report["band"]
        return "indeterminate" if low <= score <= high else self.classes[score > high]

    def trust(self, n: int) -> str:
        """One sentence on how far the score can be trusted."""
        report = self.report(n)
        if not report:
            return "This model has not been tested on people it never saw, so its score says nothing about anyone."
        low, high = report["auc_ci"]
        told = f"Tested on {report['people']} people it never saw, this score told {self.classes[1]} from"
        told += f" {self.classes[0]}"
        figures = f"AUC {report['auc']:.2f}, 95% interval {low:.2f} to {high:.2f}"
        if report["validated"]:
            return f"{told} well enough to be validated ({figures}), for people and recordings like those."
        if low <= 0.5:
            return f"{told} no better than a coin toss ({figures}), so draw no conclusion from it."
        return f"{told} better than chance ({figures}), but not surely enough for a verdict."

    def write(self, folder: Path) -> None:
        fields = msgspec.to_builtins(self, enc_hook=lambda value: value.tolist())
        _replace_file(folder / EVALUATION_FILE, to_json(fields.pop("evaluation")))
        _replace_file(folder / CARD_FILE, to_json(fields, indent=1))


def window_step(recipe: str, n: int) -> int:
    """Utterances from one scored window to the next: the paper lays its windows end to end."""
    return 1 if recipe == "stable" else n


def read_card(folder: Path) -> Card:
    try:
        fields = json.loads((folder / CARD_FILE).read_bytes())
        if fields["format"] > FORMAT:
            raise VowelscopeError(f"The model in {folder} is from a newer Vowelscope; upgrade to open it.")
        return card_from(fields | {"evaluation": json.loads((folder / EVALUATION_FILE).read_bytes())})
    except (OSError, ValueError, TypeError, KeyError) as error:
        raise VowelscopeError(
            f"{folder} holds no readable model; give a folder that `vowelscope train` wrote."
        ) from error


def card_from(fields: dict[str, Any]) -> Card:
    """From its JSON, in any format."""
    if fields["format"] == 1:
        roster = Roster.from_format_1(fields["held_out"])
        fields = fields | {"roster": msgspec.to_builtins(roster), "format": FORMAT}
    return msgspec.convert(fields, Card)


def _replace_file(path: Path, text: str) -> None:
    """Whole or not at all, and readable by its owner alone."""
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=path.parent, delete=False) as file:
        file.write(text + "\n")
    Path(file.name).replace(path)
