import numpy as np
import pytest
from speech_samples import SAMPLES, interview

from vowelscope.audio.decoding import Audio
from vowelscope.audio.samples import RATE, gain_to_level
from vowelscope.common.progress import silent
from vowelscope.inputs.transcripts import Turn
from vowelscope.speech.activity import join_fragments
from vowelscope.speech.clustering import voice_centres
from vowelscope.speech.conversation import find_conversation
from vowelscope.speech.downloads import DownloadError


def heard(samples):
    return find_conversation("a", Audio("a", samples[None]), None, "most", silent)


@pytest.mark.parametrize("seconds", [1, 1.5, 4, 60])
def test_one_voice_of_any_length_stays_one(seconds):
    assert {turn.speaker for turn in heard(SAMPLES[: int(seconds * RATE)]).turns} == {"Voice 1"}


def test_speech_over_speech_is_nobodys():
    samples, table = interview(turns=12)
    answer = table.loc[(table["end_s"] - table["start_s"])[table["speaker"] == "Participant"].idxmax()]
    start = round((answer["start_s"] + 0.5) * RATE)
    intruder = SAMPLES[RATE : 2 * RATE + RATE // 2]
    samples[start : start + len(intruder)] += intruder * gain_to_level([intruder], -27)
    conversation = heard(samples)
    if conversation.notices:
        pytest.skip("the overlap detector cannot be downloaded")
    middle_s = answer["start_s"] + 1.7
    assert [turn.speaker for turn in conversation.turns if turn.start_s < middle_s < turn.end_s] == ["Overlap"]
    assert sum(turn.end_s - turn.start_s for turn in conversation.turns if turn.speaker == "Overlap") < 2


def test_without_the_overlap_detector_voices_are_still_separated(monkeypatch):
    def offline(*_):
        raise DownloadError

    monkeypatch.setattr("vowelscope.speech.segmenter.installed", offline)
    conversation = heard(interview(turns=12)[0])
    assert {turn.speaker for turn in conversation.turns} == {"Voice 1", "Voice 2"}
    assert "could not be downloaded" in conversation.notices[0]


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
