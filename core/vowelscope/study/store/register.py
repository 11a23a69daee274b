"""Who is in a study, and which recordings are theirs. Keys are never used again; codes and names may be."""

import json
import secrets
import sqlite3
import unicodedata
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from itertools import count

import msgspec

from vowelscope.analysis.settings import Provenance
from vowelscope.audio.fingerprint import PADDING_S
from vowelscope.common.sex import Sex
from vowelscope.inputs.labels import Labels
from vowelscope.study.store.database import Database

CONFIRMED = "confirmed"  # the table of a recording whose voice the user has confirmed as its person's
_RECORDS = "SELECT recordings.*, code, sex, named FROM recordings JOIN people ON people.key = person"


@dataclass(frozen=True)
class Person:
    key: str
    code: str
    sex: Sex | None
    named: bool  # otherwise nobody said who they are, and the code is their recording's name


@dataclass(frozen=True)
class Record:
    """Who and what a recording is, as it stood when it was read. An edit that is given one goes by its key."""

    key: str
    id: str  # its name in the study
    file_id: str  # the name that its file has, which differs where that was taken
    person: Person
    labels: Labels
    provenance: Provenance
    revision: int  # rises with each new analysis

    @property
    def awaits_voice(self) -> bool:
        """It has no analysis until the user says who the participant is."""
        return self.revision == 0


def folded(code: str) -> str:
    """One person, however the code was typed."""
    return unicodedata.normalize("NFC", code).casefold()


