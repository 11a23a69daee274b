"""Where a person's answers start, and how many words each of their utterances adds to one."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from vowelscope.inputs.transcripts import Turn

_MARKUP = re.compile(r"<[^>]*>|\[[^\]]*\]|\([^)]*\)")  # such as <laughter>
_WORD = re.compile(r"\w+(?:['’]\w+)*")
_FILLERS = frozenset({"uh", "um", "uhm", "er", "erm", "hm", "hmm", "mm", "mmm"})
_SIGNS_OF_LISTENING = _FILLERS | {"mhm", "huh", "oh", "ah", "ok", "okay", "yeah", "yes", "right", "sure"}


class AnswerPart(NamedTuple):
    opens: bool
    words: int


def answer_parts(turns: Sequence[Turn], participant: str) -> list[AnswerPart]:
    """One for each of the participant's turns. An answer runs on until another speaker takes the floor."""
    parts = []
    asked_yet = False
    awaits_answer = False
    own_end_s = 0.0
    for turn in turns:
        if turn.speaker == participant:
            words = [word for word in _words(turn.text) if word not in _FILLERS]
            parts.append(AnswerPart(opens=awaits_answer and bool(words), words=len(words) if asked_yet else 0))
            awaits_answer = awaits_answer and not words
            own_end_s = turn.end_s
        elif turn.end_s > own_end_s and not _only_listens(turn):
            asked_yet = True
            awaits_answer = True
    return parts


def _words(text: str) -> list[str]:
    return _WORD.findall(_MARKUP.sub(" ", text).casefold())


def _only_listens(turn: Turn) -> bool:
    return bool(turn.text) and set(_words(turn.text)) <= _SIGNS_OF_LISTENING
