"""An action reaches the person, recording or utterance that the user pointed at, or says why not."""

import hashlib
import shutil
import sqlite3
import time
from dataclasses import replace
from pathlib import PureWindowsPath

import numpy as np
import pandas as pd
import pytest
from made_up_people import add_made_up, add_made_up_people, made_up_analysis
from speech_samples import AUDIO, SAMPLES, TRANSCRIPT, write_compressed, write_interview

import vowelscope
from vowelscope import Labels, VowelscopeError, analyze_files
from vowelscope.analysis import pipeline
from vowelscope.analysis.settings import Settings
from vowelscope.common.errors import CancelledError, RemovedError
from vowelscope.networks.roster import Identity
from vowelscope.study import cohort
from vowelscope.study.arrival import Arrival
from vowelscope.study.labelling import RowsForFiles, apply_label_tables
from vowelscope.study.store.database import uri_of


def add(study, audio=AUDIO, **options):
    (outcome,) = analyze_files([audio], study, **options)
    return outcome


def table(tmp_path, text):
    (tmp_path / "labels.csv").write_text(text)
    return [tmp_path / "labels.csv"]


def while_transcribing(monkeypatch, study, action):
    """Does the action once the preview is stored, and finds no words."""

    def with_words(conversation, *_, **__):
        deadline = time.monotonic() + 120
        while not study.ids() and time.monotonic() < deadline:
            time.sleep(0.05)
        action()
        return replace(conversation, awaits_words=False)

    monkeypatch.setattr(pipeline, "with_words", with_words)


@pytest.fixture
def wordless(tmp_path):
    return shutil.copy(AUDIO, tmp_path)


def test_a_removal_reaches_one_recording_once(study):
    first = add_made_up(study, "a", 0)
    study.remove(first)
    add_made_up(study, "a", 1)
    with pytest.raises(RemovedError):
        study.remove(first)
    assert study.ids() == ["a"]


def test_a_recording_removed_while_it_is_transcribed_stays_removed(study, wordless, monkeypatch):
    while_transcribing(monkeypatch, study, lambda: study.remove("reader"))
    assert "has been removed" in str(add(study, wordless).error)
    assert study.ids() == []


def test_edits_made_while_it_is_transcribed_stay(study, wordless, monkeypatch):
    noted = []

    def edit():
        vowelscope.set_labels(study, "reader", Labels("male", phq=None, person="right"))
        noted.append(study.load("reader").utterance_keys()[1])
        vowelscope.annotate(study, "reader", 1, note="door", excluded=True)

    while_transcribing(monkeypatch, study, edit)
    analysis = add(study, wordless, labels=Labels("female", 20, "wrong")).analysis
    assert study.record("reader").labels == Labels("male", person="right")
    assert (analysis.sex, analysis.awaits_words) == ("male", False)
    assert [analysis.utterance_keys()[row] for row in np.flatnonzero(analysis.utterances["excluded"])] == noted


def test_a_cancelled_upload_leaves_nothing(study, wordless, monkeypatch):
    def cancel_once_stored(*_):
        if study.ids():
            raise CancelledError

    def transcribe_for_ever(conversation, progress, **__):
        while True:
            progress("Transcribing", 0)
            time.sleep(0.05)

    monkeypatch.setattr(pipeline, "with_words", transcribe_for_ever)
    with pytest.raises(CancelledError):
        add(study, wordless, progress=cancel_once_stored)
    assert study.ids() == []


def test_one_sound_is_one_visit_whatever_its_name_or_encoding(tmp_path, study):
    labels = Labels("male", 12, "first", "2026-01-05")
    add(study, labels=labels)
    for given in (Labels(person="second"), Labels(date="2026-02-02")):
        assert "in the study already, as first's visit of 2026-01-05" in str(add(study, labels=given).error)
    for copy in (shutil.copy(AUDIO, tmp_path / "copy.flac"), write_compressed(tmp_path / "b.m4a", SAMPLES, "aac")):
        assert "the same recording as reader" in str(add(study, copy).error)
    assert not add(study, write_compressed(tmp_path / "reader.mp3", SAMPLES, "mp3"), transcript=TRANSCRIPT).fresh
    assert [record.labels for record in study.register.all()] == [labels]


