"""Decodes a file's audio tracks to 16 kHz, each sample at the time that the file gives it."""

import io
import struct
from typing import IO

import av
import numpy as np
import soxr

from vowelscope.audio.samples import RATE
from vowelscope.common.errors import VowelscopeError

# Playlist formats are left out: they would make FFmpeg open other files and hosts.
_CONTAINERS = "wav,w64,flac,mp3,aac,ac3,ogg,mov,matroska,avi,amr,asf,aiff,caf,nistsphere,mpeg,mpegts,flv"
_ESTIMATED_DURATION = ("mp3", "aac", "ac3", "amr", "mpeg", "mpegts")
_COUNT_FROM_ZERO = ("mov", "matroska")  # in the others, the clock starts anywhere
_LATEST_START_S = 30  # a later one is of a piece cut from a longer stream
_SHORTEST_GAP_S = 0.05  # timestamps jitter
_LONGEST_GAP_S = 600  # a longer one is a clock that jumped
_MOST_DAMAGED = 0.1
_MOST_TRACKS = 16
_BLOCK = 2**16


def too_long(name: str, longest_s: float) -> VowelscopeError:
    return VowelscopeError(
        f"{name} is longer than the limit of {longest_s / 60:g} minutes; split it into shorter files."
    )


def decode_tracks(file: IO[bytes], name: str, longest_s: float) -> tuple[list[np.ndarray], list[str]]:
    """Each track as (channels, samples), and notices of what was damaged, missing or left out."""
    if not file.seek(0, io.SEEK_END):
        raise VowelscopeError(f"{name} is empty; copy or export the recording again.")
    cut_short = VowelscopeError(f"{name} ends before its header says it should; copy it again in full.")
    if _is_cut_wav(file):
        raise cut_short
    try:
        with av.open(file, "r", options={"format_whitelist": _CONTAINERS}) as container:
            tracks = _decode(container, name, longest_s)
            unread = len(container.streams.audio) - len(tracks)
            exact = container.format.name not in _ESTIMATED_DURATION
    except av.FFmpegError as error:
        raise _damaged(name) from error
    if any(track.damaged_packets > max(1, _MOST_DAMAGED * track.packets) for track in tracks):
        raise _damaged(name)
    if exact and any(track.position_s < 0.98 * track.stated_s - 0.25 for track in tracks):
        raise cut_short
    return [track.channels() for track in tracks], _notices(name, tracks, unread)


def _damaged(name: str) -> VowelscopeError:
    return VowelscopeError(f"{name} is not audio, or is damaged or cut short; export it again as WAV, MP3 or M4A.")


def _decode(container: av.container.InputContainer, name: str, longest_s: float) -> list[_Track]:
    streams = [stream for stream in container.streams.audio if stream.codec_context is not None][:_MOST_TRACKS]
    if not streams:
        raise VowelscopeError(f"{name} has no sound track that can be read; choose a file that has one.")
    start_s = (container.start_time or 0) / av.time_base
    from_zero = container.format.name.startswith(_COUNT_FROM_ZERO) and start_s < _LATEST_START_S
    tracks = {stream.index: _Track(stream, 0 if from_zero else start_s) for stream in streams}
    stated_s = max(track.stated_s for track in tracks.values()) or (container.duration or 0) / av.time_base
    if stated_s > longest_s:
        raise too_long(name, longest_s)
    for packet in container.demux(tuple(streams)):
        track = tracks[packet.stream_index]
        track.add(packet)
        if track.position_s > longest_s + 1:
            raise too_long(name, longest_s)
    return list(tracks.values())


