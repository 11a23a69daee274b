"""Pictures of a clip: its spectrogram, and an attribution to lay over it."""

import io

import numpy as np
from PIL import Image

from vowelscope.audio.samples import RATE
from vowelscope.views import palette
from vowelscope.views.markup import data_uri

TOP_HZ = 8000
_WINDOW, _FFT = 128, 512  # 8 ms: wide-band, so that formants show and harmonics do not
_MOST_COLUMNS = 2400
_DARKEST_DB, _BRIGHTEST_DB = -68, -14  # at the model's level, so that a quiet utterance looks quiet
_SHADES = np.array([(13, 20, 28), (52, 70, 88), (150, 168, 180), (250, 252, 252)])
_ROWS = 256
_BEND_HZ = 1400


def height_of(hertz: np.ndarray) -> np.ndarray:
    """From 0 at the bottom to 1 at the top. The axis is mel-like, to give the first two formants room."""
    return np.log1p(hertz / _BEND_HZ) / np.log1p(TOP_HZ / _BEND_HZ)


def spectrogram_image(clip: np.ndarray) -> str:
    emphasised = np.pad(np.append(clip[:1], clip[1:] - 0.95 * clip[:-1]), _WINDOW // 2)
    frames = np.lib.stride_tricks.sliding_window_view(emphasised, _WINDOW)[:: max(48, len(clip) // _MOST_COLUMNS)]
    spectrum = np.abs(np.fft.rfft(frames * np.hanning(_WINDOW).astype(np.float32), _FFT))
    decibels = 20 * np.log10(_on_axis(spectrum, np.fft.rfftfreq(_FFT, 1 / RATE)) + 1e-9)
    image = Image.fromarray(
        (255 * ((decibels - _DARKEST_DB) / (_BRIGHTEST_DB - _DARKEST_DB)).clip(0, 1)).astype(np.uint8)
    )
    image.putpalette(
        np.array([np.interp(range(256), np.linspace(0, 255, len(_SHADES)), c) for c in _SHADES.T], np.uint8).T.tobytes()
    )
    return _encoded(image.convert("RGB"), "jpeg")


def attribution_image(attribution: np.ndarray, band_centres_hz: np.ndarray) -> str:
    """Max-pooling credits single cells, so they are blurred enough to see."""
    from scipy.ndimage import gaussian_filter

    field = _on_axis(gaussian_filter(attribution, (2.5, 2.5)), band_centres_hz)
    colours = np.array([list(bytes.fromhex(colour[1:])) for colour in (palette.LOWERS, palette.RAISES)])[
        (field > 0).astype(int)
    ]
    opacity = 235 * (np.abs(field) / (np.quantile(np.abs(field), 0.995) or 1)).clip(0, 1) ** 0.8
    return _encoded(Image.fromarray(np.dstack([colours, opacity]).astype(np.uint8)), "png")


def _on_axis(frames: np.ndarray, hertz: np.ndarray) -> np.ndarray:
    return frames[:, np.searchsorted(height_of(hertz), np.linspace(1, 0, _ROWS)).clip(max=len(hertz) - 1)].T


def _encoded(image: Image.Image, kind: str) -> str:
    file = io.BytesIO()
    image.save(file, kind, quality=80)
    return data_uri(file.getvalue(), f"image/{kind}")
