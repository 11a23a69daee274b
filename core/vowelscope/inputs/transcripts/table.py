"""Transcripts that are tables: DAIC-WOZ's, E-DAIC's and users' own."""

import math
from pathlib import Path
from statistics import median

from vowelscope.inputs.tables import Table, column_key, read_table
from vowelscope.inputs.times import seconds
from vowelscope.inputs.transcripts.types import Transcript, Turn, with_names_from_text

_MILLISECONDS = ("ms", "msec", "milliseconds")
_UNITS = ("", "s", "sec", "secs", "seconds", "ssmsec", "hhmmss", "hhmmssms", *_MILLISECONDS)


def _timed(*names: str) -> list[str]:
    return [name + time + unit for name in names for time in ("", "time") for unit in _UNITS]


_COLUMNS = {
    "start": _timed("start", "begin", "onset", "from", "tmin", "xmin", "in", "timestamp", "time"),
    "end": _timed("stop", "end", "offset", "to", "tmax", "xmax", "out", "finish"),
    "duration": _timed("duration", "dur", "length"),
    "speaker": ("speaker speakername speakerid speakerlabel spk who role talker tier name person participant").split(),
    "text": (
        "value text transcript transcription utterance content sentence words speech annotation dialogue label"
    ).split(),
}
_WITHOUT_HEADER: dict[tuple[bool, ...], list[str]] = {  # by which cells are times, as in Audacity's labels
    (True, True, False): ["start", "end", "text"],
    (True, True, False, False): ["start", "end", "speaker", "text"],
}
_LONGEST_TYPICAL_TURN_S = 200
_EDAIC_HEADER = ["Start_Time", "End_Time", "Text", "Confidence"]


def read_timed_table(path: Path) -> Transcript | None:
    table = read_table(path, _timed_header)
    if table is None:
        return None
    columns = _columns(table)
    turns = [
        turn
        for line, record in table.records(columns, open_ended="text")
        if (turn := _turn(table, columns, line, record))
    ]
    turns.sort(key=lambda turn: turn.start_s)
    whole_numbers = all(time.is_integer() for turn in turns for time in turn[:2])
    if turns and whole_numbers and median(t.end_s - t.start_s for t in turns) > _LONGEST_TYPICAL_TURN_S:
        turns = [t._replace(start_s=t.start_s / 1000, end_s=t.end_s / 1000) for t in turns]  # Whisper's own TSV
    next_starts = [turn.start_s for turn in turns[1:]] + [math.inf]
    turns = [
        t._replace(end_s=start) if math.isinf(t.end_s) else t for t, start in zip(turns, next_starts, strict=False)
    ]
    spoken = [turn for turn in turns if turn.text or "text" not in columns]
    return Transcript(path.name, with_names_from_text(spoken), edaic_layout=table.header == _EDAIC_HEADER)


def read_untimed_table(path: Path) -> Transcript | None:
    table = read_table(path, lambda cells: cells if _has(cells, "speaker") and _has(cells, "text") else None)
    if table is None:
        return None
    records = table.records(_columns(table), open_ended="text")
    return Transcript(path.name, [Turn(0, 0, r["speaker"], r["text"]) for _, r in records if r["text"]], timed=False)


def _has(cells: list[str], column: str) -> bool:
    return any(column_key(cell) in _COLUMNS[column] for cell in cells)


def _timed_header(cells: list[str]) -> list[str] | None:
    if _has(cells, "start") and (_has(cells, "text") or _has(cells, "end")):
        return cells
    return _WITHOUT_HEADER.get(tuple(seconds(cell) is not None for cell in cells))


def _columns(table: Table) -> dict[str, int]:
    return {name: index for name, names in _COLUMNS.items() if (index := table.find(names)) is not None}


def _turn(table: Table, columns: dict[str, int], line: int, record: dict[str, str]) -> Turn | None:
    def time(name: str) -> float:
        value = seconds(record[name])
        if value is None:
            raise table.error(
                line, f"has {record[name]!r} as its {name} time; write seconds (75.5) or a clock time (1:15.5)"
            )
        return value / 1000 if column_key(table.header[columns[name]]).endswith(_MILLISECONDS) else value

    if "text" in record and not record["text"] and seconds(record["start"]) is None:
        return None  # a note or a total under the table
    start = time("start")
    end = time("end") if "end" in record else start + time("duration") if "duration" in record else math.inf
    return Turn(start, end, record.get("speaker"), record.get("text", ""))
