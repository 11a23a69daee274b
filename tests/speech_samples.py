"""Speech for the tests: a real reader, and interviews put together from the demo's synthetic clips."""

from pathlib import Path

import av
import numpy as np
import pandas as pd
import soundfile
import soxr

import vowelscope
from vowelscope.audio.samples import RATE, decode
from vowelscope.common.locations import DEMO_STUDY

AUDIO = Path(__file__).parent / "data" / "reader.flac"
TRANSCRIPT = AUDIO.with_suffix(".csv")
SAMPLES = soundfile.read(AUDIO, dtype="float32")[0]
ROWS = pd.read_csv(TRANSCRIPT, sep="\t").to_numpy().tolist()


def interview(recording="synthetic-m3", turns=20, folder=DEMO_STUDY):
    demo = vowelscope.Study(folder)
    table = demo.load(recording).turns[:turns]
    samples = np.random.default_rng(0).normal(0, 2e-4, round((table["end_s"].max() + 1) * RATE)).astype(np.float32)
    for start_s, clip in zip(table["start_s"], map(decode, demo.clips(recording, table.index)), strict=True):
        samples[round(start_s * RATE) :][: len(clip)] = clip
    return samples, table


def write_interview(folder, name, recording="synthetic-m3", turns=20):
    samples, table = interview(recording, turns)
    folder.mkdir(parents=True, exist_ok=True)
    soundfile.write(folder / f"{name}.wav", samples, RATE)
    table.to_csv(folder / f"{name}.csv", index=False)
    return folder / f"{name}.wav", folder / f"{name}.csv"


def write_compressed(path, samples, codec, rate=48_000):
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, rate, layout="mono")
        frame = av.AudioFrame.from_ndarray(soxr.resample(samples, RATE, rate)[None], "flt", "mono")
        frame.sample_rate, frame.pts = rate, 0
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return path
