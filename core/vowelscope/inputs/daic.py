"""What is particular to DAIC-WOZ: its known defects, and its COVAREP files."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from vowelscope.audio.decoding import Audio
from vowelscope.audio.samples import frame_levels_db
from vowelscope.common.errors import VowelscopeError
from vowelscope.inputs.transcripts import Transcript, Turn

_TRANSCRIPT_EARLY_BY_S = {"318": 34.319917, "321": 3.8379167, "341": 6.1892, "362": 16.8582}
_INTERRUPTED_S = {"373": (352, 428), "444": (286, 387)}
_COVAREP_RATE = 100
_VOICED_ONLY = [0, *range(2, 9)]  # F0 and the glottal measures


def repair(recording: str, transcript: Transcript, audio: Audio) -> tuple[Transcript, list[str]]:
    """The transcript, and a notice of what was changed. Another corpus may use the same ids, so it takes evidence."""
    turns = transcript.turns
    if not transcript.timed or not any(turn.speaker == "Ellie" for turn in turns):
        return transcript, []
    if recording in _TRANSCRIPT_EARLY_BY_S:
        shift = _TRANSCRIPT_EARLY_BY_S[recording]
        moved = [turn._replace(start_s=turn.start_s + shift, end_s=turn.end_s + shift) for turn in turns]
        levels = frame_levels_db(audio.mixed(), frame_s=0.1)
        if _level_during(moved, levels) > _level_during(turns, levels):
            return replace(transcript, turns=moved), [
                f"DAIC-WOZ's transcript is {shift:.1f} s early here, and was moved."
            ]
    if recording in _INTERRUPTED_S and audio.duration_s > _INTERRUPTED_S[recording][1]:
        start, end = _INTERRUPTED_S[recording]
        kept = [turn for turn in turns if turn.end_s <= start or turn.start_s >= end]
        return replace(transcript, turns=kept), [
            f"DAIC-WOZ's interview is interrupted from {start} to {end} s; that is left out."
        ]
    return transcript, []


def _level_during(turns: Sequence[Turn], levels: np.ndarray) -> float:
    return float(levels[_frames_within([turn[:2] for turn in turns], len(levels), 10)].mean())


def _frames_within(spans: Sequence[Sequence[float]], frames: int, rate: int) -> np.ndarray:
    within = np.zeros(frames, bool)
    for start, end in spans:
        within[round(start * rate) : round(end * rate)] = True
    return within


def covarep_features(path: Path, spans: Sequence[Sequence[float]]) -> dict[str, float]:
    """Mean and SD of each column over the participant's speech."""
    import pandas as pd

    try:
        frames = pd.read_csv(path, header=None, dtype=float).replace([np.inf, -np.inf], np.nan)
        frames = frames[_frames_within(spans, len(frames), _COVAREP_RATE)].iloc[:, :73]
        frames.iloc[(frames[1] != 1).to_numpy(), _VOICED_ONLY] = np.nan
    except (ValueError, LookupError) as error:
        raise VowelscopeError(
            f"{path.name} is not a COVAREP table; copy it again from the corpus, or remove it."
        ) from error
    return {
        f"COVAREP {column + 1} {name}": value for (name, column), value in frames.agg(["mean", "std"]).stack().items()
    }
