"""What the benchmarks run on. Without VOWELSCOPE_TEST_DATA, the demo's synthetic speech stands in."""

import os
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import soundfile

from vowelscope import Labels, Study
from vowelscope.audio.decoding import read_audio
from vowelscope.audio.samples import RATE, decode
from vowelscope.common.locations import DEMO_STUDY
from vowelscope.study.filing import person_for

Files = tuple[Path, Path]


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
    """Copies of the demo's recordings with made-up labels, each with an interview's worth of vowel tokens."""
    study, rng = Study(shutil.copytree(DEMO_STUDY, folder)), np.random.default_rng(0)
    originals = study.register.all()
    analyses = [study.load(record) for record in originals]
    analyses = [replace(one, vowels=one.vowels.sample(tokens, replace=True, random_state=0)) for one in analyses]
    with study.writing():
        for index in range(recordings - len(originals)):
            original, analysis = originals[index % len(originals)], analyses[index % len(originals)]
            name = f"copy-{index:04}"
            labels = Labels(original.labels.sex, int(rng.integers(20)), f"{original.labels.sex}-{index // 2}")
            provenance = replace(original.provenance, file=name)
            record = study.register.add(name, person_for(study, name, labels), labels, provenance, analysis.duration_s)
            clips = study.clips(original) if index < len(originals) else ()
            study.analyses.put(record, replace(analysis, clips=clips))
    return study
