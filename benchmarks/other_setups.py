"""Simulated set-ups that no estimate or limit was fitted on. Each works otherwise than those of rebuild/channels.py."""

import io
from functools import partial

import av
import numpy as np
import soxr
from scipy import ndimage, signal

from vowelscope.audio.samples import RATE
from vowelscope.rebuild.channels import Channel, at_level_of


def _echoes(samples: np.ndarray, rng: np.random.Generator, *, decay_s: float, echo_db: float) -> np.ndarray:
    """Single reflections that grow denser with time, and that lose their treble."""
    arrivals_s = 0.004 + decay_s * rng.random(3000) ** 0.6
    echoes = np.zeros(round((decay_s + 0.01) * RATE))
    np.add.at(echoes, (arrivals_s * RATE).astype(int), rng.choice([-1, 1], 3000) * 10 ** (-3 * arrivals_s / decay_s))
    echoes = signal.lfilter([1], [1, -0.4], echoes)
    wet = at_level_of(signal.oaconvolve(samples, echoes), samples)
    return at_level_of(samples + wet * 10 ** (echo_db / 20), samples)


def _coloured(samples: np.ndarray, _: np.random.Generator, *, gains_db: tuple[int, ...], gain: float) -> np.ndarray:
    response = signal.firwin2(257, [0, 150, 500, 1200, 3000, 5000, 8000], 10 ** (np.array(gains_db) / 20), fs=RATE)
    return signal.oaconvolve(samples, response * gain, "same").astype(np.float32)


def _levelled(samples: np.ndarray, _: np.random.Generator) -> np.ndarray:
    """Holds the peaks at a target, by up to 20 dB, as a conferencing program does."""
    peaks = ndimage.uniform_filter1d(ndimage.maximum_filter1d(np.abs(samples), RATE // 4), RATE // 4)
    return samples * np.minimum(0.5 / (peaks + 1e-6), 10)


def _coded(samples: np.ndarray, _: np.random.Generator, *, codec: str, rate: int, bit_rate: int) -> np.ndarray:
    file = io.BytesIO()
    with av.open(file, "w", "matroska") as container:
        stream = container.add_stream(codec, rate, layout="mono", bit_rate=bit_rate)
        frame = av.AudioFrame.from_ndarray(soxr.resample(samples, RATE, rate)[None], "flt", "mono")
        frame.sample_rate = rate
        container.mux([*stream.encode(frame), *stream.encode(None)])
    file.seek(0)
    with av.open(file, "r") as container:
        decoded = np.concatenate([frame.to_ndarray()[0] for frame in container.decode(audio=0)])
    return np.resize(soxr.resample(decoded, rate, RATE), len(samples))


def _babble(samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A waiting room behind the door, 22 dB down."""
    voices = sum(np.roll(samples[::-1], rng.integers(len(samples))) for _ in range(8))
    return samples + at_level_of(np.asarray(voices), samples) * np.float32(10 ** (-22 / 20))


_office = partial(_echoes, decay_s=0.45, echo_db=-4)
_phone = partial(_coloured, gains_db=(-30, -12, -2, 2, 6, 3, -8), gain=0.5)


def _phone_in_an_office(samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return _levelled(_phone(_office(samples, rng), rng), rng)


SETUPS: dict[str, Channel] = {
    "office": _office,
    "hall": partial(_echoes, decay_s=0.9, echo_db=2),
    "headset": partial(_coloured, gains_db=(4, 6, 1, 0, -3, -6, -12), gain=1.0),
    "phone's microphone": _phone,
    "levelling": _levelled,
    "MP3 at 16 kbit/s": partial(_coded, codec="libmp3lame", rate=11_025, bit_rate=16_000),
    "babble": _babble,
    "levelled phone in an office": _phone_in_an_office,
}
