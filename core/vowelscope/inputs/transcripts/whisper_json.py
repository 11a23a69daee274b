"""The JSON of Whisper and its ports: faster-whisper, WhisperX, whisper.cpp and the transformers pipeline."""

import json
import math
from collections import defaultdict
from typing import Any

from vowelscope.common.errors import VowelscopeError
from vowelscope.inputs.files import UserFile
from vowelscope.inputs.phonetics import Span
from vowelscope.inputs.transcripts.speaker_names import with_names_from_text
from vowelscope.inputs.transcripts.types import Transcript, Turn

type _Entry = dict[str, Any]  # a segment, a word or a token, as the file has it

_SEGMENT_LISTS = ("segments", "transcription", "chunks")
_NO_SPEAKER = (None, "", "?", "UNKNOWN")


def read_whisper(file: UserFile) -> Transcript:
    try:
        content = json.loads(file.text, parse_constant=lambda _: None)  # NaN is no time
        if isinstance(content, list):
            content = {"segments": content}
        segments = next(content[name] for name in _SEGMENT_LISTS if name in content)
        turns = [_turn(file, number, segment) for number, segment in enumerate(segments, 1)]
        words = _words(content, segments)
    except json.JSONDecodeError as error:
        raise VowelscopeError(f"Line {error.lineno} of {file.name} is not valid JSON; export it again.") from error
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, StopIteration) as error:
        raise VowelscopeError(
            f"{file.name} is not Whisper's JSON; it needs `segments`, each with `start`, `end` and `text`."
        ) from error
    return Transcript(file.name, with_names_from_text([turn for turn in turns if turn.text]), words=words)


def _turn(file: UserFile, number: int, segment: _Entry) -> Turn:
    text = segment["text"] or ""
    try:
        start_s, end_s = _times(segment)
    except (ValueError, LookupError, TypeError) as error:
        raise VowelscopeError(
            f"Segment {number} of {file.name} lacks a number as its start or end; give it both, or delete it."
        ) from error
    return Turn(start_s, end_s, _speaker(segment), text.strip())


def _times(entry: _Entry) -> tuple[float, float]:
    if "offsets" in entry:  # whisper.cpp counts milliseconds
        return entry["offsets"]["from"] / 1000, entry["offsets"]["to"] / 1000
    if "timestamp" in entry:  # transformers leaves the last end open
        start, end = entry["timestamp"]
        return float(start), math.inf if end is None else float(end)
    return float(entry["start"]), float(entry["end"])


def _speaker(entry: _Entry) -> str | None:
    return None if entry.get("speaker") in _NO_SPEAKER else str(entry["speaker"])


def _words(content: _Entry, segments: list[_Entry]) -> dict[str | None, list[Span]]:
    """By the speaker of their segment."""
    words: dict[str | None, list[Span]] = defaultdict(list)
    for segment in segments:
        words[_speaker(segment)] += _timed_words(segment) or _joined_tokens(segment)
    if not any(words.values()):  # OpenAI's service lists the words apart from the segments
        words[None] = _timed_words(content)
    return {speaker: spans for speaker, spans in words.items() if spans}


def _timed_words(entry: _Entry) -> list[Span]:
    """WhisperX gives no times to a word that it could not align."""
    timed = [word for word in entry.get("words") or () if None not in (word.get("start"), word.get("end"))]
    return [Span((word.get("word") or word.get("text", "")).strip(), *_times(word)) for word in timed]


def _joined_tokens(segment: _Entry) -> list[Span]:
    """whisper.cpp times pieces of words. A piece that begins a word begins with a space."""
    words: list[Span] = []
    for token in segment.get("tokens") or ():
        if not isinstance(token, dict) or "offsets" not in token or token["text"].startswith("[_"):
            continue
        piece = token["text"]
        start_s, end_s = _times(token)
        if piece.startswith(" ") or not words:
            words.append(Span(piece.strip(), start_s, end_s))
        else:
            is_punctuation = not any(map(str.isalnum, piece))
            words[-1] = Span(words[-1].label + piece, words[-1].start_s, words[-1].end_s if is_punctuation else end_s)
    return words
