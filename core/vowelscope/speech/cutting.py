"""Turns from the rows that are not one named speaker's utterance: unnamed, shared by several voices, or very long.

Such a passage is cut where the speech pauses or the voice changes, and each of its words goes to the piece that it
is said in.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import chain, pairwise

import numpy as np

from vowelscope.audio.decoding import Audio
from vowelscope.audio.samples import RATE
from vowelscope.common.errors import MismatchError, NoWordsError, VowelscopeError
from vowelscope.common.workers import start_each
from vowelscope.inputs.phonetics import Span
from vowelscope.inputs.transcripts import Transcript, Turn
from vowelscope.speech.activity import find_speech, join_fragments
from vowelscope.speech.alignment import align, is_english
from vowelscope.speech.diarization import separate_voices
from vowelscope.speech.listener import Listener
from vowelscope.speech.passages import Passage, is_alignable, is_plain
from vowelscope.speech.placing import Word, text_of, timed_words, words_by_turn
from vowelscope.speech.roles import UNSURE, speaking_times

_SHORTEST_PIECE_S = 0.1
_STRAY_S = 0.4  # less of another voice in a row is a loose time or a breath, and no reason to cut it


def cut_passages(
    audio: Audio, passages: Sequence[Passage], transcript: Transcript, listener: Listener
) -> tuple[list[Turn], list[str]]:
    """Every passage's turns, in order, and notices. Raises MismatchError where most of the words are not said."""
    turns = [passage[0] for passage in passages if is_plain(passage, transcript)]
    unclear = [passage for passage in passages if not is_plain(passage, transcript)]
    listener.progress("Finding the speech", 0)
    speech = find_speech(audio.mixed())
    pieces = [_speech_within(passage[0], speech) for passage in unclear]
    pieces, notices = _with_voices(audio, unclear, pieces, turns, listener)
    to_cut = []
    for passage, own in zip(unclear, pieces, strict=True):
        voice = _only_voice(own)
        if voice and is_plain([passage[0]._replace(speaker=voice), *passage[1:]], transcript):
            turns.append(passage[0]._replace(speaker=voice))
        else:
            to_cut.append((passage, own))
    unplaced = 0
    for (passage, own), words in zip(to_cut, _words(audio, to_cut, transcript, listener), strict=True):
        turns += _cut_at_words(passage, own, words) if words else _without_words(passage, own)
        unplaced += not words and bool(passage[0].text)
    if unplaced:
        notices.append(f"The words of {unplaced} of the transcript's rows could not be placed, and are left out.")
    if not speaking_times(turns):
        raise VowelscopeError(f"No row of {transcript.name} could be given to one speaker; give each its own times.")
    return sorted(turns, key=lambda turn: turn.start_s), notices


def _speech_within(row: Turn, speech: np.ndarray) -> list[Turn]:
    """The whole row, where the detector hears nothing in it."""
    inside = speech.clip(row.start_s, row.end_s)
    inside = inside[inside[:, 1] - inside[:, 0] >= _SHORTEST_PIECE_S]
    return [Turn(start_s, end_s, row.speaker, "") for start_s, end_s in inside.tolist() or [row[:2]]]


def _with_voices(
    audio: Audio, passages: Sequence[Passage], pieces: list[list[Turn]], named: Sequence[Turn], listener: Listener
) -> tuple[list[list[Turn]], list[str]]:
    """The pieces of unnamed passages go to the voices that they sound like."""
    unnamed = [index for index, passage in enumerate(passages) if not any(row.speaker for row in passage)]
    if not unnamed:
        return pieces, []
    long_named = [
        own for passage, own in zip(passages, pieces, strict=True) if len(passage) == 1 and passage[0].speaker
    ]
    examples = sorted(chain(named, *long_named))
    stretches = [piece for index in unnamed for piece in pieces[index]]
    separated = separate_voices(audio, stretches, listener.progress, named=examples)
    by_stretch = iter(separated.pieces)
    voiced = list(pieces)
    for index in unnamed:
        voiced[index] = [piece for _ in pieces[index] for piece in next(by_stretch)]
    return voiced, separated.notices


def _only_voice(pieces: Sequence[Turn]) -> str | None:
    seconds = speaking_times(pieces)
    if not seconds:
        return pieces[0].speaker
    voice = next(iter(seconds))
    stray_s = sum(piece.end_s - piece.start_s for piece in pieces if piece.speaker != voice)
    return voice if stray_s < _STRAY_S else None


