"""From files laid out as DAIC-WOZ's to Cummins et al.'s table, a Whisper model, and the pages."""

import json
import shutil
import threading

import numpy as np
import pandas as pd
import pytest
import soundfile
from streamlit.testing.v1 import AppTest

import vowelscope
from vowelscope.audio.samples import RATE, decode
from vowelscope.common.locations import ROOT
from vowelscope.dashboard.workspace import shared_workspace

PLANTED_COLUMN = 20


def write_participant(folder, number, demo, recording, depressed):
    """The planted COVAREP feature is raised in the depressed while they speak, and the other way round otherwise."""
    utterances = demo.load(recording).utterances
    chosen = utterances[(utterances["end_s"] - utterances["start_s"]).between(1, 2.5)].iloc[number % 8 :].head(3)
    sound = []
    rows = []
    for clip, text in zip(map(decode, demo.clips(recording, chosen["turn"])), chosen["text"], strict=True):
        start_s = sum(map(len, sound)) / RATE + 1
        sound += [np.zeros(RATE), clip]
        rows.append((start_s, start_s + len(clip) / RATE, "Participant", text))
    folder = folder / f"{number}_P"
    folder.mkdir()
    soundfile.write(folder / f"{number}_AUDIO.wav", np.concatenate(sound), RATE)
    transcript = pd.DataFrame(rows, columns=["start_time", "stop_time", "speaker", "value"])
    transcript.to_csv(folder / f"{number}_TRANSCRIPT.csv", sep="\t", index=False)

    frames = np.ones((sum(map(len, sound)) * 100 // RATE, 74))
    frames[:, PLANTED_COLUMN] = -50 * depressed
    for start_s, end_s, *_ in rows:
        frames[round(start_s * 100) : round(end_s * 100), PLANTED_COLUMN] = depressed + number / 1000
    frames[5, 7] = -np.inf  # as in the corpus
    np.savetxt(folder / f"{number}_COVAREP.csv", frames, "%g", ",")


@pytest.fixture(scope="module")
def _daic(tmp_path_factory, demo):
    corpus = tmp_path_factory.mktemp("corpus")
    people = vowelscope.export_table(demo, "speakers").drop_duplicates("person").groupby("sex").head(4)
    labels = []
    for number, person in enumerate(people.itertuples(), 700):
        write_participant(corpus, number, demo, person.id, number % 2)
        labels.append((number, number % 2, 3 + 12 * (number % 2), int(person.sex == "male")))
    split = tmp_path_factory.mktemp("labels") / "train_split_Depression_AVEC2017.csv"
    pd.DataFrame(labels, columns=["Participant_ID", "PHQ8_Binary", "PHQ8_Score", "Gender"]).to_csv(split, index=False)
    study = vowelscope.Study(tmp_path_factory.mktemp("daic") / "study")
    assert [outcome.error for outcome in vowelscope.analyze_files([corpus], study, label_tables=[split])] == [None] * 8
    return study.folder


@pytest.fixture
def daic(_daic, tmp_path, monkeypatch):
    study = vowelscope.Study(shutil.copytree(_daic, tmp_path / "daic"))
    monkeypatch.setenv("VOWELSCOPE_STUDY", str(study.folder))
    return study


def open_page(name):
    page = AppTest.from_file(ROOT / "app.py", default_timeout=120).switch_page(f"pages/{name}.py").run()
    assert not page.exception
    return page


def test_covareps_row_finds_what_is_planted_in_the_participants_frames(daic, run):
    result = json.loads(run("cummins", "--study", daic.folder, "--json").stdout)
    rows = {(row["features"], row["gender"], row["group"]): row for row in result["rows"]}
    covarep = rows["COVAREP", "independent", "all"]
    assert (covarep["auc"], covarep["f1_positive"], covarep["paper"]) == (1, 1, [0.26, 0.41])
    assert ("Formants + COVAREP, early fusion", "dependent", "female") in rows
    assert result["missing_features"] == []
    exported = vowelscope.export_table(daic, "covarep").set_index("id")
    assert exported[f"COVAREP {PLANTED_COLUMN + 1} mean"][["700", "701"]].tolist() == pytest.approx([0.7, 1.701])
    assert vowelscope.export_table(daic, "egemaps").shape == (8, 2 + 88)
    assert "decision" in result["explanations"]["700"]
    headings = [heading.value for heading in open_page("experiments").subheader]
    assert headings == ["Most wrong", "One speaker, by vowel and formant"]


def test_whisper_becomes_the_studys_model_with_contributions_and_only_out_of_fold(daic, run, whisper):
    run("train", "--study", daic.folder, "--features", "whisper", "--folds", 2, "--use")
    predicted = vowelscope.export_table(daic, "predictions").set_index("id")["prediction"]
    analysis = daic.load("701")
    score = analysis.scoring.scores[3]
    assert analysis.embeddings.shape == (3, 512)
    assert score.value == pytest.approx(predicted["701"], abs=1e-4)
    assert analysis.contributions["contribution"].sum() == pytest.approx(
        score.value - score.baseline, rel=0.02, abs=1e-5
    )
    assert vowelscope.export_table(daic, "embeddings", ["701"]).shape == (1, 2 + 128)
    assert "--features whisper" in vowelscope.write_up(daic).command
    open_page("explanation")


def test_the_pages_say_what_a_small_study_can_tell(daic):
    assert "8 people" in open_page("measures").markdown[0].value
    assert "Women were not tested, because it takes" in open_page("vowel_space").markdown[0].value.replace("\\", "")


def test_a_double_click_on_run_starts_one_job(daic, monkeypatch):
    release = threading.Event()
    calls = []
    monkeypatch.setattr(vowelscope, "baselines", lambda *_, **settings: (calls.append(settings), release.wait(60)))
    page = open_page("experiments")
    for _ in range(2):
        page.button(key="run-baselines").click().run()
    jobs = list(shared_workspace(daic.folder).jobs)
    release.set()
    assert len(jobs) == 1
    jobs[0].thread.join()
    assert [settings["target"] for settings in calls] == ["depression"]
