"""Makes clean read speech sound like other voices, rooms and microphones."""

import numpy as np
import soxr
from scipy import fft

from vowelscope.audio.samples import MODEL_LEVEL_DBFS, RATE, gain_to_level


def change_speed(samples: np.ndarray, factor: float) -> np.ndarray:
    """Faster speech also has higher pitch and formants, as from a shorter vocal tract."""
    return soxr.resample(samples, RATE * factor, RATE, quality="MQ")


def degrade(samples: np.ndarray, rng: np.random.Generator, *, gain_db: float = 12.0) -> np.ndarray:
    """A random room, spectral tilt, bandwidth, noise and level around the model's own."""
    size = fft.next_fast_len(len(samples) + RATE // 2, real=True)
    hertz = fft.rfftfreq(size, 1 / RATE).astype(np.float32)
    octaves = np.log2(np.maximum(hertz, 60) / 1000)
    spectrum = fft.rfft(samples, size) * 10 ** (rng.normal(0, 1.5) * octaves / 20)
    if rng.random() < 0.4:
        spectrum *= fft.rfft(_room_response(rng), size)
    if rng.random() < 0.1:
        spectrum /= 1 + (hertz / rng.uniform(3400, 7000)) ** 24
    speech = fft.irfft(spectrum, size)[: len(samples)]
    speech *= gain_to_level([speech], 0)
    if rng.random() < 0.6:
        white = fft.rfft(rng.standard_normal(size, np.float32))
        noise = fft.irfft(white * 10 ** (rng.uniform(-6, 0) * octaves / 20), size)[: len(samples)]
        speech += noise * gain_to_level([noise], -rng.uniform(10, 45))
    return (speech * 10 ** ((MODEL_LEVEL_DBFS + rng.uniform(-gain_db, gain_db)) / 20)).astype(np.float32)


def _room_response(rng: np.random.Generator) -> np.ndarray:
    seconds = np.arange(RATE // 2) / RATE
    tail = rng.standard_normal(len(seconds)) * 10 ** (-3 * seconds / rng.uniform(0.1, 0.6))
    response = tail / np.linalg.norm(tail) * 10 ** (-rng.uniform(0, 15) / 20)
    response[0] = 1
    return response.astype(np.float32)