class Register:
    def __init__(self, database: Database) -> None:
        self._database = database

    def names(self) -> list[str]:
        return [row[0] for row in self._database.rows("SELECT name FROM recordings ORDER BY name")]

    def all(self) -> list[Record]:
        return list(self._database.remembered(self._records, "TRUE"))

    def analysed(self) -> list[Record]:
        """All but those that await a choice of voice."""
        return self._records("revision > 0")

    def in_joining_order(self, person: Person | None = None) -> list[Record]:
        """Of one person, or of all, in the order in which they came to be their person's."""
        if person:
            return self._records("person = ?", person.key, order="recordings.rowid")
        with self._database.transaction():
            by_key = {record.key: record for record in self.all()}
            return [by_key[row[0]] for row in self._database.rows("SELECT key FROM recordings ORDER BY rowid")]

    def named(self, name: str) -> Record | None:
        return next(iter(self._records("name = ?", name)), None)

    def with_key(self, key: str) -> Record | None:
        return next(iter(self._records("recordings.key = ?", key)), None)

    def of_person(self, person: Person) -> list[Record]:
        return self._records("person = ?", person.key)

    def from_files_named(self, file_id: str) -> list[Record]:
        return self._records("file_id = ? OR name = ?", file_id, file_id)

    def possible_copies(self, provenance: Provenance) -> list[Record]:
        """The recordings of the same file, or of about the same length."""
        duration_s = provenance.sound.duration_s if provenance.sound else None
        return self._records("file = ? OR abs(duration_s - ?) <= ?", provenance.file, duration_s, PADDING_S)

    def person(self, code: str) -> Person | None:
        rows = self._database.rows("SELECT * FROM people WHERE folded = ?", folded(code))
        return next((Person(row["key"], row["code"], row["sex"], bool(row["named"])) for row in rows), None)

    def free_name(self, wanted: str) -> str:
        return _first_free(wanted, self.named)

    def add_person(self, wanted_code: str, sex: Sex | None, *, named: bool) -> Person:
        person = Person(_new_key(), _first_free(wanted_code, self.person), sex, named)
        self.put_person(person)
        return person

    def put_person(self, person: Person) -> None:
        self._database.run(
            """INSERT INTO people VALUES (?, ?, ?, ?, ?) ON CONFLICT (key) DO UPDATE
            SET code = excluded.code, folded = excluded.folded, sex = excluded.sex, named = excluded.named""",
            *(person.key, person.code, folded(person.code), person.sex, person.named),
        )

    def free_code_of(self, person: Person) -> None:
        """For someone who is about to lose their last recording."""
        self.put_person(replace(person, code=person.key))

    def drop_people_without_recordings(self) -> None:
        self._database.run("DELETE FROM people WHERE key NOT IN (SELECT person FROM recordings)")

    def add(self, file_id: str, person: Person, labels: Labels, provenance: Provenance, duration_s: float) -> Record:
        record = Record(_new_key(), self.free_name(file_id), file_id, person, labels, provenance, revision=0)
        self.insert(record, duration_s)
        return self._records("recordings.key = ?", record.key)[0]

    def insert(self, record: Record, duration_s: float) -> None:
        self._database.run(
            "INSERT INTO recordings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            *(record.key, record.id, record.file_id, record.person.key, _own_labels(record.labels), record.revision),
            *(record.provenance.file, duration_s, _as_text(record.provenance)),
        )

    def file_under(self, record: Record, person: Person, labels: Labels) -> None:
        if person.key != record.person.key:
            self._database.run("DELETE FROM tables WHERE recording = ? AND name = ?", record.key, CONFIRMED)
            sql = "UPDATE recordings SET rowid = (SELECT max(rowid) + 1 FROM recordings) WHERE key = ?"
            self._database.run(sql, record.key)
        sql = "UPDATE recordings SET person = ?, labels = ? WHERE key = ?"
        self._database.run(sql, person.key, _own_labels(labels), record.key)

    def revise(self, record: Record, provenance: Provenance) -> None:
        """Notes that the recording has a new analysis."""
        self._database.run("UPDATE recordings SET revision = revision + 1 WHERE key = ?", record.key)
        self.set_provenance(record, provenance)

    def set_provenance(self, record: Record, provenance: Provenance) -> None:
        sql = "UPDATE recordings SET file = ?, provenance = ? WHERE key = ?"
        self._database.run(sql, provenance.file, _as_text(provenance), record.key)

    def delete(self, record: Record) -> None:
        self._database.run("DELETE FROM recordings WHERE key = ?", record.key)
        self.drop_people_without_recordings()

    def source_keys(self) -> frozenset[str]:
        """By which a batch knows, without decoding them, that files are done."""
        return frozenset(row[0] for row in self._database.rows("SELECT key FROM sources"))

    def from_source(self, key: str) -> Record | None:
        return next(iter(self._records("recordings.key IN (SELECT recording FROM sources WHERE key = ?)", key)), None)

    def add_sources(self, record: Record, keys: tuple[str, ...]) -> None:
        self._database.run_each("REPLACE INTO sources VALUES (?, ?)", [(key, record.key) for key in keys])

    def forget_sources(self, record: Record) -> None:
        self._database.run("DELETE FROM sources WHERE recording = ?", record.key)

    def _records(self, condition: str, *values: object, order: str = "name") -> list[Record]:
        return list(map(_record, self._database.rows(f"{_RECORDS} WHERE {condition} ORDER BY {order}", *values)))


def _record(row: sqlite3.Row) -> Record:
    person = Person(row["person"], row["code"], row["sex"], bool(row["named"]))
    labels = Labels(sex=person.sex, person=person.code if person.named else None, **msgspec.json.decode(row["labels"]))
    provenance = msgspec.json.decode(row["provenance"], type=Provenance)
    return Record(row["key"], row["name"], row["file_id"], person, labels, provenance, row["revision"])


def _own_labels(labels: Labels) -> str:
    """Sex and code are the person's."""
    return json.dumps({name: value for name, value in asdict(labels).items() if name not in ("sex", "person")})


def _as_text(provenance: Provenance) -> str:
    return msgspec.json.encode(provenance).decode()


def _new_key() -> str:
    return secrets.token_hex(6)


def _first_free(wanted: str, holder_of: Callable[[str], object]) -> str:
    numbered = (f"{wanted}-{number}" for number in count(2))
    return next(name for name in numbered if not holder_of(name)) if holder_of(wanted) else wanted
