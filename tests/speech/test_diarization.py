import numpy as np
import pytest
from speech_samples import SAMPLES, interview

from vowelscope.audio.decoding import Audio
from vowelscope.inputs.transcripts import Turn
from vowelscope.speech.activity import find_speech, join_fragments
from vowelscope.speech.clustering import voice_centres
from vowelscope.speech.diarization import separate_voices


def separated(samples):
    turns = [Turn(start, end, None, "") for start, end in find_speech(samples)]
    return separate_voices(Audio("a", samples[None]), turns, may_cut=True)


@pytest.mark.parametrize("seconds", [1, 1.5, 4, 60])
def test_one_voice_of_any_length_stays_one(seconds):
    assert {turn.speaker for turn in separated(SAMPLES[: int(seconds * 16_000)])} == {"Voice 1"}


@pytest.mark.parametrize("recording", ["synthetic-f2", "synthetic-m3"])
def test_rows_without_names_keep_their_times_and_get_their_speakers(recording):
    samples, table = interview(recording, 40)
    rows = [Turn(row.start_s, row.end_s, None, row.text) for row in table.itertuples()]
    named = separate_voices(Audio("a", samples[None]), rows, may_cut=False)
    assert [turn._replace(speaker=None) for turn in named] == rows
    assert [turn.speaker == "Voice 1" for turn in named] == (table["speaker"] == "Participant").tolist()


@pytest.mark.parametrize(("turns", "voices"), [(1, 1), (8, 2)])
def test_a_sound_that_keeps_taking_turns_is_a_person_and_one_passage_is_not(turns, voices):
    rng, sounds = np.random.default_rng(0), np.zeros((2, 32))
    sounds[:, :2] = [[1, 0], [0.6, 0.8]]
    cells = sounds[np.tile([0] * (800 // turns) + [1] * (160 // turns), turns)] + rng.normal(0, 0.05, (960, 32))
    assert len(voice_centres(cells, 0.125, lambda centres: (cells @ centres.T).argmax(1))) == voices


def test_a_speaker_whose_sound_changes_halfway_stays_one_beside_the_interviewer():
    rng, (before, after, asking) = np.random.default_rng(0), np.zeros((3, 32))
    before[0], after[:2], asking[2] = 1, [0.45, 0.89], 1
    cells = np.array(([asking] * 20 + [before] * 80) * 6 + ([asking] * 20 + [after] * 80) * 6)
    cells += rng.normal(0, 0.05, cells.shape)
    centres = voice_centres(cells, 0.125, lambda centres: (cells @ centres.T).argmax(1))
    assert len(centres) == 2
    assert (centres @ before).argmax() == (centres @ after).argmax() != (centres @ asking).argmax()


def test_single_words_join_their_own_speakers_utterance():
    times = [(0, 0.4, "A"), (0.9, 2.5, "A"), (2.8, 4.5, "A"), (4.7, 5, "B"), (6, 6.3, "B")]
    joined = join_fragments([Turn(*turn, "") for turn in times])
    assert [turn[:3] for turn in joined] == [(0, 2.5, "A"), *times[2:]]
