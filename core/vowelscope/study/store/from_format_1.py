"""Migrates a study of format 1, in the caller's transaction.

A recording's old id becomes its key, so its audio and its tables stay where they are.
"""

import hashlib
import json
import re
import sqlite3
from dataclasses import replace
from typing import Any

import pandas as pd

from vowelscope.analysis.result import UtteranceKey
from vowelscope.analysis.settings import Provenance, Request
from vowelscope.common.errors import VowelscopeError
from vowelscope.inputs.labels import Labels
from vowelscope.networks.card import Card
from vowelscope.networks.catalogue import RELEASED_ENCODER
from vowelscope.networks.roster import Identity
from vowelscope.study.store.analyses import Analyses
from vowelscope.study.store.annotations import Annotation, Annotations
from vowelscope.study.store.database import Database
from vowelscope.study.store.frames import Frames
from vowelscope.study.store.models import Models
from vowelscope.study.store.register import Person, Record, Register
from vowelscope.study.store.schema import STATEMENTS

# What was bundled at the time.
_MODEL_NAME, _MODEL_ID, _ENCODER = "sex-removed", "6d083c071ab1", "fca50a3fcdad"
_FAULTS = {"telephone": "telephone bandwidth", "noisy": "too noisy", "clipped": "is clipped"}
_OVERVIEW = ("duration_s", "speech_s", "utterances", "vowel_tokens", "has_audio", "rates_from_words", "awaits_words")


def migrate(database: Database) -> None:
    old_rows = database.rows("SELECT * FROM recordings ORDER BY id")
    old_notes: dict[str, list[sqlite3.Row]] = {}
    for note in database.rows("SELECT * FROM annotations ORDER BY start_s"):
        old_notes.setdefault(note["recording"].casefold(), []).append(note)
    for statement in ("DROP TABLE recordings", "DROP TABLE annotations", *STATEMENTS):
        database.run(statement)
    chosen = database.rows("SELECT value FROM settings WHERE name = 'model' AND value IS NOT NULL")
    database.run("REPLACE INTO settings VALUES ('model', ?)", chosen[0][0] if chosen else _MODEL_NAME)

    migration = _Migration(database)
    people = migration.add_people(old_rows)
    for row in old_rows:
        migration.add_recording(row, people[row["id"]], old_notes.get(row["id"].casefold(), []))


