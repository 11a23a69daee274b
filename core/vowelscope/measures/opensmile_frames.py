"""openSMILE's pitch, jitter, shimmer and loudness for every 10 ms of speech."""

import shutil
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from opensmile.core.lib import OpenSMILE

from vowelscope.audio.samples import FRAME_SAMPLES, RATE, frame_count, gain_to_level, to_pcm16

_CONFIG = Path(__file__).with_name("voice.conf")
_CHUNK_S = 30
_GAP_FRAMES = 8  # longer than a pitch frame, so that no frame holds two clips
_PITCH_LAG_FRAMES = 2  # a pitch frame is named by its start, and is 60 ms long
_QUIETEST_DBFS = -35.0
_LOUDNESS_EXPONENT = 0.66


class VoiceFrames(NamedTuple):
    """The first three are 0 where the voice is not sounding."""

    f0_hz: np.ndarray
    jitter: np.ndarray
    shimmer_db: np.ndarray
    loudness: np.ndarray


def voice_frames(clips: Sequence[np.ndarray]) -> list[VoiceFrames]:
    """openSMILE calls anything under a fixed level unvoiced, so quiet speech is raised and its loudness put back."""
    gain = max(1.0, gain_to_level(clips, _QUIETEST_DBFS))
    return [frames for chunk in _chunks(clips) for frames in _measure(chunk, gain)]


def _chunks(clips: Sequence[np.ndarray]) -> Iterator[Sequence[np.ndarray]]:
    """Starting openSMILE costs as much as a second of speech."""
    start, samples = 0, 0
    for end, clip in enumerate(clips, 1):
        samples += len(clip)
        if samples > _CHUNK_S * RATE or end == len(clips):
            yield clips[start:end]
            start, samples = end, 0


def _measure(clips: Sequence[np.ndarray], gain: float) -> Iterator[VoiceFrames]:
    starts = np.cumsum([_GAP_FRAMES] + [frame_count(clip) + _GAP_FRAMES for clip in clips])
    joined = np.zeros((starts[-1] + _GAP_FRAMES) * FRAME_SAMPLES, np.int16)
    for start, clip in zip(starts * FRAME_SAMPLES, clips, strict=False):
        joined[start : start + len(clip)] = to_pcm16(clip * gain)
    frames = np.zeros((starts[-1] + 2 * _GAP_FRAMES, 5), np.float32)
    measured = _run(joined)[: len(frames)]
    frames[: len(measured)] = measured
    for start, clip in zip(starts, clips, strict=False):
        _, semitones, jitter, shimmer, _ = frames[start - _PITCH_LAG_FRAMES :][: frame_count(clip)].T
        loudness = frames[start:, 4][: frame_count(clip)] / gain**_LOUDNESS_EXPONENT
        voiced = semitones > 0
        yield VoiceFrames(27.5 * 2 ** (semitones / 12) * voiced, jitter * voiced, shimmer * voiced, loudness)


def _run(pcm: np.ndarray) -> np.ndarray:
    blocks: list[np.ndarray] = []
    smile = OpenSMILE()
    with tempfile.TemporaryDirectory() as folder:  # openSMILE cannot open a path that is not ASCII, as ours may be
        smile.initialize(shutil.copy(_CONFIG, folder), {}, loglevel=0)
    try:
        smile.external_sink_set_callback_ex("sink", lambda block, _: blocks.append(block.copy()))
        smile.external_audio_source_write_data("source", pcm.tobytes())
        smile.external_audio_source_set_eoi("source")
        smile.run()
    finally:
        smile.free()
    return np.concatenate(blocks)
