import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from speech_samples import SAMPLES, interview

from vowelscope.audio.decoding import Audio
from vowelscope.audio.samples import RATE
from vowelscope.common.errors import SpeakerChoiceError
from vowelscope.common.progress import silent
from vowelscope.inputs.transcripts import Transcript, Turn
from vowelscope.speech.conversation import UndecidedError, find_conversation
from vowelscope.speech.questions import keeps_asking, who_answers
from vowelscope.speech.voice_prints import KnownVoices, describe_voices, is_unlike, voice_print

ASKING = ["What brings you here today?", "How long have you had it?", "Do you sleep well?", "And how is your mood?"]
ANSWERING = ["My head hurts.", "A week, I think.", "I wake up early, you know?", "I feel low."]


def dialogue(asking=ASKING, answering=ANSWERING):
    turns = []
    for index, (question, answer) in enumerate(zip(asking, answering, strict=True)):
        turns += [Turn(5 * index, 5 * index + 3, "Ann", question), Turn(5 * index + 3, 5 * index + 4, "Bo", answer)]
    return turns


def chosen(turns, speaker=None, **transcript):
    found = find_conversation(
        "a", Audio("a.wav", SAMPLES[None]), Transcript("a.csv", turns, **transcript), speaker, silent
    )
    return found.participant, found.chosen_by


def saying_nothing(*names):
    return [Turn(2 * index, 2 * index + 1.9 - index / 10, name, "well then") for index, name in enumerate(names)]


@pytest.mark.parametrize(
    "names",
    [
        ("Doctor", "PATIENT"),
        ("Interviewer", "Respondent 1"),
        ("Investigator", "Ann"),
        ("Interviewer 1", "Interviewer 2", "Bo"),
        ("Ann", "Patient's mother", "Patient"),
        ("Dr. Lee", "Ann"),
        ("Interviewer", "Dr. Lee"),
        ("Q", "A"),
        ("Ärztin", "Herr Braun"),
    ],
)
def test_a_role_names_the_participant(names):
    assert chosen(saying_nothing(*names)) == (names[-1], "role")


@pytest.mark.parametrize(
    "names",
    [
        ("Ann", "Bo"),
        ("Voice 1", "Voice 2"),
        ("Interviewer",),
        ("Doctor", "Nurse"),
        ("Doctor", "Ann", "Bo"),
        ("Doctor", "Participant 1", "Participant 2"),
    ],
)
def test_without_evidence_the_user_is_asked(names):
    with pytest.raises(UndecidedError, match=r"% of the speech: “well then”") as raised:
        chosen(saying_nothing(*names))
    from_a_cluster = pickle.loads(pickle.dumps(raised.value))
    assert from_a_cluster.speakers == names
    assert len(from_a_cluster.conversation.clips) == len(names)


def test_the_users_wish_comes_first():
    turns = saying_nothing("Doctor", "Patient")
    assert chosen(turns, " doctor") == ("Doctor", "name")
    assert chosen(turns, "most") == ("Doctor", "most")
    assert chosen(turns, "ALL") == ("All speakers", "all")
    assert chosen(saying_nothing("Ann", "Most"), "most") == ("Most", "name")
    assert chosen(saying_nothing("Ann")) == ("Ann", "only_voice")
    assert chosen(saying_nothing("Ann", "Bo"), edaic_layout=True) == ("Ann", "most")
    with pytest.raises(SpeakerChoiceError, match="no speaker named Cy; choose a speaker from: Doctor, Patient"):
        chosen(turns, "Cy")


def test_whoever_answers_is_chosen_though_they_speak_less():
    assert chosen(dialogue()) == ("Bo", "questions")
    assert who_answers([turn._replace(text=turn.text.strip(".?")) for turn in dialogue()], None) == "Bo"


@pytest.mark.parametrize(
    ("question", "answer", "language"),
    [
        ("Seit wann haben Sie das?", "Seit Montag.", "de"),
        ("¿Le duele la cabeza?", "Sí.", None),
        ("头疼多久了\uff1f", "一周。", "zh"),
    ],
)
def test_questions_count_in_other_languages(question, answer, language):
    assert who_answers(dialogue([question] * 4, [answer] * 4), language) == "Bo"
    assert who_answers(dialogue([question] * 4, [question, question, answer, answer]), language) == ""


