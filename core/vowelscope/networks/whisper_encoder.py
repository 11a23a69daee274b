"""Whisper's frozen encoder, as the first half of a model."""

import json
from pathlib import Path
from typing import Self

import numpy as np

from vowelscope.networks.interfaces import Encoder

_FILE = "whisper.json"
_DESCRIPTION = {"weights": "openai/whisper-base", "precision": "int8", "pooling": "mean of the last layer, unpadded"}


class WhisperEncoder(Encoder):
    """Its weights are those that transcribe, so a model's folder only names them."""

    kind = "whisper"

    @classmethod
    def read(cls, folder: Path) -> Self:
        return cls()

    def files(self) -> dict[str, bytes]:
        return {_FILE: json.dumps(_DESCRIPTION).encode()}

    def encode(self, clip: np.ndarray) -> np.ndarray:
        from vowelscope.speech.whisper_embedding import whisper_embedding

        return whisper_embedding(clip)
