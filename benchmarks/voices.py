"""How well two voices are told apart: `python -m benchmarks.voices DATA [--tune]`.

The 22 readers with text are in no training of the voice encoder. Every other one set the threshold
(`--tune`); the figures come from the rest.
"""

import argparse
import itertools
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from vowelscope.inputs.audio import Audio, read_audio
from vowelscope.inputs.transcripts import Turn, read_transcript
from vowelscope.rebuild.librispeech import list_clips
from vowelscope.sound import RATE, frame_levels_db
from vowelscope.speech import voices
from vowelscope.speech.activity import find_speech

Case = tuple[Audio, list[Turn], str]  # the sound, the true turns, and the participant


def splice(main: np.ndarray, other: np.ndarray | None, rng: np.random.Generator) -> Case:
    """Questions of 1 to 3 s and answers of 1 to 8 s, some with no pause between."""
    pieces, turns, used = [np.zeros(RATE)], [], {"main": 0, "other": 0}
    for _ in range(20):
        for name, speech, longest in (("other", other, 3), ("main", main, 8)):
            if speech is not None:
                size = int(rng.uniform(1, longest) * RATE)
                start = sum(map(len, pieces)) / RATE
                pieces += [
                    speech.take(range(used[name], used[name] + size), mode="wrap"),
                    np.zeros(int(rng.uniform(0, 0.9) * RATE)),
                ]
                turns.append(Turn(start, start + size / RATE, name, ""))
                used[name] += size
    samples = np.concatenate(pieces)
    return Audio("spliced", (samples + rng.normal(0, 1e-4, len(samples))).astype(np.float32)[None]), turns, "main"


def score(case: Case, found: Sequence[Turn], *, loud_only: bool = True) -> tuple[float, float, int]:
    """The share of the participant's speech kept, of the others' let in, and the voices found."""
    audio, truth, participant = case
    levels = frame_levels_db(audio.mixed(), frame_s=0.01)
    speech = levels > np.percentile(levels, 98) - 30 if loud_only else np.ones(len(levels), bool)

    def mask(turns: list[Turn]) -> np.ndarray:
        inside = np.zeros(len(levels), bool)
        for turn in turns:
            inside[round(turn.start_s * 100) : round(turn.end_s * 100)] = True
        return inside & speech

    own, others = (mask([t for t in truth if (t.speaker == participant) == side]) for side in (True, False))
    kept = mask([turn for turn in found if turn.speaker == "Voice 1"])
    return kept[own].mean(), kept[others & ~own].mean() if others.any() else 0.0, len({t.speaker for t in found})


def cases(data: Path, *, tuning: bool) -> dict[str, list[Case]]:
    clips, rng = [clip for clip in list_clips(data) if clip.text], np.random.default_rng(0)
    sexes = {clip.reader: clip.sex for clip in clips}
    readers = sorted(sexes, key=lambda reader: (sexes[reader], reader))[0 if tuning else 1 :: 2]
    speech = {r: np.concatenate([c.samples() for c in [c for c in clips if c.reader == r][:12]]) for r in readers}
    pairs = list(itertools.combinations(readers, 2))
    found = {
        "one reader": [splice(speech[reader], None, rng) for reader in readers],
        "same sex": [splice(speech[a], speech[b], rng) for a, b in pairs if sexes[a] == sexes[b]],
        "other sex": [splice(speech[a], speech[b], rng) for a, b in pairs if sexes[a] != sexes[b]][::3],
    }
    for name, pattern in (("one actor", "acted/*.opus"), ("one word list", "hillenbrand/*.flac")):
        sounds = [read_audio(path) for path in sorted(data.glob(pattern))]
        half = [sound for index, sound in enumerate(sounds) if index // 2 % 2 == tuning]
        found[name] = [(sound, [Turn(0, sound.duration_s, "main", "")], "main") for sound in half]
    return found if tuning else found | _recorded_cases(data)


def _recorded_cases(data: Path) -> dict[str, list[Case]]:
    found = {}
    for name in ("901", "902"):
        folder = data / "interviews" / f"{name}_P"
        turns = list(read_transcript(folder / f"{name}_TRANSCRIPT.csv").turns)
        found[name] = [(read_audio(folder / f"{name}_AUDIO.flac"), turns, "Participant")]
    rows = [line.split() for line in (data / "meetings" / "turns.rttm").read_text().splitlines()]
    for name, main in (("dev00", "MEE009"), ("trn04", "MEE075")):
        turns = [Turn(float(r[3]), float(r[3]) + float(r[4]), r[7], "") for r in rows if r[1] == name]
        found[f"meeting {name}"] = [(read_audio(data / "meetings" / f"{name}.flac"), turns, main)]
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--tune", type=float, nargs=2, action="append", help="thresholds to try on the tuning half")
    options = parser.parse_args()
    for name, group in cases(options.data, tuning=bool(options.tune)).items():
        heard = [[Turn(a, b, None, "") for a, b in find_speech(case[0].mixed())] for case in group]
        for threshold in options.tune or [voices.SAME_VOICE]:
            voices.SAME_VOICE = threshold
            found = [
                voices.separate_voices(case[0], turns, may_cut=True) for case, turns in zip(group, heard, strict=True)
            ]
            kept, let_in, counts = np.array(
                [score(c, f, loud_only="meeting" not in name) for c, f in zip(group, found, strict=True)]
            ).T
            print(
                f"{name:14} threshold {voices.SAME_VOICE}: kept {kept.mean():.1%} "
                f"(least {kept.min():.1%}), let in {let_in.mean():.1%} "
                f"(most {let_in.max():.1%}); {((kept >= 0.9) & (let_in <= 0.05)).sum()} of {len(group)} on target; "
                f"voices found {np.bincount(counts.astype(int))[1:].tolist()}",
                flush=True,
            )


if __name__ == "__main__":
    main()