def test_two_voices_taken_for_one_show_by_their_questions():
    assert keeps_asking(dialogue())
    assert not keeps_asking(dialogue(ANSWERING))


def test_unclear_talk_decides_nothing():
    worried = ["What should I do?", "Is my heart bad?", "Will I need pills?", "Can I go home?"]
    advice = ["You should rest.", "Your heart is fine.", "You will not.", "You can."]
    assert who_answers(dialogue(worried, advice), "en") == ""
    assert who_answers(dialogue(ASKING[:2], ANSWERING[:2]), "en") == ""
    assert who_answers([*dialogue(), Turn(30, 33, "Cy", "She hardly eats.")], "en") == ""


@settings(derandomize=True, max_examples=60)
@given(st.lists(st.tuples(st.booleans(), st.sampled_from([*ASKING, *ANSWERING]) | st.text()), max_size=16))
def test_the_choice_does_not_depend_on_who_speaks_longer(said):
    def answerer(first_s, second_s):
        return who_answers([Turn(0, first_s if a else second_s, "AB"[a], text) for a, text in said], "en")

    assert answerer(1, 30) == answerer(30, 1)


def clips_of(recording, speaker, turns):
    samples, table = interview(recording, turns.stop)
    own = table[turns].query("speaker == @speaker")
    return [samples[round(row.start_s * RATE) : round(row.end_s * RATE)] for row in own.itertuples()]


@pytest.fixture(scope="module")
def prints():
    later = slice(20, 50)
    return {
        "person": voice_print(clips_of("synthetic-f2", "Participant", later)),
        "clinician": voice_print(clips_of("synthetic-m3", "Interviewer", later)),
        "stranger": voice_print([SAMPLES]),
    }


def test_a_known_voice_decides(prints):
    samples, table = interview("synthetic-f2", 14)
    aliases = {"Participant": "A", "Interviewer": "B"}
    rows = [Turn(row.start_s, row.end_s, aliases[row.speaker], "well") for row in table.itertuples()]

    def choose(rows, **known):
        audio, transcript = Audio("a", samples[None]), Transcript("a", rows)
        found = find_conversation("a", audio, transcript, None, silent, known=KnownVoices(**known))
        return found.participant, found.chosen_by

    assert choose(rows, person=[prints["person"]]) == ("A", "known_voice")
    assert choose(rows, clinicians=[prints["stranger"], prints["clinician"]]) == ("A", "known_clinician")
    with pytest.raises(UndecidedError):
        choose(rows, person=[prints["stranger"]], clinicians=[prints["stranger"]])
    with pytest.raises(UndecidedError):  # the only voice is the clinician's
        choose([row for row in rows if row.speaker == "B"], clinicians=[prints["clinician"]])


def test_a_stranger_is_unlike_the_earlier_visits(prints):
    today = voice_print(clips_of("synthetic-f2", "Participant", slice(0, 14)))
    assert not is_unlike(today, [prints["stranger"], prints["person"]])
    assert is_unlike(today, [prints["stranger"], prints["clinician"]])
    assert not is_unlike(today, [])
    assert voice_print([SAMPLES[:RATE]]) == b""


def test_the_typical_clip_is_neither_a_stray_voice_nor_a_word():
    own = [np.concatenate(clips_of("synthetic-f2", "Participant", slice(k, k + 6)))[: 3 * RATE] for k in (0, 6, 12)]
    clips = [SAMPLES[RATE : 5 * RATE], own[0][: RATE // 2], *own]
    turns = [Turn(10 * index, 10 * index + len(clip) / RATE, "A", "") for index, clip in enumerate(clips)]
    assert describe_voices(turns, clips, ["A"])[0].turn >= 2
    assert describe_voices(turns[1:2], clips[1:2], ["A"])[0].turn == 0
