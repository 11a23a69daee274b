"""A folder of analysed recordings, with their labels, notes and audio."""

import io
import json
import re
import sqlite3
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import parquet

from vowelscope.analysis.result import Analysis, Score, Scoring
from vowelscope.common.errors import VowelscopeError
from vowelscope.common.locations import DEMO_STUDY, default_study
from vowelscope.common.plain_data import to_json
from vowelscope.inputs.labels import Labels
from vowelscope.measures.definitions import Measure
from vowelscope.networks.card import Card, bundled_card, read_card
from vowelscope.study import digest
from vowelscope.study.database import Database
from vowelscope.study.scratch import sweep_scratch

FORMANT_TERMS = "cache:formant terms"  # tables named cache:… go when the analysis changes
_FRAMES = ("utterances", "turns", "segments", "words", "vowels", "tracks", "sums", "windows", "contributions")
_DETAILS = (
    "duration_s",
    "participant",
    "spoiled",
    "gain",
    "ceiling_hz",
    "notices",
    "awaits_words",
    "measures",
    "scoring",
)


@dataclass(frozen=True)
class Record:
    """Who and what a recording is, apart from its analysis."""

    id: str
    fingerprint: str  # of the audio file
    labels: Labels

    @property
    def names(self) -> list[str | None]:
        """By which a model may know the person. 303-2 is a second file of DAIC-WOZ's participant 303."""
        return [self.labels.person, self.fingerprint, *re.findall(r"^([34]\d\d)-\d$", self.id)]


