"""A study that commit b4fd912 stored opens whole. tests/data/format_1/make.py made it."""

import io
import json
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from speech_samples import interview, write_compressed

import vowelscope
from vowelscope import Study, VowelscopeError
from vowelscope.common.errors import StorageError
from vowelscope.study.export import TABLES, to_csv
from vowelscope.study.store import from_format_1

FROZEN = Path(__file__).parents[1] / "data" / "format_1"


@pytest.fixture
def old(tmp_path):
    return Study(shutil.copytree(FROZEN / "study", tmp_path / "old"))


def edit_as_format_1(study, sql, *values):
    with closing(sqlite3.connect(study.folder / "study.sqlite")) as connection, connection:
        return connection.execute(sql, values).fetchall()


def label_as_format_1(study, recording, **labels):
    sql = "UPDATE recordings SET labels = json_patch(labels, ?) WHERE id = ?"
    edit_as_format_1(study, sql, json.dumps(labels), recording)


def as_text(csv):
    return pd.read_csv(io.StringIO(csv), dtype=str, keep_default_na=False)


@pytest.mark.parametrize("name", TABLES)
def test_it_exports_what_it_did(old, name):
    then = as_text((FROZEN / "exports" / f"{name}.csv").read_text())
    now = as_text(to_csv(vowelscope.export_table(old, name)))
    pd.testing.assert_frame_equal(now[then.columns], then)


def test_its_people_model_experiment_and_audio_are_there(old):
    assert old.record("f1-spring").person == old.record("f1-summer").person != old.record("f2").person
    assert old.card().sizes == [2]
    assert [experiment["kind"] for experiment in old.experiments()] == ["evaluation"]
    assert len(old.clips("m2")) == 10
    assert old.record("f2").provenance.request.ceiling_hz == 5500
    assert "Door slams" in vowelscope.report(old, "f2")


def test_its_model_still_scores_out_of_fold(old):
    before = old.load("m2").scoring
    for excluded in (True, False):
        vowelscope.annotate(old, "m2", 0, excluded=excluded)
    after = old.load("m2").scoring
    assert len(after.members) == 1
    assert after.values() == pytest.approx(before.values(), abs=1e-5)


def test_a_failed_migration_leaves_format_1(old, monkeypatch):
    def fail(*_):
        raise sqlite3.OperationalError("database or disk is full")

    with monkeypatch.context() as patched, pytest.raises(StorageError):
        patched.setattr(from_format_1._Migration, "_add_annotations", fail)
        old.ids()
    assert (old.folder / "study.sqlite").read_bytes() == (FROZEN / "study" / "study.sqlite").read_bytes()


def test_several_may_open_it_at_once(old):
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(lambda _: len(Study(old.folder).ids()), range(4))) == [7] * 4


def test_a_visit_gains_its_persons_sex_and_a_contradiction_is_not_hidden(old):
    label_as_format_1(old, "m4", person="m2")
    label_as_format_1(old, "f3", person="m3")
    assert old.load("m4").sex == "male"
    assert "sex" not in (old.load("m4").measures["vowel_space_ratio"].withheld or "")
    assert (old.record("f3").labels.sex, old.record("m3").labels.sex) == ("female", "male")
    assert old.record("f3").person != old.record("m3").person


def test_a_training_participant_under_another_name_is_scored_again(old):
    edit_as_format_1(old, "DELETE FROM settings WHERE name = 'model'")
    edit_as_format_1(old, "UPDATE recordings SET details = json_set(details, '$.scoring[0]', '6d083c071ab1')")
    label_as_format_1(old, "m4", person="P303")
    assert old.models.chosen == "sex-removed"
    assert old.load("m4").scoring.members == [9, 10, 11]


def test_its_recordings_are_known_by_their_sound(old, tmp_path):
    audio = write_compressed(tmp_path / "copy.mp3", interview("m2", folder=old.folder)[0], "mp3")
    (outcome,) = vowelscope.analyze_files([audio], old)
    assert "same recording as m2" in str(outcome.error)


def test_copies_that_it_took_in_are_not_trained_and_tested_on(old):
    edit_as_format_1(
        old,
        """INSERT INTO recordings SELECT 'copy', 'another file', labels, details, overview, vowel_means, window_moments,
        window_sample FROM recordings WHERE id = 'f3'""",
    )
    edit_as_format_1(old, "INSERT INTO tables SELECT 'copy', name, parquet FROM tables WHERE recording = 'f3'")
    edit_as_format_1(old, "INSERT INTO clips SELECT 'copy', turn, audio FROM clips WHERE recording = 'f3'")
    with pytest.raises(VowelscopeError, match="copy and f3 are one recording"):
        vowelscope.evaluate(old, sizes=[2])
    vowelscope.set_labels(old, "copy", replace(old.record("copy").labels, person="f3"))
    assert vowelscope.evaluate(old, sizes=[2], folds=2, seeds=1)["sizes"]["2"]["people"] == 5
