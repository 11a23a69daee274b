"""Analyses a recording outside any study."""

from pathlib import Path
from typing import TYPE_CHECKING

from vowelscope.analysis.pipeline import analyze_conversation
from vowelscope.analysis.reading import read_recording
from vowelscope.analysis.settings import Settings
from vowelscope.audio.decoding import AudioSource
from vowelscope.common.progress import Progress, silent
from vowelscope.inputs.labels import sex_from
from vowelscope.inputs.names import recording_id
from vowelscope.inputs.transcripts import TranscriptSource
from vowelscope.speech.conversation import find_conversation

if TYPE_CHECKING:
    from vowelscope.analysis.result import Analysis


def analyze(
    audio: AudioSource,
    transcript: TranscriptSource | None = None,
    speaker: str | None = None,
    sex: str | None = None,
    model: str | Path | None = None,
    *,
    ceiling_hz: int | None = None,
    language: str | None = None,
    progress: Progress = silent,
) -> "Analysis":  # noqa: UP037 (unquoted, inspect.signature would look for a name that is imported late)
    """Analyses the participant's speech in one recording, and stores nothing.

    Args:
        audio: Any common audio or video file, as a path, a file object or bytes; or `(samples, rate)`.
        transcript: A path, a file object, bytes or a DataFrame. Without one, Whisper finds the words.
        speaker: The participant's name, such as "Voice 2"; "most" for whoever speaks most; or "all" if it is one
            person. By default the evidence decides: a role, the only voice, or who answers the questions.
        sex: "female" or "male". It is never guessed, and the vowel space needs it.
        model: A model's name, or a folder that training wrote.
        ceiling_hz: The formant ceiling; Cummins et al. use 6000. By default it is fitted to the speaker.
        language: What is spoken, such as "en" or "German". By default Whisper finds it.
        progress: Called with the stage and the share that is done.

    Raises:
        SpeakerChoiceError: If nothing shows who the participant is. It gives each voice's share and first words.
        VowelscopeError: If a file cannot be read, or the two do not belong together.

    Example:
        >>> analyze("visit.wav", "visit.csv", sex="male").measures["pitch_hz"].value
    """
    settings = Settings(model, ceiling_hz, language=language)
    known_sex = sex_from(sex)
    progress("Reading the recording", 0)
    recording = read_recording(audio, transcript, speaker, settings)
    name = recording_id(recording.audio.name)
    conversation = find_conversation(
        name, recording.audio, recording.transcript, speaker, progress, language=settings.language
    )
    return analyze_conversation(conversation, known_sex, settings, provenance=recording.provenance, progress=progress)