class Study:
    """Opening one writes nothing: its folder appears with its first recording."""

    def __init__(self, folder: str | Path | None = None) -> None:
        self.folder = Path(folder or default_study()).expanduser().resolve()
        self.read_only = self.folder == DEMO_STUDY.resolve()
        self.database = Database(self.folder, read_only=self.read_only)

    def query(self, sql: str, *values: object) -> list[sqlite3.Row]:
        with self.database.transaction() as connection:
            return connection.execute(sql, values).fetchall()

    def execute(self, sql: str, *values: object) -> None:
        with self.database.transaction(write=True) as connection:
            connection.execute(sql, values)

    def setting(self, name: str) -> str | None:
        return next((row[0] for row in self.query("SELECT value FROM settings WHERE name = ?", name)), None)

    def set_setting(self, name: str, value: str | None) -> None:
        self.execute("REPLACE INTO settings VALUES (?, ?)", name, value)

    @property
    def model(self) -> Path | None:
        """The folder of the model that scores new recordings; None for the bundled one."""
        name = self.setting("model")
        return self.folder / "models" / name if name else None

    def card(self, model: str | None = None) -> Card:
        """Of the study's model, or of one that made some of its results."""
        if stored := self.query("SELECT card FROM cards WHERE model = ?", model):
            return Card(**json.loads(stored[0][0]))
        return read_card(self.model) if self.model else bundled_card()

    def ids(self) -> list[str]:
        return [row[0] for row in self.query("SELECT id FROM recordings ORDER BY id")]

    def find(self, recording: str) -> Record | None:
        rows = self.query("SELECT id, fingerprint, labels FROM recordings WHERE id = ?", recording)
        return next((Record(row[0], row[1], Labels(**json.loads(row[2]))) for row in rows), None)

    def record(self, recording: str) -> Record:
        if record := self.find(recording):
            return record
        raise VowelscopeError(
            f"The study in {self.folder} has no recording {recording}; `vowelscope export speakers` lists them."
        )

    def load(self, recording: str) -> Analysis:
        with self.database.transaction():
            record = self.record(recording)
            details = json.loads(self.query("SELECT details FROM recordings WHERE id = ?", record.id)[0][0])
            frames: dict[str, Any] = {
                name: frame for name in _FRAMES if (frame := self.table(record.id, name)) is not None
            }
            frames["utterances"] = self.annotated(record.id, frames["utterances"])
            embeddings = self.embeddings(record.id)
        model, scores, *others = details["scoring"]
        details["scoring"] = Scoring(model, {int(n): score and Score(*score) for n, score in scores.items()}, *others)
        details["measures"] = {name: Measure(*measure) for name, measure in details["measures"].items()}
        return Analysis(record.id, record.labels.sex, embeddings=embeddings, **frames, **details)

    def embeddings(self, recording: str) -> np.ndarray:
        stored = self.query("SELECT parquet FROM tables WHERE recording = ? AND name = 'embeddings'", recording)
        return _from_parquet(stored[0][0])["value"].to_numpy().reshape(-1, 128).copy()

    def table(self, recording: str, name: str) -> pd.DataFrame | None:
        stored = self.query("SELECT parquet FROM tables WHERE recording = ? AND name = ?", recording, name)
        return _from_parquet(stored[0][0]) if stored else None

    def put_table(self, recording: str, name: str, frame: pd.DataFrame) -> None:
        file = io.BytesIO()
        table = pa.Table.from_pandas(frame, preserve_index=False, nthreads=1).replace_schema_metadata()
        parquet.write_table(table, file, compression="zstd", write_statistics=False, use_dictionary=False)
        self.execute("REPLACE INTO tables VALUES (?, ?, ?)", recording, name, file.getvalue())

    def clips(self, recording: str, turns: Iterable[int]) -> list[bytes]:
        with self.database.transaction():
            sql = "SELECT audio FROM clips WHERE recording = ? AND turn = ?"
            return [row[0] for turn in turns for row in self.query(sql, recording, int(turn))]

    def annotated(self, recording: str, utterances: pd.DataFrame) -> pd.DataFrame:
        """Notes and exclusions are kept by time, so they find their utterance again after a new analysis."""
        excluded, notes = np.zeros(len(utterances), bool), [""] * len(utterances)
        for row in self.query("SELECT * FROM annotations WHERE recording = ? ORDER BY start_s", recording):
            for index in overlapping(utterances, row["start_s"], row["end_s"]):
                excluded[index] |= bool(row["excluded"])
                notes[index] = "\n".join(filter(None, [notes[index], row["note"]]))
        return utterances.assign(excluded=excluded & ~excluded.all(), note=notes)

    def put(self, record: Record, analysis: Analysis, card: Card | None = None) -> None:
        """Stores or replaces the analysis; the clips too, if it carries them. `card` is of the model that scored it."""
        digests = [
            make(analysis).astype("<f8").tobytes()
            for make in (digest.vowel_means, digest.window_moments, digest.window_sample)
        ]
        details = {name: getattr(analysis, name) for name in _DETAILS}
        texts = [to_json(content) for content in (asdict(record.labels), details, digest.overview(analysis))]
        with self.database.transaction(write=True) as connection:
            self.execute(
                """INSERT INTO recordings VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET labels =
                excluded.labels, details = excluded.details, overview = excluded.overview, vowel_means =
                excluded.vowel_means, window_moments = excluded.window_moments, window_sample = excluded.window_sample
                """,
                *(record.id, record.fingerprint, *texts, *digests),
            )
            for name in _FRAMES:
                if len(frame := getattr(analysis, name)):
                    self.put_table(record.id, name, frame.drop(columns=["excluded", "note"], errors="ignore"))
                else:
                    self.execute("DELETE FROM tables WHERE recording = ? AND name = ?", record.id, name)
            self.put_table(record.id, "embeddings", pd.DataFrame({"value": analysis.embeddings.ravel()}))
            if analysis.clips:
                self.execute("DELETE FROM clips WHERE recording = ?", record.id)
                connection.executemany(
                    "INSERT INTO clips VALUES (?, ?, ?)", [(record.id, *c) for c in enumerate(analysis.clips)]
                )
            if card and not self.query("SELECT 1 FROM cards WHERE model = ?", card.id):
                self.execute("INSERT INTO cards VALUES (?, ?)", card.id, to_json(asdict(replace(card, held_out={}))))

    def remove(self, recording: str) -> None:
        """With its audio, text, notes and caches. The freed space is overwritten."""
        self.execute("DELETE FROM recordings WHERE id = ?", self.record(recording).id)
        sweep_scratch(self.database)

    def experiments(self) -> list[dict[str, Any]]:
        """Newest first."""
        rows = self.query("SELECT * FROM experiments ORDER BY number DESC")
        return [{"number": row["number"], "kind": row["kind"]} | json.loads(row["result"]) for row in rows]

    def add_experiment(self, kind: str, result: dict[str, Any]) -> None:
        if not self.read_only:
            self.execute("INSERT INTO experiments VALUES (NULL, ?, ?)", kind, to_json(result))


def overlapping(utterances: pd.DataFrame, start_s: float, end_s: float) -> np.ndarray:
    """The utterance with these very times, or else those that share over half of the shorter of the two."""
    starts, ends = utterances["start_s"].to_numpy(), utterances["end_s"].to_numpy()
    same = (starts == start_s) & (ends == end_s)
    shared = np.minimum(ends, end_s) - np.maximum(starts, start_s)
    return np.flatnonzero(same if same.any() else shared > np.minimum(ends - starts, end_s - start_s) / 2)


def _from_parquet(content: bytes) -> pd.DataFrame:
    return parquet.ParquetFile(pa.BufferReader(content)).read(use_threads=False).to_pandas(use_threads=False)
