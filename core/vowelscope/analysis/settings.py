"""What an analysis is asked to do, and the record of what it was made from."""

from dataclasses import dataclass
from pathlib import Path

from vowelscope.audio.fingerprint import Fingerprint
from vowelscope.audio.samples import Codec
from vowelscope.common import limits
from vowelscope.common.errors import VowelscopeError
from vowelscope.speech.languages import language_code

METHOD = 1  # rises when a change of the method makes new measures unlike stored ones
_CEILING_RANGE_HZ = (3000, 8000)


@dataclass(frozen=True)
class Settings:
    model: str | Path | None = None  # a name or a folder; None is the default
    ceiling_hz: int | None = None  # None fits it to the speaker
    longest_s: float = limits.AUDIO_HOURS * 3600
    codec: Codec = "flac"
    language: str | None = None  # a code or an English name; None leaves it to Whisper

    def __post_init__(self) -> None:
        object.__setattr__(self, "language", language_code(self.language))
        low, high = _CEILING_RANGE_HZ
        if self.ceiling_hz is not None and not low <= self.ceiling_hz <= high:
            raise VowelscopeError(
                f"A formant ceiling of {self.ceiling_hz} Hz is impossible; give one from {low} to {high} Hz."
            )


@dataclass(frozen=True)
class Request:
    """All that the user gave besides the sound. The same request of the same sound gives the same result."""

    transcript: str | None = None  # its SHA-256
    covarep: str | None = None  # likewise
    speaker: str | None = None
    ceiling_hz: int | None = None
    language: str | None = None


@dataclass(frozen=True)
class Provenance:
    """What an analysis was made from. Each of its scorings names its own model."""

    file: str = ""  # the SHA-256 of the audio file
    sound: Fingerprint | None = None
    request: Request = Request()
    method: int = METHOD
