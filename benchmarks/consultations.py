"""Synthetic consultations: PriMock57's turns, spoken by Piper at their true times, on one microphone in a room."""

import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import onnxruntime

from benchmarks.interviews import INTERVIEWER, PARTICIPANT, Case, in_one_room
from vowelscope.explain.voice_change import VoiceChange, change_voice
from vowelscope.inputs.transcripts import Turn, read_transcript
from vowelscope.rebuild.synthetic_speech import piper_voice, say

CACHE = Path(tempfile.gettempdir()) / "vowelscope-consultations"
OPENING_S = 150
_ROLES = {"doctor": INTERVIEWER, "patient": PARTICIPANT}
_AS_A_MAN = VoiceChange(pitch_semitones=-9, tract_length=1.16)
_LETTERS_PER_S = 15  # of Piper at its own pace


def consultation_names(data: Path) -> list[str]:
    files = sorted((data / "consultations").glob("*_doctor.TextGrid"))
    return [file.stem.removesuffix("_doctor") for file in files]


def true_turns(data: Path, name: str) -> list[Turn]:
    """Both people's turns in order, without the transcribers' tags."""
    turns = []
    for role, speaker in _ROLES.items():
        for turn in read_transcript(data / "consultations" / f"{name}_{role}.TextGrid").turns:
            text = " ".join(re.sub(r"<[^>]*>", " ", turn.text).split())
            if re.search(r"\w", text):
                turns.append(turn._replace(speaker=speaker, text=text))
    return sorted(turns)


def spoken_turns(data: Path, name: str) -> list[tuple[Turn, np.ndarray]]:
    """The opening turns with their sound. The doctor is the woman in every other consultation."""
    turns = [turn for turn in true_turns(data, name) if turn.start_s < OPENING_S]
    file = CACHE / f"{name}.npz"
    if not file.exists():
        woman = INTERVIEWER if consultation_names(data).index(name) % 2 else PARTICIPANT
        onnxruntime.set_seed(0)
        clips = [_spoken(turn, "female" if turn.speaker == woman else "male") for turn in turns]
        CACHE.mkdir(exist_ok=True)
        np.savez(file, *clips)
    return list(zip(turns, np.load(file).values(), strict=True))


def _spoken(turn: Turn, sex: str) -> np.ndarray:
    """As near the turn's true length as still sounds natural."""
    slowness = (turn.end_s - turn.start_s) * _LETTERS_PER_S / len(turn.text)
    return say(piper_voice(sex, 0), turn.text, float(np.clip(slowness, 0.8, 1.1)))


def consultations(data: Path, names: list[str]) -> Iterator[Case]:
    """In every third, the woman's voice is lowered to a man's. The levels differ by up to 6 dB."""
    for name in names:
        index = consultation_names(data).index(name)
        rng = np.random.default_rng(index)
        woman = INTERVIEWER if index % 2 else PARTICIPANT
        said = spoken_turns(data, name)
        if index % 3 == 2:
            said = [(turn, change_voice(clip, _AS_A_MAN) if turn.speaker == woman else clip) for turn, clip in said]
        yield in_one_room(name, said, rng)
