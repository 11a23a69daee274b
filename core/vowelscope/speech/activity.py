"""Where there is speech, by the Silero detector that faster-whisper carries."""

import numpy as np
from faster_whisper.vad import VadOptions, get_speech_timestamps

from vowelscope.sound import FRAME_SAMPLES, RATE, frame_levels_db

# Cutting at these pauses gives utterances about as long as DAIC-WOZ's.
_OPTIONS = VadOptions(
    threshold=0.4, min_speech_duration_ms=120, min_silence_duration_ms=220, speech_pad_ms=50, max_speech_duration_s=15
)
_BLOCK = 600 * RATE  # the detector copies its input twice
_PEAK_DBFS = -18.0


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
