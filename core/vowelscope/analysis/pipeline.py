"""One recording in, one Analysis out.

The workers align while this process loads PyTorch, runs the networks and runs openSMILE, so the heavy
imports wait until the workers have their tasks.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from vowelscope.audio.conditions import spoiled_measures
from vowelscope.audio.decoding import read_audio
from vowelscope.audio.samples import Codec, encode, gain_to_level
from vowelscope.common import limits
from vowelscope.common.errors import VowelscopeError
from vowelscope.common.progress import Progress, part, silent
from vowelscope.common.sex import Sex
from vowelscope.inputs.corpus import file_digest
from vowelscope.inputs.labels import sex_from
from vowelscope.inputs.names import recording_id
from vowelscope.inputs.transcripts import read_transcript
from vowelscope.measures.vowel_tokens import find_phonetics, no_phonetics, warm_up
from vowelscope.speech.conversation import Conversation, find_conversation, with_words

if TYPE_CHECKING:
    from vowelscope.analysis.result import Analysis

_CEILING_RANGE_HZ = (3000, 8000)


@dataclass(frozen=True)
class Settings:
    model: Path | None = None
    ceiling_hz: int | None = None  # None fits it to the speaker
    longest_s: float = limits.AUDIO_HOURS * 3600
    codec: Codec = "flac"

    def __post_init__(self) -> None:
        low, high = _CEILING_RANGE_HZ
        if self.ceiling_hz is not None and not low <= self.ceiling_hz <= high:
            raise VowelscopeError(
                f"A formant ceiling of {self.ceiling_hz} Hz is impossible; give one from {low} to {high} Hz."
            )


def analyze(
    audio: str | Path,
    transcript: str | Path | None = None,
    speaker: str | None = None,
    sex: str | None = None,
    model: str | Path | None = None,
    *,
    ceiling_hz: int | None = None,
    progress: Progress = silent,
) -> "Analysis":  # noqa: UP037 (unquoted, inspect.signature would look for a name that is imported late)
    """Analyses the participant's speech in one recording, and stores nothing.

    `speaker` names the participant where the transcript does not. `sex` is "female" or "male", and is
    never guessed. `model` is a folder that training wrote, or the authors' release. `ceiling_hz=6000`
    gives Cummins et al.'s formant setting in place of one fitted to the speaker.
    """
    settings, known_sex = Settings(Path(model) if model else None, ceiling_hz), sex_from(sex)
    text = Path(transcript) if transcript else None
    conversation = read_conversation(recording_id(Path(audio).name), Path(audio), text, speaker, settings, progress)
    names = [file_digest(Path(audio))] if model else []  # a trained model knows its own recordings by content
    return analyze_conversation(conversation, known_sex, settings, names=names, progress=progress)


def read_conversation(
    recording: str, audio: Path, transcript: Path | None, speaker: str | None, settings: Settings, progress: Progress
) -> Conversation:
    progress("Reading the recording", 0)
    text = read_transcript(transcript) if transcript else None
    warm_up()
    return find_conversation(recording, read_audio(audio, longest_s=settings.longest_s), text, speaker, progress)


def analyze_conversation(
    conversation: Conversation,
    sex: Sex | None,
    settings: Settings,
    *,
    names: Sequence[str | None] = (),
    progress: Progress = silent,
    on_preview: Callable[[Analysis], object] | None = None,
) -> Analysis:
    """`on_preview` gets all that needs no words, before transcription starts. `names` are the person's other names."""
    clips = [conversation.clips[index] for index in conversation.own_turns]
    stages = 4 if conversation.awaits_words else 1.4
    threads = ThreadPoolExecutor(3)
    try:
        phonetics = (
            None if conversation.awaits_words else threads.submit(find_phonetics, conversation, settings.ceiling_hz)
        )
        from vowelscope.measures.opensmile_frames import voice_frames

        voices = threads.submit(voice_frames, clips)
        encoded = threads.submit(lambda: [encode(clip, settings.codec) for clip in conversation.clips])
        scored = replace(_scored(conversation, settings, names, part(progress, 0, stages)), sex=sex)
        from vowelscope.analysis.measuring import measured
        from vowelscope.analysis.tabulation import with_speech

        scored = replace(scored, spoiled=spoiled_measures(clips), clips=encoded.result())
        if phonetics is None:
            if on_preview:
                on_preview(measured(with_speech(scored, conversation, voices.result(), no_phonetics(clips))))
            conversation = with_words(conversation, lambda stage, done: progress(stage, 0.25 + 0.6 * done))
            phonetics = threads.submit(find_phonetics, conversation, settings.ceiling_hz)
        progress("Measuring the vowels", 0.85)
        return measured(with_speech(scored, conversation, voices.result(), phonetics.result()))
    finally:
        threads.shutdown(wait=False, cancel_futures=True)


def _scored(
    conversation: Conversation, settings: Settings, names: Sequence[str | None], progress: Progress
) -> Analysis:
    from vowelscope.analysis.scoring import Scorer
    from vowelscope.analysis.tabulation import from_network
    from vowelscope.explain.saliency import Heard, hear
    from vowelscope.networks.bundle import load_bundle
    from vowelscope.networks.threads import one_thread

    bundle, clips = load_bundle(settings.model), [conversation.clips[index] for index in conversation.own_turns]
    gain = gain_to_level(clips)
    heard: list[Heard] = []
    with one_thread():
        for clip in clips:
            progress("Running the networks", len(heard) / len(clips))
            heard.append(hear(bundle.vowel, clip * gain))
        return Scorer(bundle, from_network(conversation, heard, gain), names).scored()
