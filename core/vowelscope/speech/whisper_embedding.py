"""What Whisper's frozen encoder hears in an utterance."""

import math

import ctranslate2
import numpy as np

from vowelscope.audio.samples import RATE
from vowelscope.common.progress import silent
from vowelscope.speech.whisper_model import WINDOW, whisper

WHISPER_SIZE = 512
_GAIN = 10 ** (16 / 20)  # from the model's level to one that is usual for Whisper
_SHORTEST = RATE // 10


def whisper_embedding(clip: np.ndarray) -> np.ndarray:
    """The mean over time of the encoder's last layer, for a clip at the model's level.

    The clip goes in alone and is not padded, so the result is its own, and the cost is that of its length.
    """
    model = whisper(silent)
    samples = np.pad(clip * np.float32(_GAIN), (0, max(_SHORTEST - len(clip), 0)))
    frames = []
    for piece in np.array_split(samples, math.ceil(len(samples) / WINDOW)):
        encoded = model.encode(model.feature_extractor(piece, padding=0))
        frames.append(np.array(encoded.to_device(ctranslate2.Device.cpu).to(ctranslate2.DataType.float32))[0])
    return np.concatenate(frames).mean(0, dtype=np.float32)
