"""Estimates how much each measure varies in readers who have not changed. Half of the readers are left to test on."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from vowelscope.clinic.comparability import differences, swaying
from vowelscope.clinic.series import Visit
from vowelscope.clinic.yardstick import STANDARD_S, Variation
from vowelscope.common.progress import Progress
from vowelscope.measures.definitions import MEASURES
from vowelscope.rebuild import passages
from vowelscope.rebuild.channels import CHANNELS
from vowelscope.rebuild.librispeech import Clip, list_clips
from vowelscope.rebuild.passages import part_of, visit_of

_FEWEST_PAIRS = 5
_CLIPS_FOR_THE_VOICE = 2  # tracking it is slow, and the same words need few to show a shift


class Reader(NamedTuple):
    passages: list[Visit]  # of about 100 s
    channels: list[tuple[Visit, Visit]]  # the same words, as read and through a channel
    single_clips: list[Visit]  # without their words, like the next
    other_chapter: Visit | None  # one clip


def estimate_variation(data: Path, progress: Progress) -> dict[str, Variation]:
    """For each measure that reading aloud shows."""
    chosen = passages.readers(data, held_out=False)
    wordless = {clip.reader: clip for clip in list_clips(data) if not clip.text}
    readers: list[Reader] = []
    for name, texts in chosen.items():
        progress("Measuring how much the readers vary", len(readers) / len(chosen))
        readers.append(measure_reader(texts, wordless.get(name)))
    return variation_among(readers)


def measure_reader(texts: Sequence[Sequence[Clip]], extra_clip: Clip | None) -> Reader:
    tracked = [passages.track(clips) for clips in texts]
    channels = []
    for index, channel in enumerate(CHANNELS.values()):
        whole = tracked[index % len(tracked)]
        opening = part_of(whole, whole.clips[:_CLIPS_FOR_THE_VOICE])
        channels.append((visit_of(whole), visit_of(passages.through(whole, channel, timing_only=True))))
        channels.append((visit_of(opening), visit_of(passages.through(opening, channel))))
    single_clips = [visit_of(part_of(one, [clip]), with_words=False) for one in tracked for clip in one.clips]
    other_chapter = None
    if extra_clip and passages.chapter(extra_clip) != passages.chapter(texts[0][0]):
        other_chapter = visit_of(passages.track([extra_clip]), with_words=False)
    return Reader([visit_of(one) for one in tracked], channels, single_clips, other_chapter)


def variation_among(readers: Sequence[Reader]) -> dict[str, Variation]:
    measured = [name for name in MEASURES if all(visit.has(name) for r in readers for visit in r.passages)]
    return {name: _variation(name, readers) for name in measured}


def _variation(name: str, readers: Sequence[Reader]) -> Variation:
    logs = [np.log([visit.value(name) for visit in reader.passages]) for reader in readers]
    degrees = sum(len(own) - 1 for own in logs)
    between_passages = sum(np.square(own - own.mean()).sum() for own in logs) / degrees
    between_readers = np.var([own.mean() for own in logs], ddof=1) - between_passages / np.mean(list(map(len, logs)))

    errors = [_sampling_variance(name, visit) for reader in readers for visit in reader.passages]
    sampling = min(np.mean(errors), between_passages)
    occasion = between_passages - sampling + _between_chapters(name, readers)
    return Variation(
        sampling=_deviation(sampling),
        occasion=_deviation(occasion),
        degrees=degrees,
        setups=_shifts(name, readers),
        repeatability=round(float(between_readers / (between_readers + sampling + occasion)), 2),
    )


def _sampling_variance(name: str, visit: Visit) -> float:
    """As a share of the value, had there been 100 s of speech."""
    return ((visit.measures[name].error or 0) / visit.value(name)) ** 2 * visit.speech_s / STANDARD_S


def _between_chapters(name: str, readers: Sequence[Reader]) -> float:
    """The variance by which a clip of another chapter strays further than the clips of one chapter do.

    There is one such clip for each reader, so only what exceeds the standard error of this estimate counts.
    """
    excesses = []
    for reader in readers:
        other = reader.other_chapter
        own = np.log([clip.value(name) for clip in reader.single_clips if clip.has(name)])
        if other and other.has(name) and len(own) > 2:
            found = differences(replace(reader.passages[0], rates_from_words=False), other)
            if not swaying(MEASURES[name], found):
                strayed = (np.log(other.value(name)) - own.mean()) ** 2
                excesses.append((strayed - own.var(ddof=1)) / 2)  # a difference holds two chapters' variance
    if len(excesses) < _FEWEST_PAIRS:
        return 0
    return max(np.mean(excesses) - np.std(excesses, ddof=1) / np.sqrt(len(excesses)), 0)


def _shifts(name: str, readers: Sequence[Reader]) -> dict[str, float]:
    """For each difference that is noticed, the root mean square of the shift in the pairs that are still compared."""
    shifts = defaultdict(list)
    for reader in readers:
        for original, changed in reader.channels:
            found = differences(original, changed)
            is_whole = original.speech_s > passages.SHORT_S
            is_compared = original.has(name) and changed.has(name) and not swaying(MEASURES[name], found)
            if is_compared and is_whole == MEASURES[name].timing:
                for difference in found:
                    shifts[difference.name].append(np.log(changed.value(name) / original.value(name)))
    return {
        cause: _deviation(np.mean(np.square(own))) for cause, own in sorted(shifts.items()) if len(own) >= _FEWEST_PAIRS
    }


def _deviation(variance: float | np.floating) -> float:
    return round(float(np.sqrt(variance)), 4)
