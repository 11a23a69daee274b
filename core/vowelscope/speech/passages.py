"""A passage is the rows that share one start and end: usually one row, but a caption can hold several voices."""

from collections.abc import Sequence
from itertools import groupby

from vowelscope.inputs.transcripts import Transcript, Turn

type Passage = Sequence[Turn]

_LONGEST_ALIGNABLE_S = 90


def passages_of(rows: Sequence[Turn]) -> list[Passage]:
    return [list(same_times) for _, same_times in groupby(rows, lambda row: (row.start_s, row.end_s))]


def is_alignable(passage: Passage) -> bool:
    """The aligner's time and memory grow with the square of a passage's length."""
    return passage[0].end_s - passage[0].start_s <= _LONGEST_ALIGNABLE_S


def is_plain(passage: Passage, transcript: Transcript) -> bool:
    """Whether the passage is one named speaker's utterance as it stands."""
    if transcript.stamped:  # a stamp is given for a whole turn, pauses and all
        return False
    return len(passage) == 1 and bool(passage[0].speaker) and (is_alignable(passage) or bool(transcript.phones))
