"""The voices that a study knows, and the recordings whose voice needs a look."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Literal, NamedTuple

import pandas as pd

from vowelscope.analysis.result import Analysis
from vowelscope.audio.samples import decode
from vowelscope.common.errors import ChangedError, RemovedError, VowelscopeError
from vowelscope.inputs.transcripts import Turn
from vowelscope.speech.participant import named
from vowelscope.speech.roles import INFERRED
from vowelscope.speech.voice_prints import KnownVoices, Voice, describe_voices, is_unlike, printed_names, voice_print
from vowelscope.study.store import Person, Record, Study
from vowelscope.study.store.digest import Overview


class Look(NamedTuple):
    """A recording that needs a listener: to choose its "voice", or because it is "held" out of its person's visits."""

    record: Record
    reason: Literal["voice", "held"]


class Heard(NamedTuple):
    """Who speaks in a stored recording, whether or not it is analysed."""

    turns: list[Turn]
    voices: list[Voice]


def awaiting_a_look(study: Study) -> list[Look]:
    """The recordings that wait for `correct_speakers` to choose a voice, and those held until `confirm_voice`."""
    with study.reading():
        records = study.register.in_joining_order()
        held = study.remembered(held_keys)
    waiting = [Look(record, "voice") for record in records if record.awaits_voice]
    return waiting + [Look(record, "held") for record in records if record.key in held]


def held_keys(study: Study) -> set[str]:
    with study.reading():
        return _held_among(study, study.register.in_joining_order(), study.analyses.overviews())


def _held_among(study: Study, records: Iterable[Record], overviews: Mapping[str, Overview]) -> set[str]:
    """Of the recordings whose voice is unlike all that joined their person before, and that nobody has confirmed.

    `records` are in the order of joining. Nothing is stored, so this follows every removal and change of person.
    """
    confirmed = study.voices.confirmed()
    accepted: dict[str, list[bytes]] = defaultdict(list)
    held = set()
    for record in records:
        voice = overviews[record.key].voice_print if record.key in overviews else b""
        if record.id not in confirmed and is_unlike(voice, accepted[record.person.key]):
            held.add(record.key)
        else:
            accepted[record.person.key].append(voice)
    return held


def accepted_visits(study: Study, person: Person) -> list[Record]:
    """A person's analysed recordings that are not held."""
    with study.reading():
        visits = [record for record in study.register.in_joining_order(person) if not record.awaits_voice]
        held = _held_among(study, visits, _overviews(study, visits))
    return [record for record in visits if record.key not in held]


def is_held(study: Study, record: Record) -> bool:
    return not record.awaits_voice and record.key not in {visit.key for visit in accepted_visits(study, record.person)}


def known_voices(study: Study, person: Person | None) -> KnownVoices:
    """Only voices that somebody has vouched for: a wrong inference must not choose the next recording's voice too."""
    with study.reading():
        overviews = _overviews(study, accepted_visits(study, person) if person else [])
        clinicians = [study.voices.clinicians(study.record(name)) for name in study.voices.with_clinicians()]
    own = [overview.voice_print for overview in overviews.values() if overview.chosen_by not in INFERRED]
    return KnownVoices(list(filter(None, own)), [voice for prints in clinicians for voice in prints.values() if voice])


def heard_in(study: Study, recording: str | Record) -> Heard:
    with study.reading():
        record = study.record(recording)
        waiting = study.voices.waiting(record)
        if waiting:
            return Heard(waiting.turns, waiting.voices)
        analysis = study.load(record)
    turns = analysis.all_turns()
    voices = [Voice(*row) for row in analysis.voices.itertuples(index=False)]
    return Heard(turns, voices or describe_voices(turns, [], printed=()))


def confirm_voice(study: Study, recording: str | Record, *, clinicians: Collection[str] | None = None) -> None:
    """Says that the measured voice is its person's. A held recording joins their visits, and later ones go by it.

    Args:
        study: The study to change.
        recording: Its id, or the Record that was read when it was listened to.
        clinicians: The speakers to know as clinicians in this study from now on. None changes nothing.

    Raises:
        VowelscopeError: If it awaits a choice of voice, has no such speaker, or has changed since it was read.
    """
    take_prints(study, [study.analysed(recording)])
    with study.writing():
        record = study.analysed(recording)
        seen = recording if isinstance(recording, Record) else record
        if seen.revision != record.revision or seen.person.key != record.person.key:
            raise ChangedError(f"The voice or the person of {record.id}")
        analysis = study.load(record)
        study.voices.put_confirmed(record, analysis.voice_print(analysis.participant))
        if clinicians is not None:
            remember_clinicians(study, record, clinicians)
        if analysis.chosen_by in INFERRED:
            study.analyses.put(record, replace(analysis, chosen_by="name"))


def remember_clinicians(study: Study, record: Record, clinicians: Collection[str]) -> None:
    """In place of those that this recording had."""
    analysis = study.load(record)
    prints = {}
    for name in clinician_names(clinicians, analysis.all_turns(), analysis.participant, record.id):
        turns = analysis.turns.index[analysis.turns["speaker"] == name]
        prints[name] = analysis.voice_print(name) or voice_print(list(map(decode, study.clips(record, turns))))
    study.voices.put_clinicians(record, prints)


def clinician_names(wanted: Collection[str], turns: Sequence[Turn], participant: str, recording: str) -> list[str]:
    """As the recording spells them. Raises VowelscopeError for a name that is nobody's, or the participant's."""
    names = [named(name, turns, recording) for name in wanted]
    if participant in names:
        raise VowelscopeError(f"{participant} is measured in {recording}, and so is no clinician; name another voice.")
    return names


def take_prints(study: Study, records: Iterable[Record]) -> None:
    """From the stored sound, for recordings that were analysed before studies kept voice prints."""
    for record in records:
        with suppress(RemovedError):
            with study.reading():
                analysis = study.load(record)
                clips = study.clips(record) if analysis.has_audio and analysis.voices.empty else []
                revision = study.record(record).revision
            if clips:
                _put_voices(study, record, revision, _voices_table(analysis, clips))


def _voices_table(analysis: Analysis, clips: list[bytes]) -> pd.DataFrame:
    turns = analysis.all_turns()
    return pd.DataFrame(describe_voices(turns, list(map(decode, clips)), printed_names(turns, analysis.participant)))


def _put_voices(study: Study, record: Record, revision: int, voices: pd.DataFrame) -> None:
    with study.writing():
        if study.record(record).revision == revision:
            study.analyses.put(record, replace(study.load(record), voices=voices))


def _overviews(study: Study, records: Iterable[Record]) -> dict[str, Overview]:
    return {record.key: study.analyses.overview(record) for record in records if not record.awaits_voice}