class _Track:
    """Gathers one stream's sound. Where packets are missing or damaged, silence keeps the rest in its place."""

    def __init__(self, stream: av.AudioStream, origin_s: float) -> None:
        self.stated_s = float(stream.duration * stream.time_base) if stream.duration and stream.time_base else 0
        self.origin_s = origin_s  # the timestamp of the recording's beginning
        self.position_s = 0.0
        self.packets = 0
        self.damaged_packets = 0
        self.gaps: list[tuple[float, float]] = []  # where each begins, and how long it is
        self._lost_sound = False
        self._first: av.AudioFrame | None = None
        self._form: tuple[str, str, int] | None = None
        self._to_float: av.AudioResampler | None = None
        self._decoded = bytearray()  # grows in place, where joining arrays would double the memory

    def add(self, packet: av.Packet) -> None:
        self.packets += 1
        try:
            frames = packet.decode()
        except av.FFmpegError:
            self.damaged_packets += 1
            self._lost_sound = True
            return
        for frame in frames:
            assert isinstance(frame, av.AudioFrame)
            self._add_frame(frame)

    def channels(self) -> np.ndarray:
        if self._first is None:
            return np.empty((1, 0), np.float32)
        self._convert(None)
        self._keep(np.empty((0, self._width), np.float32), last=True)
        return np.frombuffer(self._decoded, np.float32).reshape(-1, self._width).T

    def _add_frame(self, frame: av.AudioFrame) -> None:
        if self._first is None:
            self._first = frame
            self._width = frame.layout.nb_channels
            self._to_rate = soxr.ResampleStream(frame.sample_rate, RATE, self._width)
        late_s = 0 if frame.time is None else frame.time - self.origin_s - self.position_s
        if not -1 < late_s < _LONGEST_GAP_S:  # the clock was set anew, as in files that were joined
            self.origin_s += late_s
        elif late_s > (0.005 if self._lost_sound else _SHORTEST_GAP_S):
            self._convert(None)
            self._add_silence(late_s, self._first.sample_rate)
        self._lost_sound = False
        form = (frame.format.name, frame.layout.name, frame.sample_rate)  # may change in mid-stream
        if self._to_float is None or form != self._form:
            self._convert(None)
            self._form = form
            self._to_float = av.AudioResampler("flt", self._first.layout, self._first.sample_rate, frame_size=_BLOCK)
        self._convert(frame)
        self.position_s += frame.samples / frame.sample_rate

    def _add_silence(self, duration_s: float, rate: int) -> None:
        samples = round(duration_s * rate)
        for start in range(0, samples, _BLOCK):
            self._keep(np.zeros((min(_BLOCK, samples - start), self._width), np.float32))
        self.gaps.append((self.position_s, duration_s))
        self.position_s += duration_s

    def _convert(self, frame: av.AudioFrame | None) -> None:
        """None empties the converter, which cannot be used after that."""
        for block in self._to_float.resample(frame) if self._to_float else ():
            self._keep(block.to_ndarray().reshape(-1, self._width))
        if frame is None:
            self._to_float = None

    def _keep(self, samples: np.ndarray, *, last: bool = False) -> None:
        self._decoded += self._to_rate.resample_chunk(samples, last=last).tobytes()


def _notices(name: str, tracks: list[_Track], unread: int) -> list[str]:
    notices = []
    if unread:
        notices.append(f"Left out: {unread} of the sound tracks of {name}, which cannot be decoded.")
    if len(tracks) > 1:
        notices.append(f"{name} has {len(tracks)} sound tracks, which were read together.")
    gaps = max((track.gaps for track in tracks), key=len)
    damaged = any(track.damaged_packets for track in tracks)
    if gaps:
        total_s = sum(duration_s for _, duration_s in gaps)
        notices.append(
            f"{name} {'is damaged' if damaged else 'has no sound'} for {total_s:.2f} s, first at {gaps[0][0]:.1f} s; "
            "silence stands there, so that the times after it hold."
        )
    elif damaged:
        notices.append(f"A moment of {name} is damaged, and was left out.")
    return notices


def _is_cut_wav(file: IO[bytes]) -> bool:
    """FFmpeg reads a cut WAV file as a whole, shorter one. Leaves the file at its start."""
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    magic, stated = struct.unpack("<4sI", file.read(8).ljust(8))
    file.seek(0)
    streamed = stated >= 0x7FFF0000
    return magic == b"RIFF" and not streamed and size < 0.98 * stated
