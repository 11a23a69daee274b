"""Stores an Analysis, and reads it back.

What a model made of a recording is filed under the model's name, and what an encoder heard under the encoder's id. So
a second model can be prepared beside the study's own, and then take its place in one step.
"""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any, get_type_hints

import msgspec
import numpy as np
import pandas as pd

from vowelscope.analysis.result import Analysis, Scoring, UtteranceKey
from vowelscope.measures.definitions import DEFINITIONS
from vowelscope.measures.evidence import Measure
from vowelscope.networks.catalogue import BUNDLED, PLANTED
from vowelscope.study.store import digest
from vowelscope.study.store.annotations import Annotation, Annotations
from vowelscope.study.store.database import Database
from vowelscope.study.store.digest import Overview, Scored
from vowelscope.study.store.frames import Frames
from vowelscope.study.store.register import Record

_TYPES = get_type_hints(Analysis)
_HEARD_TABLES = ("utterances", "segments")
_SCORED_TABLES = ("windows", "contributions")
_SPEECH_TABLES = [name for name, kind in _TYPES.items() if kind is pd.DataFrame and name not in _HEARD_TABLES]
_ALL_TABLES = (*_SPEECH_TABLES, *_HEARD_TABLES, *_SCORED_TABLES, "embeddings")
_KEPT_ELSEWHERE = ("id", "sex", "provenance", "embeddings", "encoder", "scorings", "clips")
_DETAILS = [name for name, kind in _TYPES.items() if kind is not pd.DataFrame and name not in _KEPT_ELSEWHERE]


