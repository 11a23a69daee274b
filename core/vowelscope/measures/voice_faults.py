"""Voices that the trackers cannot follow. They give numbers all the same, so those are judged before they are used."""

from collections.abc import Sequence

import numpy as np

from vowelscope.audio.conditions import Fault
from vowelscope.audio.samples import FRAME_S, frame_levels_db
from vowelscope.measures.opensmile_frames import VoiceFrames
from vowelscope.measures.vowel_tokens import Phonetics

_SPOKEN_PITCH_HZ = (65, 600)  # in a whisper, the pitch tracker takes F1 or a hum for the voice
_LOUD_DB = 10  # below the utterance's peak
_LEAST_VOICED_SHARE = 0.1  # of the loud frames: a breathy voice in noise has 0.2, and a whisper under 0.05
_FEWEST_LOUD_FRAMES = 30
_HIGHEST_TRACKABLE_PITCH_HZ = 290  # above it, harmonics lie so far apart that F1 is off by up to a fifth
_LOWEST_IY_F2_HZ = 1600  # a man's is above 1800
_FEWEST_IY_TOKENS = 3
_LIGHT_VOICE_HZ = 170
_LOWEST_MEDIAN_F2_HZ = 1200  # of a light voice, whose running speech has 1450 or more
_FEWEST_FRAMES = 200


def without_whispers(clips: Sequence[np.ndarray], voices: Sequence[VoiceFrames]) -> tuple[list[VoiceFrames], bool]:
    """The frames, with no pitch in whispered utterances, and whether the speech is whispered as a whole."""
    voicing = [_voicing_of_loud_frames(clip, voice) for clip, voice in zip(clips, voices, strict=True)]
    all_whispered = _is_whispered(np.concatenate(voicing))
    cleared = []
    for voice, voiced in zip(voices, voicing, strict=True):
        if all_whispered or _is_whispered(voiced):
            none = np.zeros_like(voice.f0_hz)
            cleared.append(voice._replace(f0_hz=none, jitter=none, shimmer_db=none))
        else:
            cleared.append(voice)
    return cleared, all_whispered


def formant_faults(voices: Sequence[VoiceFrames], phonetics: Phonetics) -> list[Fault]:
    f0_hz = np.concatenate([voice.f0_hz for voice in voices])
    pitch_hz = np.median(f0_hz[f0_hz > 0]) if f0_hz.any() else 0
    if pitch_hz > _HIGHEST_TRACKABLE_PITCH_HZ:
        return [Fault.HIGH_VOICE]
    # Under a ceiling that is too low for a child, harmonics pass for formants, and F2 comes out at half its height.
    f2_hz = np.concatenate([formants.track[:, 1] for formants in phonetics.formants])[f0_hz > 0]
    is_low_overall = pitch_hz > _LIGHT_VOICE_HZ and _is_below(f2_hz, _LOWEST_MEDIAN_F2_HZ, _FEWEST_FRAMES)
    if is_low_overall or _is_below(_iy_f2_hz(phonetics), _LOWEST_IY_F2_HZ, _FEWEST_IY_TOKENS):
        return [Fault.FORMANTS_LOST]
    return []


def _voicing_of_loud_frames(clip: np.ndarray, voice: VoiceFrames) -> np.ndarray:
    levels = frame_levels_db(clip, frame_s=FRAME_S)
    if not len(levels):
        return np.zeros(0, bool)
    f0_hz = voice.f0_hz[levels > np.percentile(levels, 95) - _LOUD_DB]
    lowest_hz, highest_hz = _SPOKEN_PITCH_HZ
    return (f0_hz > lowest_hz) & (f0_hz < highest_hz)


def _is_whispered(voiced: np.ndarray) -> bool:
    return len(voiced) >= _FEWEST_LOUD_FRAMES and bool(voiced.mean() < _LEAST_VOICED_SHARE)


def _iy_f2_hz(phonetics: Phonetics) -> np.ndarray:
    hertz = []
    for alignment, formants in zip(phonetics.alignments, phonetics.formants, strict=True):
        vowels = alignment.vowels if alignment else []
        hertz += [f2 for vowel, (_, f2) in zip(vowels, formants.tokens, strict=True) if vowel.label == "IY"]
    return np.array(hertz)


def _is_below(hertz: np.ndarray, limit_hz: float, fewest: int) -> bool:
    known = hertz[np.isfinite(hertz)]
    return len(known) >= fewest and bool(np.median(known) < limit_hz)
