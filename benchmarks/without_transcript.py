"""What is lost without a transcript: `python -m benchmarks.without_transcript DATA`."""

import sys
import tempfile
from pathlib import Path

import pandas as pd
import soundfile

import vowelscope
from benchmarks.interviews import Case, recorded_interviews, transcribed_cases
from benchmarks.voices import score
from vowelscope.analysis.result import Analysis
from vowelscope.audio.samples import RATE
from vowelscope.inputs.transcripts import Turn

_PASSAGES = (slice(24), slice(24, 48))  # of each reader's clips: up to five minutes each
_TOKENS = [0, 9, 19, 49, float("inf")]


def vowel_differences(known: Analysis, heard: Analysis) -> pd.DataFrame:
    """For each vowel, its tokens, and the larger relative difference of its mean F1 and F2."""
    truth, found = (analysis.vowels.groupby("vowel")[["f1_hz", "f2_hz"]] for analysis in (known, heard))
    differences = (found.mean() / truth.mean() - 1).abs().max(axis=1)
    return pd.DataFrame({"tokens": truth.size(), "difference": differences}).dropna(subset="tokens")


def compare(case: Case) -> pd.DataFrame:
    with tempfile.TemporaryDirectory() as folder:
        audio, transcript = Path(folder, "a.wav"), Path(folder, "a.csv")
        soundfile.write(audio, case.audio.mixed(), RATE, "FLOAT")
        pd.DataFrame(case.turns).round(3).to_csv(transcript, index=False)
        known, heard = vowelscope.analyze(audio, transcript), vowelscope.analyze(audio, speaker="most")
    found = [Turn(t.start_s, t.end_s, t.speaker, t.text) for t in heard.turns.itertuples()]
    differences = vowel_differences(known, heard)
    print(case.kind, score(case, found), f"ceilings {known.ceiling_hz} and {heard.ceiling_hz} Hz", flush=True)
    print(differences[~(differences["difference"] <= 0.03)].to_dict("index"), flush=True)
    return differences


if __name__ == "__main__":
    data = Path(sys.argv[1])
    for interviews in (recorded_interviews(data), *(transcribed_cases(data, passage) for passage in _PASSAGES)):
        vowels = pd.concat(map(compare, interviews))
        by_tokens = vowels.groupby(pd.cut(vowels["tokens"], _TOKENS))["difference"]
        print(by_tokens.agg(["size", "mean", "max", ("within 3%", lambda d: (d <= 0.03).sum())]).round(4), flush=True)
