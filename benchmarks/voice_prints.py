"""How often a recording is held as unlike its person: `python -m benchmarks.voice_prints DATA [--tune]`.

Each visit is filed under each person of its sex who has one earlier visit. `--tune` takes the actors on whom the
limit was set. LibriSpeech has too few readers with a second chapter to halve, and all were seen in setting it.
"""

import argparse
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from vowelscope.audio.decoding import read_audio
from vowelscope.audio.samples import RATE
from vowelscope.speech.activity import find_speech
from vowelscope.speech.voice_prints import is_unlike, voice_print

_TUNING_ACTORS = 12
_CLIPS_PER_VISIT = 3  # about 40 s


class Visit(NamedTuple):
    person: str
    sex: str
    print: bytes


def visit(person: str, sex: str, files: list[Path]) -> Visit:
    samples = np.concatenate([read_audio(file).mixed() for file in files])
    clips = [samples[round(start_s * RATE) : round(end_s * RATE)] for start_s, end_s in find_speech(samples)]
    return Visit(person, sex, voice_print(clips))


def actors(data: Path, mood: str, *, tuning: bool) -> Iterator[Visit]:
    for file in sorted(data.glob(f"acted_english/*_{mood}.opus")):
        person, sex, _ = file.stem.split("_")
        if (int(person) <= _TUNING_ACTORS) == tuning:
            yield visit(person, sex, [file])


def readers(data: Path) -> tuple[list[Visit], list[Visit], list[Visit]]:
    """The start of each reader's main chapter, its end, and a clip of another chapter where there is one."""
    manifest = pd.read_csv(data / "librispeech" / "manifest.csv", dtype={"speaker": str})
    manifest["chapter"] = manifest["path"].str.split("-").str[1]
    manifest["file"] = [data / "librispeech" / path for path in manifest["path"]]
    starts, ends, others = [], [], []
    for (person, sex), clips in manifest.groupby(["speaker", "sex"]):
        if clips["text"].notna().any():
            is_main = clips["chapter"] == clips["chapter"].mode()[0]
            main = clips["file"][is_main].tolist()
            starts.append(visit(person, sex, main[:_CLIPS_PER_VISIT]))
            ends.append(visit(person, sex, main[-_CLIPS_PER_VISIT:]))
            if not is_main.all():
                others.append(visit(person, sex, clips["file"][~is_main].tolist()[:_CLIPS_PER_VISIT]))
    return starts, ends, others


def report(name: str, earlier: list[Visit], later: list[Visit]) -> None:
    own, strangers = [], []
    for first, second in product(earlier, later):
        if first.sex == second.sex:
            (own if first.person == second.person else strangers).append(is_unlike(second.print, [first.print]))
    print(f"| {name} | {sum(strangers)} of {len(strangers)} ({np.mean(strangers):.0%}) | {sum(own)} of {len(own)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--tune", action="store_true")
    options = parser.parse_args()
    print("| Visits | Strangers held | Own held |\n|---|---|---|")
    calm, sad = (list(actors(options.data, mood, tuning=options.tune)) for mood in ("calm", "sad"))
    report("Actors, calm and then sad", calm, sad)
    if not options.tune:
        starts, ends, others = readers(options.data)
        report("Readers, later in the chapter", starts, ends)
        report("Readers, another chapter", starts, others)


if __name__ == "__main__":
    main()
