"""Any audio or video file, or samples in memory, as 16 kHz audio."""

import io
import numbers
import os
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, cast

import numpy as np
import soxr
from numpy.typing import ArrayLike

from vowelscope.audio.cleaning import clean
from vowelscope.audio.samples import RATE, frame_levels_db
from vowelscope.audio.tracks import decode_tracks, too_long
from vowelscope.common import limits
from vowelscope.common.errors import VowelscopeError
from vowelscope.common.file_names import name_of

type AudioSource = str | os.PathLike[str] | bytes | IO[bytes] | tuple[ArrayLike, float]

UNNAMED = "recording"
_SILENCE_PEAK = 1e-4
_DEAD_CHANNEL_DB = 25
_DEAD_TRACK_DB = 45  # each microphone has a gain of its own
_OWN_CHANNEL_DB = 8
_RATE_RANGE_HZ = (4000, 768_000)
_MOST_CHANNELS = 64


@dataclass(frozen=True)
class Audio:
    """One channel, or several where each carries a voice of its own."""

    name: str
    channels: np.ndarray  # (channels, samples), float32
    notices: tuple[str, ...] = ()  # of what was damaged, missing or left out

    @property
    def duration_s(self) -> float:
        return self.channels.shape[1] / RATE

    def mixed(self) -> np.ndarray:
        return self.channels[0] if len(self.channels) == 1 else self.channels.sum(0)

    def cut(self, start_s: float, end_s: float) -> np.ndarray:
        """A view of every channel over one stretch."""
        return self.channels[:, round(start_s * RATE) : round(end_s * RATE)]


def read_audio(source: AudioSource, *, longest_s: float = limits.AUDIO_HOURS * 3600) -> Audio:
    """Takes a path, a binary file object, a file's bytes, or `(samples, rate)`.

    Samples may be floats or integers, with channels along either axis. Raises VowelscopeError for what is not
    audio, is silent or cut short, or is longer than `longest_s`.
    """
    name = name_of(source) or UNNAMED
    notices: list[str] = []
    if isinstance(source, str | os.PathLike):
        tracks, notices = _decode_path(Path(source), longest_s)
    elif isinstance(source, tuple | list) and len(source) == 2:
        tracks = [_from_samples(*source, longest_s=longest_s)]
    else:
        tracks, notices = decode_tracks(_seekable_file(source, name), name, longest_s)
    tracks = [track for track in tracks if track.size]
    if not tracks:
        raise VowelscopeError(f"{name} is not audio, or has no samples; export it again as WAV, MP3 or M4A.")
    peak = _peak(tracks)
    if not np.isfinite(peak):
        raise VowelscopeError(f"{name} holds samples that are not numbers; export it again.")
    if peak > 2**7:  # 16-bit or 32-bit values saved as floats
        for track in tracks:
            track /= 2**15 if peak < 2**16 else 2**31
    for track in tracks:
        for channel in track:
            clean(channel)
    if _peak(tracks) < _SILENCE_PEAK:
        raise VowelscopeError(f"{name} is silent; check the microphone and record again.")
    return Audio(name, _joined([_voice_channels(track) for track in tracks]), tuple(notices))


def _peak(tracks: list[np.ndarray]) -> float:
    return float(np.max([max(track.max(), -track.min()) for track in tracks]))


def _decode_path(path: Path, longest_s: float) -> tuple[list[np.ndarray], list[str]]:
    if not path.is_file():
        raise VowelscopeError(f"{path.name} was not found; check the path {path}.")
    try:
        with path.open("rb") as file:
            return decode_tracks(file, path.name, longest_s)
    except OSError as error:
        raise VowelscopeError(f"{path.name} cannot be opened ({error.strerror}); check its permissions.") from error


