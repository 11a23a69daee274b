"""Edits of a person's history: the events of their treatment, and their baseline.

Each goes by the person's key, so it never reaches someone who has taken over their code. Done twice, it does the same
as once.
"""

import datetime
from collections.abc import Collection, Sequence

from vowelscope.common.errors import ChangedError, RemovedError, VowelscopeError
from vowelscope.study.store import Person, Record, Study
from vowelscope.study.store.histories import Event

LONGEST_EVENT = 80


def add_event(study: Study, person: str | Person, date: str, text: str) -> None:
    """Notes something that happened, such as a change of dose. The Visits page and the chart note show it.

    Args:
        study: The study to change.
        person: Their code, or the `person` of a Record.
        date: As in 2026-03-31.
        text: Up to 80 characters.

    Raises:
        VowelscopeError: If there is no such person, or the date or the text will not do.
    """
    event = _checked_event(date, text)
    with study.writing():
        study.histories.add_event(_current(study, person), event)


def remove_event(study: Study, person: str | Person, date: str, text: str) -> None:
    """Takes back what `add_event` noted with the same arguments, and raises as it does."""
    event = _checked_event(date, text)
    with study.writing():
        study.histories.remove_event(_current(study, person), event)


def set_baseline(
    study: Study, person: str | Person, recordings: Sequence[str | Record], *, seen: Collection[str] | None = None
) -> None:
    """Chooses the visits that later ones are judged against.

    Args:
        study: The study to change.
        person: Their code, or the `person` of a Record.
        recordings: Ids or Records of theirs. With none, the first visit is the baseline.
        seen: The keys of the choice that this one replaces. If another has been made since, that one is kept.

    Raises:
        VowelscopeError: If a recording is gone or is someone else's, or the baseline has changed.
    """
    with study.writing():
        owner = _current(study, person)
        records = [study.record(recording) for recording in recordings]
        for record in records:
            if record.person.key != owner.key:
                raise VowelscopeError(f"{record.id} is not a visit of {owner.code}; choose among their own visits.")
        stored = study.histories.baselines() & {record.key for record in study.register.of_person(owner)}
        if seen is not None and stored not in (set(seen), {record.key for record in records}):
            raise ChangedError(f"The baseline of {owner.code}")
        study.histories.set_baseline(owner, records)


def _current(study: Study, person: str | Person) -> Person:
    if isinstance(person, Person):
        if not study.register.of_person(person):
            raise RemovedError(person.code)
        return person
    found = study.register.person(person.strip())
    if found is None:
        raise VowelscopeError(f"The study has no person {person}; `vowelscope export speakers` lists them.")
    return found


def _checked_event(date: str, text: str) -> Event:
    try:
        day = datetime.date.fromisoformat(date.strip())
    except ValueError as error:
        raise VowelscopeError("An event needs its date; give it as in 2026-03-31.") from error
    line = " ".join(text.split())
    if not 0 < len(line) <= LONGEST_EVENT:
        raise VowelscopeError(f"An event needs a few words; give from 1 to {LONGEST_EVENT} characters.")
    return Event(day.isoformat(), line)