def test_a_second_file_of_one_name_gets_its_own_row(tmp_path, study):
    first = add_made_up(study, "P001", 0, Labels("female", 20, "P001", "2026-01-05"))

    def arrive(text):
        rows = RowsForFiles(study, table(tmp_path, text))
        rows.match(["P001"])
        return Arrival(study, "P001", Labels(), lambda name: rows.row_for("P001", name)).finish(made_up_analysis(1))

    with pytest.raises(VowelscopeError, match="describes P001, another recording"):
        arrive("id,phq,date\nP001,20,2026-01-05")
    assert arrive("id,person,phq,date\nP001,P001,5,2026-03-02").record.id == "P001-2"
    assert arrive("id,phq\nP001,20\nP001-2,6").record.labels.phq == 6
    with pytest.raises(VowelscopeError, match="could be of P001 or P001-2"):
        apply_label_tables(study, table(tmp_path, "id,phq\nP001,7"))
    apply_label_tables(study, table(tmp_path, "id,phq,date\nP001,8,2026-03-02"))
    assert study.record("P001-2").labels.phq == 8
    assert study.record(first).labels == first.labels


def test_ids_that_differ_in_their_zeros_stay_apart(tmp_path, study):
    for sound, name in enumerate(("01", "001", "007")):
        add_made_up(study, name, sound)
    apply_label_tables(study, table(tmp_path, "id,phq\n01,1\n001,2\n7,3"))
    assert cohort.speakers(study)["phq"].to_dict() == {"01": 1, "001": 2, "007": 3}
    with pytest.raises(VowelscopeError, match="only in its zeros"):
        apply_label_tables(study, table(tmp_path, "id,phq\n1,9"))


def test_a_name_makes_nobody_a_visit_of_another_and_people_can_swap_codes(tmp_path, study):
    add_made_up(study, "a", 0, Labels("female", person="b"))
    assert add_made_up(study, "b", 1, Labels("male")).person.code == "b-2"
    apply_label_tables(study, table(tmp_path, "id,person\na,b-2\nb,b"))
    assert [(r.person.code, r.person.sex) for r in study.register.all()] == [("b-2", "female"), ("b", "male")]


def test_sex_is_the_persons(study):
    add_made_up(study, "a", 0, Labels(person="p"))
    second = add_made_up(study, "b", 1, Labels("female", person="P"))
    assert study.load("a").sex == "female"
    with pytest.raises(VowelscopeError, match="p is female in this study"):
        add_made_up(study, "c", 2, Labels("male", person="p"))
    vowelscope.set_labels(study, second, replace(second.labels, sex=None))
    assert cohort.speakers(study)["sex"].isna().all()


def test_an_edit_yields_to_a_later_one_of_the_same_label(study):
    seen = add_made_up(study, "a", 0, Labels(phq=1))
    for _ in range(2):
        vowelscope.set_labels(study, seen, Labels(phq=2))
    with pytest.raises(VowelscopeError, match="changed meanwhile"):
        vowelscope.set_labels(study, seen, Labels(phq=3))
    assert study.record("a").labels.phq == 2


@pytest.mark.parametrize("name", ["303", "P303", "raw-303", "303-2", "Participant_0303_take"])
def test_a_training_participant_is_known_under_other_names(study, name):
    add_made_up(study, name, 0)
    add_made_up(study, "visit", 1, Labels(person=f"DAIC {name}"))
    add_made_up(study, "13030", 2)
    members = {record: study.load(record).scoring.members for record in study.ids()}
    assert members == {name: [9, 10, 11], "visit": [9, 10, 11], "13030": list(range(15))}


