"""Transcripts that are tables: DAIC-WOZ's, E-DAIC's and users' own."""

import math
from dataclasses import replace
from statistics import median

from vowelscope.common.errors import VowelscopeError
from vowelscope.inputs.files import UserFile
from vowelscope.inputs.tables import Table, column_key, is_missing, read_tables
from vowelscope.inputs.times import seconds
from vowelscope.inputs.transcripts.speaker_names import with_names_from_text
from vowelscope.inputs.transcripts.types import Transcript, Turn, with_open_ends_closed

_MILLISECONDS = ("ms", "msec", "milliseconds")
_UNITS = ("", "s", "sec", "secs", "seconds", "ssmsec", "mmss", "hhmmss", "hhmmssms", *_MILLISECONDS)


def _timed(*names: str) -> list[str]:
    return [name + time + unit for name in names for time in ("", "time") for unit in _UNITS]


_COLUMNS = {
    "start": _timed("start", "begin", "onset", "from", "tmin", "xmin", "in", "timestamp", "time"),
    "end": _timed("stop", "end", "offset", "to", "tmax", "xmax", "out", "finish"),
    "duration": _timed("duration", "dur", "length"),
    "speaker": (
        "speaker speakername speakerrole role speakerid speakerlabel spk who talker tier name person participant"
    ).split(),
    "text": (
        "value text transcript transcription utterance content sentence words speech annotation dialogue label"
    ).split(),
}
_WITHOUT_HEADER: dict[tuple[bool, ...], list[str]] = {  # by which cells are times
    (True, True, False): ["start", "end", "text"],  # Audacity's labels
    (True, True, False, False): ["start", "end", "speaker", "text"],
    (False, True, True, False): ["speaker", "start", "end", "text"],
    (False, False, True, True, True, False): ["tier", "speaker", "start", "end", "duration", "text"],  # ELAN's export
}
_LONGEST_TYPICAL_TURN_S = 200
_EDAIC_HEADER = ["Start_Time", "End_Time", "Text", "Confidence"]


def read_table(file: UserFile) -> Transcript | None:
    """None where the file is no such table."""
    tables, notices = read_tables(file, header_rating)
    tables = [table for table in tables if has_header(table.header) or not table.above]
    if len(tables) > 1:
        sheets = " and ".join(table.sheet for table in tables)
        raise VowelscopeError(f"{file.name} has a transcript on each of the sheets {sheets}; hide all but one.")
    return replace(from_table(tables[0]), name=file.name, notices=tuple(notices)) if tables else None


def header_rating(cells: list[str]) -> int:
    if has_header(cells):
        return 1 + sum(_has(cells, column) for column in _COLUMNS)
    return int(_shape(cells) in _WITHOUT_HEADER)


def has_header(cells: list[str]) -> bool:
    """Whether these are the titles of a transcript."""
    timed = _has(cells, "start") and (_has(cells, "text") or _has(cells, "end"))
    return timed or (_has(cells, "speaker") and _has(cells, "text"))


def from_table(table: Table) -> Transcript:
    if not has_header(table.header):
        first_row = (table.header_line, table.header)
        table = replace(table, header=_WITHOUT_HEADER[_shape(table.header)], rows=[first_row, *table.rows])
    columns = _columns(table)
    records = list(table.records(columns, open_ended="text"))
    if "start" not in columns:
        lines = [Turn(0, 0, _speaker(record), record["text"]) for _, record in records if record["text"]]
        return Transcript(table.name, lines, timed=False)
    turns = [_turn(table, columns, line, record) for line, record in records if not _is_note(record)]
    turns.sort(key=lambda turn: turn.start_s)
    has_ends = "end" in columns or "duration" in columns
    whole_numbers = all(turn.start_s.is_integer() and (turn.end_s.is_integer() or not has_ends) for turn in turns)
    if turns and has_ends and whole_numbers and median(t.end_s - t.start_s for t in turns) > _LONGEST_TYPICAL_TURN_S:
        turns = [t._replace(start_s=t.start_s / 1000, end_s=t.end_s / 1000) for t in turns]  # Whisper's own TSV
    spoken = with_names_from_text([turn for turn in with_open_ends_closed(turns) if turn.text or "text" not in columns])
    if whole_numbers and not has_ends:
        return Transcript(table.name, spoken, timed=False, stamped=True)
    return Transcript(table.name, spoken, edaic_layout=table.header == _EDAIC_HEADER)


def _has(cells: list[str], column: str) -> bool:
    return any(column_key(cell) in _COLUMNS[column] for cell in cells)


def _shape(cells: list[str]) -> tuple[bool, ...]:
    return tuple(seconds(cell) is not None for cell in cells)


def _columns(table: Table) -> dict[str, int]:
    found = {name: table.find(titles) for name, titles in _COLUMNS.items()}
    # A column that has one name throughout holds the participant's id, if another tells the speakers apart.
    named = [index for title in _COLUMNS["speaker"] if (index := table.find([title])) is not None]
    varied = [index for index in named if len(set(table.column(index)) - {""}) > 1]
    if varied:
        found["speaker"] = varied[0]
    return {name: index for name, index in found.items() if index is not None}


def _is_note(record: dict[str, str]) -> bool:
    """Or a total under the table."""
    return "text" in record and not record["text"] and seconds(record["start"]) is None


def _speaker(record: dict[str, str]) -> str | None:
    name = record.get("speaker", "")
    return None if is_missing(name) and name != "NA" else name  # which may be someone's initials


def _turn(table: Table, columns: dict[str, int], line: int, record: dict[str, str]) -> Turn:
    def time(name: str) -> float:
        value = seconds(record[name])
        if value is None:
            raise table.error(
                line, f"has {record[name]!r} as its {name} time; write seconds (75.5) or a clock time (1:15.5)"
            )
        return value / 1000 if column_key(table.header[columns[name]]).endswith(_MILLISECONDS) else value

    start_s = time("start")
    if "end" in record:
        end_s = time("end")
    elif "duration" in record:
        end_s = start_s + time("duration")
    else:
        end_s = math.inf
    return Turn(start_s, end_s, _speaker(record), record.get("text", ""))
