"""Edits and tables that span many recordings, on the demo."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

import vowelscope
from vowelscope import Study
from vowelscope.clinic.ranges import study_group
from vowelscope.common.locations import DEMO_STUDY
from vowelscope.research.sample import Sample
from vowelscope.study import cohort
from vowelscope.study.store import database


def test_a_table_of_new_people_and_sexes_does_the_same_twice_and_from_two_threads(demo_copy, tmp_path):
    before = demo_copy.load("synthetic-f2")
    table = tmp_path / "labels.csv"
    table.write_text("id,person,sex\nsynthetic-f2,ann,male\nsynthetic-m2,bob,female\n")
    with ThreadPoolExecutor(2) as threads:
        counts = threads.map(lambda _: vowelscope.apply_label_tables(Study(demo_copy.folder), [table]), range(2))
        assert list(counts) == [2, 2]
    revision = demo_copy.revision
    vowelscope.apply_label_tables(demo_copy, [table])
    assert demo_copy.revision == revision

    after = demo_copy.load("synthetic-f2")
    assert after.measures == replace(before, sex="male").measured().measures != before.measures
    row = cohort.speakers(demo_copy).loc["synthetic-f2"]
    assert (row["person"], row["vowel_space_ratio"]) == ("ann", after.measures["vowel_space_ratio"].value)


def test_a_study_can_be_read_during_a_long_edit(demo_copy, monkeypatch):
    monkeypatch.setattr(database, "_WAIT_S", 0)
    with demo_copy.writing():
        demo_copy.add_experiment("large", {"text": "x" * 10_000_000}, "")
        assert Study(demo_copy.folder).experiments() == Study(DEMO_STUDY).experiments()
        with pytest.raises(vowelscope.VowelscopeError, match="busy with another change"):
            Study(demo_copy.folder).remove("synthetic-f2")


def test_a_recording_removed_during_an_experiment_gets_no_predictions(demo_copy):
    def remove(*_):
        if "synthetic-f2" in demo_copy.ids():
            demo_copy.remove("synthetic-f2")

    vowelscope.baselines(demo_copy, "style", features=["timing"], folds=2, progress=remove)
    assert vowelscope.export_table(demo_copy, "predictions")["id"].tolist() == demo_copy.ids()


def test_a_held_recording_is_in_no_research_table_or_reference(demo_copy):
    def pitch_range():
        return study_group(cohort.speakers(demo_copy), "", "female", "", rates_from_words=True).ranges["pitch_hz"]

    stranger = "synthetic-m2"
    vowelscope.set_labels(demo_copy, stranger, vowelscope.Labels("female", person="synthetic-f1"))
    assert cohort.speakers(demo_copy)["held"][stranger]
    assert stranger not in Sample.of(demo_copy).rows.index
    assert stranger not in set(vowelscope.visit_changes(demo_copy, "synthetic-f1")["id"])
    assert stranger not in set(cohort.window_sample(demo_copy)["id"])
    assert stranger not in set(vowelscope.export_table(demo_copy, "formants")["id"])
    assert vowelscope.export_table(demo_copy, "formants", [stranger])["id"].tolist() == [stranger]
    while_held = pitch_range()
    demo_copy.remove(stranger)
    assert while_held == pitch_range()


def test_no_result_keeps_the_name_of_someone_who_is_removed(demo_copy):
    record = demo_copy.record("synthetic-f2")
    vowelscope.set_labels(demo_copy, record, replace(record.labels, person="Wilhelmina"))
    vowelscope.add_event(demo_copy, "Wilhelmina", "2026-01-01", "Began sertraline")
    vowelscope.compare_vowel_spaces(demo_copy, "style")
    vowelscope.baselines(demo_copy, "style", features=["timing"], folds=2)
    assert "Wilhelmina" in set(vowelscope.export_table(demo_copy, "predictions")["person"])
    demo_copy.remove(record.id)
    stored = (demo_copy.folder / "study.sqlite").read_bytes().lower()
    assert [text for text in (b"wilhelmina", b"synthetic-f2", b"sertraline") if text in stored] == []