def test_a_trained_model_knows_people_and_not_names_and_forgets_the_removed(study):
    add_made_up_people(study, 12, name_of=lambda k: f"n{k}", person_of=lambda k: f"n{(k + 1) % 12}")
    model = vowelscope.train(study, sizes=[4], folds=3, seeds=1, recipe="paper")
    vowelscope.use_model(study, model)
    assert cohort.speakers(study)["score_4"].notna().all()

    held_out = study.load("n0").scoring.members
    assert study.card().members_for(Identity("n1")) == held_out
    study.remove("n0")
    assert study.card().members_for(Identity("n1")) == [0, 1, 2]
    assert hashlib.sha256(b"n2").hexdigest()[:12] not in (model / "card.json").read_text()
    add_made_up(study, "back again", 0)
    assert study.load("back again").scoring.members == held_out


def test_a_note_stays_on_its_voice_where_two_overlap(tmp_path, study):
    audio, transcript = write_interview(tmp_path, "a", turns=8)
    turns = pd.read_csv(transcript)
    turns.loc[0, "end_s"] = turns.loc[1, "end_s"] - 0.1  # the question runs on under the answer
    turns.to_csv(transcript, index=False)
    add(study, audio, settings=Settings(ceiling_hz=6000))
    answer = study.load("a").utterance_keys()[0]
    vowelscope.annotate(study, "a", 0, note="answer", excluded=True)

    vowelscope.correct_speakers(study, "a", participant="Interviewer")
    switched = study.load("a")
    assert not switched.utterances[["excluded", "note"]].to_numpy().any()
    assert switched.ceiling_hz == 6000
    vowelscope.annotate(study, "a", answer, note="from a tab that still shows the participant")
    vowelscope.correct_speakers(study, "a", participant="Participant")
    back = study.load("a").utterances
    assert back["note"][back["excluded"]].to_dict() == {0: "from a tab that still shows the participant"}


def test_a_transcript_edited_during_its_analysis_is_read_on_the_next_run(tmp_path, study, monkeypatch):
    transcript = shutil.copy(TRANSCRIPT, tmp_path / "words.csv")
    find_faults = pipeline.find_faults

    def edit_meanwhile(*arguments):
        transcript.write_text(TRANSCRIPT.read_text().replace("dashwood", "Dashwood"))
        return find_faults(*arguments)

    with monkeypatch.context() as patched:
        patched.setattr(pipeline, "find_faults", edit_meanwhile)
        add(study, transcript=transcript)
    assert "Dashwood" in " ".join(add(study, transcript=transcript).analysis.utterances["text"])


def test_a_write_inside_a_read_is_refused_aloud(study):
    add_made_up(study, "a", 0)
    with study.reading(), pytest.raises(RuntimeError, match="only reads"):
        vowelscope.set_labels(study, "a", Labels(phq=3))


def test_sqlite_is_given_no_host_for_a_network_path(tmp_path):
    assert uri_of(PureWindowsPath(r"\\server\share\a b#1\s.db")) == "file:////server/share/a%20b%231/s.db"
    assert uri_of(PureWindowsPath(r"C:\s.db")) == "file:///C:/s.db"
    sqlite3.connect(uri_of(tmp_path / "50% é#.db"), uri=True).execute("CREATE TABLE t (c)").connection.close()
    assert (tmp_path / "50% é#.db").exists()


@pytest.mark.parametrize("damage", [lambda whole: whole[: len(whole) // 2], lambda whole: b"x" * 100 + whole[100:]])
def test_a_damaged_study_gets_one_sentence(study, run, damage):
    add_made_up(study, "a", 0)
    file = study.folder / "study.sqlite"
    file.write_bytes(damaged := damage(file.read_bytes()))
    (sentence,) = run("export", "utterances", "--study", study.folder).stderr.splitlines()
    assert "is damaged or cut short" in sentence
    assert ".recover" in sentence
    assert file.read_bytes() == damaged
