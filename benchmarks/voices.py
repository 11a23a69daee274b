"""How well voices are told apart: `python -m benchmarks.voices DATA [--seed N] [--tune LOW MIDDLE HIGH]`."""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.interviews import PARTICIPANT, Case, cases
from vowelscope.audio.samples import frame_levels_db
from vowelscope.inputs.transcripts import Turn
from vowelscope.speech import clustering
from vowelscope.speech.activity import find_speech
from vowelscope.speech.diarization import separate_voices


def score(case: Case, found: Sequence[Turn]) -> dict[str, float]:
    """The share of the participant's speech kept, and of the others' let in, where they do not overlap.

    Meetings count by their annotated turns, pauses and all; the rest by frames within 30 dB of the loudest.
    """
    levels = frame_levels_db(case.audio.mixed(), frame_s=0.01)
    meeting = "meeting" in case.kind
    speech = levels > (-np.inf if meeting else np.percentile(levels, 98) - 30)

    def mask(turns: list[Turn]) -> np.ndarray:
        inside = np.zeros(len(levels), bool)
        for turn in turns:
            inside[round(turn.start_s * 100) : round(turn.end_s * 100)] = True
        return inside & speech

    own, others = (mask([t for t in case.turns if (t.speaker == PARTICIPANT) == side]) for side in (True, False))
    measured = mask([turn for turn in found if turn.speaker == "Voice 1"])
    kept, let_in = measured[own].mean(), measured[others & ~own].mean() if others.any() else 0.0
    least, most = (0.7, 0.35) if meeting else (0.9, 0.05)
    met = kept >= least and let_in <= most if others.any() else len({turn.speaker for turn in found}) == 1
    return {"kept": float(kept), "let_in": float(let_in), "met": bool(met)}


def heard_turns(case: Case) -> list[Turn]:
    return [Turn(start, end, None, "") for start, end in find_speech(case.audio.mixed())]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--tune", type=float, nargs=3, action="append", help="thresholds to try on the tuning half")
    parser.add_argument("--seed", type=int, default=0, help="of the splicing")
    options, rows = parser.parse_args(), []
    for case in cases(options.data, tuning=bool(options.tune), seed=options.seed):
        turns = heard_turns(case)
        for thresholds in options.tune or [clustering.SAME_VOICE]:
            clustering.SAME_VOICE = thresholds
            found = separate_voices(case.audio, turns, may_cut=True)
            rows.append({"thresholds": str(thresholds), "kind": case.kind} | score(case, found))
    figures = {"kept": ["mean", "min"], "let_in": ["mean", "max"], "met": ["sum", "size"]}
    print(pd.DataFrame(rows).groupby(["thresholds", "kind"], sort=False).agg(figures).round(3).to_string())


if __name__ == "__main__":
    main()
