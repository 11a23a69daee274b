"""Transcripts in any of the usual formats."""

import re
from dataclasses import replace
from pathlib import Path

from vowelscope.common.errors import VowelscopeError
from vowelscope.inputs.tables import TABLE_SUFFIXES, column_key
from vowelscope.inputs.text import read_text
from vowelscope.inputs.transcripts import captions, table, tiers, whisper_json
from vowelscope.inputs.transcripts.types import Transcript, Turn, with_names_from_text

__all__ = ["Transcript", "Turn", "read_transcript"]

_READERS = {
    ".textgrid": tiers.read_textgrid,
    ".eaf": tiers.read_elan,
    ".srt": captions.read_srt,
    ".vtt": captions.read_vtt,
    ".json": whisper_json.read_whisper,
}


def read_transcript(path: Path) -> Transcript:
    transcript = _READERS.get(path.suffix.lower(), _read_table_or_text)(path)
    spellings: dict[str, str] = {}
    turns = [
        turn._replace(
            text=" ".join(turn.text.split()),
            speaker=spellings.setdefault(column_key(turn.speaker), turn.speaker.rstrip(".:")) if turn.speaker else None,
        )
        for turn in transcript.turns
    ]
    if not turns:
        raise VowelscopeError(f"{path.name} holds no utterances; export it again, or leave it out.")
    return replace(transcript, turns=sorted(turns, key=lambda turn: turn.start_s))


def _read_table_or_text(path: Path) -> Transcript:
    if transcript := table.read_timed_table(path) or table.read_untimed_table(path):
        return transcript
    if path.suffix.lower() in TABLE_SUFFIXES:
        raise VowelscopeError(
            f"{path.name} has no header that Vowelscope knows; name the columns start, end, speaker and text."
        )
    if path.suffix.lower() not in ("", ".txt", ".lab", ".text", ".md"):
        raise VowelscopeError(f"{path.name} is not a kind of transcript that Vowelscope reads; save it as text or CSV.")
    lines = [re.sub(r"^\W?\d+:\d\d[\d:.,]*\W?\s+", "", line.strip()) for line in read_text(path).splitlines()]
    return Transcript(path.name, with_names_from_text([Turn(0, 0, None, line) for line in lines if line]), timed=False)
