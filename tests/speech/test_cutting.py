"""Rows that are not one named speaker's utterance must give the speech and the words that clean rows give."""

import numpy as np
import pytest
from speech_samples import ROWS, SAMPLES, interview

from vowelscope.audio.decoding import Audio
from vowelscope.audio.samples import RATE
from vowelscope.common.errors import MismatchError, NoWordsError
from vowelscope.common.progress import silent
from vowelscope.inputs.phonetics import Span
from vowelscope.inputs.transcripts import Transcript, Turn
from vowelscope.speech.conversation import find_conversation, with_words
from vowelscope.speech.placing import place_untimed_text, text_of, timed_words


@pytest.fixture(scope="module")
def visit():
    samples, table = interview("synthetic-f2", 16)
    rows = [Turn(row.start_s, row.end_s, row.speaker, row.text) for row in table.itertuples()]
    return Audio("a", samples[None]), rows


def own_turns(audio, rows, speaker=None, **transcript):
    found = find_conversation("a", audio, Transcript("a.csv", rows, **transcript), speaker, silent)
    return [found.turns[index] for index in found.own_turns]


def shared_s(turns, rows):
    return sum(max(min(a.end_s, b.end_s) - max(a.start_s, b.start_s), 0) for a in turns for b in rows)


def assert_only_the_participant(found, rows):
    own = [row for row in rows if row.speaker == "Participant"]
    assert shared_s(found, own) > 0.9 * shared_s(own, own)
    assert shared_s(found, set(rows) - set(own)) < 0.1
    assert " ".join(turn.text for turn in found if turn.text) == " ".join(row.text for row in own)


def in_fours(rows):
    return [rows[start : start + 4] for start in range(0, len(rows), 4)]


def segments(rows):
    return [Turn(four[0].start_s, four[-1].end_s, None, " ".join(row.text for row in four)) for four in in_fours(rows)]


def test_unnamed_rows_of_one_voice_keep_their_times(visit):
    audio, rows = visit
    found = own_turns(audio, [row._replace(speaker=None) for row in rows], "most")
    assert found == [row._replace(speaker="Voice 1") for row in rows if row.speaker == "Participant"]


def test_a_segment_of_two_voices_is_cut_at_its_words(visit):
    audio, rows = visit
    assert_only_the_participant(own_turns(audio, segments(rows), "most"), rows)


def test_the_files_own_word_times_serve_any_language(visit):
    audio, rows = visit
    rows = [row._replace(text=f"слово{index}") for index, row in enumerate(rows)]
    words = {None: [Span(row.text, row.start_s, row.end_s) for row in rows]}
    assert_only_the_participant(own_turns(audio, segments(rows), "most", words=words), rows)


def test_a_cue_of_two_voices_is_cut_at_its_words(visit):
    audio, rows = visit
    cues = [row._replace(start_s=four[0].start_s, end_s=four[-1].end_s) for four in in_fours(rows) for row in four]
    assert_only_the_participant(own_turns(audio, cues), rows)


@pytest.mark.parametrize("blank", ["all but the first of each", "the participant's", "the interviewer's"])
def test_rows_without_a_name_go_to_the_voice_they_sound_like(visit, blank):
    audio, rows = visit
    firsts = {row.speaker: row for row in reversed(rows)}.values()
    is_blank = {
        "all but the first of each": lambda row: row not in firsts,
        "the participant's": lambda row: row.speaker == "Participant",
        "the interviewer's": lambda row: row.speaker == "Interviewer",
    }[blank]
    found = own_turns(audio, [row._replace(speaker=None) if is_blank(row) else row for row in rows])
    assert [turn[:2] for turn in found] == [row[:2] for row in rows if row.speaker == "Participant"]


def test_words_that_were_not_heard_give_no_voice_their_name():
    rows = [Turn(0, 0, "Ann", "how are you today"), Turn(0, 0, "Bo", "very tired"), Turn(0, 0, "Ann", "why is that")]
    rows += [Turn(0, 0, "Bo", "i sleep so little now")]
    turns = [Turn(5 * index, 5 * index + 4, f"Voice {index % 2}", "") for index in range(4)]
    heard = [[Span(word, 1, 2) for word in text.split()] for text in (rows[0].text, rows[1].text, "why", "")]
    placed = place_untimed_text(Transcript("a", rows, timed=False), turns, heard)
    assert [turn.speaker for turn in placed] == ["Ann", "Bo", "Ann", "Bo"]


def long_row(text):
    """The reader's first row as it is, and the others as one of 100 s."""
    split = round(ROWS[1][0] * RATE)
    audio = Audio("a", np.concatenate([SAMPLES[:split], np.zeros(85 * RATE, np.float32), SAMPLES[split:]])[None])
    return audio, [Turn(*ROWS[0]), Turn(ROWS[1][0], audio.duration_s, ROWS[0][2], text)]


def test_only_the_long_row_is_aligned_afresh(whisper):
    audio, rows = long_row(" ".join(row[3] for row in ROWS[1:]))
    first, *rest = own_turns(audio, rows)
    assert first == rows[0]
    assert " ".join(turn.text for turn in rest) == rows[1].text
    assert rest[0].start_s == pytest.approx(ROWS[1][0] + 85, abs=0.5)
    with pytest.raises(MismatchError):
        own_turns(*long_row("the weather in spring is mild along the coast " * 6))


def test_a_long_row_keeps_its_sound_without_whisper(monkeypatch):
    def offline(progress):
        raise NoWordsError("Whisper could not be downloaded.")

    monkeypatch.setattr("vowelscope.speech.transcription.whisper", offline)
    audio, rows = long_row("some words")
    found = find_conversation("a", audio, Transcript("a.csv", rows), None, silent)
    assert found.awaits_words
    assert sum(map(len, found.clips)) > 0.75 * len(SAMPLES)
    assert "could not be placed" in found.notices[0]


def test_a_wordless_row_of_over_half_a_minute_is_heard_to_its_end(whisper):
    audio = Audio("a", np.concatenate([np.zeros(25 * RATE, np.float32), SAMPLES])[None])
    found = find_conversation("a", audio, Transcript("a.csv", [Turn(0, audio.duration_s, "A", "")]), None, silent)
    found = with_words(found, silent)
    assert found.turns[0].text.strip(".").endswith(ROWS[-1][3].split()[-1])
    assert found.language == "en"


@pytest.mark.parametrize(
    ("written", "heard"),
    [("I’m 42 <deep sigh> - OK?", ["i'm", "forty", "two", "okay"]), ("我头疼。一周了", ["我头", "疼", "一周", "了"])],
)
def test_placed_words_keep_their_spelling(written, heard):
    words = timed_words([Turn(0, 0, None, written)], [Span(word, at, at + 1) for at, word in enumerate(heard)])
    assert text_of(words) == written
    assert (words[0].start_s, words[-1].end_s) == (0, 4)
