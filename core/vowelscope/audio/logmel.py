"""The networks' input: librosa's log-mel, from a stored filter bank so that librosa need not load."""

import numpy as np

from vowelscope.audio.samples import RATE

FFT_SIZE = 512
HOP = 128
BANDS = 128
FRAME_S = HOP / RATE
_RANGE_DB = 80.0
_WINDOW = np.hanning(FFT_SIZE + 1)[:-1].astype(np.float32)  # periodic, as librosa's


def mel_filter_bank(bands: int = BANDS) -> np.ndarray:
    """(bands, FFT bins). Only training calls this; models store the result."""
    from librosa.filters import mel

    return mel(sr=RATE, n_fft=FFT_SIZE, n_mels=bands)


def log_mel(samples: np.ndarray, filter_bank: np.ndarray) -> np.ndarray:
    """(frames, bands) in dB, floored 80 dB under this stretch's own peak."""
    padded = np.pad(samples.astype(np.float32, copy=False), (0, max(0, FFT_SIZE - len(samples))))
    frames = np.lib.stride_tricks.sliding_window_view(padded, FFT_SIZE)[::HOP]
    spectrum = np.fft.rfft(frames * _WINDOW)
    power = (spectrum.real**2 + spectrum.imag**2) @ filter_bank.T
    decibels = 10 * np.log10(np.maximum(power, 1e-10))
    return np.maximum(decibels, decibels.max() - _RANGE_DB)


def band_centres_hz() -> np.ndarray:
    from librosa import mel_frequencies

    return mel_frequencies(BANDS + 2, fmax=RATE / 2)[1:-1]
