import csv
import io
import json
import os
import shutil
import sqlite3
import tarfile
import zipfile

import numpy as np
import pytest
import soundfile
from speech_samples import AUDIO, SAMPLES, TRANSCRIPT, write_interview

import vowelscope
from vowelscope import Labels, analyze_files
from vowelscope.audio.decoding import read_audio
from vowelscope.common.errors import StorageError, VowelscopeError
from vowelscope.inputs import daic
from vowelscope.inputs.archives import unpack
from vowelscope.inputs.transcripts import Transcript, Turn
from vowelscope.study.questions import time_frequency
from vowelscope.study.store.database import Database

HOSTILE = "=1+1 <img src=x onerror=alert(1)> **x**"


def test_a_corpus_as_distributed_with_one_bad_file(tmp_path, run, study):
    corpus = tmp_path / "corpus"
    corpus.mkdir()
    covarep = "\n".join([",".join(["100", "1", "-Inf", *["2"] * 71])] * 2800)
    with zipfile.ZipFile(corpus / "700_P.zip", "w") as archive:
        archive.write(AUDIO, "700_AUDIO.flac")
        archive.write(TRANSCRIPT, "700_TRANSCRIPT.csv")
        archive.writestr("700_COVAREP.csv", covarep)
        archive.writestr("._700_AUDIO.wav", "junk")
    with tarfile.open(corpus / "701_P.tar.gz", "w:gz") as archive:
        audio, transcript = write_interview(tmp_path, "701", "synthetic-f2", turns=6)
        archive.add(audio, "701_P/701_AUDIO.wav")
        archive.add(transcript, "701_P/701_Transcript.csv")
    (corpus / "broken.wav").write_text("not audio")
    (tmp_path / "labels.csv").write_text("id,sex,phq\n700,m,12\n701,f,3")
    command = ("analyze", corpus, "--labels", tmp_path / "labels.csv", "--study", study.folder)
    first = run(*command, "--json")
    assert first.exit_code == 1
    assert "broken.wav is not audio" in first.stderr
    assert {(s["id"], s["sex"]) for s in map(json.loads, first.stdout.splitlines())} == {
        ("700", "male"),
        ("701", "female"),
    }
    assert study.frames.get(study.record("700"), "covarep")["COVAREP 1 mean"][0] == 100
    assert run(*command).stdout.count("done before") == 2
    assert [path.name for path in study.folder.iterdir()] == ["study.sqlite"]


def test_an_id_is_never_overwritten_and_notes_outlive_reanalysis(tmp_path, study):
    list(analyze_files([AUDIO], study, labels=Labels(sex="male")))
    vowelscope.annotate(study, "reader", 1, excluded=True, note="door slams")
    (other,) = analyze_files(write_interview(tmp_path, "reader", turns=6)[:1], study)
    (tmp_path / "moved.csv").write_text(TRANSCRIPT.read_text().replace("8.10", "8.05"))
    (again,) = analyze_files([AUDIO], study, transcript=tmp_path / "moved.csv")
    assert (other.analysis.id, again.analysis.id, again.fresh) == ("reader-2", "reader", True)
    stored = study.load("reader")
    assert (stored.sex, stored.summary()["utterances"], stored.utterances["note"][1]) == ("male", 4, "door slams")
    assert stored.summary() == again.analysis.summary()


def test_exclusions_update_the_results_and_can_be_undone(demo_copy):
    before = demo_copy.load("synthetic-f2")
    for utterance in range(5):
        vowelscope.annotate(demo_copy, "synthetic-f2", utterance, excluded=True)
    after = demo_copy.load("synthetic-f2")
    assert len(after.windows) == len(before.windows) - 15
    assert after.measures["f0_mean_hz"] != before.measures["f0_mean_hz"]
    assert after.summary()["scores"] == pytest.approx(before.summary()["scores"], abs=0.07)
    for utterance in range(5):
        vowelscope.annotate(demo_copy, "synthetic-f2", utterance, excluded=False)
    assert demo_copy.load("synthetic-f2").summary()["scores"] == pytest.approx(before.summary()["scores"])


def test_the_measured_speaker_can_be_switched_and_corrected(tmp_path, study):
    audio, _ = write_interview(tmp_path, "a")
    list(analyze_files([audio], study))
    vowelscope.correct_speakers(study, "a", participant="Interviewer")
    assert study.load("a").utterances["text"][1] == "Where did you grow up?"
    vowelscope.correct_speakers(study, "a", participant="Participant", speakers={1: "Interviewer"})
    assert [outcome.analysis.summary()["utterances"] for outcome in analyze_files([audio], study)] == [15]


def test_removal_leaves_no_trace_and_files_are_private(study):
    list(analyze_files([AUDIO], study))
    vowelscope.annotate(study, "reader", 0, note="a private remark")
    file = study.folder / "study.sqlite"
    assert os.name != "posix" or not (file.stat().st_mode | study.folder.stat().st_mode) & 0o077
    study.remove("reader")
    assert not any(trace in file.read_bytes() for trace in (b"private remark", b"fLaC", b"PAR1", b"speaking_rate"))


