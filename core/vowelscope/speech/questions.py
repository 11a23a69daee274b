"""Tells a consultation's roles apart by what is said: the clinician asks about "you", and the patient answers."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from vowelscope.inputs.transcripts import Turn
from vowelscope.speech.languages import ENGLISH
from vowelscope.speech.roles import speaking_times

# Set on the true text of PriMock57's consultations after their first 150 s: `python -m benchmarks.roles DATA text`.
_FEWEST_QUESTIONS = 3
_QUESTION_RATIO = 1.5
_YOU_LEAD = 0.2  # of "you" among "you" and "I"
_FEWEST_PRONOUNS = 3
# Without English pronouns to agree with them, the questions must be clearer.
_FEWEST_QUESTIONS_ALONE = 4
_QUESTION_RATIO_ALONE = 3.0
_INTERVIEW_QUESTIONS_PER_MINUTE = 3
_MAIN_ANSWERER_SHARE = 0.9  # of what the asker does not say; less, and a relative may be answering for the patient

_QUESTION_MARKS = ("?", "\uff1f", "\u061f", "\u037e")  # also Chinese and Japanese, Arabic, and Greek
_SENTENCE = re.compile(r"[^.!\u3002?\uff1f\u061f\u037e]+[?\uff1f\u061f\u037e]?")
_SHORTEST_QUESTION_WORDS = 3  # "Sorry?" and "You know?" ask for nothing
_UNSPACED = re.compile(r"[\u0e00-\u0eff\u3040-\u30ff\u4e00-\u9fff]")  # Thai, Lao, Japanese and Chinese
_INVERSION = re.compile(r"\b(?:do|does|did|are|is|were|was|have|has|can|could|would|will) (?:you|your)\b")
_FILLER = re.compile(r"\b(?:you know|you see|i mean|i see|thank you)\b")
_YOU = re.compile(r"\b(?:you|your|yours|yourself)\b")
_I = re.compile(r"\b(?:i|me|my|mine|myself)\b")
_ENGLISH_WORD = re.compile(r"\b(?:the|and|you|that|it|of|have|with)\b")
_ENGLISH_SHARE = 0.05


class Talk(NamedTuple):
    """Counts of what one speaker says."""

    questions: int
    you: int
    i: int


def who_answers(turns: Sequence[Turn], language: str | None) -> str:
    """The speaker whom another clearly interviews, or "" where that is not clear."""
    seconds = speaking_times(turns)
    if len(seconds) < 2:
        return ""
    texts = {name: " ".join(turn.text for turn in turns if turn.speaker == name).lower() for name in seconds}
    english = language == ENGLISH if language else _looks_english(" ".join(texts.values()))
    talks = {name: count_talk(text) for name, text in texts.items()}
    asker = max(talks, key=lambda name: talks[name].questions)
    del seconds[asker]
    answerer = next(iter(seconds))
    if seconds[answerer] < _MAIN_ANSWERER_SHARE * sum(seconds.values()):
        return ""
    return answerer if _interviews(talks[asker], talks[answerer], english) else ""


def keeps_asking(turns: Sequence[Turn]) -> bool:
    """Whether the turns hold as many questions as an interview does."""
    questions = count_talk(" ".join(turn.text for turn in turns).lower()).questions
    minutes = sum(speaking_times(turns).values()) / 60
    return questions >= max(_FEWEST_QUESTIONS_ALONE, _INTERVIEW_QUESTIONS_PER_MINUTE * minutes)


def count_talk(text: str) -> Talk:
    """From lower-case text. English questions are also known by their word order, as transcripts may lack marks."""
    marked = sum(map(_is_question, _SENTENCE.findall(text)))
    plain = _FILLER.sub(" ", text)
    questions = max(marked, len(_INVERSION.findall(plain)))
    return Talk(questions, len(_YOU.findall(plain)), len(_I.findall(plain)))


def _is_question(sentence: str) -> bool:
    words = len(sentence.split()) + len(_UNSPACED.findall(sentence)) // 2
    return sentence.endswith(_QUESTION_MARKS) and words >= _SHORTEST_QUESTION_WORDS


def _looks_english(text: str) -> bool:
    return len(_ENGLISH_WORD.findall(text)) >= _ENGLISH_SHARE * len(text.split())


def _interviews(asker: Talk, answerer: Talk, english: bool) -> bool:
    if not english:
        return asker.questions >= max(_FEWEST_QUESTIONS_ALONE, _QUESTION_RATIO_ALONE * answerer.questions)
    asks_more = asker.questions >= max(_FEWEST_QUESTIONS, _QUESTION_RATIO * answerer.questions)
    if not asks_more or min(asker.you + asker.i, answerer.you + answerer.i) < _FEWEST_PRONOUNS:
        return False
    return _you_share(asker) - _you_share(answerer) >= _YOU_LEAD and _you_share(asker) > 0.5 > _you_share(answerer)


def _you_share(talk: Talk) -> float:
    return talk.you / (talk.you + talk.i)
