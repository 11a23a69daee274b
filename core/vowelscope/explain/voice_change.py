"""Changes a voice with Praat: its pitch, pitch range, vocal-tract length and pace."""

from typing import NamedTuple

import numpy as np
import parselmouth
from parselmouth.praat import call, run

from vowelscope.audio.samples import RATE, gain_to_level

_PITCH_FLOOR_HZ, _PITCH_CEILING_HZ = 60, 500
_SHORTEST_S = 0.1


class VoiceChange(NamedTuple):
    pitch_semitones: float = 0.0
    pitch_range: float = 1.0  # below 1 is flatter
    tract_length: float = 1.0  # above 1 lowers the formants
    pace: float = 1.0  # below 1 is slower


def change_voice(clip: np.ndarray, change: VoiceChange) -> np.ndarray:
    """At the clip's own level. Praat holds the GIL: use a worker."""
    if change == VoiceChange() or len(clip) < _SHORTEST_S * RATE or not clip.any():
        return clip
    sound = parselmouth.Sound(clip.astype(float), RATE)
    pitch = sound.to_pitch(pitch_floor=_PITCH_FLOOR_HZ, pitch_ceiling=_PITCH_CEILING_HZ)
    if not pitch.count_voiced_frames():
        return clip
    median = call(pitch, "Get quantile", 0, 0, 0.5, "Hertz") * 2 ** (change.pitch_semitones / 12)
    run("random_initializeWithSeedUnsafelyButPredictably (0)")  # voiceless stretches are cut at random
    changed = call(
        [sound, pitch], "Change gender", 1 / change.tract_length, median, change.pitch_range, 1 / change.pace
    )
    samples = changed.values[0].astype(np.float32)
    return samples * (gain_to_level([samples]) / gain_to_level([clip]))
