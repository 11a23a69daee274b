"""Finds the recordings that are one sound, under whatever name and in whatever encoding."""

from collections.abc import Sequence
from itertools import takewhile

import numpy as np

from vowelscope.analysis.settings import Provenance
from vowelscope.audio.fingerprint import Fingerprint, fingerprint, lasts_alike
from vowelscope.audio.samples import RATE, decode
from vowelscope.common.errors import VowelscopeError
from vowelscope.study.store import Record, Study


def copies_of(study: Study, provenance: Provenance) -> list[Record]:
    """More than one only where a study of format 1 took them in."""
    copies = []
    for record in study.register.possible_copies(provenance):
        sound = None if record.provenance.file == provenance.file else _sound_of(study, record)
        if record.provenance.file == provenance.file or (
            sound and provenance.sound and sound.matches(provenance.sound)
        ):
            copies.append(record)
    return copies


def refuse_shared_sound(study: Study, records: Sequence[Record]) -> None:
    """One sound filed under two people would be trained on and tested on at once."""
    overviews = study.analyses.overviews()
    durations_s = {record.key: overviews[record.key][0].duration_s for record in records}
    by_length = sorted(records, key=lambda record: durations_s[record.key])
    sounds: dict[str, Fingerprint | None] = {}

    def sound_of(record: Record) -> Fingerprint | None:
        if record.key not in sounds:
            sounds[record.key] = _sound_of(study, record)
        return sounds[record.key]

    for index, first in enumerate(by_length):
        length_s = durations_s[first.key]
        as_long = takewhile(lambda other: lasts_alike(length_s, durations_s[other.key]), by_length[index + 1 :])  # noqa: B023
        for second in as_long:
            if first.person == second.person or (first.provenance.sound and second.provenance.sound):
                continue  # a recording that has a fingerprint was checked when it was added
            ours, theirs = sound_of(first), sound_of(second)
            if first.provenance.file == second.provenance.file or (ours and theirs and ours.matches(theirs)):
                raise VowelscopeError(
                    f"{first.id} and {second.id} are one recording, filed under two people; remove one of them."
                )


def _sound_of(study: Study, record: Record) -> Fingerprint | None:
    """Format 1 kept no fingerprint, so there the stored turns are laid out in silence."""
    if record.provenance.sound:
        return record.provenance.sound
    analysis = study.load(record)
    if not analysis.has_audio:
        return None
    samples = np.zeros(round(analysis.duration_s * RATE), np.float32)
    for start_s, clip in zip(analysis.turns["start_s"], map(decode, study.clips(record)), strict=False):
        place = samples[round(start_s * RATE) :][: len(clip)]
        place[:] = clip[: len(place)]
    return fingerprint(samples)
