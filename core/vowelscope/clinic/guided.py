"""The guided recording: a sound check, a passage to read and an open question, which together make one visit."""

import csv
from collections.abc import Sequence
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soundfile

from vowelscope.audio.conditions import Fault, find_faults
from vowelscope.audio.samples import RATE
from vowelscope.audio.setup import Setup, describe_setup
from vowelscope.common.errors import NoWordsError, VowelscopeError
from vowelscope.common.progress import Progress
from vowelscope.common.workers import start_each
from vowelscope.inputs.phonetics import Span
from vowelscope.inputs.transcripts import Turn
from vowelscope.speech.activity import find_speech, join_fragments
from vowelscope.speech.alignment import align
from vowelscope.speech.listener import Listener

# Rich in the corner vowels of "heed", "had", "hod" and "who'd", in short words, and neutral in mood.
PASSAGE = (
    "Each June, Sue and her father keep a shop by the sea.",
    "They cook hot bean soup in a deep black pot,",
    "and pack fresh fruit in a box.",
    "At noon, two boys stop to eat at the top of the dock.",
    "Sue feeds the geese,",
    "and the cat sleeps on a cool, flat rock.",
    "When the heat has passed,",
    "she sweeps the back room and locks the blue door.",
    "Father takes his boots and a bag of peas,",
    "and leads the goose past the pond.",
    "The moon is up, the beach is calm,",
    "and the last ship moves out to sea.",
    "They sit on the sand with a pot of sweet tea,",
    "and chat about the week to come.",
)
QUESTION = "Tell me about an ordinary day in the past week, from when you got up until the evening."
LONGEST_TAKE_S = 120
_SPEAKER = "Participant"
_QUIETEST_DBFS = -48
_LEAST_SIGNAL_TO_NOISE_DB = 22  # a good way above where measures are withheld, since a retake costs little
_MOST_WORDS_PER_S = 7.5  # faster than anyone reads aloud: the aligner has squeezed in words that were skipped
_WORST_FIT = -60  # the aligner's score: about -30 for the passage, -45 in a hall, and -80 for other words
_EDGE_S = 0.15
_BREAK_S = 6  # between the two parts: longer than any pause that is counted
_UNKNOWN_WORDS = "…"  # a transcript's row needs some text
_ADVICE = {
    Fault.CLIPPED: "The sound is distorted; turn the microphone's level down or move it further away, and try again.",
    Fault.NOISY: "There is too much background noise; close the door or move the microphone nearer, and try again.",
    Fault.TELEPHONE: "The microphone passes only telephone quality, as Bluetooth headsets do; choose another one.",
}


class Step(NamedTuple):
    title: str
    instruction: str
    text: str  # for the person to see
    least_speech_s: float  # with less, it must be taken again
    enough_speech_s: float | None  # None where the text decides


CHECK = Step(
    "Sound check",
    "Use the same room, microphone and distance as last time. Start, stay silent for two seconds, and let them count.",
    "One, two, three, four, five, six, seven, eight, nine, ten.",
    least_speech_s=2,
    enough_speech_s=4,
)
READING = Step(
    "Passage",
    "Let them read this aloud at their usual pace. Nobody else should speak.",
    " ".join(PASSAGE),
    least_speech_s=15,
    enough_speech_s=None,
)
ANSWER = Step(
    "Open question",
    "Ask this before you start, then let them talk for about a minute. Nobody else should speak.",
    QUESTION,
    least_speech_s=10,
    enough_speech_s=45,
)
STEPS = (CHECK, READING, ANSWER)


class Take(NamedTuple):
    samples: np.ndarray
    turns: list[Turn]
    setup: Setup

    @property
    def speech_s(self) -> float:
        return sum(turn.end_s - turn.start_s for turn in self.turns)


