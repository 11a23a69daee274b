"""Builds the demo study: synthetic interviews, saved as files and analysed like any others."""

import shutil
import tempfile
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import soundfile
from joblib import Memory

from vowelscope.analysis.settings import Settings
from vowelscope.audio.samples import RATE
from vowelscope.common.locations import DEMO_STUDY, cache_folder
from vowelscope.common.progress import Progress, part
from vowelscope.explain.voice_change import VoiceChange
from vowelscope.rebuild.synthetic_speech import Delivery, synthesise_interview
from vowelscope.study.batch import analyze_files
from vowelscope.study.store import Study
from vowelscope.study.store.database import FILE

_CENTRALISATION = {"f": 0.45, "m": 0.55}  # the male voice takes more to move
_DATES = ("2026-01-12", "2026-03-09", "2026-05-04")


class _Speaker(NamedTuple):
    name: str
    pitch_semitones: float
    tract_length: float
    slowness: float
    flat_visits: tuple[bool, ...]  # the first also sets the vowel space, which stays as it is


_SPEAKERS = (
    _Speaker("f1", -1.5, 1.00, 0.93, (True, True, False)), _Speaker("f2", 0.5, 0.97, 0.88, (False,)),
    _Speaker("f3", -3.5, 1.04, 0.98, (True,)), _Speaker("f4", -2.5, 1.02, 0.95, (False,)),
    _Speaker("f5", 0.0, 0.98, 0.90, (True,)), _Speaker("f6", -4.0, 1.05, 0.92, (False,)),
    _Speaker("m1", 0.0, 1.00, 0.88, (False, True, False)), _Speaker("m2", -1.0, 1.03, 0.90, (True,)),
    _Speaker("m3", 2.5, 0.96, 0.84, (False,)), _Speaker("m4", 1.5, 0.98, 0.86, (True,)),
    _Speaker("m5", -1.5, 1.04, 0.92, (False,)), _Speaker("m6", 3.0, 0.97, 0.88, (True,)),
)  # fmt: skip


def rebuild_demo(progress: Progress) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        corpus, labels, study = Path(scratch) / "corpus", Path(scratch) / "labels.csv", Study(Path(scratch) / "study")
        corpus.mkdir()
        _write_corpus(corpus, part(progress, 0, 2)).to_csv(labels, index=False)
        settings = Settings(codec="opus")
        for outcome in analyze_files(
            [corpus], study, label_tables=[labels], settings=settings, progress=part(progress, 1, 2)
        ):
            if outcome.error:
                raise outcome.error
        for record in study.register.all():
            study.register.forget_sources(record)
        DEMO_STUDY.mkdir(exist_ok=True)
        shutil.copyfile(study.folder / FILE, DEMO_STUDY / FILE)


def _write_corpus(folder: Path, progress: Progress) -> pd.DataFrame:
    synthesise = Memory(cache_folder() / "rebuild", verbose=0).cache(synthesise_interview)
    visits = [(speaker, visit, flat) for speaker in _SPEAKERS for visit, flat in enumerate(speaker.flat_visits)]
    rows = []
    for seed, (speaker, visit, flat) in enumerate(visits):
        progress("Synthesising speech", seed / len(visits))
        person, sex = f"synthetic-{speaker.name}", "female" if speaker.name[0] == "f" else "male"
        recording = f"{person}-visit{visit + 1}" if len(speaker.flat_visits) > 1 else person
        samples, turns = synthesise(sex, _delivery(speaker, flat), seed)
        soundfile.write(folder / f"{recording}.wav", samples, RATE)
        pd.DataFrame(turns).round(3).to_csv(folder / f"{recording}.csv", index=False)
        rows.append(
            {
                "id": recording,
                "person": person,
                "sex": sex,
                "date": _DATES[visit],
                "style": "flat" if flat else "lively",
            }
        )
    return pd.DataFrame(rows)


def _delivery(speaker: _Speaker, flat: bool) -> Delivery:
    voice = VoiceChange(speaker.pitch_semitones, 0.5 if flat else 1.05, speaker.tract_length)
    pause_s, latency_s = (0.95, 1.6) if flat else (0.45, 0.7)
    centralisation = _CENTRALISATION[speaker.name[0]] * speaker.flat_visits[0]
    return Delivery(voice, speaker.slowness * (1.3 if flat else 1), pause_s, latency_s, centralisation)
