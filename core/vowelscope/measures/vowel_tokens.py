"""From utterances and their text to words, vowel tokens and formant tracks, spread over the workers."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vowelscope.common.errors import MismatchError
from vowelscope.common.workers import start_each
from vowelscope.inputs.phonetics import Alignment
from vowelscope.measures.ceiling import fit_ceiling
from vowelscope.measures.formants import Formants, measure, on_grid, unmeasured
from vowelscope.speech.alignment import align, is_english
from vowelscope.speech.conversation import Conversation
from vowelscope.speech.languages import LANGUAGES

_CHECKED_UTTERANCES = 16
_DOUBTFUL_FIT = -38.0
_WRONG_FIT = -55.0  # typical of text that was not said
_FIT_ADVANTAGE = 3.0


class Phonetics(NamedTuple):
    """One entry per utterance, with times from its start."""

    alignments: list[Alignment | None]
    formants: list[Formants]
    ceiling_hz: int | None
    notices: Sequence[str] = ()


def no_phonetics(clips: Sequence[np.ndarray]) -> Phonetics:
    return Phonetics([None] * len(clips), [unmeasured(clip) for clip in clips], None)


def find_phonetics(conversation: Conversation, ceiling_hz: int | None) -> Phonetics:
    own = conversation.own_turns
    clips, texts = [conversation.clips[i] for i in own], [conversation.turns[i].text for i in own]
    starts_s = [conversation.turns[index].start_s for index in own]
    alignments = [conversation.alignments.get(index) for index in own]
    wanted = [position for position, text in enumerate(texts) if text and not alignments[position]]
    notices = []
    if wanted and not is_english(texts, conversation.language):
        notices.append(_not_english(conversation.language))
    elif wanted:
        calls = [(clips[i], texts[i], starts_s[i]) for i in wanted]
        for position, alignment in zip(wanted, start_each(align, calls), strict=True):
            alignments[position] = alignment
        if conversation.transcript_name:
            _check_text_fits(clips, texts, alignments, conversation.transcript_name)
        if lost := sum(alignments[position] is None for position in wanted):
            notices.append(
                f"The words of {lost} of {len(own)} utterances could not be aligned, so their vowels are missing."
            )
    return Phonetics(alignments, *_formants(clips, alignments, starts_s, ceiling_hz), notices)


def _not_english(language: str | None) -> str:
    if language is None:
        return "There are no vowel tokens, because the transcript does not seem to be English."
    return (
        f"There are no vowel tokens, because they need English and the speech was taken to be {LANGUAGES[language]}; "
        "if that is wrong, give the language and analyse it again."
    )


def _formants(
    clips: Sequence[np.ndarray],
    alignments: Sequence[Alignment | None],
    starts_s: Sequence[float],
    ceiling_hz: int | None,
) -> tuple[list[Formants], int]:
    vowels = [alignment.vowels if alignment else [] for alignment in alignments]
    spoken = list(map(on_grid, clips, vowels, starts_s, strict=True))
    ceiling_hz = ceiling_hz or fit_ceiling(spoken)
    found = start_each(measure, [(utterance, ceiling_hz) for utterance in spoken], per_task=8)
    return [formants or unmeasured(s.clip, s.vowels) for formants, s in zip(found, spoken, strict=True)], ceiling_hz


def _check_text_fits(
    clips: Sequence[np.ndarray], texts: Sequence[str], alignments: Sequence[Alignment | None], name: str
) -> None:
    """Wrong text aligns too, only worse. So does noisy speech: there the same words backwards are the yardstick."""
    worded = [index for index, text in enumerate(texts) if len(set(text.split())) >= 3]
    if not worded or np.median([_fit(alignments[index]) for index in worded]) > _DOUBTFUL_FIT:
        return
    checked = worded[:: max(1, len(worded) // _CHECKED_UTTERANCES)]
    backwards = start_each(align, [(clips[i], " ".join(texts[i].split()[::-1])) for i in checked], per_task=1)
    yardsticks = [other.fit if other else _WRONG_FIT for other in backwards]
    advantages = [_fit(alignments[index]) - fit for index, fit in zip(checked, yardsticks, strict=True)]
    if np.median(advantages) < _FIT_ADVANTAGE:
        raise MismatchError(name)


def _fit(alignment: Alignment | None) -> float:
    return alignment.fit if alignment else -100.0
