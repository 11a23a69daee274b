"""From utterances and their text to words, vowel tokens and formant tracks, spread over the workers."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vowelscope.errors import MismatchError
from vowelscope.phonetics import Alignment, Span
from vowelscope.sound import FRAME_S, FRAME_SAMPLES, RATE, frame_count, runs
from vowelscope.speech import formants
from vowelscope.speech.alignment import align, dictionary_share
from vowelscope.speech.conversation import Conversation
from vowelscope.workers import start_each, worker_count

_SAMPLE_TOKENS = 240
_MARGIN_S = 0.01
_CHECKED_UTTERANCES = 16
_DOUBTFUL_FIT = -38.0
_FIT_ADVANTAGE = 3.0
_ENGLISH_SHARE = 0.7


class Phonetics(NamedTuple):
    """One entry per utterance, with times from its start."""

    alignments: list[Alignment | None]
    tracks: list[np.ndarray]
    ceiling_hz: int | None
    notices: Sequence[str] = ()


def warm_up() -> None:
    """Has the workers start and load the aligner, while the caller reads the audio."""
    start_each(dictionary_share, [("a",)] * worker_count(), per_task=1)


def no_phonetics(clips: Sequence[np.ndarray]) -> Phonetics:
    return Phonetics([None] * len(clips), [_no_track(clip) for clip in clips], None)


def find_phonetics(conversation: Conversation, ceiling_hz: int | None) -> Phonetics:
    own = conversation.own_turns
    clips, texts = [conversation.clips[i] for i in own], [conversation.turns[i].text for i in own]
    alignments = [conversation.alignments.get(index) for index in own]
    wanted = [position for position, text in enumerate(texts) if text and not alignments[position]]
    notices = []
    if wanted and not _is_english(texts):
        notices.append("There are no vowel tokens, because the transcript does not seem to be English.")
    elif wanted:
        calls = [(clips[i], texts[i], conversation.turns[own[i]].start_s) for i in wanted]
        for position, alignment in zip(wanted, start_each(align, calls), strict=True):
            alignments[position] = alignment
        if conversation.transcript_name:
            _check_text_fits(clips, texts, alignments, conversation.transcript_name)
        if lost := sum(alignments[position] is None for position in wanted):
            notices.append(
                f"The words of {lost} of {len(own)} utterances could not be aligned, so their vowels are missing."
            )
    vowels = [alignment.vowels if alignment else [] for alignment in alignments]
    ceiling_hz = ceiling_hz or _fit_ceiling(clips, vowels)
    tracks = start_each(
        formants.track, [(*spoken, ceiling_hz) for spoken in zip(clips, vowels, strict=True)], per_task=8
    )
    filled = [_no_track(clip) if track is None else track for clip, track in zip(clips, tracks, strict=True)]
    return Phonetics(alignments, filled, ceiling_hz, notices)


def _no_track(clip: np.ndarray) -> np.ndarray:
    return np.full((frame_count(clip), 2), np.nan)


def _is_english(texts: Sequence[str]) -> bool:
    text = " ".join(texts)[:5000]
    share = next(start_each(dictionary_share, [(text,)])) or 0.0
    return len(text.split()) < 20 or share >= _ENGLISH_SHARE


def _check_text_fits(
    clips: Sequence[np.ndarray], texts: Sequence[str], alignments: Sequence[Alignment | None], name: str
) -> None:
    """Wrong text aligns too, only worse. So does noisy speech: there the same words backwards are the yardstick."""
    worded = [index for index, text in enumerate(texts) if len(set(text.split())) >= 3]
    if not worded or np.median([_fit(alignments[index]) for index in worded]) > _DOUBTFUL_FIT:
        return
    checked = worded[:: max(1, len(worded) // _CHECKED_UTTERANCES)]
    backwards = start_each(align, [(clips[i], " ".join(texts[i].split()[::-1])) for i in checked], per_task=1)
    if (
        np.median([_fit(alignments[i]) - _fit(other) for i, other in zip(checked, backwards, strict=True)])
        < _FIT_ADVANTAGE
    ):
        raise MismatchError(name)


def _fit(alignment: Alignment | None) -> float:
    return alignment.fit if alignment else -100.0


def _fit_ceiling(clips: Sequence[np.ndarray], vowels: Sequence[Sequence[Span]]) -> int:
    """Tries each ceiling on a sample of vowels, cut out and joined.

    Loud stretches stand in where there are no words.
    """
    if not any(vowels):
        vowels = [_loud_stretches(clip) for clip in clips]
    tokens = [(clip, span) for clip, spans in zip(clips, vowels, strict=True) for span in spans]
    tokens = [(clip, span) for clip, span in tokens if span.end_s - span.start_s > 0.065] or tokens
    pieces, spans, names, at = [], [], [], 0.0
    for index in np.unique(np.linspace(0, len(tokens) - 1, _SAMPLE_TOKENS * bool(tokens)).astype(int)):
        clip, (name, start, end) = tokens[index]
        first = max(round((start - _MARGIN_S) / FRAME_S), 0)
        pieces.append(clip[first * FRAME_SAMPLES : round((end + _MARGIN_S) / FRAME_S) * FRAME_SAMPLES])
        spans.append(np.array([start, end]) + at - first * FRAME_S)
        names.append(name)
        at += len(pieces[-1]) / RATE
    if not pieces:
        return formants.best_ceiling(np.full((1, 2), np.nan))
    sample = np.concatenate(pieces)
    calls = [(sample, np.array(spans), names, ceiling) for ceiling in formants.CEILINGS_HZ]
    costs = start_each(formants.ceiling_costs, calls, per_task=1)
    return formants.best_ceiling(np.array([cost or (np.nan, np.nan) for cost in costs]))


def _loud_stretches(clip: np.ndarray) -> list[Span]:
    return [Span("", *(run * FRAME_S)) for run in runs(formants.voice_like(clip, 10))]
