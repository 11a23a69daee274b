"""What every transcript format is read into."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from vowelscope.inputs.phonetics import Span

_PAUSE_S = 0.3
_NAMED_LINE = re.compile(r"\W{0,3}([^\W\d][\w.' -]{0,29}?)[\]*]* ?:\**(?:\s+|$)(.*)", re.DOTALL)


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


def merge_at_pauses(words: Iterable[Span], speaker: str | None) -> list[Turn]:
    turns: list[Turn] = []
    for word, start_s, end_s in words:
        if turns and start_s - turns[-1].end_s < _PAUSE_S:
            turns[-1] = turns[-1]._replace(end_s=end_s, text=f"{turns[-1].text} {word}".strip())
        else:
            turns.append(Turn(start_s, end_s, speaker, word))
    return turns


def with_names_from_text(turns: Sequence[Turn]) -> list[Turn]:
    """Reads `Name: words`, where that is the file's habit. A line without a name continues the one before."""
    matches = [_NAMED_LINE.fullmatch(turn.text) for turn in turns]
    names = Counter(match[1].casefold() for match in matches if match and len(match[1].split()) <= 3)
    habit = names.total() >= len(turns) / 4 and (max(names.values(), default=0) > 1 or names.total() == len(turns))
    if not habit or any(turn.speaker for turn in turns):
        return list(turns)
    named, speaker = [], None
    for turn, match in zip(turns, matches, strict=True):
        speaker, text = match.groups() if match and match[1].casefold() in names else (speaker, turn.text)
        named.append(turn._replace(speaker=speaker, text=text))
    return named
