"""Changes a voice with Praat: its pitch, pitch range, vocal-tract length and pace."""

from numbers import Real
from typing import NamedTuple

import numpy as np
import parselmouth
import soxr
from parselmouth.praat import call, run

from vowelscope.audio.samples import RATE, gain_to_level
from vowelscope.common.errors import VowelscopeError

# Praat can stretch a sound to three times its length, which the slowest pace with the shortest tract stays under.
LIMITS = {"pitch_semitones": (-12, 12), "pitch_range": (0, 3), "tract_length": (0.7, 1.4), "pace": (0.5, 2)}
_TRACKED_HZ = (60, 500)
_POSSIBLE_HZ = (30, 1000)  # a changed pitch stays within these
_SHORTEST_SAMPLES = RATE // 10  # that Praat can track


class VoiceChange(NamedTuple):
    pitch_semitones: float = 0.0
    pitch_range: float = 1.0  # a factor on the semitones from the median: 0 is a monotone
    tract_length: float = 1.0  # above 1 lowers the formants
    pace: float = 1.0  # below 1 is slower

    def check(self) -> None:
        for name, value in self._asdict().items():
            low, high = LIMITS[name]
            if not (isinstance(value, Real) and low <= float(value) <= high):
                raise VowelscopeError(
                    f"A voice cannot be given {name} = {value!r}; give a number from {low} to {high}."
                )


def change_voice(clip: np.ndarray, change: VoiceChange) -> np.ndarray:
    """As `resynthesise`, but no change leaves the clip as it is."""
    return clip if change == VoiceChange() else resynthesise(clip, change)


def resynthesise(clip: np.ndarray, change: VoiceChange) -> np.ndarray:
    """At the clip's own level. Praat holds the GIL: use a worker.

    These are the steps of Praat's "Change gender", but that scales the range in hertz, so that a wide one falls
    below zero and never ends.

    Raises:
        VowelscopeError: If the change is outside `LIMITS`.
    """
    change.check()
    padded = np.pad(clip.astype(float), (0, max(0, _SHORTEST_SAMPLES - len(clip))))
    sound = parselmouth.Sound(padded, RATE)
    pitch = sound.to_pitch(pitch_floor=_TRACKED_HZ[0], pitch_ceiling=_TRACKED_HZ[1])

    # Playing a sound slower lengthens the tract. It also lowers the pitch and the pace, which is allowed for here.
    slowing = change.tract_length
    manipulation = call([sound, pitch], "To Manipulation")
    call([manipulation, _pitch_tier(pitch, change, slowing)], "Replace pitch tier")
    call([manipulation, _duration_tier(sound, 1 / change.pace / slowing)], "Replace duration tier")
    run("random_initializeWithSeedUnsafelyButPredictably (0)")  # voiceless stretches are cut at random
    resynthesised = call(manipulation, "Get resynthesis (overlap-add)").values[0]
    slowed = soxr.resample(resynthesised, RATE / slowing, RATE)

    samples = slowed[: max(1, round(len(clip) / change.pace))].astype(np.float32)
    return samples * (gain_to_level([samples]) / gain_to_level([clip]))


def _pitch_tier(pitch: parselmouth.Pitch, change: VoiceChange, factor: float) -> parselmouth.Data:
    tier = call("Create PitchTier", "pitch", pitch.xmin, pitch.xmax)
    hertz = pitch.selected_array["frequency"]
    voiced = hertz > 0
    if not voiced.any():
        call(tier, "Add point", pitch.xmin, _TRACKED_HZ[0])  # Praat wants one, though no period will use it
        return tier
    median = np.median(hertz[voiced])
    from_median = 12 * np.log2(hertz[voiced] / median)
    semitones = change.pitch_semitones + change.pitch_range * from_median
    changed = np.clip(median * 2 ** (semitones / 12), *_POSSIBLE_HZ)
    for time_s, value in zip(pitch.xs()[voiced], changed * factor, strict=True):
        call(tier, "Add point", time_s, value)
    return tier


def _duration_tier(sound: parselmouth.Sound, factor: float) -> parselmouth.Data:
    tier = call("Create DurationTier", "duration", sound.xmin, sound.xmax)
    call(tier, "Add point", sound.xmin, factor)
    return tier
