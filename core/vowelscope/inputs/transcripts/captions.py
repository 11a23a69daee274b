"""Subtitles: SRT and WebVTT."""

import re

import pysubs2
import webvtt
from pysubs2.formats.subrip import SubripFormat

from vowelscope.common.errors import VowelscopeError
from vowelscope.inputs.files import UserFile
from vowelscope.inputs.transcripts.speaker_names import with_names_from_text
from vowelscope.inputs.transcripts.types import Transcript, Turn

_BEFORE_A_VOICE = re.compile(r"(?=<v[ \t.])")
_CUE_TIMES = re.compile(r"^[ \t]*([\d:.,]+)[ \t]*-->[ \t]*([\d:.,]+)", re.MULTILINE)


def read_srt(file: UserFile) -> Transcript:
    for number, line in enumerate(file.text.splitlines(), 1):
        is_cue = re.match(r"\s*\d.*-->", line)
        if is_cue and len(SubripFormat.TIMESTAMP.findall(line)) != 2:  # its words would join the cue before
            raise _unreadable_cue(file, number)
    cues = pysubs2.SSAFile.from_string(file.text, format_="srt")
    return _transcript(file, [Turn(cue.start / 1000, cue.end / 1000, None, cue.plaintext) for cue in cues])


def read_vtt(file: UserFile) -> Transcript:
    # Files converted from SRT keep its decimal commas.
    text = _CUE_TIMES.sub(lambda times: f"{times[1]} --> {times[2]}".replace(",", "."), file.text)
    try:
        subtitles = webvtt.from_string(text.lstrip())
    except (webvtt.errors.MalformedFileError, webvtt.errors.MalformedCaptionError) as error:
        raise VowelscopeError(f"{file.name} is not valid WebVTT; export the subtitles again.") from error
    for issue in subtitles.parse_issues:
        if any("->" in line for line in issue.lines):
            raise _unreadable_cue(file, issue.line)
    return _transcript(file, [turn for cue in subtitles.captions for turn in _voices(cue)])


def _unreadable_cue(file: UserFile, line: int) -> VowelscopeError:
    return VowelscopeError(
        f"The cue at line {line} of {file.name} has times that cannot be read; "
        "write them as 00:01:15.500 --> 00:01:18.000."
    )


def _voices(cue: webvtt.Caption) -> list[Turn]:
    """A turn for each voice tag in the cue. All have the cue's times: the file does not say where one voice ends."""
    turns: list[Turn] = []
    for part in _BEFORE_A_VOICE.split(cue.raw_text):
        span = webvtt.Caption(cue.start, cue.end, part.strip())
        if any(map(str.isalnum, span.text)):
            turns.append(Turn(cue.start_in_milliseconds / 1000, cue.end_in_milliseconds / 1000, span.voice, span.text))
    return turns


def _transcript(file: UserFile, turns: list[Turn]) -> Transcript:
    return Transcript(file.name, with_names_from_text([turn for turn in turns if turn.text.strip()]))
