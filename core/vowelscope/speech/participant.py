"""Chooses who is measured, by the strongest evidence that there is, and never by a guess."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from vowelscope.common.errors import NoWordsError, SpeakerChoiceError
from vowelscope.inputs.transcripts import Turn
from vowelscope.speech import roles
from vowelscope.speech.listener import Listener
from vowelscope.speech.questions import who_answers
from vowelscope.speech.voice_prints import KnownVoices, by_known_voice, likeness, voice_print

_LISTENING_S = (180, 360, 720)  # of speech: Whisper hears more only while the roles are unclear


class Choice(NamedTuple):
    name: str  # empty where the evidence does not decide
    evidence: roles.Evidence
    turns: Sequence[Turn]  # with the words that were heard on the way


def find_participant(
    turns: Sequence[Turn],
    clips: Sequence[np.ndarray],
    wanted: str | roles.Rule | None,
    known: KnownVoices,
    listener: Listener,
    file_name: str,
) -> Choice:
    """Raises SpeakerChoiceError if nobody has the wanted name."""
    names = list(roles.speaking_times(turns))
    if isinstance(wanted, roles.Rule):
        return Choice(names[0], wanted.value, turns)
    if wanted:
        return Choice(named(wanted, turns, file_name), "name", turns)
    if name := roles.by_role(names):
        return Choice(name, "role", turns)
    candidates = [name for name in names if not roles.is_interviewer(name)]
    if len(names) == 1:
        is_clinician = not candidates or _is_known_clinician(clips, known)
        return Choice("" if is_clinician else names[0], "only_voice", turns)
    if known.person or known.clinicians:
        prints = {name: voice_print(_clips_of(name, turns, clips)) for name in candidates}
        name, evidence = by_known_voice(prints, known)
        if name:
            return Choice(name, evidence, turns)
    name, turns = _by_what_is_said(turns, clips, listener)
    return Choice(name if name in candidates else "", "questions", turns)


def named(wanted: str, turns: Sequence[Turn], file_name: str) -> str:
    """The speaker's name as the recording spells it. Raises SpeakerChoiceError if nobody has it."""
    names = list(roles.speaking_times(turns))
    for name in names:
        if name.casefold() == wanted.strip().casefold():
            return name
    raise SpeakerChoiceError(
        f"{file_name} has no speaker named {wanted}; choose a speaker from: {', '.join(names[:20])}.", tuple(names)
    )


def _clips_of(name: str, turns: Sequence[Turn], clips: Sequence[np.ndarray]) -> list[np.ndarray]:
    return [clip for turn, clip in zip(turns, clips, strict=True) if turn.speaker == name]


def _is_known_clinician(clips: Sequence[np.ndarray], known: KnownVoices) -> bool:
    """A patient who says almost nothing, or is far from the microphone, may not be found at all."""
    voice = voice_print(clips) if known.clinicians else b""
    return known.has_clinician(voice) and likeness(voice, known.clinicians) > likeness(voice, known.person)


def _by_what_is_said(
    turns: Sequence[Turn], clips: Sequence[np.ndarray], listener: Listener
) -> tuple[str, Sequence[Turn]]:
    if all(any(turn.text for turn in turns if turn.speaker == name) for name in roles.speaking_times(turns)):
        return who_answers(turns, listener.language), turns
    spoken_before_s = np.cumsum([0] + [turn.end_s - turn.start_s for turn in turns[:-1]])
    heard = 0
    with suppress(NoWordsError):  # then the user is asked, and can listen
        for listening_s in _LISTENING_S:
            reached = int(np.searchsorted(spoken_before_s, listening_s))
            for name in roles.speaking_times(turns[heard:reached]):
                # One voice at a time, or a word at the edge of a turn could go to the other.
                own = [index for index in range(heard, reached) if turns[index].speaker == name]
                turns = listener.with_text(turns, clips, [index for index in own if not turns[index].text])
            heard = reached
            if name := who_answers(turns, listener.language):
                return name, turns
    return "", turns