def _seekable_file(source: object, name: str) -> IO[bytes]:
    if isinstance(source, bytes | bytearray | memoryview):
        return io.BytesIO(source)
    if not hasattr(source, "read"):
        raise VowelscopeError(
            f"The audio is of the type {type(source).__name__}; give a path, a file object, bytes or (samples, rate)."
        )
    if isinstance(source, io.TextIOBase) or getattr(source, "closed", False):
        raise VowelscopeError(f"{name} is closed, or open as text; open it with mode 'rb'.")
    file = cast("IO[bytes]", source)
    return file if hasattr(file, "seekable") and file.seekable() else io.BytesIO(file.read())


def _from_samples(samples: Any, rate: Any, *, longest_s: float) -> np.ndarray:
    if isinstance(samples, numbers.Real):  # SciPy and Gradio give the rate first
        samples, rate = rate, samples
    low, high = _RATE_RANGE_HZ
    if not isinstance(rate, numbers.Real) or not low <= float(rate) <= high:
        raise VowelscopeError(f"The audio's rate is not from {low} to {high} Hz; give (samples, rate).")
    try:
        channels = np.atleast_2d(np.squeeze(np.asarray(samples)))
    except (ValueError, TypeError, RuntimeError) as error:
        raise VowelscopeError("The audio's samples are not an array of numbers; give a NumPy array.") from error
    if channels.ndim > 2 or channels.dtype.kind not in "iuf" or min(channels.shape) > _MOST_CHANNELS:
        raise VowelscopeError(
            f"The audio's samples are {channels.dtype} in the shape {channels.shape}; "
            "give real numbers, in one row or column for each channel."
        )
    by_time = channels.T if channels.shape[0] < channels.shape[1] else channels
    if len(by_time) > longest_s * float(rate):
        raise too_long(UNNAMED, longest_s)
    return soxr.resample(_as_floats(by_time), float(rate), RATE).T if by_time.size else by_time


def _as_floats(samples: np.ndarray) -> np.ndarray:
    """A copy, with full scale at 1."""
    floats = samples.astype(np.float32, order="C")
    if samples.dtype.kind == "f":
        return floats
    bits = 8 * samples.itemsize
    if samples.dtype.kind == "u":
        floats -= 2.0 ** (bits - 1)
    if bits > 16:  # a wide type often holds 16-bit values
        bits = 16 if np.abs(floats).max() <= 2**15 else 32
    return floats / 2 ** (bits - 1)


def _joined(tracks: list[np.ndarray]) -> np.ndarray:
    """Recorders put each microphone on a track of its own, so tracks are treated as channels are."""
    if len(tracks) == 1:
        return tracks[0]
    length = max(track.shape[1] for track in tracks)
    padded = [np.pad(track, ((0, 0), (0, length - track.shape[1]))) for track in tracks]
    return _voice_channels(np.concatenate(padded), _DEAD_TRACK_DB)


def _voice_channels(channels: np.ndarray, dead_db: float = _DEAD_CHANNEL_DB) -> np.ndarray:
    """Drops dead channels, and mixes the rest unless each leads for part of the time."""
    if len(channels) == 1 or channels.shape[1] < RATE // 10:
        return channels[:1]
    levels = np.array([frame_levels_db(channel, frame_s=0.1) for channel in channels])
    peaks = np.percentile(levels, 98, axis=1)
    live = np.flatnonzero(peaks > peaks.max() - dead_db)
    if len(live) == 2:
        first, second = levels[live] - peaks[live, None]
        lead = (first - second)[np.maximum(first, second) > -15]
        if min((lead > _OWN_CHANNEL_DB).mean(), (lead < -_OWN_CHANNEL_DB).mean()) > 0.03:
            return channels if len(channels) == 2 else channels[live]
    mix = channels[live[0]].copy()
    for index in live[1:]:
        # A microphone wired the other way round would cancel the first.
        (np.add if mix @ channels[index] >= 0 else np.subtract)(mix, channels[index], out=mix)
    mix /= len(live)
    return mix[None]
