"""Rows and sounds that could lose speech or let another's in: `python -m benchmarks.hard_speech DATA`.

Each is made from the first three minutes of interview 902, and compared with its clean transcript.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

import vowelscope
from benchmarks.interviews import PARTICIPANT, Case, recorded_interviews
from benchmarks.voices import score
from vowelscope.audio.decoding import Audio
from vowelscope.audio.samples import RATE

_LENGTH_S = 180

type Variant = tuple[str, np.ndarray, pd.DataFrame | None]


def joined(rows: pd.DataFrame, groups: np.ndarray) -> pd.DataFrame:
    return rows.groupby(groups).agg({"start_s": "min", "end_s": "max", "speaker": "first", "text": " ".join})


def variants(samples: np.ndarray, rows: pd.DataFrame) -> Iterator[Variant]:
    yield "Clean", samples, rows
    yield "Unnamed rows that span both voices", samples, joined(rows, rows.index // 6).drop(columns="speaker")
    cues = rows.groupby(rows.index // 2)
    in_pairs = rows.assign(start_s=cues["start_s"].transform("min"), end_s=cues["end_s"].transform("max"))
    yield "Two voices in a cue", samples, in_pairs
    once = rows["speaker"].mask(rows["speaker"] == rows["speaker"].shift())
    yield "The name only where it changes", samples, rows.assign(speaker=once)

    own = rows[rows["speaker"] == PARTICIPANT]
    alone = samples.copy()
    for row in rows.drop(own.index).itertuples():
        alone[round(row.start_s * RATE) : round(row.end_s * RATE)] = 0
    yield "Rows of a minute", alone, joined(own, own["start_s"].to_numpy() // 60)
    yield "One row of two minutes", alone, joined(own, np.where(own["start_s"] < 55, own.index, len(rows)))

    seconds = np.arange(len(samples)) / RATE
    bang = np.random.default_rng(0).normal(0, 0.3, len(samples)) * (np.abs(seconds - 60) < 1.5)
    rumble = 0.05 * np.sin(2 * np.pi * 20 * seconds)
    yield "No words; quiet, with offset, rumble and a bang", samples / 30 + 0.1 + rumble + bang, None


def main(data: Path) -> None:
    _, interview = recorded_interviews(data)
    turns = [turn for turn in interview.turns if turn.end_s < _LENGTH_S]
    samples = interview.audio.cut(0, turns[-1].end_s + 0.2)[0]
    case = Case("902", Audio("902", samples[None]), turns)
    print("| Input | Kept | Let in | Vowel tokens |\n|---|---|---|---|")
    for name, sound, rows in variants(samples, pd.DataFrame(turns)):
        analysis = vowelscope.analyze((sound, RATE), rows, "most")
        shares = score(case, analysis.all_turns(), analysis.participant)
        let_in = f"{shares['let_in']:.1%}" if "minute" not in name else ""  # the interviewer is silenced there
        print(f"| {name} | {shares['kept']:.1%} | {let_in} | {len(analysis.vowels)} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
