"""Subtitles: SRT and WebVTT."""

import re
from pathlib import Path

import pysubs2
import webvtt

from vowelscope.common.errors import VowelscopeError
from vowelscope.inputs.text import read_text
from vowelscope.inputs.transcripts.types import Transcript, Turn, with_names_from_text

_BEFORE_A_VOICE = re.compile(r"(?=<v[ \t.])")
_CUE_TIMES = re.compile(r"^[ \t]*([\d:.,]+)[ \t]*-->[ \t]*([\d:.,]+)", re.MULTILINE)


def read_srt(path: Path) -> Transcript:
    cues = pysubs2.SSAFile.from_string(read_text(path), format_="srt")
    return _transcript(path, [Turn(cue.start / 1000, cue.end / 1000, None, cue.plaintext) for cue in cues])


def read_vtt(path: Path) -> Transcript:
    # Files converted from SRT keep its decimal commas.
    text = _CUE_TIMES.sub(lambda times: f"{times[1]} --> {times[2]}".replace(",", "."), read_text(path))
    try:
        subtitles = webvtt.from_string(text.lstrip())
    except (webvtt.errors.MalformedFileError, webvtt.errors.MalformedCaptionError) as error:
        raise VowelscopeError(f"{path.name} is not valid WebVTT; export the subtitles again.") from error
    for issue in subtitles.parse_issues:
        if any("->" in line for line in issue.lines):
            raise VowelscopeError(
                f"Line {issue.line} of {path.name} begins a cue whose times cannot be read; "
                "write them as 00:01:15.500 --> 00:01:18.000."
            )
    return _transcript(path, [turn for cue in subtitles.captions for turn in _voices(cue)])


def _voices(cue: webvtt.Caption) -> list[Turn]:
    """A turn for each voice in the cue. All have the cue's times: the file does not say where one voice ends."""
    turns: list[Turn] = []
    for part in _BEFORE_A_VOICE.split(cue.raw_text):
        span = webvtt.Caption(cue.start, cue.end, part.strip())
        if turns and turns[-1].speaker == span.voice:
            turns[-1] = turns[-1]._replace(text=f"{turns[-1].text} {span.text}")
        elif any(map(str.isalnum, span.text)):
            turns.append(Turn(cue.start_in_milliseconds / 1000, cue.end_in_milliseconds / 1000, span.voice, span.text))
    return turns


def _transcript(path: Path, turns: list[Turn]) -> Transcript:
    return Transcript(path.name, with_names_from_text([turn for turn in turns if turn.text.strip()]))
