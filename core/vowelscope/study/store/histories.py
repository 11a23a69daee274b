"""What the user has said of a person's treatment: its events, and which visits are their baseline."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from vowelscope.study.store.database import Database
from vowelscope.study.store.register import Person, Record


class Event(NamedTuple):
    date: str  # ISO
    text: str


class Histories:
    def __init__(self, database: Database) -> None:
        self._database = database

    def events(self, person_key: str) -> list[Event]:
        """By date."""
        rows = self._database.rows("SELECT date, text FROM events WHERE person = ? ORDER BY date, text", person_key)
        return [Event(*row) for row in rows]

    def add_event(self, person: Person, event: Event) -> None:
        self._database.run("INSERT OR IGNORE INTO events VALUES (?, ?, ?)", person.key, *event)

    def remove_event(self, person: Person, event: Event) -> None:
        self._database.run("DELETE FROM events WHERE person = ? AND date = ? AND text = ?", person.key, *event)

    def baselines(self) -> frozenset[str]:
        """The keys of the recordings that were chosen, and that are still of the person whom they were chosen for."""
        sql = "SELECT key FROM recordings JOIN baselines ON key = recording AND recordings.person = baselines.person"
        return frozenset(row[0] for row in self._database.rows(sql))

    def set_baseline(self, person: Person, records: Sequence[Record]) -> None:
        with self._database.transaction(write=True):
            self._database.run("DELETE FROM baselines WHERE person = ?", person.key)
            self._database.run_each("REPLACE INTO baselines VALUES (?, ?)", [(r.key, person.key) for r in records])

    def follow(self, moved: Sequence[Record]) -> None:
        """Someone whose recordings all went to one other code has been renamed, and keeps their history.

        `moved` are the recordings as they stood before.
        """
        keys_of: dict[Person, list[str]] = defaultdict(list)
        for record in moved:
            keys_of[record.person].append(record.key)
        for person, keys in keys_of.items():
            if self._database.rows("SELECT 1 FROM recordings WHERE person = ?", person.key):
                continue
            owners = {self._database.rows("SELECT person FROM recordings WHERE key = ?", key)[0][0] for key in keys}
            if len(owners) == 1:
                (owner,) = owners
                self._database.run("UPDATE OR IGNORE events SET person = ? WHERE person = ?", owner, person.key)
                self._database.run("UPDATE baselines SET person = ? WHERE person = ?", owner, person.key)
