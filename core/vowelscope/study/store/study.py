"""A folder of analysed recordings, with their people, labels, notes and audio."""

import hashlib
import json
from collections.abc import Callable, Hashable, Iterable, Mapping
from contextlib import AbstractContextManager
from importlib.metadata import version
from pathlib import Path
from typing import Any

from vowelscope.analysis.result import Analysis
from vowelscope.analysis.settings import METHOD
from vowelscope.common.errors import ChangedError, RemovedError, SpeakerChoiceError, VowelscopeError
from vowelscope.common.locations import DEMO_STUDY, default_study
from vowelscope.common.plain_data import to_json
from vowelscope.networks.card import Card
from vowelscope.study.store.analyses import Analyses
from vowelscope.study.store.annotations import Annotations
from vowelscope.study.store.database import Database
from vowelscope.study.store.frames import Frames
from vowelscope.study.store.histories import Histories
from vowelscope.study.store.models import Models
from vowelscope.study.store.register import Record, Register
from vowelscope.study.store.scratch import scratch_folder, sweep_scratch
from vowelscope.study.store.voices import Voices


class Study:
    """A folder of analysed recordings. It appears with its first recording, and an older format is migrated.

    Wherever a recording is asked for, its id will do, and so will a `Record`. A Record reaches that very recording
    or raises, even if another has taken its name since.

    Args:
        folder: By default, `vowelscope/study` in the user's data directory.
    """

    def __init__(self, folder: str | Path | None = None) -> None:
        self.folder = Path(folder or default_study()).expanduser().resolve()
        self.read_only = self.folder == DEMO_STUDY.resolve()
        self._database = Database(self.folder, read_only=self.read_only, migrate=self._migrate)
        self.register = Register(self._database)
        self.analyses = Analyses(self._database)
        self.annotations = Annotations(self._database)
        self.frames = Frames(self._database)
        self.voices = Voices(self._database)
        self.histories = Histories(self._database)
        self.models = Models(self._database)

    def ids(self) -> list[str]:
        """The recordings' names, in order."""
        return self.register.names()

    def record(self, recording: str | Record) -> Record:
        """Who and what a recording is now."""
        if isinstance(recording, Record):
            current = self.register.with_key(recording.key)
            if current is None:
                raise RemovedError(recording.id)
            return current
        current = self.register.named(recording)
        if current is None:
            raise VowelscopeError(
                f"The study in {self.folder} has no recording {recording}; `vowelscope export speakers` lists them."
            )
        return current

    def analysed(self, recording: str | Record) -> Record:
        """As `record`, but raises SpeakerChoiceError for one that still awaits a choice of voice."""
        record = self.record(recording)
        waiting = self.voices.waiting(record) if record.awaits_voice else None
        if waiting:
            names = tuple(voice.name for voice in waiting.voices)
            raise SpeakerChoiceError(
                f"{record.id} has no measures until its participant is chosen from {', '.join(names[:20])}; "
                "listen in the dashboard, or use `vowelscope voice`.",
                names,
            )
        return record

    def load(self, recording: str | Record) -> Analysis:
        """A recording's analysis, with its notes and exclusions."""
        with self.reading():
            return self.analyses.load(self.analysed(recording))

    def clips(self, recording: str | Record, turns: Iterable[int] | None = None) -> list[bytes]:
        """The encoded sound of some rows of `Analysis.turns`, or of all."""
        with self.reading():
            return self.frames.clips(self.record(recording), turns)

    def remove(self, recording: str | Record) -> None:
        """Deletes a recording with its audio, text, voice prints, notes and caches, and overwrites the freed space.

        A person goes with their last recording, and the study's trained models forget their code.
        """
        with self.writing():
            record = self.record(recording)
            if isinstance(recording, Record) and recording.labels != record.labels:
                raise ChangedError(f"The details of {record.id}")
            self.register.delete(record)
            names = {record.person.code, record.id, record.file_id}
            self.models.forget([name for name in names if not self.register.person(name)])
            sweep_scratch(self._database)

    def experiments(self) -> list[dict[str, Any]]:
        """Each result with its `number`, `kind`, `settings` and `provenance`, newest first."""
        rows = self._database.rows("SELECT * FROM experiments ORDER BY number DESC")
        return [{"number": row["number"], "kind": row["kind"]} | json.loads(row["result"]) for row in rows]

    def add_experiment(self, kind: str, result: Mapping[str, object], contents: str) -> None:
        """`contents` is what `contents_digest` gave before the experiment read the study."""
        provenance = {"contents": contents, "method": METHOD, "version": version("vowelscope")}
        if not self.read_only:
            text = to_json({**result, "provenance": provenance})
            self._database.run("INSERT INTO experiments VALUES (NULL, ?, ?)", kind, text)

    def contents_digest(self) -> str:
        """Changes with any recording, label or exclusion, and so tells whether an experiment is out of date."""
        return self._database.remembered(self._contents_digest)

    def _contents_digest(self) -> str:
        with self.reading():
            records = [(r.key, r.revision, r.person.key, r.labels) for r in self.register.all()]
            contents = repr((records, self.annotations.exclusions()))
        return hashlib.sha256(contents.encode()).hexdigest()[:12]

    @property
    def model(self) -> str | Path:
        """The model that scores its recordings: a bundled one's name, or a folder."""
        return self.models.place_of(self.models.chosen)

    def card(self, model_id: str | None = None) -> Card:
        """Of the study's model, or of one that made some of its scores."""
        used = self.models.used_card(model_id) if model_id else None
        return used or self.models.card(self.models.chosen)

    @property
    def exists(self) -> bool:
        return self._database.exists

    @property
    def revision(self) -> str:
        """Changes with every write, from any process."""
        return self._database.revision

    def remembered[Value](self, function: Callable[..., Value], *arguments: Hashable) -> Value:
        """`function(study, *arguments)`, computed once until the study changes. Leave the value as it is."""
        return self._database.remembered(function, self, *arguments)

    def reading(self) -> AbstractContextManager[object]:
        """All that is read inside is of one moment."""
        return self._database.transaction()

    def writing(self) -> AbstractContextManager[object]:
        """All that is changed inside is changed together or not at all, and nobody else writes meanwhile."""
        return self._database.transaction(write=True)

    def scratch(self) -> AbstractContextManager[Path]:
        return scratch_folder(self._database)

    def _migrate(self) -> None:
        from vowelscope.study.rescoring import rescore_leaks
        from vowelscope.study.store.from_format_1 import migrate

        migrate(self._database)
        rescore_leaks(self)
