"""Transcripts written to be read: by typists, or by Otter, Rev, Zoom, Teams and the like."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise

from vowelscope.inputs.files import UserFile
from vowelscope.inputs.times import seconds
from vowelscope.inputs.transcripts.speaker_names import with_names_from_text
from vowelscope.inputs.transcripts.types import Transcript, Turn, with_open_ends_closed

_TIME = r"\d{1,3}(?::\d\d?){1,2}(?:[.,]\d{1,3})?"
_STAMP = rf"(?P<start>{_TIME})(?:\s*(?:-->|->|[-–,]|to)\s*(?P<end>{_TIME}))?(?: ?(?P<half>[AP]M))?"
_NAME = rf"(?P<name>(?![(\[]?{_TIME}).{{1,80}}?)"
_ZOOM = re.compile(rf"\[{_NAME}\]\s+{_STAMP}(?:\s+(?P<text>.*))?")
_REV = re.compile(rf"(?:{_NAME}:?\s*)?[(\[]{_STAMP}[)\]]:?\s*(?P<text>.*)")  # and Trint
_OTTER = re.compile(rf"(?:{_NAME}:?(?:\s\s+|\t))?{_STAMP}(?:(?:\s\s+|\t)(?P<text>.*))?")  # and Teams
_PASTED = re.compile(rf"(?:{_NAME}\s+(?:[-–|•]\s+)?)?{_STAMP}:?(?P<text>)")  # the same, with its spaces lost
_STAMP_FIRST = re.compile(rf"[(\[]?{_STAMP}[)\]]?(?:\s*[-–:|]\s|\s+|$)\s*(?P<text>.*)")
_STAMP_IN_TEXT = re.compile(rf"[(\[#]{_TIME}(?:-\d)?[)\]#]|^{_TIME}\s+")
_NOT_SAID = re.compile(
    r"(?:Transcribed|Transcript(?:ion)?(?: provided| generated)?) by .{1,60}"
    r"|.{1,80} (?:started|stopped) transcription"
    r"|\[?end of (?:\w+ )?(?:transcript|recording|interview|audio)\]?\.?",
    re.IGNORECASE,
)
_HEADING = re.compile(
    r"date|time|duration|length|title|file(?: ?name)?|location|place|transcri.*|study|project|audio.*"
)
_BEGINS_WITH_A_NAME = re.compile(r"[^:]{1,30}:\s|$")
_NO_NAME = {"unknown speaker", "unknown", "unidentified speaker"}
_LEAST_SHARE_STAMPED = 0.1
_LEAST_SHARE_OF_STAMPS = 0.6
_HALF_DAY_S = 12 * 3600

type _Block = tuple[re.Match[str], list[str]]  # a line with a time, and the lines under it


def read_running_text(file: UserFile) -> Transcript:
    lines = [line.replace("**", "").strip() for line in file.text.splitlines()]
    lines = [line for line in lines if line and not _NOT_SAID.fullmatch(line)]
    return _read_stamped(file.name, lines) or _read_unstamped(file.name, lines)


def _read_unstamped(name: str, lines: Sequence[str]) -> Transcript:
    turns = with_names_from_text([Turn(0, 0, None, _STAMP_IN_TEXT.sub("", line).strip()) for line in lines])
    spoken = (
        index for index, turn in enumerate(turns) if turn.speaker and not _HEADING.fullmatch(turn.speaker.lower())
    )
    first = next(spoken, 0)
    return Transcript(name, [turn for turn in turns[first:] if turn.text], timed=False, notices=_above(name, first))


def _above(name: str, count: int) -> tuple[str, ...]:
    lines = "line" if count == 1 else f"{count} lines"
    return (f"Left out as a heading: the first {lines} of {name}.",) if count else ()


def _read_stamped(name: str, lines: Sequence[str]) -> Transcript | None:
    blocks = _best_layout(lines)
    begins_the_file = len(blocks) == 1 and blocks[0][0].string == lines[0] and len(lines) <= 3
    if not begins_the_file and len(blocks) < max(2, _LEAST_SHARE_STAMPED * len(lines)):
        return None
    turns = _stamp_first_turns(blocks) if blocks[0][0].re is _STAMP_FIRST else _name_first_turns(blocks)
    turns = _past_noon_and_midnight([turn for turn in turns if turn.text])
    steps_back = sum(later.start_s < turn.start_s for turn, later in pairwise(turns))
    if not turns or steps_back > len(turns) / 5:  # times that were spoken of
        return None
    notices = _above(name, lines.index(blocks[0][0].string))
    if all(stamp["end"] for stamp, _ in blocks):
        return Transcript(name, turns, notices=notices)
    # The order on the page is the order of speech, whatever a stamp says.
    for index in range(1, len(turns)):
        turns[index] = turns[index]._replace(start_s=max(turns[index].start_s, turns[index - 1].start_s))
    return Transcript(name, with_open_ends_closed(turns), timed=False, stamped=True, notices=notices)


def _best_layout(lines: Sequence[str]) -> list[_Block]:
    """The strictest that accounts for most stamps. A looser one also takes times that were spoken of."""
    named = [_blocks(lines, pattern) for pattern in (_ZOOM, _REV, _OTTER, _PASTED)]
    layouts = [*filter(_has_names, named), _blocks(lines, _STAMP_FIRST)]
    most = max(map(len, layouts))
    return next(blocks for blocks in layouts if len(blocks) >= _LEAST_SHARE_OF_STAMPS * most)


def _has_names(blocks: Sequence[_Block]) -> bool:
    """Rev and Otter do not repeat the name while the same person speaks."""
    names = [stamp["name"] for stamp, _ in blocks if stamp["name"]]
    return len(names) > len(blocks) / 2 or len(set(names)) < len(names) or bool(names and blocks[0][0]["name"])


def _blocks(lines: Sequence[str], pattern: re.Pattern[str]) -> list[_Block]:
    stamps = [pattern.fullmatch(line) if ":" in line else None for line in lines]
    distinct = {stamp.string: stamp for stamp in stamps if stamp}  # a line that is said again makes no name recur
    names = Counter(stamp.groupdict().get("name") for stamp in distinct.values())
    blocks: list[_Block] = []
    for line, next_line, stamp in zip(lines, [*lines[1:], ""], stamps, strict=False):
        name = stamp.groupdict().get("name") if stamp else None
        awaits_words = bool(blocks) and not blocks[-1][0]["text"] and not blocks[-1][1]
        # "I woke at 6:30" and "it was [inaudible] (01:02)" are speech.
        is_stray = name and names[name] == 1 and (awaits_words or not _looks_like_a_name(name))
        holds_words = name and ": " in name  # "Bo: About 6:30", however often it is said
        is_unlikely = is_stray or holds_words
        is_answer = name and name.endswith(":") and _BEGINS_WITH_A_NAME.match(next_line)  # "Bo: 6:30"
        if stamp and not is_answer and not (is_unlikely and pattern in (_REV, _PASTED)):
            blocks.append((stamp, []))
        elif blocks:
            blocks[-1][1].append(line)
    return blocks


def _looks_like_a_name(text: str) -> bool:
    words = text.split()
    return len(words) <= 5 and not words[-1].islower() and not text.endswith((".", "?", "!", ","))


def _turn(stamp: re.Match[str], speaker: str | None, text: str) -> Turn:
    start_s = seconds(stamp["start"]) or 0
    if stamp["half"] and stamp["start"].count(":") == 1:
        start_s *= 60
    end_s = (seconds(stamp["end"]) or 0) if stamp["end"] else math.inf
    return Turn(start_s, end_s, speaker, " ".join(_STAMP_IN_TEXT.sub("", f" {text}").split()))


def _name_first_turns(blocks: Sequence[_Block]) -> list[Turn]:
    """A stamp without a name begins another paragraph of the same speaker."""
    turns = []
    speaker = None
    for stamp, below in blocks:
        if stamp["name"]:
            speaker = None if stamp["name"].casefold() in _NO_NAME else stamp["name"].strip()
        turns.append(_turn(stamp, speaker, " ".join([stamp["text"] or "", *below])))
    return turns


def _stamp_first_turns(blocks: Sequence[_Block]) -> list[Turn]:
    """The name has a line of its own, or stands before the words, or is not given."""
    texts = [[line for line in (stamp["text"], *below) if line] for stamp, below in blocks]
    first_lines = {lines[0] for lines in texts if lines}
    names_recur = len(first_lines) < len(texts) and len(first_lines) <= max(3, len(texts) / 3)
    if names_recur and all(len(lines) > 1 and len(lines[0]) <= 80 for lines in texts if lines):
        named = zip(blocks, texts, strict=True)
        return [_turn(stamp, lines[0], " ".join(lines[1:])) for (stamp, _), lines in named if lines]
    by_line = [_turn(stamp, None, line) for (stamp, _), lines in zip(blocks, texts, strict=True) for line in lines]
    turns = []
    for _, same in groupby(with_names_from_text(by_line), key=lambda turn: turn[:3]):
        paragraph = list(same)
        turns.append(paragraph[0]._replace(text=" ".join(turn.text for turn in paragraph).strip()))
    return turns


def _past_noon_and_midnight(turns: Sequence[Turn]) -> list[Turn]:
    """Stamps by the clock start again at 00:00 or 1:00."""
    running: list[Turn] = []
    added_s = 0
    for turn in turns:
        while running and turn.start_s + added_s < running[-1].start_s - _HALF_DAY_S / 2:
            added_s += _HALF_DAY_S
        running.append(turn._replace(start_s=turn.start_s + added_s, end_s=turn.end_s + added_s))
    return running
