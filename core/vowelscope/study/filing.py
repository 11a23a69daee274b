"""Files recordings under people. Sex is the person's, so it is one for all their visits."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from vowelscope.common.errors import VowelscopeError
from vowelscope.inputs.labels import Labels
from vowelscope.study.rescoring import refresh
from vowelscope.study.store import Person, Record, Study
from vowelscope.study.store.register import folded


def person_for(study: Study, name: str, labels: Labels) -> Person:
    """Whom a recording joins. Its name never makes it somebody's: with no person given, it is of someone new."""
    person = study.register.person(labels.person) if labels.person else None
    if person is None:
        return study.register.add_person(labels.person or name, labels.sex, named=bool(labels.person))
    check_sex(person, name, labels)
    joined = replace(person, sex=person.sex or labels.sex, named=True)
    study.register.put_person(joined)
    return joined


def check_sex(person: Person, name: str, labels: Labels) -> None:
    if labels.sex and person.sex and labels.sex != person.sex:
        raise VowelscopeError(
            f"{name} is given as {labels.sex}, but {person.code} is {person.sex} in this study; "
            "check the person, or correct their sex first."
        )


def relabel(study: Study, changes: Sequence[tuple[Record, Labels]]) -> None:
    """Gives each recording these labels, all at once, so that people can even swap their codes."""
    changes = [(record, labels) for record, labels in changes if labels != record.labels]
    staying = [(record, labels) for record, labels in changes if _stays(record, labels)]
    moving = [(record, labels) for record, labels in changes if not _stays(record, labels)]
    with study.writing():
        affected = _recordings_affected(study, changes)
        _update_people(study, staying)
        _free_codes(study, [record for record, _ in moving])
        for record, labels in staying:
            study.register.file_under(record, record.person, labels)
        # Given codes come first. So do earlier visits, since each voice is compared with those that joined before.
        for record, labels in sorted(moving, key=lambda change: (change[1].person is None, change[1].date or "")):
            study.register.file_under(record, person_for(study, record.id, labels), labels)
        study.histories.follow([record for record, _ in moving])
        study.register.drop_people_without_recordings()
        refresh(study, affected.values())


def added_to(study: Study, record: Record, given: Labels) -> Labels:
    """Its labels with those given. The sex of a person whom it leaves behind does not go with it."""
    labels = record.labels.updated(given)
    leaves_someone = not _stays(record, labels) and len(study.register.of_person(record.person)) > 1
    return replace(labels, sex=given.sex) if leaves_someone else labels


def _stays(record: Record, labels: Labels) -> bool:
    if labels.person is None:
        return not record.person.named
    return folded(labels.person) == folded(record.person.code)


def _recordings_affected(study: Study, changes: Sequence[tuple[Record, Labels]]) -> Mapping[str, Record]:
    """By key: all those of a person who gains or loses a recording, or whose sex changes."""
    people = []
    for record, labels in changes:
        if labels.sex != record.labels.sex or not _stays(record, labels):
            people += [record.person, study.register.person(labels.person) if labels.person else None]
    return {visit.key: visit for person in set(people) if person for visit in study.register.of_person(person)}


def _update_people(study: Study, staying: Sequence[tuple[Record, Labels]]) -> None:
    people: dict[str, Person] = {}
    for record, labels in staying:
        person = people.get(record.person.key, record.person)
        if labels.sex != record.labels.sex:
            if person.sex not in (record.labels.sex, labels.sex):
                raise VowelscopeError(f"The labels give {person.code} two sexes; make their rows agree.")
            person = replace(person, sex=labels.sex)
        people[person.key] = replace(person, named=person.named or labels.person is not None)
    for person in people.values():
        study.register.put_person(person)


def _free_codes(study: Study, moving: Sequence[Record]) -> None:
    keys = {record.key for record in moving}
    for person in {record.person for record in moving}:
        if all(visit.key in keys for visit in study.register.of_person(person)):
            study.register.free_code_of(person)
