"""Every file that is handed over is used, or named."""

import zipfile

import pandas as pd
import pytest
from made_up_people import add_made_up
from speech_samples import AUDIO, SAMPLES, TRANSCRIPT

import vowelscope
from vowelscope import Labels
from vowelscope.audio.samples import RATE, to_pcm16
from vowelscope.inputs.corpus import survey
from vowelscope.inputs.label_tables.choices import LabelQuestionError
from vowelscope.study.intake import preview_files

TURNS = "start,end,text\n1,2,so"


def folder(tmp_path, files):
    for name, text in files.items():
        (tmp_path / "files" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "files" / name).write_text(text)
    return tmp_path / "files"


def zipped(tmp_path, files):
    with zipfile.ZipFile(tmp_path / "files.zip", "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return tmp_path / "files.zip"


@pytest.mark.parametrize("packed", [folder, zipped])
def test_each_file_is_paired_read_as_labels_or_named(tmp_path, study, packed):
    files = dict.fromkeys(["a.mts", "b.mpg", "a.cha", "a.txt", "b_otter_ai.txt", "b.pdf", "c.docx", "x.png"], TURNS)
    files |= {".DS_Store": "", "sheets/clinic.csv": "id,sex\na,f", "features.csv": "id,mfcc\na,1"}
    reading = preview_files([packed(tmp_path, files)], study)
    assert (reading.recordings, reading.labels.labels) == (["a", "b"], {"a": Labels("female")})
    assert sorted(name.split()[0] for name in reading.unused) == ["a.txt", "b.pdf", "c.docx", "x.png"]
    assert "features.csv gives no sex" in str(reading)
    assert not study.exists


def test_a_table_that_is_named_counts_before_one_inside(tmp_path, study):
    archive = zipped(tmp_path, {"a.wav": "", "old.csv": "id,phq\na,1"})
    (tmp_path / "new.csv").write_text("id,phq\na,2")
    for reading in (
        preview_files([archive, tmp_path / "new.csv"], study),
        preview_files([archive], study, label_tables=[tmp_path / "new.csv"]),
    ):
        assert (reading.labels.labels["a"].phq, reading.unused) == (2, ["old.csv (another label table was given)"])


def test_only_a_table_that_was_named_holds_up_the_work(tmp_path, study):
    files = folder(tmp_path, {"a.wav": "", "labels.csv": "id,sex\na,1"})
    assert "--female-code" in str(preview_files([files], study))
    with pytest.raises(LabelQuestionError):
        preview_files([files], study, label_tables=[files / "labels.csv"])


@pytest.mark.parametrize(
    ("name", "text", "is_transcript"),
    [("words.csv", TURNS, True), ("a.csv", "id,speaker,said\n1,A,so", True), ("a.csv", "id,sex\na,f", False)],
)
def test_a_recording_with_one_table(tmp_path, name, text, is_transcript):
    files = folder(tmp_path, {"a.wav": "", name: text})
    corpus = survey([files / "a.wav", files / name], tmp_path)
    assert (bool(corpus.sources[0].transcript), bool(corpus.label_tables)) == (is_transcript, not is_transcript)


def test_beside_a_single_recording_only_its_namesakes_count(tmp_path):
    files = folder(tmp_path, dict.fromkeys(["a.wav", "a.en.vtt", "a.rtf", "b.txt", "labels.csv"], "id,sex\na,f"))
    corpus = survey([files / "a.wav"], tmp_path)
    assert (corpus.sources[0].transcript.name, corpus.label_tables) == ("a.en.vtt", [])
    assert corpus.unused == ["a.rtf (save it as DOCX, text or CSV)"]


def test_the_command_shows_the_reading_asks_and_takes_a_column(tmp_path, study, run):
    add_made_up(study, "a", 0)
    (tmp_path / "t.csv").write_text("id,PHQ pre,PHQ post\na,20,5\nz,9,9")
    command = ("label", tmp_path / "t.csv", "--study", study.folder)
    assert '--column "phq=PHQ pre" or --column "phq=PHQ post"' in run(*command).stderr
    assert "no label table has a column named later" in run(*command, "--column", "phq=later").stderr.lower()
    assert "a: phq 5" in run(*command, "--column", "phq=PHQ post", "--dry-run").stdout
    assert study.record("a").labels.phq is None
    assert "Rows without a recording: z." in run(*command, "--column", "phq=phq_post").stderr
    assert study.record("a").labels.phq == 5


def test_a_batch_takes_the_table_in_its_zip_and_warns_of_the_rest(tmp_path, study):
    files = {"r_2026-01-05.flac": AUDIO.read_bytes(), "r_2026-01-05.csv": TRANSCRIPT.read_bytes()}
    files["visits.csv"] = "Patient,Date,PHQ-8\nr,2026-01-05,12\nr,2026-02-02,3"
    with pytest.warns(UserWarning, match=r"Rows without a recording: r \(2026-02-02\)"):
        (outcome,) = vowelscope.analyze_files([zipped(tmp_path, files)], study)
    assert outcome.record.labels == Labels(None, 12, "r", "2026-01-05", phq_version=8)


def test_samples_and_a_dataframe_give_what_their_files_give(reader):
    frame = pd.read_csv(TRANSCRIPT, sep="\t")
    in_memory = vowelscope.analyze((to_pcm16(SAMPLES), RATE), frame, sex="male")
    pd.testing.assert_frame_equal(in_memory.vowels, reader.vowels)
