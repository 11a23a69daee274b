"""What the benchmarks run on. Without VOWELSCOPE_TEST_DATA, the demo's synthetic speech stands in."""

import json
import os
import shutil
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import date, timedelta
from itertools import count, islice
from pathlib import Path

import numpy as np
import pandas as pd
import soundfile

from vowelscope import Labels, Study
from vowelscope.audio.decoding import read_audio
from vowelscope.audio.fingerprint import Fingerprint
from vowelscope.audio.samples import RATE, decode
from vowelscope.common.locations import DEMO_STUDY
from vowelscope.study.filing import person_for
from vowelscope.study.store import Record

Files = tuple[Path, Path]
MANY_VISITS = 50
_FIRST_NUMBER = 1000  # the bundled models take 300 to 492 for people whom they trained on
FORMAT_1 = Path(__file__).parents[1] / "tests" / "data" / "format_1" / "study"


def interview(folder: Path, name: str = "901") -> Files:
    """901 lasts 13 minutes and 902 eight."""
    if data := os.environ.get("VOWELSCOPE_TEST_DATA"):
        source = Path(data).resolve() / "interviews" / f"{name}_P"
        return source / f"{name}_AUDIO.flac", source / f"{name}_TRANSCRIPT.csv"
    once = synthetic(folder, f"{name}-once", "synthetic-f2" if name == "901" else "synthetic-m3")
    return repeated(folder, name, once, 3 if name == "901" else 2)


def synthetic(folder: Path, name: str, recording: str, turns: slice = slice(None)) -> Files:
    demo = Study(DEMO_STUDY)
    rows = demo.load(recording).turns[turns]
    times = rows[["start_s", "end_s"]] - rows["start_s"].min()
    samples = np.zeros(round((times["end_s"].max() + 1) * RATE), np.float32)
    for start_s, clip in zip(times["start_s"], map(decode, demo.clips(recording, rows.index)), strict=True):
        samples[round(start_s * RATE) :][: len(clip)] = clip
    text = rows["text"].str.lower().str.replace(r"[^a-z ]", "", regex=True)
    table = pd.DataFrame(
        {"start_time": times["start_s"], "stop_time": times["end_s"], "speaker": rows["speaker"], "value": text}
    )
    return _write(folder, name, samples, table)


def repeated(folder: Path, name: str, files: Files, times: int) -> Files:
    audio, rows = read_audio(files[0]), pd.read_csv(files[1], sep="\t")
    copies = [rows.assign(**(rows[["start_time", "stop_time"]] + k * audio.duration_s)) for k in range(times)]
    return _write(folder, name, np.tile(audio.mixed(), times), pd.concat(copies))


def _write(folder: Path, name: str, samples: np.ndarray, rows: pd.DataFrame) -> Files:
    folder.mkdir(exist_ok=True)
    soundfile.write(folder / f"{name}.flac", samples, RATE)
    rows.to_csv(folder / f"{name}.csv", sep="\t", index=False)
    return folder / f"{name}.flac", folder / f"{name}.csv"


def large_study(folder: Path, recordings: int = 2000, tokens: int = 1500) -> Study:
    """The demo, and copies of its recordings with made-up labels, each with an interview's worth of vowel tokens.

    The person `many` has 50 visits. The others have one to three, and one in fifty has a last visit that is held.
    Each copy has its own fingerprint, and noise on its measures and scores.
    """
    study, rng = Study(shutil.copytree(DEMO_STUDY, folder)), np.random.default_rng(0)
    originals = study.register.all()
    with study.writing():
        for record in originals:
            analysis = study.load(record)
            vowels = analysis.vowels.sample(tokens, replace=True, random_state=0).sort_index()
            study.analyses.put(record, replace(analysis, vowels=vowels))
        copies = []
        for index, (original, labels) in enumerate(islice(_visits(originals, rng), recordings - len(originals))):
            name = f"copy-{_FIRST_NUMBER + index}"
            sound = Fingerprint(rng.uniform(140, 360), rng.bytes(16 * 48))
            provenance = replace(original.provenance, file=name, sound=sound)
            record = study.register.add(name, person_for(study, name, labels), labels, provenance, sound.duration_s)
            study.register.revise(record, provenance)
            copies.append((record.key, original.key))
    with _unguarded(folder) as connection:
        _copy_rows(connection, ("analyses", "scorings", "tables", "clips"), copies)
        _add_noise(connection, [key for key, _ in copies], rng)
    return study


