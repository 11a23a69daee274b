"""Subtitles, and Whisper's JSON."""

import html
import json
from pathlib import Path

import pysubs2
import webvtt

from vowelscope.common.errors import VowelscopeError
from vowelscope.inputs.text import read_text
from vowelscope.inputs.times import seconds
from vowelscope.inputs.transcripts.types import Transcript, Turn, with_names_from_text


def read_srt(path: Path) -> Transcript:
    cues = pysubs2.SSAFile.from_string(read_text(path), format_="srt")
    return _transcript(path, [Turn(cue.start / 1000, cue.end / 1000, None, cue.plaintext) for cue in cues])


def read_vtt(path: Path) -> Transcript:
    try:
        cues = webvtt.from_string(read_text(path).lstrip()).captions
    except (webvtt.errors.MalformedFileError, webvtt.errors.MalformedCaptionError) as error:
        raise VowelscopeError(f"{path.name} is not valid WebVTT; export the subtitles again.") from error
    turns = [Turn(seconds(c.start) or 0, seconds(c.end) or 0, c.voice, html.unescape(c.text)) for c in cues]
    return _transcript(path, turns)


def read_whisper(path: Path) -> Transcript:
    """As openai-whisper, faster-whisper and WhisperX write it."""
    try:
        content = json.loads(read_text(path), parse_constant=lambda _: None)  # NaN is no time
        segments = content["segments"] if isinstance(content, dict) else content
        turns = [
            Turn(float(s["start"]), float(s["end"]), str(s["speaker"]) if "speaker" in s else None, s["text"].strip())
            for s in segments
        ]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise VowelscopeError(
            f"{path.name} is not Whisper's JSON; it needs `segments`, each with `start`, `end` and `text`."
        ) from error
    return _transcript(path, turns)


def _transcript(path: Path, turns: list[Turn]) -> Transcript:
    return Transcript(path.name, with_names_from_text([turn for turn in turns if turn.text.strip()]))
