"""The steps of an analysis, in order.

The workers align while this process runs the networks and openSMILE, so its slow imports wait until the workers have
their tasks.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from vowelscope.analysis.settings import Provenance, Settings
from vowelscope.audio.conditions import find_faults
from vowelscope.audio.samples import Codec, encode
from vowelscope.audio.setup import describe_setup
from vowelscope.common.progress import Progress, silent, within
from vowelscope.common.sex import Sex
from vowelscope.measures.vowel_tokens import find_phonetics, no_phonetics
from vowelscope.networks.roster import Identity
from vowelscope.speech.conversation import Conversation, with_words

if TYPE_CHECKING:
    from vowelscope.analysis.result import Analysis


def analyze_conversation(
    conversation: Conversation,
    sex: Sex | None,
    settings: Settings,
    *,
    provenance: Provenance = Provenance(),
    identity: Identity | None = None,
    progress: Progress = silent,
    on_preview: Callable[[Analysis], object] | None = None,
    with_voices: bool = False,
) -> Analysis:
    """`on_preview` gets all that needs no words, while they are transcribed. `with_voices` takes voice prints."""
    speech = [conversation.clips[index] for index in conversation.own_turns]
    identity = identity or identity_alone(conversation.id, provenance)
    networks_done = 0.25 if conversation.awaits_words else 0.7

    with _background() as background:
        if not conversation.awaits_words:
            vowels = background.submit(find_phonetics, conversation, settings.ceiling_hz)

        from vowelscope.measures.opensmile_frames import voice_frames

        frames = background.submit(voice_frames, speech)
        clips = background.submit(_encoded, conversation.clips, settings.codec)

        from vowelscope.analysis.scoring import heard_and_scored
        from vowelscope.analysis.tabulation import bare_analysis, voices_table, with_speech

        analysis = bare_analysis(conversation, sex, provenance)
        analysis = heard_and_scored(analysis, speech, settings.model, identity, within(progress, 0, networks_done))
        if conversation.awaits_words:
            worded = background.submit(with_words, conversation, within(progress, networks_done, 0.85))
        analysis = replace(analysis, faults=find_faults(speech), setup=describe_setup(speech), clips=clips.result())
        if with_voices:
            analysis = replace(analysis, voices=voices_table(conversation))

        if conversation.awaits_words:
            if on_preview:
                on_preview(with_speech(analysis, conversation, frames.result(), no_phonetics(speech)).measured())
            conversation = worded.result()
            vowels = background.submit(find_phonetics, conversation, settings.ceiling_hz)

        progress("Measuring the vowels", 0.85)
        analysis = with_speech(analysis, conversation, frames.result(), vowels.result())
    return analysis.measured()


def identity_alone(name: str, provenance: Provenance, code: str | None = None) -> Identity:
    """Of someone who has this recording and no other."""
    sounds = (provenance.sound,) if provenance.sound else ()
    return Identity(code, name, (provenance.file,), sounds)


@contextmanager
def _background() -> Iterator[ThreadPoolExecutor]:
    """Threads that an error, or a cancel, does not wait for."""
    threads = ThreadPoolExecutor(3)
    try:
        yield threads
    finally:
        threads.shutdown(wait=False, cancel_futures=True)


def _encoded(clips: Sequence[np.ndarray], codec: Codec) -> list[bytes]:
    return [encode(clip, codec) for clip in clips]
