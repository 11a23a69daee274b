"""Changes to a study. Each brings the results that depend on it up to date, in the same transaction."""

import shutil
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from vowelscope.analysis.measuring import measured
from vowelscope.analysis.result import Analysis
from vowelscope.common.errors import VowelscopeError
from vowelscope.common.progress import Progress, silent
from vowelscope.inputs.label_matching import Visit, match_rows
from vowelscope.inputs.labels import Labels, read_labels
from vowelscope.networks.card import Card, read_card
from vowelscope.study.scratch import scratch_folder
from vowelscope.study.store import Record, Study, overlapping

if TYPE_CHECKING:
    from vowelscope.networks.bundle import Bundle


def add_result(
    study: Study,
    record: Record,
    analysis: Analysis,
    *,
    keys: Sequence[str] = (),
    covarep: Mapping[str, float] | None = None,
) -> Analysis:
    """Replaces an earlier analysis of the same audio, keeping its labels and notes; other audio gets an id of its own.

    `keys` are those by which a later batch knows that these inputs are done.
    """
    with study.database.transaction(write=True):
        ids = (record.id if number == 1 else f"{record.id}-{number}" for number in count(1))
        free, earlier = next(
            (i, held) for i in ids if not (held := study.find(i)) or held.fingerprint == record.fingerprint
        )
        given = record
        record = replace(earlier, labels=earlier.labels.updated(record.labels)) if earlier else replace(record, id=free)
        analysis = replace(analysis, id=record.id, utterances=study.annotated(record.id, analysis.utterances))
        card = study.card()
        renamed = card.members_for([record.id, *record.names]) != card.members_for([given.id, *given.names])
        stale = renamed or analysis.scoring.model != card.id or analysis.utterances["excluded"].any()
        analysis = _save(study, record, analysis, rescore=bool(stale), card=card)
        study.execute("DELETE FROM sources WHERE recording = ?", record.id)
        study.execute("DELETE FROM tables WHERE recording = ? AND name LIKE 'cache:%'", record.id)
        for key in () if analysis.awaits_words else keys:
            study.execute("REPLACE INTO sources VALUES (?, ?)", key, record.id)
        if covarep:
            study.put_table(record.id, "covarep", pd.DataFrame([covarep]))
    return analysis


def set_labels(study: Study, recording: str, labels: Labels) -> None:
    with study.database.transaction(write=True):
        before = study.record(recording)
        if labels != before.labels:
            record, card = replace(before, labels=labels), study.card()
            rescore = card.members_for([record.id, *record.names]) != card.members_for([before.id, *before.names])
            _save(study, record, study.load(recording), rescore=rescore)


def apply_label_tables(study: Study, tables: Sequence[str | Path]) -> int:
    """Adds to the labels that the recordings have. Gives the number of recordings that the tables name."""
    table = read_labels(*map(Path, tables))
    named = match_rows(table, [Visit(recording, recording) for recording in study.ids()])
    if not named:
        raise VowelscopeError(f"No id in {Path(tables[0]).name} is that of a recording in the study; make them agree.")
    with study.database.transaction(write=True):
        for recording in named:
            set_labels(study, recording, study.record(recording).labels.updated(named[recording]))
    return len(named)


def annotate(
    study: Study, recording: str, utterance: int, *, excluded: bool | None = None, note: str | None = None
) -> None:
    """Excludes or restores an utterance (a row of `Analysis.utterances`), or sets its note."""
    with study.database.transaction(write=True):
        record, utterances = study.record(recording), study.load(recording).utterances
        if not 0 <= utterance < len(utterances):
            raise VowelscopeError(
                f"{recording} has no utterance {utterance}; they run from 0 to {len(utterances) - 1}."
            )
        row = utterances.iloc[utterance]
        excluded, note = (
            bool(row["excluded"] if excluded is None else excluded),
            row["note"] if note is None else note.strip(),
        )
        if excluded and utterances["excluded"].drop(utterance).all():
            raise VowelscopeError(f"That is the last utterance left of {recording}; remove the recording instead.")
        for old in study.query("SELECT rowid, * FROM annotations WHERE recording = ?", record.id):
            if utterance in (covered := overlapping(utterances, old["start_s"], old["end_s"])):
                study.execute("DELETE FROM annotations WHERE rowid = ?", old["rowid"])
                for other in utterances.iloc[covered[covered != utterance]].itertuples():
                    _put_annotation(study, record.id, other.start_s, other.end_s, other.excluded, other.note)
        _put_annotation(study, record.id, row["start_s"], row["end_s"], excluded, note)
        if excluded != row["excluded"]:
            _save(study, record, study.load(recording), rescore=True)
            study.execute("DELETE FROM tables WHERE recording = ? AND name LIKE 'cache:%'", record.id)


def use_model(study: Study, model: str | Path | None, *, progress: Progress = silent) -> None:
    """Makes a trained model, or with None the bundled one, the study's, and scores every recording with it."""
    name = None
    if model:
        from vowelscope.networks.bundle import load_bundle

        bundle = load_bundle(model)
        if bundle.card.target == "sex":
            raise VowelscopeError("A model of sex is only a control for the evaluation; it cannot be a study's model.")
        name = keep_model(study, bundle).name
    study.set_setting("model", name)
    current = study.card().id
    stale = study.query("SELECT id FROM recordings WHERE json_extract(overview, '$.model') != ?", current)
    for index, (recording,) in enumerate(stale):
        progress("Scoring with the model", index / len(stale))
        with study.database.transaction(write=True):
            if record := study.find(recording):
                _save(study, record, study.load(recording), rescore=True)


def keep_model(study: Study, bundle: Bundle) -> Path:
    """Copies it into the study, whole or not at all."""
    folder = study.folder / "models" / bundle.card.id
    with scratch_folder(study.database) as scratch:
        (staged := scratch / "model").mkdir(0o700)
        bundle.write(staged)
        for file in staged.iterdir():
            file.chmod(0o600)
        folder.parent.mkdir(0o700, exist_ok=True)
        if not folder.exists():
            shutil.move(staged, folder)
    return folder


def kept_models(study: Study) -> dict[Path, Card]:
    return {folder: read_card(folder) for folder in sorted((study.folder / "models").glob("*"))}


def _put_annotation(study: Study, recording: str, start_s: float, end_s: float, excluded: bool, note: str) -> None:
    if excluded or note:
        study.execute(
            "REPLACE INTO annotations VALUES (?, ?, ?, ?, ?)", recording, start_s, end_s, bool(excluded), note
        )


def _save(study: Study, record: Record, analysis: Analysis, *, rescore: bool, card: Card | None = None) -> Analysis:
    if rescore:
        from vowelscope.analysis.scoring import Scorer
        from vowelscope.networks.bundle import load_bundle

        bundle = load_bundle(study.model)
        analysis, card = Scorer(bundle, analysis, record.names).scored(), bundle.card
    if rescore or card is None or analysis.sex != record.labels.sex:
        analysis = measured(replace(analysis, sex=record.labels.sex))
    study.put(record, analysis, card)
    return analysis
