"""How well voices are told apart: `python -m benchmarks.voices DATA [--seed N] [--every N] [--tune A B C]`."""

import argparse
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.interviews import PARTICIPANT, Case, cases
from vowelscope.audio.samples import frame_levels_db
from vowelscope.common.progress import silent
from vowelscope.inputs.transcripts import Turn
from vowelscope.speech import clustering
from vowelscope.speech.conversation import find_conversation
from vowelscope.speech.roles import speaking_times

_FIGURES = {"kept": ["mean", "min"], "let_in": ["mean", "max"], "overlap": ["mean"], "met": ["sum", "size"]}


def score(case: Case, found: Sequence[Turn], voice: str = "Voice 1") -> dict[str, float]:
    """What share is measured of the participant alone (kept), of the others alone (let in) and of both at once.

    Meetings count by their annotated turns, pauses and all; the rest by frames within 30 dB of the loudest.
    """
    levels = frame_levels_db(case.audio.mixed(), frame_s=0.01)
    meeting = "meeting" in case.kind
    speech = levels > (-np.inf if meeting else np.percentile(levels, 98) - 30)

    def during(turns: Iterable[Turn]) -> np.ndarray:
        inside = np.zeros(len(levels), bool)
        for turn in turns:
            inside[round(turn.start_s * 100) : round(turn.end_s * 100)] = True
        return inside & speech

    own = during(turn for turn in case.turns if turn.speaker == PARTICIPANT)
    others = during(turn for turn in case.turns if turn.speaker != PARTICIPANT)
    measured = during(turn for turn in found if turn.speaker == voice)
    kept = float(measured[own & ~others].mean())
    if not others.any():
        return {"kept": kept, "let_in": 0.0, "overlap": np.nan, "met": len(speaking_times(found)) == 1}
    let_in = float(measured[others & ~own].mean())
    overlap = float(measured[own & others].mean()) if (own & others).any() else np.nan
    least, most = (0.7, 0.35) if meeting else (0.9, 0.05)
    return {"kept": kept, "let_in": let_in, "overlap": overlap, "met": kept >= least and let_in <= most}


def found_turns(case: Case) -> Sequence[Turn]:
    return find_conversation(case.kind, case.audio, None, "most", silent).turns


def thinned(all_cases: Iterable[Case], every: int) -> Iterator[Case]:
    """The first of each kind, and every so many after it."""
    seen = Counter[str]()
    for case in all_cases:
        if seen[case.kind] % every == 0:
            yield case
        seen[case.kind] += 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--tune", type=float, nargs=3, action="append", help="thresholds to try on the tuning half")
    parser.add_argument("--seed", type=int, default=0, help="of the splicing")
    parser.add_argument("--every", type=int, default=1, help="take only every so many of the spliced cases")
    options = parser.parse_args()
    rows = []
    for case in thinned(cases(options.data, tuning=bool(options.tune), seed=options.seed), options.every):
        for thresholds in options.tune or [clustering.SAME_VOICE]:
            clustering.SAME_VOICE = thresholds
            rows.append({"thresholds": str(thresholds), "kind": case.kind} | score(case, found_turns(case)))
    print(pd.DataFrame(rows).groupby(["thresholds", "kind"], sort=False).agg(_FIGURES).round(3).to_string())


if __name__ == "__main__":
    main()
