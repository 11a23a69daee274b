"""Where there is speech, by the Silero detector that faster-whisper carries."""

from collections.abc import Sequence

import numpy as np
from faster_whisper.vad import VadOptions, get_speech_timestamps

from vowelscope.audio.samples import FRAME_SAMPLES, RATE, frame_levels_db
from vowelscope.inputs.transcripts import Turn

# Cutting at these pauses gives utterances about as long as DAIC-WOZ's.
_OPTIONS = VadOptions(
    threshold=0.4, min_speech_duration_ms=120, min_silence_duration_ms=220, speech_pad_ms=50, max_speech_duration_s=15
)
_BLOCK = 600 * RATE  # the detector copies its input twice
_PEAK_DBFS = -18.0
_FRAGMENT_S, _HESITATION_S, _LONGEST_JOINED_S = 1.0, 0.75, 5.0


def find_speech(samples: np.ndarray) -> np.ndarray:
    """(stretches, 2) in seconds, on the grid of the pitch and formant tracks, and the same at any gain."""
    levels = frame_levels_db(samples, frame_s=0.03)
    gain = np.float32(10 ** ((_PEAK_DBFS - np.percentile(levels, 99)) / 20) if len(levels) else 1)
    found = [
        (offset + stretch["start"], offset + stretch["end"])
        for offset in range(0, len(samples), _BLOCK)
        for stretch in get_speech_timestamps(samples[offset : offset + _BLOCK] * gain, _OPTIONS)
    ]
    return np.array(found).reshape(-1, 2) // FRAME_SAMPLES * FRAME_SAMPLES / RATE


def join_fragments(turns: Sequence[Turn]) -> list[Turn]:
    """Hesitant speech falls into single words, too short for the model and for Whisper; each joins its neighbour."""
    joined = list(turns[:1])
    for turn in turns[1:]:
        last = joined[-1]
        if (
            turn.speaker == last.speaker
            and min(last.end_s - last.start_s, turn.end_s - turn.start_s) < _FRAGMENT_S
            and turn.start_s - last.end_s < _HESITATION_S
            and turn.end_s - last.start_s < _LONGEST_JOINED_S
        ):
            joined[-1] = last._replace(end_s=turn.end_s, text=f"{last.text} {turn.text}".strip())
        else:
            joined.append(turn)
    return joined