def _words(
    audio: Audio, to_cut: Sequence[tuple[Passage, list[Turn]]], transcript: Transcript, listener: Listener
) -> list[list[Word] | None]:
    """Each passage's words with their times: from the file, or else from the aligner, or else from Whisper."""
    passages = [passage for passage, _ in to_cut]
    given = sorted((word for tier in transcript.words.values() for word in tier), key=lambda word: word.start_s)
    words = [timed_words(passage, _during(passage[0], given)) for passage in passages]

    def missing() -> list[int]:
        return [index for index, passage in enumerate(passages) if passage[0].text and not words[index]]

    if missing() and is_english([row.text for row in transcript.turns], listener.language):
        alignable = [index for index in missing() if is_alignable(passages[index])]
        for index, spans in zip(alignable, _aligned(audio, [to_cut[index] for index in alignable]), strict=True):
            words[index] = timed_words(passages[index], spans)
    with suppress(NoWordsError):  # the pieces are then measured without words, and the analysis says so
        for index, spans in zip(missing(), _heard(audio, [to_cut[i][1] for i in missing()], listener), strict=True):
            words[index] = timed_words(passages[index], spans)
        if _letters(row for index in missing() for row in passages[index]) > _letters(transcript.turns) / 2:
            raise MismatchError(transcript.name)
    return words


def _letters(rows: Iterable[Turn]) -> int:
    return sum(len(row.text) for row in rows)


def _during(row: Turn, words: Sequence[Span]) -> list[Span]:
    return [word for word in words if word.end_s > row.start_s and word.start_s < row.end_s]


def _aligned(audio: Audio, to_cut: Sequence[tuple[Passage, list[Turn]]]) -> list[list[Span]]:
    """Only the speech is aligned, since the aligner would find short words in the noise of long pauses."""
    calls = []
    clocks = []  # the start and end of each piece: in the joined speech, and in the recording
    for passage, pieces in to_cut:
        clips = [audio.cut(piece.start_s, piece.end_s).sum(0) for piece in pieces]
        calls.append((np.concatenate(clips), " ".join(row.text for row in passage)))
        joints_s = np.cumsum([0, *map(len, clips)]) / RATE
        clocks.append((np.repeat(joints_s, 2)[1:-1], np.ravel([piece[:2] for piece in pieces])))
    spans: list[list[Span]] = []
    for clock, alignment in zip(clocks, start_each(align, calls), strict=True):
        words = alignment.words if alignment else []
        spans.append([Span(word.label, *np.interp(word[1:], *clock)) for word in words])
    return spans


def _heard(audio: Audio, pieces: Sequence[Sequence[Turn]], listener: Listener) -> list[list[Span]]:
    heard = iter(listener.words([audio.cut(*piece[:2]).sum(0) for own in pieces for piece in own]))
    return [[word.shifted(piece.start_s) for piece in own for word in next(heard)] for own in pieces]


def _cut_at_words(passage: Passage, pieces: Sequence[Turn], words: Sequence[Word]) -> list[Turn]:
    """Where the words have names, those hold, and sound that has no words is nobody's."""
    pieces = _cut_where_names_change(pieces, words)
    turns = []
    for piece, own in zip(pieces, words_by_turn(words, pieces), strict=True):
        if own:
            turns.append(piece._replace(speaker=own[0].speaker or piece.speaker, text=text_of(own)))
        elif len(passage) == 1:
            turns.append(piece)
    return join_fragments(turns)


def _cut_where_names_change(pieces: Sequence[Turn], words: Sequence[Word]) -> list[Turn]:
    changes = [(word.end_s + after.start_s) / 2 for word, after in pairwise(words) if word.speaker != after.speaker]
    cut = []
    for piece in pieces:
        inside = sorted({at_s for at_s in changes if piece.start_s + 2 / RATE < at_s < piece.end_s - 2 / RATE})
        for start_s, end_s in pairwise([piece.start_s, *inside, piece.end_s]):
            cut.append(piece._replace(start_s=start_s, end_s=end_s))
    return cut


def _without_words(passage: Passage, pieces: Sequence[Turn]) -> list[Turn]:
    """A passage of several named voices cannot be shared out without its words, so nobody is measured in it."""
    if len({row.speaker for row in passage}) > 1:
        return [passage[0]._replace(speaker=UNSURE, text=" ".join(row.text for row in passage))]
    return join_fragments(pieces)
