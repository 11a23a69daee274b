"""The first step of an analysis: from files to sound, text, and the record of which files they were."""

import hashlib
import os
from pathlib import Path
from typing import NamedTuple

from vowelscope.analysis.settings import Provenance, Request, Settings
from vowelscope.audio.decoding import Audio, AudioSource, read_audio
from vowelscope.audio.fingerprint import fingerprint
from vowelscope.common.file_names import name_of
from vowelscope.inputs.corpus import file_digest
from vowelscope.inputs.files import UserFile
from vowelscope.inputs.transcripts import Transcript, TranscriptSource, read_transcript
from vowelscope.speech.alignment import warm_up


class Recording(NamedTuple):
    audio: Audio
    transcript: Transcript | None
    provenance: Provenance


def read_recording(
    audio: AudioSource,
    transcript: TranscriptSource | None,
    speaker: str | None,
    settings: Settings,
    covarep: Path | None = None,
) -> Recording:
    """What is not a file on disk is recorded by a digest of what it was read as."""
    text, text_digest = _read_text(transcript, name_of(audio) or "")
    request = Request(
        text_digest, file_digest(covarep) if covarep else None, speaker, settings.ceiling_hz, settings.language
    )
    warm_up()
    sound = read_audio(audio, longest_s=settings.longest_s)
    sound_digest = (
        file_digest(Path(audio)) if isinstance(audio, str | os.PathLike) else _digest(sound.mixed().tobytes())
    )
    return Recording(sound, text, Provenance(sound_digest, fingerprint(sound.mixed()), request))


def _read_text(source: TranscriptSource | None, recording: str) -> tuple[Transcript | None, str | None]:
    """A file is read once, so that its digest is of the very text that was analysed."""
    if source is None or (isinstance(source, str) and not source):
        return None, None
    if isinstance(source, str | os.PathLike):
        file = UserFile.read(Path(source))
        return read_transcript(file, recording=recording), _digest(file.content)
    transcript = read_transcript(source, recording=recording)
    return transcript, _digest(repr(transcript.turns).encode())


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