def examine(step: Step, samples: np.ndarray) -> Take:
    """The take with its utterances. Raises VowelscopeError, with what to do about it, where it is unfit."""
    stretches = find_speech(samples).tolist() if samples.any() else []
    turns = join_fragments([Turn(start_s, end_s, _SPEAKER, "") for start_s, end_s in stretches])
    speech = _clips(samples, turns)
    setup = describe_setup([samples])  # with the silences, in which the background is heard
    if not speech or setup is None:
        raise VowelscopeError("No speech was heard; check that the right microphone is on, and try again.")
    _check_sound(speech, setup)

    take = Take(samples, turns, describe_setup(speech) or setup)
    if take.speech_s < step.least_speech_s:
        raise VowelscopeError(
            f"That was {take.speech_s:.0f} s of speech, and it takes at least {step.least_speech_s:.0f} s; try again."
        )
    return take._replace(turns=_phrases(samples, turns)) if step is READING else take


def _check_sound(speech: Sequence[np.ndarray], setup: Setup) -> None:
    faults = find_faults(speech)
    if Fault.CLIPPED in faults:
        raise VowelscopeError(_ADVICE[Fault.CLIPPED])
    if setup.level_dbfs < _QUIETEST_DBFS:
        raise VowelscopeError(
            "The voice is too faint; turn the microphone's level up or move it nearer, and try again."
        )
    if setup.signal_to_noise_db < _LEAST_SIGNAL_TO_NOISE_DB:
        raise VowelscopeError(_ADVICE[Fault.NOISY])
    if faults:
        raise VowelscopeError(_ADVICE[faults[0]])


def _phrases(samples: np.ndarray, heard: Sequence[Turn]) -> list[Turn]:
    """The passage's phrases, placed by aligning its known words."""
    whole = Turn(heard[0].start_s, heard[-1].end_s, _SPEAKER, READING.text)
    words = [word.shifted(whole.start_s) for word in _aligned_words(samples, whole)]
    counts = [len(phrase.split()) for phrase in PASSAGE]
    unlike = VowelscopeError("That does not sound like the whole passage; let them read it again, from start to end.")
    if len(words) != sum(counts):
        raise unlike

    turns: list[Turn] = []
    for phrase, (first, stop) in zip(PASSAGE, pairwise(accumulate(counts, initial=0)), strict=True):
        start_s = words[first].start_s
        end_s = words[stop - 1].end_s
        if stop - first > _MOST_WORDS_PER_S * (end_s - start_s):
            raise unlike
        earliest_s = turns[-1].end_s if turns else 0
        latest_s = (end_s + words[stop].start_s) / 2 if stop < len(words) else len(samples) / RATE
        turns.append(Turn(max(start_s - _EDGE_S, earliest_s), min(end_s + _EDGE_S, latest_s), _SPEAKER, phrase))
    return turns


def _aligned_words(samples: np.ndarray, whole: Turn) -> Sequence[Span]:
    """Empty where the text does not fit the sound."""
    (clip,) = _clips(samples, [whole])
    (alignment,) = start_each(align, [(clip, whole.text)])
    return alignment.words if alignment and alignment.fit > _WORST_FIT else []


def write_visit(audio: Path, reading: Take, answer: Take, progress: Progress) -> None:
    """Joins the two takes into one WAV file, with a transcript of the same name beside it.

    Whisper finds the answer's words. Without it, the answer's syllables are counted from the sound.
    """
    try:
        wanted = range(len(answer.turns))
        answered = Listener("en", progress).with_text(answer.turns, _clips(answer.samples, answer.turns), wanted)
    except NoWordsError:
        answered = answer.turns
    soundfile.write(audio, np.concatenate([reading.samples, np.zeros(_BREAK_S * RATE), answer.samples]), RATE)

    offset_s = len(reading.samples) / RATE + _BREAK_S
    moved = [turn._replace(start_s=turn.start_s + offset_s, end_s=turn.end_s + offset_s) for turn in answered]
    with audio.with_suffix(".csv").open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(["start", "end", "speaker", "text"])
        for turn in [*reading.turns, *moved]:
            table.writerow([f"{turn.start_s:.3f}", f"{turn.end_s:.3f}", turn.speaker, turn.text or _UNKNOWN_WORDS])


def _clips(samples: np.ndarray, turns: Sequence[Turn]) -> list[np.ndarray]:
    return [samples[round(turn.start_s * RATE) : round(turn.end_s * RATE)] for turn in turns]
