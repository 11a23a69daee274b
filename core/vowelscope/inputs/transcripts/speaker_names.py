"""Speakers' names that stand before their words, as in `Name: words`."""

import re
from collections import Counter
from collections.abc import Sequence

from vowelscope.inputs.transcripts.types import Turn

# A colon inside a number, as in 6:30, ends no name.
_NAMED_LINE = re.compile(r"(?:[-–>*\s]+)?(\S.{0,79}?)\**\s?[:：]\**(?:\s+|$|(?=[^\W\d]))(.*)", re.DOTALL)
_TAGGED_LINE = re.compile(r"\[((?i:speaker)[ _]?\w{1,3})\]\s+(.*)", re.DOTALL)
_PLAIN_NAME = re.compile(r"[^\W\d][\w.'’#-]*(?: [\w.'’#-]+){0,2}")
_NEARLY_ALL = 0.8


def with_names_from_text(turns: Sequence[Turn]) -> list[Turn]:
    """Reads `Name: words`, where that is the file's habit. A line without a name continues the one before."""
    if any(turn.speaker for turn in turns):
        return list(turns)
    parts = [_name_and_words(turn.text) for turn in turns]
    names = _habitual_names([name for name, _ in parts if name], len(turns))
    named = []
    speaker = None
    for turn, (name, words) in zip(turns, parts, strict=True):
        if name.casefold() in names:
            speaker = name
            turn = turn._replace(text=words)
        named.append(turn._replace(speaker=speaker))
    return named


def _name_and_words(line: str) -> tuple[str, str]:
    match = _TAGGED_LINE.fullmatch(line) or _NAMED_LINE.fullmatch(line)
    if match is None:
        return "", line
    name = match[1].strip()
    return name[1:-1] if re.fullmatch(r"\[[^\]]+\]|\([^)]+\)", name) else name, match[2]


def _habitual_names(prefixes: Sequence[str], lines: int) -> set[str]:
    """Meeting programs show any display name, such as `iPhone (3)`. One like that has to recur, or be the rule."""
    counts = Counter(prefix.casefold() for prefix in prefixes)
    recurring = {name for name, count in counts.items() if count > 1}
    if sum(counts[name] for name in recurring) >= _NEARLY_ALL * lines and counts.total() == lines:
        return set(counts)
    names = recurring | {prefix.casefold() for prefix in prefixes if _PLAIN_NAME.fullmatch(prefix)}
    named_lines = sum(counts[name] for name in names)
    is_habit = named_lines == lines or (bool(recurring) and named_lines >= lines / 4)
    return names if is_habit else set()
