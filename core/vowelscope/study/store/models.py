"""The trained models that a study keeps, and which model is its own."""

import json
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from vowelscope.networks.card import Card, card_from, read_card
from vowelscope.networks.catalogue import BUNDLED, bundled_card
from vowelscope.networks.roster import Roster
from vowelscope.study.store.database import Database
from vowelscope.study.store.scratch import scratch_folder

if TYPE_CHECKING:
    from vowelscope.networks.bundle import Bundle


class Models:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._folder = database.folder / "models"

    @property
    def chosen(self) -> str:
        """A bundled model's name, or a kept one's id."""
        return self._database.rows("SELECT value FROM settings WHERE name = 'model'")[0][0]

    def choose(self, name: str) -> None:
        self._database.run("UPDATE settings SET value = ? WHERE name = 'model'", name)

    def place_of(self, name: str) -> str | Path:
        """What loads it."""
        return name if name in BUNDLED else self._folder / name

    def card(self, name: str) -> Card:
        return bundled_card(name) if name in BUNDLED else read_card(self._folder / name)

    def kept(self) -> dict[Path, Card]:
        return {folder: read_card(folder) for folder in sorted(self._folder.glob("*")) if folder.is_dir()}

    def keep(self, bundle: Bundle) -> Path:
        """Copies it into the study, whole or not at all."""
        folder = self._folder / bundle.card.id
        with scratch_folder(self._database) as scratch:
            staged = scratch / "model"
            staged.mkdir(0o700)
            bundle.write(staged)
            for file in staged.iterdir():
                file.chmod(0o600)
            with self._database.transaction(write=True):
                self._folder.mkdir(0o700, exist_ok=True)
                if not folder.exists():
                    staged.rename(folder)
        return folder

    def forget(self, names: Collection[str]) -> None:
        """Takes these names out of every kept card."""
        for folder, card in self.kept().items():
            roster = card.roster.without(names)
            if roster != card.roster:
                replace(card, roster=roster).write(folder)

    def note_use(self, card: Card) -> None:
        """Keeps what the card says, but not whom it knows, so that scores stay with their evidence."""
        if not self._database.rows("SELECT 1 FROM cards WHERE model = ?", card.id):
            text = msgspec.json.encode(replace(card, roster=Roster())).decode()
            self._database.run("INSERT INTO cards VALUES (?, ?)", card.id, text)

    def used_card(self, model_id: str) -> Card | None:
        """A bundled model's own card may have gained evidence since."""
        bundled = [card for card in map(bundled_card, BUNDLED) if card.id == model_id]
        rows = [] if bundled else self._database.rows("SELECT card FROM cards WHERE model = ?", model_id)
        return next(iter(bundled or [card_from(json.loads(row[0])) for row in rows]), None)
