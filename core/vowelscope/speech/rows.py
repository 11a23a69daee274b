"""Which of a timed transcript's rows can be utterances of this recording."""

import math
import re
from collections.abc import Sequence

import numpy as np

from vowelscope.audio.decoding import Audio
from vowelscope.audio.samples import RATE
from vowelscope.common.errors import VowelscopeError
from vowelscope.inputs.transcripts import Transcript, Turn

_NOT_SPEECH = re.compile(
    r"(?:\W*scrubbed_entry\W*"
    r"|\s*[<\[(]\s*(?:sync|laugh|sigh|cough|sniff|clears|music|noise|silence|applause)[\w ]*[>\])])+",
    re.IGNORECASE,
)
_MOST_OVERLAP = 3
_SHORTEST_TYPICAL_TURN_S = 0.2
_MOST_LETTERS_PER_S = 60
_OVERRUN_S = 5
_OVERRUN_SHARE = 0.1
_SWALLOWED_ROWS = 3


def refuse_too_much_text(transcript: Transcript, audio: Audio) -> None:
    if sum(len(turn.text) for turn in transcript.turns) > _MOST_LETTERS_PER_S * (audio.duration_s + 60):
        raise VowelscopeError(
            f"{transcript.name} holds far more text than {audio.name} has time for; check that they belong together."
        )


def usable_rows(transcript: Transcript, audio: Audio) -> tuple[list[Turn], list[str]]:
    """The rows, and a notice of those left out. Raises VowelscopeError where the times cannot be this recording's."""
    _refuse_overrun(transcript, audio)
    spoken = [row for row in transcript.turns if not _NOT_SPEECH.fullmatch(row.text)]
    inside = [row._replace(start_s=max(row.start_s, 0), end_s=min(row.end_s, audio.duration_s)) for row in spoken]
    distinct = list(dict.fromkeys(inside))
    rows = [row for index, row in enumerate(distinct) if _has_sound(row, audio) and not _jumps_back(distinct, index)]
    if not rows:
        raise VowelscopeError(f"{transcript.name} has no utterance where {audio.name} has sound; check its times.")
    covered_s = sum(end_s - start_s for start_s, end_s in {row[:2] for row in rows})
    if max(covered_s, _SHORTEST_TYPICAL_TURN_S * len(rows)) > _MOST_OVERLAP * (audio.duration_s + 1):
        raise VowelscopeError(f"The rows of {transcript.name} overlap many times over; check its start and end times.")
    skipped = len(distinct) - len(rows)
    if skipped:
        return rows, [f"Left out: {skipped} of the transcript's rows, with impossible times or no sound."]
    return rows, []


def _refuse_overrun(transcript: Transcript, audio: Audio) -> None:
    ends = np.array([row.start_s if math.isinf(row.end_s) else row.end_s for row in transcript.turns])
    if (ends > audio.duration_s + _OVERRUN_S).mean() > _OVERRUN_SHARE:
        raise VowelscopeError(
            f"{transcript.name} runs to {ends.max():.0f} s but {audio.name} ends at {audio.duration_s:.0f} s; "
            "check that they belong together and that the audio is whole."
        )


def _has_sound(row: Turn, audio: Audio) -> bool:
    return (row.end_s - row.start_s) * RATE >= 2 and bool(audio.cut(row.start_s, row.end_s).any())


def _jumps_back(rows: Sequence[Turn], index: int) -> bool:
    """E-DAIC has rows whose start has jumped back, so that they swallow the same speaker's next rows."""
    row = rows[index]
    following = rows[index + 1 : index + 1 + _SWALLOWED_ROWS]
    return sum(other.speaker == row.speaker and other.end_s < row.end_s for other in following) == _SWALLOWED_ROWS