def test_a_full_disk_loses_nothing(tmp_path, study, monkeypatch):
    list(analyze_files([AUDIO], study))
    audio, _ = write_interview(tmp_path, "next")
    connect = Database._connect

    def nearly_full(database, write):
        connection = connect(database, write)
        connection.execute(f"PRAGMA max_page_count = {connection.execute('PRAGMA page_count').fetchone()[0] + 30}")
        return connection

    with monkeypatch.context() as patched, pytest.raises(StorageError, match="disk is full"):
        patched.setattr(Database, "_connect", nearly_full)
        list(analyze_files([audio], study))
    assert study.ids() == ["reader"]
    assert [outcome.analysis.id for outcome in analyze_files([audio], study)] == ["next"]


def test_archives_stay_in_their_place_and_within_limits(tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("../out.wav", "x" * 100)
    with pytest.raises(VowelscopeError, match="leaves its folder"):
        unpack(tmp_path / "a.zip", tmp_path / "in", lambda name: True)
    assert not (tmp_path / "out.wav").exists()
    monkeypatch.setattr("vowelscope.common.limits.ARCHIVE_BYTES", 10)
    with pytest.raises(VowelscopeError, match="over the limit"):
        unpack(tmp_path / "a.zip", tmp_path / "in", lambda name: True)


@pytest.mark.parametrize("method", ["ZIP_DEFLATED", "ZIP_BZIP2", "ZIP_LZMA", "ZIP_ZSTANDARD"])
def test_a_damaged_archive_is_named_whatever_compressed_it(tmp_path, method):
    with zipfile.ZipFile(tmp_path / "a.zip", "w", getattr(zipfile, method)) as archive:
        archive.write(TRANSCRIPT, "a.csv")
    unpack(tmp_path / "a.zip", tmp_path / "in", lambda name: True)
    assert (tmp_path / "in" / "a.csv").read_bytes() == TRANSCRIPT.read_bytes()
    with pytest.raises(NotADirectoryError):  # a fault of the disk is not blamed on the archive
        unpack(tmp_path / "a.zip", tmp_path / "a.zip" / "in", lambda name: True)
    with (tmp_path / "a.zip").open("r+b") as file:
        file.seek(45)
        file.write(b"\xff" * 100)
    with pytest.raises(VowelscopeError, match=r"a\.zip is damaged"):
        unpack(tmp_path / "a.zip", tmp_path / "in", lambda name: True)


def test_daic_woz_offsets_are_applied_only_where_they_fit(tmp_path):
    soundfile.write(tmp_path / "a.wav", np.pad(SAMPLES[:80_000], (80_000, 160_000)), 16_000)
    for start, expected in ((1.7, 5.54), (5.5, 5.5)):
        transcript = Transcript("a", [Turn(start, start + 4, "Ellie", "hi")])
        repaired, _ = daic.repair("321", transcript, read_audio(tmp_path / "a.wav"))
        assert repaired.turns[0].start_s == pytest.approx(expected, abs=0.01)


def test_the_demo_is_read_only_and_newer_studies_are_refused(demo, demo_copy):
    with pytest.raises(VowelscopeError, match="read-only"):
        demo.remove("synthetic-f2")
    sqlite3.connect(demo_copy.folder / "study.sqlite").execute("PRAGMA user_version = 99").connection.close()
    with pytest.raises(VowelscopeError, match="newer Vowelscope"):
        demo_copy.ids()


def test_users_text_stays_text_in_exports_and_reports(tmp_path, demo_copy, run):
    vowelscope.annotate(demo_copy, "synthetic-f2", 0, note=HOSTILE)
    vowelscope.set_labels(demo_copy, "synthetic-f2", Labels("female", person=HOSTILE))
    rows = list(csv.DictReader(io.StringIO(run("export", "utterances", "--study", demo_copy.folder).stdout)))
    assert [row["note"] for row in rows if row["note"]] == [f"'{HOSTILE}"]
    assert min(float(row["contribution_10"]) for row in rows) < 0
    run("report", "synthetic-f2", "--study", demo_copy.folder, "--output", tmp_path / "r.html")
    html = (tmp_path / "r.html").read_text()
    assert html.count("&lt;img src=x") == 2
    assert "<img src=x" not in html


def test_what_if_and_time_frequency(demo):
    same, higher = (vowelscope.what_if(demo, "synthetic-m3", 10, 0, pitch_semitones=shift) for shift in (0, 8))
    assert same.score_after == same.score_before == higher.score_before != higher.score_after
    attribution, hertz = time_frequency(demo, "synthetic-m3", 10, 20)
    assert attribution.shape[1] == len(hertz) == 128
    assert np.abs(attribution).sum() > 0


def test_a_command_error_is_one_sentence(tmp_path, run):
    shutil.copy(AUDIO, tmp_path)
    for arguments in (
        ("remove", "nobody", "--study", "@demo"),
        ("export", "vowels"),
        ("analyze", tmp_path / "none.wav"),
    ):
        result = run(*arguments)
        assert (result.exit_code, result.stdout, len(result.stderr.strip().splitlines())) == (1, "", 1)
