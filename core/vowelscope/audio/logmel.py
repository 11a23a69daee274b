"""The vowel CNN's input: librosa's log-mel, from a stored filter bank so that librosa need not load."""

import numpy as np
import torch
from torch import Tensor

from vowelscope.audio.samples import RATE

FFT_SIZE = 512
HOP = 128
BANDS = 128
FRAME_S = HOP / RATE
_RANGE_DB = 80.0


def mel_filter_bank(bands: int = BANDS) -> Tensor:
    """(bands, FFT bins). Only training calls this; models store the result."""
    from librosa.filters import mel

    return torch.from_numpy(mel(sr=RATE, n_fft=FFT_SIZE, n_mels=bands))


def log_mel(samples: np.ndarray, filter_bank: Tensor) -> Tensor:
    """(frames, bands) in dB, floored 80 dB under this stretch's own peak."""
    padded = np.pad(samples.astype(np.float32, copy=False), (0, max(0, FFT_SIZE - len(samples))))
    spectrum = torch.fft.rfft(torch.from_numpy(padded).unfold(0, FFT_SIZE, HOP) * torch.hann_window(FFT_SIZE))
    power = (spectrum.real.square() + spectrum.imag.square()) @ filter_bank.T
    decibels = 10 * power.clamp_min(1e-10).log10()
    return decibels.clamp_min(decibels.max() - _RANGE_DB)


def band_centres_hz(filter_bank: Tensor) -> np.ndarray:
    return (filter_bank @ torch.linspace(0, RATE / 2, filter_bank.shape[1]) / filter_bank.sum(1)).numpy()