class _Migration:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.register = Register(database)
        self.frames = Frames(database)
        self.encoder = _encoder_of(database)
        self.cards: dict[str, Card | None] = {}

    def add_people(self, rows: list[sqlite3.Row]) -> dict[str, Person]:
        """By recording. A code that was given both sexes becomes two people, since one of the labels is wrong."""
        labels = {row["id"]: Labels(**json.loads(row["labels"])) for row in rows}
        by_code: dict[str, list[str]] = {}
        for name, own in labels.items():
            by_code.setdefault((own.person or name).casefold(), []).append(name)

        people: dict[str, Person] = {}
        for names in by_code.values():
            sex = next((labels[name].sex for name in names if labels[name].sex), None)
            named = any(labels[name].person for name in names)
            person = self.register.add_person(labels[names[0]].person or names[0], sex, named=named)
            people |= dict.fromkeys(names, person)
        for names in by_code.values():
            others = [name for name in names if labels[name].sex not in (None, people[name].sex)]
            if others:
                person = self.register.add_person(people[others[0]].code, labels[others[0]].sex, named=True)
                people |= dict.fromkeys(others, person)
        return people

    def add_recording(self, row: sqlite3.Row, person: Person, notes: list[sqlite3.Row]) -> None:
        name = row["id"]
        labels = Labels(**json.loads(row["labels"]))
        details = json.loads(row["details"])
        overview = json.loads(row["overview"])
        provenance = Provenance(row["fingerprint"], None, Request(ceiling_hz=self._asked_ceiling(name)), method=1)
        record = Record(name, name, self._file_id(name), person, labels, provenance, revision=1)
        self.register.insert(record, details["duration_s"])

        encoder = self.encoder if overview["has_audio"] else RELEASED_ENCODER
        scoring = self._scoring(record, details.pop("scoring"), encoder)
        reasons = " ".join(details.pop("spoiled").values())
        details["chosen_by"] = "most" if details["participant"] == "Voice 1" else "name"
        details["faults"] = [fault for fault, words in _FAULTS.items() if words in reasons]
        if labels.person and labels.person.casefold() != person.code.casefold():
            moved = f"This was filed under {labels.person} with another sex, so it is now {person.code}'s; check which."
            details["notices"].append(moved)
        new_overview = {field: overview[field] for field in _OVERVIEW} | {"measures": details["measures"]}
        new_overview |= {"speaker": details["participant"], "chosen_by": details["chosen_by"]}
        self.database.run(
            "INSERT INTO analyses VALUES (?, ?, ?, ?, ?)",
            *(name, scoring["name"], json.dumps(new_overview), json.dumps(details), row["vowel_means"]),
        )
        self.database.run(
            "INSERT INTO scorings VALUES (?, ?, ?, ?, ?)",
            *(name, scoring["name"], json.dumps(scoring), row["window_moments"], row["window_sample"]),
        )
        if notes:
            self._add_annotations(record, details["participant"], notes)
        self._file_tables(name, encoder, scoring["name"])
        if labels.sex != person.sex:
            record = replace(record, labels=replace(labels, sex=person.sex))
            analyses = Analyses(self.database)
            analyses.put(record, analyses.load(record).measured())

    def _asked_ceiling(self, name: str) -> int | None:
        """The keys of its sources end in the setting."""
        keys = [row[0] for row in self.database.rows("SELECT key FROM sources WHERE recording = ?", name)]
        setting = keys[0].rpartition(":")[2] if keys else ""
        return int(setting) if setting.isdecimal() else None

    def _file_id(self, name: str) -> str:
        """A second file named P001 became P001-2."""
        stem = re.sub(r"-[2-9]$", "", name)
        return stem if self.register.named(stem) else name

    def _scoring(self, record: Record, stored: list[Any], encoder: str) -> dict[str, Any]:
        model, scores, distance, verdict, unseen = stored
        name = _MODEL_NAME if model == _MODEL_ID else model
        return {
            "name": name,
            "model": model,
            "encoder": encoder,
            "members": self._members(record, name) if unseen else [],
            "scores": scores,
            "distance": distance,
            "verdict": verdict,
        }

    def _members(self, record: Record, model: str) -> list[int]:
        """Those that scored it: format 1 looked up the id, the person and the file as they were written."""
        if model not in self.cards:
            try:
                self.cards[model] = Models(self.database).card(model)
            except VowelscopeError:
                self.cards[model] = None
        card = self.cards[model]
        if card is None:
            return [0]
        names = [record.id, record.labels.person or record.id, *re.findall(r"^([34]\d\d)-\d$", record.id)]
        folds = card.roster.folds_of(Identity(files=(record.provenance.file,))) | card.roster.folds_named(names)
        return card.members_outside(folds)

    def _add_annotations(self, record: Record, participant: str, notes: list[sqlite3.Row]) -> None:
        """Each goes to the utterances that showed it, or else to the turn that it was made on."""
        utterances = self.frames.get(record, "utterances")
        turns = self.frames.get(record, "turns")
        own = _keys(utterances, participant)
        others = [key for key in _keys(turns) if key.voice != participant]
        annotations: dict[UtteranceKey, Annotation] = {}
        for note in notes:
            times = (note["start_s"], note["end_s"])
            exact = [key for key in own if key[1:] == times]
            shown_on = exact or [key for key in own if key.overlaps(*times)]
            made_on = [key for key in others if key[1:] == times] or [UtteranceKey(participant, *times)]
            annotation = Annotation(bool(note["excluded"]), note["note"])
            for key in dict.fromkeys(shown_on or made_on):
                annotations[key] = annotations.get(key, Annotation()).joined(annotation)
        Annotations(self.database).put(record, annotations)

    def _file_tables(self, name: str, encoder: str, model: str) -> None:
        owners = dict.fromkeys(("utterances", "segments", "embeddings"), encoder)
        owners |= dict.fromkeys(("windows", "contributions"), model)
        renamed = [(f"{table}/{owner}", name, table) for table, owner in owners.items()]
        self.database.run_each("UPDATE tables SET name = ? WHERE recording = ? AND name = ?", renamed)


def _encoder_of(database: Database) -> str:
    """Format 1 did not record it. Where a study has had several, its recordings are heard again when next scored."""
    files = database.folder.glob("models/*/vowel_cnn.safetensors")
    encoders = {hashlib.sha256(file.read_bytes()).hexdigest()[:12] for file in files}
    return _ENCODER if encoders <= {_ENCODER} else "unknown"


def _keys(table: pd.DataFrame | None, voice: str | None = None) -> list[UtteranceKey]:
    if table is None:
        return []
    rows = table.assign(speaker=voice) if voice else table
    return [UtteranceKey(*row) for row in rows[["speaker", "start_s", "end_s"]].to_numpy().tolist()]
