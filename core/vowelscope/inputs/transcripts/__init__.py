"""Transcripts in any of the usual formats. Each format's library is imported when its turn comes."""

import os
import re
from dataclasses import replace
from pathlib import Path
from typing import IO, TYPE_CHECKING

from vowelscope.common.errors import VowelscopeError
from vowelscope.inputs.files import UserFile
from vowelscope.inputs.tables import TABLE_SUFFIXES, column_key, table_from_rows
from vowelscope.inputs.transcripts import table
from vowelscope.inputs.transcripts.running_text import read_running_text
from vowelscope.inputs.transcripts.types import Transcript, Turn
from vowelscope.inputs.transcripts.whisper_json import read_whisper
from vowelscope.inputs.workbooks import cell_text

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["Transcript", "TranscriptSource", "Turn", "read_transcript"]

type TranscriptSource = str | os.PathLike[str] | bytes | IO[bytes] | IO[str] | pd.DataFrame

_PLAIN_SUFFIXES = ("", ".txt", ".lab", ".text", ".md", ".sbv")
_BEGINNINGS = {  # of formats that were saved as plain text, or come without a name
    ".vtt": r"WEBVTT",
    ".srt": r"\d+\s+[\d:,.]+ *-->",
    ".textgrid": r'File type = "ooTextFile|"Praat chronological TextGrid',
    ".cha": r"@(UTF8|Begin)",
    ".eaf": r"<\?xml|<ANNOTATION_DOCUMENT",
    ".json": r'(\[\s*)?\{\s*"',
}


def read_transcript(source: TranscriptSource | UserFile, *, recording: str = "") -> Transcript:
    """Takes a path, a file object, a file's bytes, or a DataFrame with the columns of a table.

    `recording` is the audio file's name, which ELAN's files may need. Raises VowelscopeError for what cannot be read.
    """
    if isinstance(source, UserFile):
        transcript = _read_file(source, recording)
    elif isinstance(source, str | os.PathLike):
        transcript = _read_file(UserFile.read(Path(source)), recording)
    elif hasattr(source, "itertuples"):
        transcript = _read_frame(source)
    else:
        transcript = _read_file(UserFile.held(source, "The transcript"), recording)
    return _tidied(transcript)


def _read_file(file: UserFile, recording: str) -> Transcript:
    match _format(file):
        case ".textgrid":
            from vowelscope.inputs.transcripts.textgrid import read_textgrid

            return read_textgrid(file)
        case ".eaf":
            from vowelscope.inputs.transcripts.elan import read_elan

            return read_elan(file, recording)
        case ".srt" | ".vtt" as suffix:
            from vowelscope.inputs.transcripts.captions import read_srt, read_vtt

            return read_srt(file) if suffix == ".srt" else read_vtt(file)
        case ".cha":
            from vowelscope.inputs.transcripts.chat import read_chat

            return read_chat(file)
        case ".docx":
            from vowelscope.inputs.transcripts.word import as_text_file

            text = as_text_file(file)
            return table.read_table(text) or read_running_text(text)
        case ".json":
            return read_whisper(file)
        case _:
            return _read_table_or_text(file)


def _format(file: UserFile) -> str:
    if file.content.startswith(b"ooBinaryFile"):
        return ".textgrid"
    if file.suffix not in _PLAIN_SUFFIXES:
        return file.suffix
    return next((suffix for suffix, start in _BEGINNINGS.items() if re.match(rf"\s*(?:{start})", file.text)), "")


def _read_table_or_text(file: UserFile) -> Transcript:
    unknown = VowelscopeError(
        f"{file.name} is not a kind of transcript that Vowelscope reads; save it as DOCX, text or CSV."
    )
    if file.suffix in (".doc", ".odt", ".pdf", ".rtf", ".pages"):
        raise unknown
    if transcript := table.read_table(file):
        return transcript
    if file.suffix in TABLE_SUFFIXES:
        raise _no_header(file.name)
    if file.suffix not in _PLAIN_SUFFIXES:
        raise unknown
    return read_running_text(file)


def _read_frame(frame: pd.DataFrame) -> Transcript:
    if any(frame.index.names):
        frame = frame.reset_index()
    header = [str(title) for title in frame.columns]
    if not table.has_header(header):
        raise _no_header("The transcript")
    cells = frame.astype(object).where(frame.notna(), None).itertuples(index=False)
    rows = [header, *([cell_text(cell) for cell in row] for row in cells)]
    found = table_from_rows("The transcript", enumerate(rows), table.header_rating)
    return table.from_table(found) if found else Transcript("The transcript", [])


def _no_header(name: str) -> VowelscopeError:
    return VowelscopeError(
        f"{name} has no header that Vowelscope knows; name the columns start, end, speaker and text."
    )


def _tidied(transcript: Transcript) -> Transcript:
    """In order of time, with single spaces, and with one spelling of each name."""
    if not transcript.turns:
        raise VowelscopeError(f"{transcript.name} holds no utterances; export it again, or leave it out.")
    spellings: dict[str, str] = {}

    def spelt(name: str | None) -> str | None:
        name = (name or "").strip().rstrip(".:")
        return spellings.setdefault(column_key(name) or name, name) or None

    turns = [turn._replace(speaker=spelt(turn.speaker), text=" ".join(turn.text.split())) for turn in transcript.turns]
    return replace(
        transcript,
        turns=sorted(turns, key=lambda turn: turn.start_s),
        words={spelt(name): spans for name, spans in transcript.words.items()},
        phones={spelt(name): spans for name, spans in transcript.phones.items()},
    )
