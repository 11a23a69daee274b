"""Gives written words their times, by laying them over the words that were heard or aligned."""

import re
from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

import numpy as np

from vowelscope.common.errors import MismatchError
from vowelscope.inputs.phonetics import Span
from vowelscope.inputs.transcripts import Transcript, Turn
from vowelscope.speech.pronunciation import spoken_words
from vowelscope.speech.roles import NO_VOICES, OVERLAP

_SHARED_WORDS = 0.4
_LONG_TEXT_WORDS = 5000  # beyond, the commonest words are not matched on their own, which would take minutes
_UNSPACED = r"\u0e00-\u0eff\u3040-\u30ff\u4e00-\u9fff"  # in Thai, Lao, Japanese and Chinese, a sign stands for a word
_WORD = re.compile(rf"\s*(?:[{_UNSPACED}]|(?:<[^<>]*>|\[[^\[\]]*\]|[^\s{_UNSPACED}])+)")


class Word(NamedTuple):
    """As it is written, with the space before it."""

    text: str
    speaker: str | None
    start_s: float
    end_s: float
    was_heard: bool  # otherwise its times are those of the words around it


def timed_words(rows: Sequence[Turn], heard: Sequence[Span]) -> list[Word] | None:
    """The rows' words at the times of the heard ones, or None where too few of them were heard."""
    written = [(text, row.speaker) for row in rows for text in _WORD.findall(" " + row.text)]
    written_keys = [(key, index) for index, (text, _) in enumerate(written) for key in _keys(text)]
    heard_keys = [(key, span) for span in heard for text in _WORD.findall(span.label) for key in _keys(text)]
    places = _places([key for key, _ in written_keys], [key for key, _ in heard_keys])
    if places is None:
        return None
    spans: dict[int, list[Span]] = {}
    matched = set()
    for (key, index), place in zip(written_keys, places, strict=True):
        heard_key, span = heard_keys[place]
        spans.setdefault(index, []).append(span)
        if key == heard_key:
            matched.add(index)
    words = []
    own = next(iter(spans.values()))
    for index, (text, speaker) in enumerate(written):
        own = spans.get(index, own)  # a dash or a tag stays with the word before
        words.append(Word(text, speaker, own[0].start_s, own[-1].end_s, index in matched))
    return words


def _keys(text: str) -> list[str]:
    """A word as it compares: "42" is "forty" and "two". Tags have none."""
    if re.search(r"[^\W\x00-\u024f]", text):  # not the Latin alphabet
        return re.findall(r"\w+", text.casefold())
    return spoken_words(text)


def _places(written: Sequence[str], heard: Sequence[str]) -> list[int] | None:
    """For each written word, the position of the heard one that it matches or stands in for."""
    matcher = SequenceMatcher(None, written, heard, len(written) > _LONG_TEXT_WORDS)
    if sum(block.size for block in matcher.get_matching_blocks()) <= _SHARED_WORDS * len(written):
        return None
    places: list[int] = []
    for _, first, last, heard_first, heard_last in matcher.get_opcodes():
        if heard_first == heard_last:  # words that were missed altogether join the one before
            places += [max(heard_first - 1, 0)] * (last - first)
        else:
            places += np.linspace(heard_first, heard_last, last - first, endpoint=False).astype(int).tolist()
    return places


def words_by_turn(words: Sequence[Word], turns: Sequence[Turn]) -> list[list[Word]]:
    """Each word goes to the turn that it shares most time with, or else to the nearest."""
    starts, ends = np.array([turn[:2] for turn in turns]).T
    held: list[list[Word]] = [[] for _ in turns]
    for word in words:
        shared_s = np.minimum(ends, word.end_s) - np.maximum(starts, word.start_s)
        held[int(shared_s.argmax())].append(word)
    return held


def text_of(words: Sequence[Word]) -> str:
    return "".join(word.text for word in words).strip()


def place_untimed_text(transcript: Transcript, turns: Sequence[Turn], heard: Sequence[Sequence[Span]]) -> list[Turn]:
    """The turns with the transcript's own words, and with its speakers where it names them.

    `heard` has each turn's words, timed from its start. Raises MismatchError where the text is not what is said.
    """
    spans = [word.shifted(turn.start_s) for turn, words in zip(turns, heard, strict=True) for word in words]
    words = timed_words(transcript.turns, spans)
    if words is None:
        raise MismatchError(transcript.name)
    held = words_by_turn(words, turns)
    names_of_voice = {turn.speaker: Counter[str]() for turn in turns}
    for turn, own in zip(turns, held, strict=True):
        if turn.speaker not in NO_VOICES:
            names_of_voice[turn.speaker].update(_names(own))
    placed = []
    for turn, own in zip(turns, held, strict=True):
        names = _names(own) or names_of_voice[turn.speaker]
        speaker = names.most_common(1)[0][0] if names and turn.speaker != OVERLAP else turn.speaker
        placed.append(turn._replace(speaker=speaker, text=text_of(own)))
    return placed


def _names(words: Sequence[Word]) -> Counter[str]:
    """Words that were not heard have only a guessed place, so they say nothing of who speaks there."""
    return Counter(word.speaker for word in words if word.speaker and word.was_heard)