class Analyses:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._frames = Frames(database)
        self._annotations = Annotations(database)

    def load(self, record: Record) -> Analysis:
        analysis = self.load_part(record, _ALL_TABLES)
        return analysis if analysis.measures.keys() == DEFINITIONS.keys() else analysis.measured()

    def load_part(self, record: Record, tables: Collection[str]) -> Analysis:
        """For work on a whole study: its utterances and these tables alone. The others are empty, so never `put` it."""

        def read(names: Sequence[str], owner: str | None = None) -> dict[str, Any]:
            return self._tables(record, [name for name in names if name in (*tables, "utterances")], owner)

        with self._database.transaction():
            (row,) = self._database.rows("SELECT details FROM analyses WHERE recording = ?", record.key)
            scorings = self.shown_scorings(record)
            encoder = scorings[0].encoder
            frames = read(_SPEECH_TABLES) | read([*_HEARD_TABLES, "embeddings"], encoder)
            embeddings = frames.pop("embeddings")["value"].to_numpy() if "embeddings" in tables else np.empty(0)
            stored = json.loads(row["details"])
            analysis = Analysis(
                id=record.id,
                sex=record.labels.sex,
                provenance=record.provenance,
                encoder=encoder,
                embeddings=embeddings.reshape(len(frames["utterances"]), -1).copy(),
                scorings=[replace(scoring, **read(_SCORED_TABLES, scoring.name)) for scoring in scorings],
                **frames,
                **{name: msgspec.convert(stored[name], _TYPES[name]) for name in _DETAILS if name in stored},
            )
            return annotated(analysis, self._annotations.of(record))

    def scorings(self, record: Record) -> dict[str, Scoring]:
        """By name, without their tables. A prepared model's is among them."""
        rows = self._database.rows("SELECT model, details FROM scorings WHERE recording = ?", record.key)
        return {model: msgspec.json.decode(details, type=Scoring) for model, details in rows}

    def shown_scorings(self, record: Record) -> list[Scoring]:
        """As its analysis has them, but without their tables."""
        with self._database.transaction():
            (row,) = self._database.rows("SELECT model FROM analyses WHERE recording = ?", record.key)
            scorings = self.scorings(record)
        return [scorings[name] for name in dict.fromkeys((row["model"], *BUNDLED, PLANTED)) if name in scorings]

    def put(self, record: Record, analysis: Analysis) -> None:
        """In place of the last one, and of whatever was prepared. The clips too, if it carries them."""
        details = _as_text({name: getattr(analysis, name) for name in _DETAILS})
        overview = _as_text(digest.overview(analysis))
        with self._database.transaction(write=True):
            self._database.run(
                "REPLACE INTO analyses VALUES (?, ?, ?, ?, ?)",
                *(record.key, analysis.scoring.name, overview, details, _packed(digest.vowel_means(analysis))),
            )
            for name in _SPEECH_TABLES:
                self._frames.put(record, name, getattr(analysis, name))
            self._keep_only(record, [])
            self.prepare(record, analysis)
            if analysis.clips:
                self._frames.put_clips(record, analysis.clips)

    def put_measures(self, record: Record, measures: Mapping[str, Measure]) -> None:
        """In place of its measures, and of nothing else."""
        text = _as_text(measures)
        self._database.run(
            """UPDATE analyses SET overview = json_set(overview, '$.measures', json(?)),
            details = json_set(details, '$.measures', json(?)) WHERE recording = ?""",
            *(text, text, record.key),
        )

    def prepare(self, record: Record, analysis: Analysis) -> None:
        """Stores what its encoder and its models gave, beside what is there."""
        utterances = analysis.utterances.drop(columns=["excluded", "note"])
        embeddings = pd.DataFrame({"value": analysis.embeddings.ravel()})
        with self._database.transaction(write=True):
            for name, frame in {
                "utterances": utterances,
                "segments": analysis.segments,
                "embeddings": embeddings,
            }.items():
                self._frames.put(record, f"{name}/{analysis.encoder}", frame)
            for scoring in analysis.scorings:
                self._put_scoring(record, scoring)

    def show(self, record: Record, model: str) -> None:
        """Makes a prepared model the recording's own, and drops the one before unless that is bundled."""
        self._database.run("UPDATE analyses SET model = ? WHERE recording = ?", model, record.key)
        scorings = self.scorings(record)
        self._keep_only(record, [scoring for name, scoring in scorings.items() if name in (model, *BUNDLED)])

    def overview(self, record: Record) -> Overview:
        (row,) = self._database.rows("SELECT overview FROM analyses WHERE recording = ?", record.key)
        return msgspec.json.decode(row[0], type=Overview)

    def overviews(self) -> Mapping[str, Overview]:
        """By key."""
        return self._database.remembered(self._overviews)

    def _overviews(self) -> dict[str, Overview]:
        rows = self._database.rows("SELECT recording, overview FROM analyses")
        return {key: msgspec.json.decode(text, type=Overview) for key, text in rows}

    def scores(self, model: str | None = None) -> dict[str, Scored]:
        """By key: those of each recording's own model or else, where it has them, those of `model`."""
        rows = self._database.rows(
            """SELECT recording, scorings.details FROM analyses JOIN scorings USING (recording)
            WHERE scorings.model = coalesce(?, analyses.model)""",
            model,
        )
        return {key: msgspec.json.decode(text, type=Scored) for key, text in rows}

    def digests(self, name: str, columns: Sequence[str], model: str | None = None) -> pd.DataFrame:
        """One of the arrays of `digest`, for all recordings, with their names as `id`."""
        rows = self._database.rows(
            f"""SELECT name, {name} FROM recordings JOIN analyses ON analyses.recording = key
            JOIN scorings ON scorings.recording = key
            WHERE scorings.model = coalesce(?, analyses.model) ORDER BY name""",
            model,
        )
        arrays = [np.frombuffer(row[1], "<f8").reshape(-1, len(columns)) for row in rows]
        owners = pd.Index([row[0] for row in rows], dtype=str).repeat([len(array) for array in arrays])
        values = np.concatenate([np.empty((0, len(columns))), *arrays])
        return pd.DataFrame(values, columns=list(columns)).assign(id=owners)

    def _put_scoring(self, record: Record, scoring: Scoring) -> None:
        details = {name: value for name, value in vars(scoring).items() if name not in _SCORED_TABLES}
        moments = _packed(digest.window_moments(scoring.windows))
        sample = _packed(digest.window_sample(scoring.windows))
        sql = "REPLACE INTO scorings VALUES (?, ?, ?, ?, ?)"
        self._database.run(sql, record.key, scoring.name, _as_text(details), moments, sample)
        for name in _SCORED_TABLES:
            self._frames.put(record, f"{name}/{scoring.name}", getattr(scoring, name))

    def _keep_only(self, record: Record, scorings: Sequence[Scoring]) -> None:
        owners = {owner for scoring in scorings for owner in (scoring.name, scoring.encoder)}
        owned = [name for name in self._frames.names(record) if "/" in name]
        self._frames.drop(record, [name for name in owned if name.partition("/")[2] not in owners])
        dropped = [(record.key, name) for name in self.scorings(record) if name not in owners]
        self._database.run_each("DELETE FROM scorings WHERE recording = ? AND model = ?", dropped)

    def _tables(self, record: Record, names: Sequence[str], owner: str | None = None) -> dict[str, Any]:
        frames = {name: self._frames.get(record, f"{name}/{owner}" if owner else name) for name in names}
        return {name: frame for name, frame in frames.items() if frame is not None}


def annotated(analysis: Analysis, annotations: Mapping[UtteranceKey, Annotation]) -> Analysis:
    """Its scores and measures stay as they are."""
    if not annotations:
        return replace(analysis, utterances=analysis.utterances.assign(excluded=False, note=""))
    own = [annotations.get(key, Annotation()) for key in analysis.utterance_keys()]
    excluded = np.array([annotation.excluded for annotation in own])
    if excluded.all():  # a new analysis can leave only such utterances
        excluded[:] = False
    notes = [annotation.note for annotation in own]
    return replace(analysis, utterances=analysis.utterances.assign(excluded=excluded, note=notes))


def _as_text(value: object) -> str:
    return msgspec.json.encode(value, enc_hook=lambda number: number.tolist()).decode()


def _packed(values: np.ndarray) -> bytes:
    return values.astype("<f8").tobytes()
