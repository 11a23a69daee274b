"""Corpora with a known answer, made from public recordings."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import soundfile
from scipy import signal

from vowelscope.audio.decoding import read_audio
from vowelscope.audio.samples import RATE
from vowelscope.explain.voice_change import VoiceChange, change_voice
from vowelscope.speech.activity import find_speech

READERS_PER_SEX = 36
_SHORTEST_S = 12
_SLOW_PACE = 0.8
_USUAL_PACE = 0.9999  # not 1, so that these too are resynthesised, and its traces tell nothing
_LOW_PASS_HZ = 4000
_KIDS, _DOGS = "Kids are talking by the door", "Dogs are sitting by the door"
_ACTED_SENTENCES = [_KIDS, _KIDS, _DOGS, _DOGS] * 2


def slowed_readers(data: Path, folder: Path, seed: int = 0) -> None:
    """A random half of the readers is slowed by 20%."""
    readers = _readers(data, seed)
    for reader in readers.itertuples():
        pace = _SLOW_PACE if reader.chosen else _USUAL_PACE
        samples = change_voice(read_audio(reader.path).mixed(), VoiceChange(pace=pace))
        _write(folder, reader.id, samples, find_speech(samples))
    labels = readers.assign(group=np.where(readers["chosen"], "slowed", "normal"))
    labels[["id", "sex", "group"]].to_csv(folder.with_suffix(".csv"), index=False)


def two_sites(data: Path, folder: Path, seed: int = 1) -> None:
    """Half the readers are low-passed, as by a site's equipment. The label follows the site, but for 8 readers."""
    readers = _readers(data, seed)
    low_pass = signal.butter(10, _LOW_PASS_HZ, fs=RATE, output="sos")
    for reader in readers.itertuples():
        samples = read_audio(reader.path).mixed()
        turns = _cut_in_seconds(find_speech(samples))
        recorded = signal.sosfilt(low_pass, samples) if reader.chosen else samples
        _write(folder, reader.id, recorded, turns, ["..."] * len(turns))  # words are not needed here
    exception = readers.groupby(["sex", "chosen"]).cumcount() % 12 == 0
    labels = readers.assign(
        site=np.where(readers["chosen"], "south", "north"),
        group=np.where(readers["chosen"] ^ exception, "depressed", "control"),
        age=np.random.default_rng(seed).integers(20, 70, len(readers)),  # made up, and tied to nothing
    )
    labels[["id", "sex", "group", "site", "age"]].to_csv(folder.with_suffix(".csv"), index=False)


def acted_english(data: Path, folder: Path) -> None:
    """RAVDESS's actors, calm and sad."""
    rows = []
    for path in sorted((data / "acted_english").glob("*.opus")):
        samples = read_audio(path).mixed()
        turns = _joined_to(find_speech(samples), len(_ACTED_SENTENCES))
        _write(folder, path.stem, samples, turns, _ACTED_SENTENCES)
        rows.append([path.stem, *path.stem.split("_")])
    labels = pd.DataFrame(rows, columns=["id", "person", "sex", "mood"])
    labels.assign(person="actor " + labels["person"]).to_csv(folder.with_suffix(".csv"), index=False)


def _readers(data: Path, seed: int) -> pd.DataFrame:
    """One clip each. Half of each sex is `chosen`."""
    manifest = pd.read_csv(data / "librispeech" / "manifest.csv")
    clips = manifest[manifest["path"].str.startswith("voices/") & (manifest["seconds"] >= _SHORTEST_S)]
    shuffled = clips.drop_duplicates("speaker").sample(frac=1, random_state=seed)
    readers = shuffled.groupby("sex").head(READERS_PER_SEX)
    return readers.assign(
        id="reader-" + readers["speaker"].astype(str),
        path=[data / "librispeech" / path for path in readers["path"]],
        chosen=readers.groupby("sex").cumcount() % 2 == 1,
    )


def _cut_in_seconds(stretches: np.ndarray) -> np.ndarray:
    """So that a short clip has enough utterances for a window."""
    edges = [np.linspace(start, end, max(round(end - start), 1) + 1) for start, end in stretches]
    return np.concatenate([np.column_stack([own[:-1], own[1:]]) for own in edges])


def _joined_to(stretches: np.ndarray, count: int) -> np.ndarray:
    """Only the longest gaps still part them."""
    gaps = stretches[1:, 0] - stretches[:-1, 1]
    lasts = np.sort(gaps.argsort()[-(count - 1) :])
    return np.column_stack([stretches[[0, *(lasts + 1)], 0], stretches[[*lasts, -1], 1]])


def _write(folder: Path, name: str, samples: np.ndarray, turns: np.ndarray, texts: Sequence[str] = ()) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    soundfile.write(folder / f"{name}.flac", samples.clip(-1, 1), RATE)
    table = pd.DataFrame(turns, columns=["start", "end"]).assign(speaker="Participant")
    if texts:
        table["text"] = texts
    table.to_csv(folder / f"{name}.csv", index=False, float_format="%.2f")
