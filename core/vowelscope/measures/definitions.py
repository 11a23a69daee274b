"""The voice measures. Each definition holds all that is known of one, so adding a measure touches this file alone.

A stored recording gains a new measure where its sums allow, and otherwise says that it needs analysing again.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Literal

import numpy as np

from vowelscope.audio.conditions import LOSE_FORMANTS, Fault
from vowelscope.measures.differences import OF_SOUND, Difference
from vowelscope.measures.evidence import Measure, Speech, Utterance
from vowelscope.measures.pooling import FromSums, Need, standard_deviation
from vowelscope.measures.vowel_space import vowel_space

_BAD_SOUND = (Fault.CLIPPED, Fault.NOISY, Fault.TELEPHONE)  # the first that applies is given as the reason
_LOSE_PITCH = (Fault.WHISPERED, Fault.NO_BASS)
_VOICED = Need("f0_count", 15)
_SYLLABLES = Need("syllables", 4)
_FEW_PAUSES = "There are too few pauses."
_OF_PACE = (Difference.TASK, Difference.SYLLABLES)
_OF_VOICE_QUALITY = (*OF_SOUND, Difference.TASK)


@dataclass(frozen=True, kw_only=True)
class Definition:
    label: str
    unit: str
    meaning: str
    compute: Callable[[Speech], Measure]
    spoiled_by: tuple[Fault, ...] = ()  # with one of these it is withheld
    swayed_by: tuple[Difference, ...] = (Difference.TASK,)  # across one of these it is not compared
    # The smallest change worth a mark, as a share of the earlier value. How much the measure varies in someone who has
    # not changed is estimated by `vowelscope rebuild reference`; until it is, this stands in for that too.
    notable_change: float
    in_depression: Literal["less", "more"] | None = None  # what published studies find; docs/visits.md names them
    timing: bool = False  # of when they speak, and not of how the voice sounds
    words: tuple[str, str] = ("lower", "higher")  # for less and for more
    phrase: str = "{word} {label}"  # as in "They have ..."
    digits: int
    scale: float = 1.0  # from the stored value to the unit
    shown: bool = True  # otherwise it is only exported

    @property
    def counts_syllables(self) -> bool:
        """Those from words and those from the sound do not compare."""
        return Difference.SYLLABLES in self.swayed_by

    def format(self, value: float) -> str:
        return f"{value * self.scale:.{self.digits}f}"

    def describe(self, *, more: bool) -> str:
        return self.phrase.format(word=self.words[more], label=self.label.lower())

    def spoiler(self, faults: Collection[Fault]) -> Fault | None:
        return next((fault for fault in self.spoiled_by if fault in faults), None)


def _pitch_sums(utterance: Utterance) -> dict[str, float]:
    hertz = utterance.f0_hz
    semitones = utterance.semitones
    return {
        "f0_count": len(hertz),
        "f0": hertz.sum(),
        "f0_squares": hertz @ hertz,
        "semitone_count": len(semitones),
        "semitones": semitones.sum(),
        "semitone_squares": semitones @ semitones,
    }


def _timing_sums(utterance: Utterance) -> dict[str, float]:
    return {
        "talk_s": utterance.talk_s,
        "aligned_s": utterance.talk_s if utterance.aligned else 0,
        "syllables": utterance.syllables,
        "pause_count": len(utterance.pauses_s),
        "pause_s": utterance.pauses_s.sum(),
        "pause_squares": utterance.pauses_s @ utterance.pauses_s,
    }


def _latency_sums(utterance: Utterance) -> dict[str, float]:
    return {"latency_count": utterance.latency_s is not None, "latency_s": utterance.latency_s or 0}


def _answer_sums(utterance: Utterance) -> dict[str, float]:
    return {"answers": utterance.opens_answer, "answer_words": utterance.answer_words}


def _jitter_sums(utterance: Utterance) -> dict[str, float]:
    return {"jitter_count": np.count_nonzero(utterance.jitter), "jitter": utterance.jitter.sum()}


def _shimmer_sums(utterance: Utterance) -> dict[str, float]:
    return {"shimmer_count": np.count_nonzero(utterance.shimmer_db), "shimmer": utterance.shimmer_db.sum()}


def _loudness_sums(utterance: Utterance) -> dict[str, float]:
    return {"frames": len(utterance.loudness), "loudness": utterance.loudness.sum()}


DEFINITIONS = {
    "pitch_hz": Definition(
        label="Pitch",
        unit="Hz",
        meaning="How high the voice is on average.",
        compute=FromSums(_pitch_sums, lambda sums: 2 ** (sums["semitones"] / sums["semitone_count"] / 12), _VOICED),
        spoiled_by=_LOSE_PITCH,
        notable_change=0.05,
        digits=0,
    ),
    "f0_sd_semitones": Definition(
        label="Pitch variation",
        unit="semitones",
        meaning="How much the melody moves. Less sounds monotone.",
        compute=FromSums(
            _pitch_sums,
            lambda sums: standard_deviation(sums["semitone_count"], sums["semitones"], sums["semitone_squares"]),
            _VOICED,
        ),
        spoiled_by=_LOSE_PITCH,
        notable_change=0.15,
        words=("narrower", "wider"),
        digits=1,
    ),
    "speaking_rate": Definition(
        label="Speaking rate",
        unit="syllables/s",
        meaning="The pace of speech, pauses included.",
        compute=FromSums(_timing_sums, lambda sums: sums["syllables"] / (sums["talk_s"] + sums["pause_s"]), _SYLLABLES),
        swayed_by=_OF_PACE,
        notable_change=0.08,
        in_depression="less",
        timing=True,
        words=("slower", "faster"),
        digits=1,
    ),
    "articulation_rate": Definition(
        label="Articulation rate",
        unit="syllables/s",
        meaning="The pace of the words themselves, without pauses.",
        compute=FromSums(_timing_sums, lambda sums: sums["syllables"] / sums["talk_s"], _SYLLABLES),
        spoiled_by=(Fault.NOISY,),
        swayed_by=_OF_PACE,
        notable_change=0.08,
        in_depression="less",
        timing=True,
        words=("slower", "faster"),
        digits=1,
    ),
    "pause_s": Definition(
        label="Pause length",
        unit="s",
        meaning="The average silence within their own turns.",
        compute=FromSums(
            _timing_sums,
            lambda sums: sums["pause_s"] / sums["pause_count"],
            Need("pause_count", 3, _FEW_PAUSES),
        ),
        spoiled_by=(Fault.NOISY,),
        notable_change=0.12,
        in_depression="more",
        timing=True,
        words=("shorter", "longer"),
        phrase="{word} pauses",
        digits=2,
    ),
    "pause_sd_s": Definition(
        label="Pause variability",
        unit="s",
        meaning="How much the silences within their own turns differ in length.",
        compute=FromSums(
            _timing_sums,
            lambda sums: standard_deviation(sums["pause_count"], sums["pause_s"], sums["pause_squares"]),
            Need("pause_count", 5, _FEW_PAUSES),
        ),
        spoiled_by=(Fault.NOISY,),
        notable_change=0.25,
        in_depression="more",
        timing=True,
        words=("more even", "more uneven"),
        phrase="{word} pauses",
        digits=2,
    ),
    "pause_share": Definition(
        label="Time paused",
        unit="%",
        meaning="The share of their own turns that is silence.",
        compute=FromSums(
            _timing_sums,
            lambda sums: sums["pause_s"] / (sums["talk_s"] + sums["pause_s"]),
            Need("pause_count", 3, _FEW_PAUSES),
        ),
        spoiled_by=(Fault.NOISY,),
        notable_change=0.15,
        in_depression="more",
        timing=True,
        words=("less", "more"),
        digits=0,
        scale=100,
    ),
    "words_per_answer": Definition(
        label="Words per answer",
        unit="words",
        meaning="How much they say before the other speaker takes over.",
        compute=FromSums(
            _answer_sums,
            lambda sums: sums["answer_words"] / sums["answers"],
            Need("answers", 3, "There are too few answers, with their words, to another speaker."),
        ),
        notable_change=0.3,
        in_depression="less",
        timing=True,
        words=("shorter", "longer"),
        phrase="{word} answers",
        digits=0,
    ),
    "latency_s": Definition(
        label="Response latency",
        unit="s",
        meaning="The wait before answering the other speaker.",
        compute=FromSums(
            _latency_sums,
            lambda sums: sums["latency_s"] / sums["latency_count"],
            Need("latency_count", 3, "There are too few answers to another speaker."),
        ),
        notable_change=0.15,
        in_depression="more",
        timing=True,
        words=("shorter", "longer"),
        digits=2,
    ),
    "jitter_local": Definition(
        label="Jitter",
        unit="%",
        meaning="Unsteadiness of pitch from one vibration to the next.",
        compute=FromSums(_jitter_sums, lambda sums: sums["jitter"] / sums["jitter_count"], _VOICED),
        spoiled_by=(Fault.WHISPERED, *_BAD_SOUND),
        swayed_by=_OF_VOICE_QUALITY,
        notable_change=0.35,
        digits=1,
        scale=100,
    ),
    "shimmer_db": Definition(
        label="Shimmer",
        unit="dB",
        meaning="Unsteadiness of volume from one vibration to the next.",
        compute=FromSums(_shimmer_sums, lambda sums: sums["shimmer"] / sums["shimmer_count"], _VOICED),
        spoiled_by=(Fault.WHISPERED, *_BAD_SOUND),
        swayed_by=_OF_VOICE_QUALITY,
        notable_change=0.25,
        in_depression="more",
        digits=2,
    ),
    "loudness": Definition(
        label="Loudness",
        unit="sone-like",
        meaning="As recorded: it compares only with the same microphone and distance.",
        compute=FromSums(_loudness_sums, lambda sums: sums["loudness"] / sums["frames"], Need("frames", 15)),
        spoiled_by=_BAD_SOUND,
        swayed_by=(*_OF_VOICE_QUALITY, Difference.LEVEL),
        notable_change=0.2,
        in_depression="less",
        words=("quieter", "louder"),
        phrase="a {word} voice",
        digits=2,
    ),
    "vowel_space_ratio": Definition(
        label="Vowel space",
        unit="× reference",
        meaning="How distinct the vowels are. Less sounds mumbled.",
        compute=vowel_space,
        spoiled_by=(*LOSE_FORMANTS, *_BAD_SOUND),
        swayed_by=(*_OF_VOICE_QUALITY, Difference.CEILING),
        notable_change=0.25,
        words=("smaller", "larger"),
        digits=2,
    ),
    "f0_mean_hz": Definition(
        label="Mean F0",
        unit="Hz",
        meaning="The plain mean that the papers use. Unlike pitch, it is swayed by the tracker's octave errors.",
        compute=FromSums(_pitch_sums, lambda sums: sums["f0"] / sums["f0_count"], _VOICED),
        spoiled_by=_LOSE_PITCH,
        notable_change=0.05,
        digits=0,
        shown=False,
    ),
}

MEASURES = {name: definition for name, definition in DEFINITIONS.items() if definition.shown}
RATE_MEASURES = tuple(name for name, definition in DEFINITIONS.items() if definition.counts_syllables)


def measure_speech(speech: Speech, faults: Collection[Fault]) -> dict[str, Measure]:
    """Every measure, with the reason in place of each that a fault spoils."""
    measures = {}
    for name, definition in DEFINITIONS.items():
        fault = definition.spoiler(faults)
        measures[name] = Measure(withheld=fault.reason) if fault else definition.compute(speech)
    return measures


def sums_of(utterance: Utterance) -> dict[str, float]:
    """Every sum that any definition asks for."""
    sums: dict[str, float] = {}
    for definition in DEFINITIONS.values():
        if isinstance(definition.compute, FromSums):
            sums |= definition.compute.sums(utterance)
    return sums
