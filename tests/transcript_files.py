"""Writes turns as the programs that people use write them. Each writer gives a file's bytes."""

import csv
import io
import json
import tempfile
from html import escape
from pathlib import Path

import docx
import openpyxl
import parselmouth
from parselmouth.praat import call
from pympi.Elan import Eaf


def clock(seconds, decimal=".", fields=3):
    minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
    whole = f"{minutes // 60:02}:{minutes % 60:02}" if fields == 3 else str(minutes)
    return f"{whole}:{milliseconds // 1000:02}" + (f"{decimal}{milliseconds % 1000:03}" if decimal else "")


def delimited(rows, separator=",", encoding="utf-8"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue().encode(encoding)


def xlsx(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(list(row))
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def word(paragraphs=(), rows=()):
    document = docx.Document()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    if rows:
        table = document.add_table(0, len(rows[0]))
        for row in rows:
            for cell, value in zip(table.add_row().cells, row, strict=True):
                cell.text = str(value)
    content = io.BytesIO()
    document.save(content)
    return content.getvalue()


def _saved(save):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "file"
        save(str(path))
        return path.read_bytes()


def textgrid(tiers, command="Save as text file", start_s=0):
    """`tiers` are pairs of a name and its (start, end, label)s, which must not touch."""
    grid = parselmouth.TextGrid(start_s, 1 + max(end for _, spans in tiers for _, end, _ in spans), ["x"] * len(tiers))
    for number, (name, spans) in enumerate(tiers, 1):
        call(grid, "Set tier name", number, name)
        for start, end, label in spans:
            call(grid, "Insert boundary", number, start)
            call(grid, "Insert boundary", number, end)
            call(grid, "Set interval text", number, call(grid, "Get interval at time", number, start), label)
    return _saved(lambda path: call(grid, command, path))


def tiers_of(turns):
    speakers = dict.fromkeys(turn.speaker for turn in turns)
    return [(name, [(t.start_s, t.end_s, t.text) for t in turns if t.speaker == name]) for name in speakers]


def elan(turns, *, origin_ms=0, references=False, gestures=False):
    """With `references`, the words hang on a tier of running numbers, with a translation beside them."""
    eaf = Eaf()
    eaf.add_linked_file("file:///a.wav", mimetype="audio/x-wav", time_origin=origin_ms or None)
    eaf.add_linguistic_type("symbolic", "Symbolic_Association", timealignable=False)
    for number, (name, spans) in enumerate(tiers_of(turns)):
        times = [(round(start * 1000) - origin_ms, round(end * 1000) - origin_ms, text) for start, end, text in spans]
        if gestures:
            eaf.add_tier(f"body{number}", part=name)
            eaf.add_annotation(f"body{number}", *times[0][:2], "nod")
        parent = f"ref@{number}" if references else f"talk{number}"
        eaf.add_tier(parent, part=name)
        for index, (start, end, text) in enumerate(times):
            eaf.add_annotation(parent, start, end, f"a.{index:03}" if references else text)
        for child in ("ft", "tx") if references else ():
            eaf.add_tier(f"{child}@{number}", "symbolic", parent)
            for start, end, text in times:
                eaf.add_ref_annotation(
                    f"{child}@{number}", parent, (start + end) // 2, text if child == "tx" else "a b c"
                )
    return _saved(eaf.to_file)


def _text(pieces, between="\n\n"):
    return between.join(pieces).encode()


def _table(turns):
    return [("start", "end", "speaker", "text"), *turns]


def _cue(turn, decimal="."):
    return f"{clock(turn.start_s, decimal)} --> {clock(turn.end_s, decimal)}"


def _chat(turns):
    codes = {name: f"S{number:02}" for number, name in enumerate(dict.fromkeys(turn.speaker for turn in turns))}
    people = ", ".join(f"{code} {name}" for name, code in codes.items())
    lines = [f"*{codes[t.speaker]}:\t{t.text} \x15{round(t.start_s * 1000)}_{round(t.end_s * 1000)}\x15" for t in turns]
    return _text(["@UTF8", "@Begin", f"@Participants:\t{people}", *lines, "@End"], "\n")


def _whisper_cpp(turns):
    offsets = [{"from": round(turn.start_s * 1000), "to": round(turn.end_s * 1000)} for turn in turns]
    segments = [{"offsets": o, "text": f" {t.text}", "speaker": t.speaker} for o, t in zip(offsets, turns, strict=True)]
    return json.dumps({"transcription": segments}).encode()


def _teams(turns):
    return word(["Meeting Recording", *(f"{t.speaker}   {clock(t.start_s, '', 2)}\n{t.text}" for t in turns)])


TIMED = {
    "commas.csv": lambda turns: delimited(_table(turns)),
    "excel.csv": lambda turns: delimited(_table(turns), ";", "utf-8-sig"),
    "unicode.txt": lambda turns: delimited(_table(turns), "\t", "utf-16"),
    "a.xlsx": lambda turns: xlsx(_table(turns)),
    "table.docx": lambda turns: word(["Interview"], _table(turns)),
    "old_teams.docx": lambda turns: word(f"{_cue(t)}\n{t.speaker}\n{t.text}" for t in turns),
    "a.srt": lambda turns: _text(f"{n}\n{_cue(t, ',')}\n{t.speaker}: {t.text}" for n, t in enumerate(turns, 1)),
    "teams.vtt": lambda turns: _text(["WEBVTT", *(f"{_cue(t)}\n<v {t.speaker}>{escape(t.text)}</v>" for t in turns)]),
    "zoom.vtt": lambda turns: _text(["WEBVTT", *(f"{_cue(t, ',')}\n{t.speaker}: {escape(t.text)}" for t in turns)]),
    "printed.txt": lambda turns: _text((f"[{_cue(t)}]  {t.speaker}: {t.text}" for t in turns), "\n"),
    "whisperx.json": lambda turns: json.dumps([dict(zip(_table([])[0], t, strict=True)) for t in turns]).encode(),
    "whisper_cpp.json": _whisper_cpp,
    "long.TextGrid": lambda turns: textgrid(tiers_of(turns), start_s=-0.5),
    "short.TextGrid": lambda turns: textgrid(tiers_of(turns), "Save as short text file"),
    "binary.TextGrid": lambda turns: textgrid(tiers_of(turns), "Save as binary file"),
    "chronological.TextGrid": lambda turns: textgrid(tiers_of(turns), "Save as chronological text file"),
    "a.eaf": lambda turns: elan(turns, gestures=True, origin_ms=250),
    "toolbox.eaf": lambda turns: elan(turns, references=True),
    "a.cha": _chat,
}
STAMPED = {
    "otter.txt": lambda turns: _text(f"{t.speaker}  {clock(t.start_s, '', 2)}\n{t.text}" for t in turns),
    "pasted.txt": lambda turns: _text(f"{t.speaker} {clock(t.start_s, '', 2)}\n{t.text}" for t in turns),
    "rev.txt": lambda turns: _text(f"{t.speaker} ({clock(t.start_s, '')}):\n{t.text}" for t in turns),
    "trint.txt": lambda turns: _text(f"{t.speaker} [{clock(t.start_s, '')}] {t.text}" for t in turns),
    "zoom.txt": lambda turns: _text(f"[{t.speaker}] {clock(t.start_s, '')}\n{t.text}" for t in turns),
    "descript.txt": lambda turns: _text(f"[{clock(t.start_s, '')}] {t.speaker}: {t.text}" for t in turns),
    "transcribe.docx": lambda turns: word(f"{clock(t.start_s, '')} {t.speaker}\n{t.text}" for t in turns),
    "teams.docx": _teams,
}
UNTIMED = {
    "typed.txt": lambda turns: _text(f"{t.speaker}: {t.text}" for t in turns),
    "typed.docx": lambda turns: word(["Interview 7", "Date: today", *(f"{t.speaker}:\t{t.text}" for t in turns)]),
    "untimed.csv": lambda turns: delimited(row[2:] for row in _table(turns)),
}
