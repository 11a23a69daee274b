"""Recordings in which each person has a microphone of their own."""

from collections.abc import Sequence

import numpy as np

from vowelscope.audio.decoding import Audio
from vowelscope.audio.samples import frame_levels_db
from vowelscope.inputs.transcripts import Turn

_FULL_LEAD_DB = 20


def own_clips(audio: Audio, turns: Sequence[Turn], *, mixed: bool = False) -> list[np.ndarray]:
    """Each turn's sound, from the channel that leads while its speaker speaks, or with `mixed` from all."""
    if len(audio.channels) == 1:
        return [audio.cut(turn.start_s, turn.end_s)[0] for turn in turns]
    if mixed:
        return [audio.cut(turn.start_s, turn.end_s).mean(0) for turn in turns]
    leads = channel_leads(audio, [turn[:2] for turn in turns])
    speakers = np.array([turn.speaker for turn in turns])
    channels = {speaker: leads[speakers == speaker].sum(0).argmax() for speaker in set(speakers)}
    return [audio.cut(turn.start_s, turn.end_s)[channels[turn.speaker]] for turn in turns]


def channel_leads(audio: Audio, stretches_s: Sequence[tuple[float, float]]) -> np.ndarray:
    """(stretches, channels): 0 for the channel that is nearest its own peak level, down to -1 for one far behind."""
    peaks = [np.percentile(frame_levels_db(channel, frame_s=0.1), 98) for channel in audio.channels]
    powers = [np.square(audio.cut(*stretch)).mean(1) + 1e-12 for stretch in stretches_s]
    levels = 10 * np.log10(powers) - peaks
    return ((levels - levels.max(1, keepdims=True)) / _FULL_LEAD_DB).clip(-1)
