"""Plain sentences, computed from the numbers."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from vowelscope.analysis.result import Analysis
from vowelscope.clinic.ranges import Reference
from vowelscope.inputs.phonetics import VOWELS
from vowelscope.measures.definitions import MEASURES
from vowelscope.networks.evidence import Audit
from vowelscope.views.markup import clock

SYNTHETIC = (
    "The demo's speakers are synthetic: variants of two Piper voices, "
    "half in a simulated flat style. Statistics on them only illustrate."
)


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def about_person(analysis: Analysis, reference: Reference) -> list[str]:
    summary = analysis.summary()
    values, seconds, count = summary["markers"], summary["speech_s"], summary["utterances"]
    spoken = f"{seconds / 60:.1f} minutes" if seconds >= 90 else f"{seconds:.0f} seconds"
    sentences = [f"This person spoke for {spoken}, in {count} utterance{'s' * (count != 1)}."]
    habits = {
        "speaking_rate": "say about {:.1f} syllables a second",
        "pause_s": "pause for {:.1f} s at a time",
        "latency_s": "answer after {:.1f} s",
    }
    if found := [phrase.format(values[name]) for name, phrase in habits.items() if values[name] is not None]:
        sentences.append(f"They {listed(found)}.")
    compared = {name: limits.quantiles for name, limits in reference.ranges.items() if values[name] is not None}
    outside = [
        MEASURES[name].describe(more=values[name] > q[-1])
        for name, q in compared.items()
        if max(q[0] - values[name], values[name] - q[-1]) > analysis.measures[name].margin
    ]
    if outside:
        sentences.append(f"Compared with most {reference.name}, they have {listed(outside)}.")
    elif compared:
        sentences.append(f"No measure lies clearly outside the range of {reference.name}.")
    return sentences


def about_interview(analysis: Analysis, n: int) -> str:
    windows = analysis.windows[analysis.windows["n"] == n]
    if windows.empty:
        return f"There is no score for windows of {n} utterances, so the timeline shows only saliency."
    top, scores = windows.loc[windows["score"].idxmax()], windows["score"]
    return (
        f"The score moves between {scores.min():.2f} and {scores.max():.2f}, "
        f"and is highest from {clock(top['start_s'])} to {clock(top['end_s'])}."
    )


def about_visit(changes: pd.DataFrame, recording: str) -> str | None:
    """None for a first visit."""
    compared = changes[(changes["id"] == recording) & changes["previous"].notna()]
    marked = compared[compared["marked"]]
    if marked.empty:
        return None if compared.empty else "Nothing changed by more than it varies within a recording."
    phrases = []
    for row in marked.itertuples():
        definition = MEASURES[row.measure]
        values = f"{definition.format(row.value - row.change)} to {definition.format(row.value)} {definition.unit}"
        phrases.append(f"{definition.describe(more=row.change > 0)} ({values})")
    return f"They now have {listed(phrases)}."


def about_shifts(shifts: pd.DataFrame, first: str, second: str, unit: str) -> str:
    def told(row: Any) -> str:
        return f"{row.formant} {abs(row.shift):.3g} {unit} {'higher' if row.shift > 0 else 'lower'}"

    parts = []
    for sex, rows in shifts[shifts["vowel"] == "all"].groupby("sex"):
        clear = [told(row) for row in rows.itertuples() if row.low * row.high > 0]
        parts.append(f"{'women' if sex == 'female' else 'men'} have {listed(clear) if clear else 'no clear shift'}")
    single = list(shifts[shifts["vowel"] != "all"].itertuples())
    if not parts or not single:
        return "There are too few speakers in each group to measure a shift."
    largest = max(single, key=lambda row: abs(row.shift))
    return (
        f"From {first} to {second}, over all vowels, {' and '.join(parts)}. "
        f"The vowel of “{VOWELS[largest.vowel].example}” moves most, with {told(largest)}."
    )


def about_released_model(audit: Audit) -> str:
    (size,) = audit.sizes.values()
    first, *later = size.shifts
    starts = listed([str(shift.utterances) for shift in later])
    figures = listed([f"{shift.macro_f1:.2f}" for shift in later])
    sentences = [
        f"Feng & Chaspari's own model does give their table: macro F1 {first.macro_f1:.3f} "
        f"on their {size.people} test participants.",
        f"But with windows that start {starts} utterances later, it gives {figures}.",
        f"Its score tells women from men with an AUC of {size.sex_auc:.2f}.",
    ]
    if size.gain:
        sentences.append(f"Unless speech is levelled first, 24 dB of volume moves it by {size.gain.unlevelled:.2f}.")
    return " ".join(sentences)
