"""Recordings that wait for a choice of voice, voices that a study knows, and recordings that are held."""

import json
from dataclasses import replace

import pandas as pd
import pytest
from speech_samples import AUDIO, TRANSCRIPT, write_interview

import vowelscope
from vowelscope import Labels, SpeakerChoiceError, VowelscopeError, analyze_files, correct_speakers
from vowelscope.analysis.settings import Settings
from vowelscope.study import cohort
from vowelscope.study.corrections import choose_known_voices
from vowelscope.study.voices import awaiting_a_look, confirm_voice, known_voices


def without_roles(folder, name, recording, turns):
    """Bo is the participant. Ann's questions are left out, so nothing shows that."""
    audio, transcript = write_interview(folder, name, recording, turns)
    rows = pd.read_csv(transcript)
    rows.loc[rows["speaker"] == "Interviewer", "text"] = "well"
    rows.replace({"Interviewer": "Ann", "Participant": "Bo"}).to_csv(transcript, index=False)
    return audio


def looks(study):
    return [(look.record.id, look.reason) for look in awaiting_a_look(study)]


def speaker(study, recording):
    return tuple(study.load(recording).summary()["speaker"].values())


def test_open_recordings_wait_without_measures_and_one_answer_settles_them(study, tmp_path, run):
    folder = tmp_path / "corpus"
    write_interview(folder, "clear", "synthetic-f3", 4)
    without_roles(folder, "first", "synthetic-f2", 10)
    without_roles(folder, "second", "synthetic-m3", 10)
    result = run("analyze", folder, "--study", study.folder, "--json")
    assert result.exit_code == 1
    assert json.loads(result.stdout)["speaker"] == {"name": "Participant", "chosen_by": "role"}
    assert "first.csv does not show who the participant is; choose a speaker from Bo (" in result.stderr
    assert sorted(looks(study)) == [("first", "voice"), ("second", "voice")]
    assert set(vowelscope.export_table(study, "vowels")["id"]) == set(cohort.speakers(study)["id"]) == {"clear"}
    with pytest.raises(SpeakerChoiceError, match="no measures until"):
        vowelscope.report(study, "first")

    vowelscope.set_labels(study, "first", Labels("female", 12, "P1"))
    assert (
        "second: Bo, one of 2 voices"
        in run("voice", "first", "bo", "--clinician", "Ann", "--study", study.folder).stdout
    )
    assert (speaker(study, "first"), speaker(study, "second")) == (("Bo", "name"), ("Bo", "known_clinician"))
    assert cohort.speakers(study).loc["first", ["phq", "speaker", "chosen_by"]].tolist() == [12, "Bo", "name"]
    assert "confirmed in this study" in vowelscope.report(study, "second")
    assert [outcome.fresh for outcome in analyze_files([folder], study)] == [False] * 3

    voice = study.load("first").voice_print("Ann")
    assert known_voices(study, None).clinicians == [voice]
    study.remove("first")
    assert known_voices(study, None).clinicians == []


def test_a_chosen_voice_is_known_at_the_next_visit_but_a_guess_is_not(study, tmp_path):
    def add(name, turns, **settings):
        audio = without_roles(tmp_path, name, "synthetic-f2", turns)
        (outcome,) = analyze_files([audio], study, labels=Labels(person="P1"), **settings)
        return outcome

    add("guessed", 8, speaker="most")
    waiting = add("next", 14)
    assert isinstance(waiting.error, SpeakerChoiceError)
    assert choose_known_voices(study) == []
    confirm_voice(study, "guessed")
    assert choose_known_voices(study) == ["next"]
    assert add("last", 5).analysis.chosen_by == study.load("next").chosen_by == "known_voice"

    correct_speakers(study, waiting.record, participant="Bo")  # a late click that asks for what was done
    with pytest.raises(VowelscopeError, match="changed"):
        correct_speakers(study, waiting.record, participant="Ann")
    correct_speakers(study, "last", participant="all")
    assert (speaker(study, "last"), len(study.load("last").utterances)) == (("Bo", "all"), 5)


def test_another_persons_recording_is_held_until_it_is_confirmed_or_moved(study, tmp_path):
    own, _ = write_interview(tmp_path, "own", "synthetic-f2", 8)
    (first,) = analyze_files([own], study, labels=Labels(person="P1", date="2026-03-01"))
    (stranger,) = analyze_files([AUDIO], study, transcript=TRANSCRIPT, labels=Labels(person="P1", date="2026-01-01"))
    assert (first.held, stranger.held) == (False, True)
    assert cohort.speakers(study)["held"].to_dict() == {"own": False, "reader": True}
    assert known_voices(study, first.record.person).person == [first.analysis.voice_print("Participant")]
    assert "left out of their series" in vowelscope.report(study, "reader")

    confirm_voice(study, stranger.record)
    confirm_voice(study, stranger.record)
    assert looks(study) == []

    # What was confirmed was the person. Whoever joins later is the one who is held.
    vowelscope.set_labels(study, "reader", replace(stranger.record.labels, person="P2"))
    with pytest.raises(VowelscopeError, match="changed"):
        confirm_voice(study, stranger.record)
    vowelscope.set_labels(study, "own", Labels(person="P2"))
    assert looks(study) == [("own", "held")]
    study.remove("reader")
    assert looks(study) == []


def test_another_language_is_another_result(study):
    (english,) = analyze_files([AUDIO], study)
    (german,) = analyze_files([AUDIO], study, settings=Settings(language="German"))
    assert german.fresh
    assert german.analysis.vowels.empty
    assert "German" in german.analysis.notices[0]
    assert german.analysis.measures["pitch_hz"] == english.analysis.measures["pitch_hz"]
