"""Small operations on 16 kHz samples."""

import io
from collections.abc import Sequence
from typing import Literal

import numpy as np
import soundfile

RATE = 16_000
FRAME_S = 0.01  # of every track of pitch, formants and level
FRAME_SAMPLES = 160
# New audio best matches the released DAIC-WOZ embeddings at this speech level.
MODEL_LEVEL_DBFS = -40.0

type Codec = Literal["flac", "opus"]


def frame_count(samples: np.ndarray) -> int:
    return max(len(samples) // FRAME_SAMPLES, 1)


def frame_levels_db(samples: np.ndarray, *, frame_s: float) -> np.ndarray:
    size = round(frame_s * RATE)
    frames = samples[: len(samples) // size * size].reshape(-1, size)
    return 10 * np.log10(np.einsum("ij,ij->i", frames, frames) / size + 1e-12)


def gain_to_level(clips: Sequence[np.ndarray], level_dbfs: float = MODEL_LEVEL_DBFS) -> float:
    """The one factor that brings the clips, taken together, to an RMS level."""
    power = sum(float(clip @ clip) for clip in clips) / sum(map(len, clips))
    return 10 ** (level_dbfs / 20) / max(power, 1e-20) ** 0.5


def to_pcm16(samples: np.ndarray) -> np.ndarray:
    return np.clip(np.rint(samples * 32768), -32768, 32767).astype(np.int16)


def encode(samples: np.ndarray, codec: Codec = "flac") -> bytes:
    """A small file that browsers play. FLAC keeps every sample; Opus is for clips that travel."""
    file = io.BytesIO()
    if codec == "flac":
        soundfile.write(file, to_pcm16(samples), RATE, format="FLAC", compression_level=0.2)
    else:
        soundfile.write(file, samples, RATE, format="OGG", subtype="OPUS", compression_level=0.94)
    return file.getvalue()


def decode(clip: bytes) -> np.ndarray:
    return soundfile.read(io.BytesIO(clip), dtype="float32")[0]


def runs(mask: np.ndarray) -> np.ndarray:
    """(start, stop) of each stretch where the mask is true."""
    return np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2)


def media_type(clip: bytes) -> str:
    return "audio/ogg" if clip.startswith(b"OggS") else "audio/flac"
