"""Who is in the demo, and how each visit is spoken. Every voice is synthetic, and every date and score is made up."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import soundfile
from joblib import Memory

from vowelscope.audio.samples import RATE
from vowelscope.common.locations import cache_folder
from vowelscope.common.progress import Progress
from vowelscope.explain.voice_change import VoiceChange
from vowelscope.rebuild.channels import CHANNELS
from vowelscope.rebuild.synthetic_speech import Delivery, synthesise_interview

_CENTRALISATION = {"female": 0.45, "male": 0.55}  # the male voice takes more to move
_QUESTIONS_IN_A_SERIES = 12


class _Visit(NamedTuple):
    flatness: float  # 0 is lively; 1 is slow and monotone, with long pauses
    date: str = "2026-01-12"
    phq: int | None = None
    channel: str | None = None


class _Speaker(NamedTuple):
    name: str
    seed: int  # of the first visit
    pitch_semitones: float
    tract_length: float
    slowness: float
    visits: tuple[_Visit, ...]  # the first also sets the vowel space, which stays as it is

    @property
    def sex(self) -> str:
        return "female" if self.name.startswith("f") else "male"


_LIVELY = (_Visit(0),)
_FLAT = (_Visit(1),)
_RECOVERING = (
    _Visit(1.0, "2026-01-12", phq=19),
    _Visit(1.0, "2026-01-26", phq=18),
    _Visit(0.8, "2026-02-16", phq=15),
    _Visit(0.4, "2026-03-16", phq=9),
    _Visit(0.15, "2026-04-13", phq=6),
    _Visit(0.0, "2026-05-25", phq=3),
)
_STEADY = (
    _Visit(0, "2026-01-14", phq=7),
    _Visit(0, "2026-02-04", phq=6),
    _Visit(0, "2026-02-25", phq=8),
    _Visit(0, "2026-03-25", phq=7, channel="thin microphone"),
    _Visit(0, "2026-04-22", phq=6),
    _Visit(0, "2026-05-20", phq=7),
)
_SPEAKERS = (
    _Speaker("f1", 100, -1.5, 1.00, 0.93, _RECOVERING),
    _Speaker("f2", 3, 0.5, 0.97, 0.88, _LIVELY),
    _Speaker("f3", 4, -3.5, 1.04, 0.98, _FLAT),
    _Speaker("f4", 5, -2.5, 1.02, 0.95, _LIVELY),
    _Speaker("f5", 6, 0.0, 0.98, 0.90, _FLAT),
    _Speaker("f6", 7, -4.0, 1.05, 0.92, _LIVELY),
    _Speaker("m1", 200, 0.0, 1.00, 0.88, _STEADY),
    _Speaker("m2", 11, -1.0, 1.03, 0.90, _FLAT),
    _Speaker("m3", 12, 2.5, 0.96, 0.84, _LIVELY),
    _Speaker("m4", 13, 1.5, 0.98, 0.86, _FLAT),
    _Speaker("m5", 14, -1.5, 1.04, 0.92, _LIVELY),
    _Speaker("m6", 15, 3.0, 0.97, 0.88, _FLAT),
)
EVENTS = (
    ("synthetic-f1", "2026-01-15", "Treatment begins"),
    ("synthetic-f1", "2026-02-20", "Dose raised"),
)


def write_corpus(folder: Path, progress: Progress) -> pd.DataFrame:
    """Writes a sound file and a transcript for each visit, and returns their label table."""
    visits = [(speaker, index) for speaker in _SPEAKERS for index in range(len(speaker.visits))]
    rows = []
    for done, (speaker, index) in enumerate(visits):
        progress("Synthesising speech", done / len(visits))
        rows.append(_write_visit(folder, speaker, index))
    return pd.DataFrame(rows).astype({"phq": "Int64"})


def _write_visit(folder: Path, speaker: _Speaker, index: int) -> dict[str, object]:
    visit = speaker.visits[index]
    person = f"synthetic-{speaker.name}"
    in_series = len(speaker.visits) > 1
    recording = f"{person}-visit{index + 1}" if in_series else person
    seed = speaker.seed + index

    synthesise = Memory(cache_folder() / "rebuild", verbose=0).cache(synthesise_interview)
    questions = _QUESTIONS_IN_A_SERIES if in_series else None
    samples, turns = synthesise(speaker.sex, _delivery(speaker, visit.flatness), seed, questions)
    if visit.channel:
        samples = CHANNELS[visit.channel](samples, np.random.default_rng(seed))
    soundfile.write(folder / f"{recording}.wav", samples, RATE)
    pd.DataFrame(turns).round(3).to_csv(folder / f"{recording}.csv", index=False)
    return {
        "id": recording,
        "person": person,
        "sex": speaker.sex,
        "date": visit.date,
        "phq": visit.phq,
        "style": "flat" if visit.flatness > 0.5 else "lively",
    }


def _delivery(speaker: _Speaker, flatness: float) -> Delivery:
    def between(lively: float, flat: float) -> float:
        return lively + flatness * (flat - lively)

    return Delivery(
        voice=VoiceChange(speaker.pitch_semitones, between(1.05, 0.5), speaker.tract_length),
        slowness=speaker.slowness * between(1, 1.3),
        pause_s=between(0.45, 0.95),
        latency_s=between(0.7, 1.6),
        centralisation=_CENTRALISATION[speaker.sex] * speaker.visits[0].flatness,
    )
