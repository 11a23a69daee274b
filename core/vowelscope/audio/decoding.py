"""Any audio or video file, decoded to 16 kHz."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import av
import numpy as np
import soxr

from vowelscope.audio.samples import RATE, frame_levels_db
from vowelscope.common import limits
from vowelscope.common.errors import VowelscopeError

# Playlist formats are left out: they would make FFmpeg open other files and hosts.
_CONTAINERS = "wav,w64,flac,mp3,aac,ogg,mov,matroska,avi,amr,asf,aiff,caf,nistsphere"
_ESTIMATED_DURATION = ("mp3", "aac", "amr")
_SILENCE_PEAK = 1e-4
_DEAD_CHANNEL_DB = 25
_OWN_CHANNEL_DB = 8


@dataclass(frozen=True)
class Audio:
    """One channel, or several where each carries a voice of its own."""

    name: str
    channels: np.ndarray  # (channels, samples), float32

    @property
    def duration_s(self) -> float:
        return self.channels.shape[1] / RATE

    def mixed(self) -> np.ndarray:
        return self.channels[0] if len(self.channels) == 1 else self.channels.sum(0)

    def cut(self, start_s: float, end_s: float) -> np.ndarray:
        """A view of every channel over one stretch."""
        return self.channels[:, round(start_s * RATE) : round(end_s * RATE)]


def read_audio(path: Path, *, longest_s: float = limits.AUDIO_HOURS * 3600) -> Audio:
    if not path.is_file():
        raise VowelscopeError(f"{path.name} was not found; check the path {path}.")
    if not path.stat().st_size:
        raise VowelscopeError(f"{path.name} is empty; copy or export the recording again.")
    try:
        channels = _decode(path, longest_s)
    except (av.FFmpegError, OSError) as error:
        raise VowelscopeError(
            f"{path.name} is not audio, or is damaged or cut short; export it again as WAV, MP3 or M4A."
        ) from error
    if not channels.size:
        raise VowelscopeError(f"{path.name} is not audio, or has no samples; export it again as WAV, MP3 or M4A.")
    peak = max(channels.max(initial=0), -channels.min(initial=0))
    if not np.isfinite(peak):
        raise VowelscopeError(f"{path.name} holds samples that are not numbers; export it again.")
    if peak < _SILENCE_PEAK:
        raise VowelscopeError(f"{path.name} is silent; check the microphone and record again.")
    if peak > 2**7:  # 16-bit values saved as floats
        channels /= 2**15
    return Audio(path.name, _voice_channels(channels))


def _decode(path: Path, longest_s: float) -> np.ndarray:
    too_long = VowelscopeError(
        f"{path.name} is longer than the limit of {longest_s / 60:g} minutes; split it into shorter files."
    )
    with path.open("rb") as file, av.open(file, "r", options={"format_whitelist": _CONTAINERS}) as container:
        if not container.streams.audio:
            raise VowelscopeError(f"{path.name} has no sound track; choose a file that has one.")
        stream = container.streams.audio[0]
        stated_s = float(stream.duration * stream.time_base) if stream.duration and stream.time_base else 0
        if (stated_s or (container.duration or 0) / av.time_base) > longest_s:
            raise too_long
        decoded, width = bytearray(), 1  # grows in place, where joining arrays would double the memory
        for block in _resampled_blocks(container.decode(stream)):
            decoded += block.tobytes()
            width = block.shape[1]
            if len(decoded) > (longest_s + 1) * RATE * width * block.itemsize:
                raise too_long
        exact_s = 0 if container.format.name in _ESTIMATED_DURATION else stated_s
    channels = np.frombuffer(decoded, np.float32).reshape(-1, width).T
    if channels.shape[1] / RATE < 0.98 * exact_s - 0.25 or _is_cut_wav(path):
        raise VowelscopeError(f"{path.name} ends before its header says it should; copy it again in full.")
    return channels


def _resampled_blocks(frames: Iterator[av.AudioFrame]) -> Iterator[np.ndarray]:
    first = next(frames, None)
    if first is None:
        return
    width = first.layout.nb_channels
    to_float = av.AudioResampler("flt", frame_size=2**16)
    to_rate = soxr.ResampleStream(first.sample_rate, RATE, width)
    for frame in chain([first], frames, [None]):
        for block in to_float.resample(frame):
            yield to_rate.resample_chunk(block.to_ndarray().reshape(-1, width))
    yield to_rate.resample_chunk(np.empty((0, width), np.float32), last=True)


def _is_cut_wav(path: Path) -> bool:
    """FFmpeg reads a cut WAV file as a whole, shorter one."""
    with path.open("rb") as file:
        magic, stated = struct.unpack("<4sI", file.read(8))
    streamed = stated >= 0x7FFF0000
    return magic == b"RIFF" and not streamed and path.stat().st_size < 0.98 * stated


def _voice_channels(channels: np.ndarray) -> np.ndarray:
    """Drops dead channels, and mixes the rest unless each leads for part of the time."""
    if len(channels) == 1 or channels.shape[1] < RATE // 10:
        return channels[:1]
    levels = np.array([frame_levels_db(channel, frame_s=0.1) for channel in channels])
    peaks = np.percentile(levels, 98, axis=1)
    live = np.flatnonzero(peaks > peaks.max() - _DEAD_CHANNEL_DB)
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