def _visits(originals: list[Record], rng: np.random.Generator) -> Iterator[tuple[Record, Labels]]:
    for number in count():
        first = originals[number % len(originals)]
        same_voice = [record for record in originals if record.person == first.person]
        visits = [same_voice[k % len(same_voice)] for k in range(rng.integers(1, 4) if number else MANY_VISITS)]
        if number % 50 == 49:
            visits.append(next(record for record in originals if record.labels.sex != first.labels.sex))
        columns = {"site": str(rng.choice(["north", "south", "west"])), "age": str(rng.integers(18, 80))}
        for week, original in enumerate(visits):
            day = (date(2025, 1, 6) + timedelta(weeks=week)).isoformat()
            code = f"person-{_FIRST_NUMBER + number}" if number else "many"
            yield original, Labels(first.labels.sex, int(rng.integers(20)), code, day, columns)


def format_1_study(folder: Path, recordings: int = 2000) -> Path:
    """Copies of the tests' seven recordings of half a minute, each with its own length and draw of turns."""
    shutil.copytree(FORMAT_1, folder)
    rng = np.random.default_rng(0)
    with _unguarded(folder) as connection:
        originals = [row[0] for row in connection.execute("SELECT id FROM recordings")]
        copies = [
            (f"copy-{_FIRST_NUMBER + k}", originals[k % len(originals)]) for k in range(recordings - len(originals))
        ]
        clips = [row[0] for row in connection.execute("SELECT audio FROM clips")]
        _copy_rows(connection, ("recordings", "tables", "clips"), copies)
        for name, _ in copies:
            connection.execute(
                """UPDATE recordings SET fingerprint = id, labels = json_set(labels, '$.person', id, '$.phq', :phq),
                details = json_set(details, '$.duration_s', :s), overview = json_set(overview, '$.duration_s', :s)
                WHERE id = :name""",
                {"name": name, "phq": int(rng.integers(20)), "s": rng.uniform(35, 90)},
            )
            shuffled = [(clips[index], name, turn) for turn, index in enumerate(rng.choice(len(clips), 10))]
            connection.executemany("UPDATE clips SET audio = ? WHERE recording = ? AND turn = ?", shuffled)
    return folder


@contextmanager
def _unguarded(folder: Path) -> Iterator[sqlite3.Connection]:
    """Copying rows takes seconds, where storing each analysis would take minutes."""
    with closing(sqlite3.connect(folder / "study.sqlite")) as connection, connection:
        connection.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
        yield connection


def _copy_rows(connection: sqlite3.Connection, tables: Sequence[str], copies: Sequence[tuple[str, str]]) -> None:
    """For each new key and its original's. Recording by recording, so that they lie in the file as a study's do."""
    statements = []
    for table in tables:
        key, *columns = (row[1] for row in connection.execute(f"PRAGMA table_info({table})"))
        statements.append(f"INSERT INTO {table} SELECT ?, {', '.join(columns)} FROM {table} WHERE {key} = ?")
    for keys in copies:
        for statement in statements:
            connection.execute(statement, keys)


def _add_noise(connection: sqlite3.Connection, keys: Sequence[str], rng: np.random.Generator) -> None:
    for key in keys:
        stored = connection.execute("SELECT overview, details FROM analyses WHERE recording = ?", [key]).fetchone()
        overview, details = map(json.loads, stored)
        for name, (value, *rest) in overview["measures"].items():
            overview["measures"][name] = [value and value * rng.normal(1, 0.03), *rest]
        texts = [json.dumps(overview), json.dumps(details | {"measures": overview["measures"]})]
        connection.execute("UPDATE analyses SET overview = ?, details = ? WHERE recording = ?", [*texts, key])

        scorings = connection.execute("SELECT rowid, details FROM scorings WHERE recording = ?", [key]).fetchall()
        for row, text in scorings:
            scoring, factor = json.loads(text), rng.uniform(0.9, 1)
            for n, (value, by_seed, baseline) in scoring["scores"].items():
                scoring["scores"][n] = [value * factor, [seed * factor for seed in by_seed], baseline]
            connection.execute("UPDATE scorings SET details = ? WHERE rowid = ?", [json.dumps(scoring), row])
