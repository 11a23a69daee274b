"""Gives untimed text its times, by laying it over what Whisper heard."""

from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher

import numpy as np

from vowelscope.common.errors import MismatchError
from vowelscope.inputs.transcripts import Transcript, Turn
from vowelscope.speech.pronunciation import spoken_words

_SHARED_WORDS = 0.4


def place_text(transcript: Transcript, heard: Sequence[Turn]) -> list[Turn]:
    """The heard turns with the transcript's own words, and with its speakers where it names them."""
    written = _words(transcript.turns)
    spoken = _words(heard)
    matcher = SequenceMatcher(None, [key for key, _, _ in written], [key for key, _, _ in spoken], len(written) > 5000)
    if sum(block.size for block in matcher.get_matching_blocks()) <= _SHARED_WORDS * len(written):
        raise MismatchError(transcript.name)
    placed: list[list[tuple[str, str | None]]] = [[] for _ in heard]
    for _, first, last, heard_first, heard_last in matcher.get_opcodes():
        # Words that Whisper missed altogether join the utterance before.
        places = np.linspace(heard_first, heard_last, last - first, endpoint=False) - (heard_first == heard_last)
        for (_, word, line), place in zip(written[first:last], places.astype(int).clip(0), strict=True):
            placed[spoken[place][2]].append((word, transcript.turns[line].speaker))
    votes = Counter(
        (turn.speaker, name) for turn, words in zip(heard, placed, strict=True) for _, name in words if name
    )
    name_of_voice = dict(pair for pair, _ in reversed(votes.most_common()))
    turns = []
    for turn, words in zip(heard, placed, strict=True):
        names = Counter(name for _, name in words if name)
        speaker = names.most_common(1)[0][0] if names else name_of_voice.get(turn.speaker, turn.speaker)
        turns.append(turn._replace(speaker=speaker, text=" ".join(word for word, _ in words)))
    return turns


def _words(turns: Sequence[Turn]) -> list[tuple[str, str, int]]:
    """Each word as it compares, as it is written, and its turn."""
    return [
        (key, word, index)
        for index, turn in enumerate(turns)
        for word in turn.text.split()
        if (key := " ".join(spoken_words(word)))
    ]
