"""Who speaks when and what they say, from whatever the input gives: times, names, words, or only sound.

The detectors and networks are imported where they are needed, since a full transcript needs none of them.
"""

from typing import NamedTuple

import numpy as np

from vowelscope.audio.decoding import Audio
from vowelscope.common.errors import NoWordsError, VowelscopeError
from vowelscope.inputs import daic
from vowelscope.inputs.transcripts import Transcript, Turn
from vowelscope.inputs.transcripts.stamps import timed_by_speech
from vowelscope.speech.channels import own_clips
from vowelscope.speech.listener import Listener
from vowelscope.speech.passages import is_plain, passages_of
from vowelscope.speech.roles import FIRST_VOICE
from vowelscope.speech.rows import refuse_too_much_text, usable_rows


class Found(NamedTuple):
    turns: list[Turn]  # in order, each with a speaker
    notices: list[str]


def find_turns(
    recording: str, audio: Audio, transcript: Transcript | None, listener: Listener, *, one_person: bool
) -> Found:
    """Raises VowelscopeError where there is no speech, or the transcript is not of this recording."""
    if transcript is None:
        return _from_sound(audio, listener, one_person)
    refuse_too_much_text(transcript, audio)
    if transcript.timed:
        return _from_rows(recording, audio, transcript, listener)
    return _from_untimed_text(recording, audio, transcript, listener, one_person)


def _from_sound(audio: Audio, listener: Listener, one_person: bool) -> Found:
    from vowelscope.speech.activity import find_speech, join_fragments
    from vowelscope.speech.diarization import separate_voices

    listener.progress("Finding the speech", 0)
    stretches = [Turn(start_s, end_s, None, "") for start_s, end_s in find_speech(audio.mixed()).tolist()]
    if not stretches:
        raise VowelscopeError(f"{audio.name} holds no speech; check that it is the right file.")
    if one_person:
        return Found(join_fragments([stretch._replace(speaker=FIRST_VOICE) for stretch in stretches]), [])
    separated = separate_voices(audio, stretches, listener.progress)
    return Found(join_fragments([piece for pieces in separated.pieces for piece in pieces]), separated.notices)


def _from_rows(recording: str, audio: Audio, transcript: Transcript, listener: Listener) -> Found:
    transcript, repairs = daic.repair(recording, transcript, audio)
    rows, left_out = usable_rows(transcript, audio)
    passages = passages_of(rows)
    if all(is_plain(passage, transcript) for passage in passages):
        return Found(rows, [*repairs, *left_out])
    from vowelscope.speech.cutting import cut_passages

    turns, doubts = cut_passages(audio, passages, transcript, listener)
    return Found(turns, [*repairs, *left_out, *doubts])


def _from_untimed_text(
    recording: str, audio: Audio, transcript: Transcript, listener: Listener, one_person: bool
) -> Found:
    from vowelscope.speech.placing import place_untimed_text

    heard = _from_sound(audio, listener, one_person)
    try:
        words = listener.words(own_clips(audio, heard.turns))
    except NoWordsError as error:
        timed = timed_by_speech(transcript, np.array([turn[:2] for turn in heard.turns]))
        if timed:
            return _from_rows(recording, audio, timed, listener)
        if len({row.speaker for row in transcript.turns}) > 1:
            raise VowelscopeError(
                f"{transcript.name} has no times, and Whisper cannot place it; add times, or leave it out."
            ) from error
        return heard
    return Found(place_untimed_text(transcript, heard.turns, words), heard.notices)
