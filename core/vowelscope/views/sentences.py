"""Plain sentences, computed from the numbers."""

from collections.abc import Sequence

from vowelscope.analysis.result import Analysis
from vowelscope.clinic.ranges import Reference
from vowelscope.measures.definitions import MEASURES
from vowelscope.networks.evidence import Audit
from vowelscope.views.markup import clock

SYNTHETIC = (
    "The demo's speakers are synthetic: variants of two Piper voices, "
    "half in a simulated flat style. Statistics on them only illustrate."
)


_HABITS = {
    "speaking_rate": "say about {:.1f} syllables a second",
    "pause_s": "pause for {:.1f} s at a time",
    "latency_s": "answer after {:.1f} s",
}
_STEADY = 0.05  # windows whose scores span less than this have no peak worth naming


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def about_person(analysis: Analysis, reference: Reference) -> list[str]:
    seconds = analysis.speech_s
    spoken = f"{seconds / 60:.1f} minutes" if seconds >= 90 else f"{seconds:.0f} seconds"
    counted = "1 utterance" if len(analysis.kept) == 1 else f"{len(analysis.kept)} utterances"
    sentences = [f"This person spoke for {spoken}, in {counted}."]

    values = {name: measure.value for name, measure in analysis.measures.items() if measure.value is not None}
    habits = [phrase.format(values[name]) for name, phrase in _HABITS.items() if name in values]
    if habits:
        sentences.append(f"They {listed(habits)}.")

    compared = [name for name in reference.ranges if name in values]
    outside = []
    for name in compared:
        low, *_, high = reference.ranges[name].quantiles
        margin = analysis.measures[name].margin
        if not low - margin <= values[name] <= high + margin:
            outside.append(MEASURES[name].describe(more=values[name] > high))
    if outside:
        sentences.append(f"Compared with most {reference.name}, they have {listed(outside)}.")
    elif compared:
        sentences.append(f"No measure lies clearly outside the range of {reference.name}.")
    return sentences


def about_interview(analysis: Analysis, n: int) -> str:
    windows = analysis.windows[analysis.windows["n"] == n]
    if windows.empty:
        return f"There is no score for windows of {n} utterances, so the timeline shows only saliency."
    scores = windows["score"]
    extent = f"between {scores.min():.2f} and {scores.max():.2f}"
    if scores.max() - scores.min() < _STEADY:
        return f"The score hardly moves: it stays {extent}."
    top = windows.loc[scores.idxmax()]
    return f"The score moves {extent}, and is highest from {clock(top['start_s'])} to {clock(top['end_s'])}."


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
