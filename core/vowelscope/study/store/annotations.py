"""Notes and exclusions, each on the key of its utterance."""

from collections.abc import Mapping
from typing import NamedTuple

from vowelscope.analysis.result import UtteranceKey
from vowelscope.study.store.database import Database
from vowelscope.study.store.register import Record


class Annotation(NamedTuple):
    excluded: bool = False
    note: str = ""

    def joined(self, other: Annotation) -> Annotation:
        return Annotation(self.excluded or other.excluded, "\n".join(filter(None, [self.note, other.note])))


class Annotations:
    def __init__(self, database: Database) -> None:
        self._database = database

    def of(self, record: Record) -> dict[UtteranceKey, Annotation]:
        """Of every voice, in the order of time."""
        rows = self._database.rows("SELECT * FROM annotations WHERE recording = ? ORDER BY start_s", record.key)
        return {
            UtteranceKey(row["voice"], row["start_s"], row["end_s"]): Annotation(bool(row["excluded"]), row["note"])
            for row in rows
        }

    def put(self, record: Record, annotations: Mapping[UtteranceKey, Annotation]) -> None:
        """In place of all that the recording has."""
        rows = [(record.key, *key, *annotation) for key, annotation in annotations.items() if any(annotation)]
        with self._database.transaction(write=True):
            self._database.run("DELETE FROM annotations WHERE recording = ?", record.key)
            self._database.run_each("INSERT INTO annotations VALUES (?, ?, ?, ?, ?, ?)", rows)

    def exclusions(self) -> list[tuple[object, ...]]:
        sql = "SELECT recording, voice, start_s, end_s FROM annotations WHERE excluded ORDER BY 1, 2, 3, 4"
        return list(map(tuple, self._database.rows(sql)))
