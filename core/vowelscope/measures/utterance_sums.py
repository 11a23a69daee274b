"""Sums per utterance, from which any measure of any set of utterances follows without the audio."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from vowelscope.audio.conditions import noise_floor_db
from vowelscope.audio.samples import FRAME_S, frame_levels_db, runs
from vowelscope.inputs.phonetics import Alignment
from vowelscope.measures.answers import answer_parts
from vowelscope.measures.definitions import sums_of
from vowelscope.measures.evidence import Utterance
from vowelscope.measures.opensmile_frames import VoiceFrames
from vowelscope.speech.conversation import Conversation
from vowelscope.speech.roles import NO_VOICES

SHORTEST_PAUSE_S = 0.25
_LONGEST_PAUSE_S = 5.0  # a longer gap is a break, or holds speech that the transcript leaves out
_LATENCY_RANGE_S = (-1.0, 10.0)
_SILENCE_BELOW_PEAK_DB = 28
_USUAL_REACH_SEMITONES = (3, 10)


class _Timing(NamedTuple):
    talk_s: float
    pauses_s: np.ndarray
    latency_s: float | None


def utterance_sums(
    conversation: Conversation,
    voices: Sequence[VoiceFrames],
    alignments: Sequence[Alignment | None],
    talked_over: Sequence[np.ndarray],
) -> pd.DataFrame:
    """A row per utterance. Frames that are `talked_over` count for its timing, but not for its sound."""
    clips = [conversation.clips[index] for index in conversation.own_turns]
    levels = [frame_levels_db(clip, frame_s=FRAME_S) for clip in clips]
    peak = np.percentile(np.concatenate([*levels, [-120]]), 95)
    silence_db = min(max(peak - _SILENCE_BELOW_PEAK_DB, noise_floor_db(clips) + 5), peak - 12)
    lowest_hz, highest_hz = _usual_range(np.concatenate([voice.f0_hz for voice in voices]))
    sounding = [_sounding(level > silence_db) for level in levels]
    timings = _timings(conversation, sounding)
    answers = answer_parts(
        [turn for turn in conversation.turns if turn.speaker not in NO_VOICES], conversation.participant
    )

    rows = []
    for heard, mixed, timing, answer, alignment, level in zip(
        voices, talked_over, timings, answers, alignments, levels, strict=True
    ):
        voice = VoiceFrames(*(track[~mixed] for track in heard))
        f0_hz = voice.f0_hz[voice.f0_hz > 0].astype(float)
        usual = (f0_hz > lowest_hz) & (f0_hz < highest_hz)
        utterance = Utterance(
            f0_hz=f0_hz,
            semitones=12 * np.log2(f0_hz[usual]),
            jitter=voice.jitter,
            shimmer_db=voice.shimmer_db,
            loudness=voice.loudness,
            talk_s=timing.talk_s,
            pauses_s=timing.pauses_s,
            latency_s=timing.latency_s,
            syllables=len(alignment.vowels) if alignment else _pulses(level, heard.f0_hz, silence_db),
            aligned=bool(alignment),
            opens_answer=answer.opens,
            answer_words=answer.words,
        )
        rows.append(sums_of(utterance))
    return pd.DataFrame(rows, dtype=float)


def _usual_range(f0_hz: np.ndarray) -> tuple[float, float]:
    """Three robust SDs around the median.

    Beyond lie creak and the tracker's errors, which would swamp a flat melody.
    """
    semitones = 12 * np.log2(f0_hz[f0_hz > 0] if f0_hz.any() else [100])
    middle = np.median(semitones)
    reach = np.clip(3 * 1.48 * np.median(np.abs(semitones - middle)), *_USUAL_REACH_SEMITONES)
    return 2 ** ((middle - reach) / 12), 2 ** ((middle + reach) / 12)


def _sounding(loud: np.ndarray) -> np.ndarray:
    """(start, end) in seconds of each stretch of sound, clicks aside."""
    stretches = runs(loud)
    stretches = stretches[stretches[:, 1] - stretches[:, 0] >= 3]
    return (stretches if len(stretches) else np.array([[0, max(len(loud), 1)]])) * FRAME_S


def _timings(conversation: Conversation, sounding: Sequence[np.ndarray]) -> list[_Timing]:
    """Pauses are found in the sound, so they do not depend on where a transcript cuts its rows."""
    timings = []
    own_end_s = 0.0
    for index, stretches in zip(conversation.own_turns, sounding, strict=True):
        starts, ends = (stretches + conversation.turns[index].start_s).T
        gaps = starts[1:] - ends[:-1]
        talk_s = ends[-1] - starts[0] - gaps[gaps >= SHORTEST_PAUSE_S].sum()

        before = conversation.turns[index - 1] if index else None
        latency_s = None
        if before and before.speaker == conversation.participant:
            gaps = np.append(gaps, starts[0] - own_end_s)
        elif before and before.speaker not in NO_VOICES:  # speech over speech hides who stopped and who began
            wait_s = starts[0] - before.end_s
            latency_s = wait_s if _LATENCY_RANGE_S[0] < wait_s < _LATENCY_RANGE_S[1] else None

        pauses_s = gaps[(gaps >= SHORTEST_PAUSE_S) & (gaps <= _LONGEST_PAUSE_S)]
        timings.append(_Timing(talk_s, pauses_s, latency_s))
        own_end_s = ends[-1]
    return timings


def _pulses(levels: np.ndarray, f0_hz: np.ndarray, silence_db: float) -> int:
    """Syllables without words: voiced peaks of intensity."""
    from scipy.signal import find_peaks

    if len(levels) < 7:
        return 0
    smooth = 10 * np.log10(np.convolve(10 ** (levels / 10), np.hanning(7) / 3, "same"))
    peaks, _ = find_peaks(np.pad(smooth, 1, constant_values=-120), height=silence_db, prominence=2, distance=8)
    return int(np.count_nonzero(f0_hz[peaks - 1]))
