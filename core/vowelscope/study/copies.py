"""Finds the recordings that are one sound, under whatever name and in whatever encoding."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress

import numpy as np
import pandas as pd

from vowelscope.analysis.settings import Provenance
from vowelscope.audio.fingerprint import Fingerprint, fingerprint, lasts_alike
from vowelscope.audio.samples import RATE, decode
from vowelscope.common.errors import RemovedError, VowelscopeError
from vowelscope.study.store import Record, Study
from vowelscope.study.store.frames import CACHE

_SOUND = f"{CACHE}sound"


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


def refuse_shared_sound(study: Study, keys: Collection[str]) -> None:
    """One sound filed under two people would be trained on and tested on at once. `keys` are the recordings'."""
    wanted = set(keys)
    with study.reading():
        records = [record for record in study.register.all() if record.key in wanted]
        overviews = study.analyses.overviews()
    if all(record.provenance.sound for record in records):
        return  # a recording that has a fingerprint was checked when it was added

    durations_s = {record.key: overviews[record.key].duration_s for record in records}
    pairs = [pair for pair in _alike_in_length(records, durations_s) if _are_unchecked(*pair)]
    heard = {record.key: record for pair in pairs for record in pair if overviews[record.key].has_audio}
    sounds = _sounds_of(study, list(heard.values()))
    for first, second in pairs:
        ours, theirs = sounds.get(first.key), sounds.get(second.key)
        if first.provenance.file == second.provenance.file or (ours and theirs and ours.matches(theirs)):
            raise VowelscopeError(
                f"{first.id} and {second.id} are one recording, filed under two people; remove one of them."
            )


def _alike_in_length(records: Sequence[Record], durations_s: Mapping[str, float]) -> Iterator[tuple[Record, Record]]:
    by_length = sorted(records, key=lambda record: durations_s[record.key])
    for index, first in enumerate(by_length):
        for second in by_length[index + 1 :]:
            if not lasts_alike(durations_s[first.key], durations_s[second.key]):
                break
            yield first, second


def _are_unchecked(first: Record, second: Record) -> bool:
    return first.person.key != second.person.key and not (first.provenance.sound and second.provenance.sound)


def _sounds_of(study: Study, records: Sequence[Record]) -> dict[str, Fingerprint | None]:
    """By key. Those that take the audio are kept, or every experiment would decode the whole study."""
    kept = study.frames.gathered(records, _SOUND)
    sounds: dict[str, Fingerprint | None] = {key: Fingerprint(*row) for key, *row in kept.itertuples()}
    for record in records:
        if record.key not in sounds:
            with suppress(RemovedError):
                sound = sounds[record.key] = _sound_of(study, record)
                if sound and not record.provenance.sound:
                    with study.writing():
                        study.frames.put(study.record(record), _SOUND, pd.DataFrame([sound]))
    return sounds


def _sound_of(study: Study, record: Record) -> Fingerprint | None:
    """Format 1 kept no fingerprint, so there the stored turns are laid out in silence."""
    if record.provenance.sound:
        return record.provenance.sound
    with study.reading():
        analysis = study.analyses.load_part(study.record(record), ["turns"])
    if not analysis.has_audio:
        return None
    samples = np.zeros(round(analysis.duration_s * RATE), np.float32)
    for start_s, clip in zip(analysis.turns["start_s"], map(decode, study.clips(record)), strict=False):
        place = samples[round(start_s * RATE) :][: len(clip)]
        place[:] = clip[: len(place)]
    return fingerprint(samples)
