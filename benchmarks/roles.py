"""How often what is said shows who the patient is: `python -m benchmarks.roles DATA text|sound [FIRST LAST]`.

`text` reads stretches of the consultations' true text after their openings; the rule was set on those. `sound` hears
the openings with no transcript, and counts the patient as chosen if most of the chosen voice's speech is theirs.
"""

import argparse
import re
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from benchmarks.consultations import OPENING_S, consultation_names, consultations, true_turns
from benchmarks.interviews import PARTICIPANT, Case
from benchmarks.voices import score
from vowelscope.common.progress import silent
from vowelscope.speech.conversation import UndecidedError, find_conversation
from vowelscope.speech.questions import who_answers

_OUTCOMES = {PARTICIPANT: "patient", "": "asks"}


def from_text(data: Path) -> Iterator[dict[str, object]]:
    for name in consultation_names(data):
        later = [turn for turn in true_turns(data, name) if turn.start_s >= OPENING_S]
        for length_s in (60, 150, 900):
            for start_s in range(OPENING_S, int(later[-1].end_s), length_s):
                turns = [turn for turn in later if start_s <= turn.start_s < start_s + length_s]
                bare = [turn._replace(text=re.sub(r"[.,?!]", "", turn.text)) for turn in turns]
                readings = {"as written": (turns, "en"), "no punctuation": (bare, "en"), "no pronouns": (turns, "de")}
                for reading, arguments in readings.items():
                    chosen = _OUTCOMES.get(who_answers(*arguments), "doctor")
                    yield {"reading": reading, "seconds": length_s, "chosen": chosen}


def from_sound(case: Case) -> dict[str, object]:
    try:
        conversation = find_conversation(case.kind, case.audio, None, None, silent)
    except UndecidedError as error:
        return {"consultation": case.kind, "chosen": "asks", "voices": len(error.speakers)}
    shares = score(case, conversation.turns, conversation.participant)
    chosen = "patient" if shares["kept"] > 0.5 > shares["let_in"] else "doctor"
    return {"consultation": case.kind, "chosen": chosen, "by": conversation.chosen_by} | shares


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("source", choices=["text", "sound"])
    parser.add_argument("part", type=int, nargs="*", default=[None], help="which consultations, as a slice")
    options = parser.parse_args()
    if options.source == "text":
        print(pd.DataFrame(from_text(options.data)).value_counts().unstack(fill_value=0).to_string())
        return
    names = consultation_names(options.data)[slice(*options.part)]
    outcomes = pd.DataFrame(map(from_sound, consultations(options.data, names)))
    print(outcomes.round(3).to_string(index=False))
    print(outcomes["chosen"].value_counts().to_string())
    print(outcomes.filter(["kept", "let_in", "overlap"]).agg(["mean", "min", "max"]).round(3).to_string())


if __name__ == "__main__":
    main()
