"""A model's card: what it is, whom it trained on, and what its evaluation allows it to say."""

import json
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from vowelscope.common.errors import VowelscopeError
from vowelscope.common.plain_data import to_json
from vowelscope.common.typed_data import as_plain, as_typed
from vowelscope.networks.evidence import Evaluation, Report
from vowelscope.networks.roster import Identity, Roster

FORMAT = 2
CARD_FILE = "card.json"
EVALUATION_FILE = "evaluation.json"
VOWEL_CNN = "vowel-cnn"  # the kinds of the paper's encoder and head
DEPRESSION_CNN = "depression-cnn"


@dataclass(frozen=True)
class Recipe:
    """How a head is trained, and which windows it scores."""

    name: str = "stable"  # or "paper"; "linear" for a linear head
    perturb: bool = True
    remove_sex: bool = True
    overlap: bool = False  # scores the paper's recipe as the others are, with a window at every utterance

    def step(self, n: int) -> int:
        """Utterances from one scored window to the next. The paper lays its windows end to end."""
        return n if self.name == "paper" and not self.overlap else 1


@dataclass(frozen=True, kw_only=True)
class Card:
    id: str = ""
    name: str
    target: str
    classes: list[str]  # of a low score, then of a high one
    encoder: str = VOWEL_CNN
    head: str = DEPRESSION_CNN
    sizes: list[int]
    recipe: Recipe
    seeds: list[int]
    folds: int  # each has one member per seed, which did not train on the fold's people
    roster: Roster
    about: dict[str, str]
    not_confounds: list[str] = field(default_factory=list)  # label columns that its trainer called outcomes
    evaluation: Evaluation = field(default_factory=Evaluation)
    format: int = FORMAT

    def members_for(self, identity: Identity) -> list[int]:
        """The members that never trained on this person."""
        return self.members_outside(self.roster.folds_of(identity))

    def members_outside(self, folds: set[int]) -> list[int]:
        members = range(self.folds * len(self.seeds))
        return [member for member in members if folds <= {member // len(self.seeds)}]

    def report(self, n: int) -> Report | None:
        return self.evaluation.sizes.get(n)

    def validated_sizes(self) -> list[int]:
        return [n for n, report in self.evaluation.sizes.items() if report.validated]

    def verdict(self, n: int, score: float | None) -> str | None:
        """None unless the model is validated at this window size."""
        report = self.report(n)
        if score is None or not report or not report.validated:
            return None
        low, high = report.band
        if low <= score <= high:
            return "indeterminate"
        negative, positive = self.classes
        return positive if score > high else negative

    def trust(self, n: int) -> str:
        """One sentence on how far the score can be trusted."""
        report = self.report(n)
        if not report:
            return "This model has not been tested on people it never saw, so its score says nothing about anyone."
        low, high = report.auc_ci
        negative, positive = self.classes
        told = f"Tested on {report.people} people it never saw, this score told {positive} from {negative}"
        figures = f"AUC {report.auc:.2f}, 95% interval {low:.2f} to {high:.2f}"
        if report.validated:
            return f"{told} well enough to be validated ({figures}), for people and recordings like those."
        if low <= 0.5:
            return f"{told} no better than a coin toss ({figures}), so draw no conclusion from it."
        if report.confounded_by:
            return (
                f"{told} better than chance ({figures}), but {report.confounded_by[0]} alone does as well, "
                "and may be all that it hears."
            )
        return f"{told} better than chance ({figures}), but not surely enough for a verdict."

    def write(self, folder: Path) -> None:
        fields = as_plain(self)
        evaluation = fields.pop("evaluation")
        _replace_file(folder / EVALUATION_FILE, to_json(evaluation))
        _replace_file(folder / CARD_FILE, to_json(fields, indent=1))


def read_card(folder: Path) -> Card:
    try:
        fields = json.loads((folder / CARD_FILE).read_bytes())
        if fields["format"] > FORMAT:
            raise VowelscopeError(f"The model in {folder} is from a newer Vowelscope; upgrade to open it.")
        fields["evaluation"] = json.loads((folder / EVALUATION_FILE).read_bytes())
        return card_from(fields)
    except (OSError, ValueError, TypeError, KeyError) as error:
        raise VowelscopeError(
            f"{folder} holds no readable model; give paper, sex-removed, released, "
            "or a folder that `vowelscope train` wrote."
        ) from error


def card_from(fields: Mapping[str, Any]) -> Card:
    """From its JSON, in any format."""
    if fields["format"] == 1:
        fields = {**fields, "roster": Roster.from_format_1(fields["held_out"]), "format": FORMAT}
    return as_typed(fields, Card)


def _replace_file(path: Path, text: str) -> None:
    """Whole or not at all, and readable by its owner alone."""
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=path.parent, delete=False) as file:
        file.write(text + "\n")
    Path(file.name).replace(path)
