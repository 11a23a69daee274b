"""The first step of an analysis: from files to sound, text, and the record of which files they were."""

from pathlib import Path
from typing import NamedTuple

from vowelscope.analysis.settings import Provenance, Request, Settings
from vowelscope.audio.decoding import Audio, read_audio
from vowelscope.audio.fingerprint import fingerprint
from vowelscope.inputs.corpus import file_digest
from vowelscope.inputs.text import check_size
from vowelscope.inputs.transcripts import Transcript, read_transcript
from vowelscope.measures.vowel_tokens import warm_up


class Recording(NamedTuple):
    audio: Audio
    transcript: Transcript | None
    provenance: Provenance


def read_recording(
    audio: Path, transcript: Path | None, speaker: str | None, settings: Settings, covarep: Path | None = None
) -> Recording:
    """The digest of a transcript is taken before it is read, so that an edit made meanwhile shows as a change."""
    if transcript:
        check_size(transcript)
    request = Request(_digest(transcript), _digest(covarep), speaker, settings.ceiling_hz)
    text = read_transcript(transcript) if transcript else None
    warm_up()
    sound = read_audio(audio, longest_s=settings.longest_s)
    return Recording(sound, text, Provenance(file_digest(audio), fingerprint(sound.mixed()), request))


def _digest(path: Path | None) -> str | None:
    return file_digest(path) if path else None
