"""What every transcript format is read into."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from vowelscope.inputs.phonetics import Span

_PAUSE_S = 0.3


class Turn(NamedTuple):
    """One stretch of one person's speech. The speaker is None where the input does not say."""

    start_s: float
    end_s: float
    speaker: str | None
    text: str


@dataclass(frozen=True)
class Transcript:
    name: str
    turns: Sequence[Turn]
    timed: bool = True  # untimed turns have only their order
    words: Mapping[str | None, Sequence[Span]] = field(default_factory=dict)  # by speaker, where the file has them
    phones: Mapping[str | None, Sequence[Span]] = field(default_factory=dict)
    edaic_layout: bool = False  # E-DAIC names no speakers, and its participant is whoever speaks most
    stamped: bool = False  # the file gives each turn only a rough start, perhaps by the clock on the wall
    notices: tuple[str, ...] = ()  # of what the file holds that was not read


def merge_at_pauses(words: Iterable[Span], speaker: str | None) -> list[Turn]:
    turns: list[Turn] = []
    for word, start_s, end_s in words:
        if turns and start_s - turns[-1].end_s < _PAUSE_S:
            turns[-1] = turns[-1]._replace(end_s=end_s, text=f"{turns[-1].text} {word}".strip())
        else:
            turns.append(Turn(start_s, end_s, speaker, word))
    return turns


def with_open_ends_closed(turns: Sequence[Turn]) -> list[Turn]:
    """A turn without an end lasts until the next begins."""
    next_starts = [turn.start_s for turn in turns[1:]] + [math.inf]
    return [
        turn._replace(end_s=next_start) if math.isinf(turn.end_s) else turn
        for turn, next_start in zip(turns, next_starts, strict=False)
    ]
