"""Changes to one recording's labels and notes.

An edit may say what its author saw. Done twice, it does the same as once; where someone else has changed its target
since, it says so and changes nothing.
"""

from dataclasses import fields, replace

from vowelscope.analysis.result import Analysis, UtteranceKey
from vowelscope.common.errors import ChangedError, VowelscopeError
from vowelscope.inputs.labels import Labels
from vowelscope.study.filing import relabel
from vowelscope.study.rescoring import save
from vowelscope.study.store import Record, Study
from vowelscope.study.store.annotations import Annotation


def set_labels(study: Study, recording: str | Record, labels: Labels) -> None:
    """Replaces a recording's labels; None clears one. A new sex is that of all the person's visits.

    Args:
        study: The study to change.
        recording: Its id, or the Record that the labels were edited from. With a Record, only what differs from it is
            changed, so another's edit of another label stays.
        labels: The new labels.

    Raises:
        VowelscopeError: If the recording is gone, the same label was changed meanwhile, or it would join a person of
            the other sex.
    """
    with study.writing():
        record = study.record(recording)
        if isinstance(recording, Record):
            labels, contested = merged(recording.labels, labels, record.labels)
            if contested:
                raise ChangedError(f"The details of {record.id}")
        relabel(study, [(record, labels)])


def merged(seen: Labels, wanted: Labels, current: Labels) -> tuple[Labels, bool]:
    """The current labels with the changes from `seen` to `wanted`, and whether any had to yield to a later edit."""
    names = [field.name for field in fields(Labels)]
    ours = {name: getattr(wanted, name) for name in names if getattr(wanted, name) != getattr(seen, name)}
    contested = {name for name, value in ours.items() if getattr(current, name) not in (getattr(seen, name), value)}
    if current.person not in (seen.person, wanted.person):
        contested |= ours.keys() & {"sex"}  # it was meant for the person whom the recording has left
    return replace(current, **{name: ours[name] for name in ours.keys() - contested}), bool(contested)


def annotate(
    study: Study,
    recording: str | Record,
    utterance: int | UtteranceKey,
    *,
    excluded: bool | None = None,
    note: str | None = None,
    seen_note: str | None = None,
) -> None:
    """Excludes or restores an utterance, or sets its note. Scores and measures follow an exclusion.

    Args:
        study: The study to change.
        recording: Its id or its Record.
        utterance: A row of `Analysis.utterances`, or one of `Analysis.utterance_keys()`. A key reaches that very
            utterance, even if another voice is measured by now.
        excluded: Whether to leave it out; None changes nothing.
        note: Its new note; None changes nothing.
        seen_note: The note that this one replaces. If another has been saved since, that one is kept.

    Raises:
        VowelscopeError: If there is no such utterance, it is the last one left, or its note has changed.
    """
    with study.writing():
        record = study.record(recording)
        analysis = study.load(record)
        key = _key_in(analysis, utterance)
        annotations = study.annotations.of(record)
        before = annotations.get(key, Annotation())
        after = Annotation(
            before.excluded if excluded is None else excluded,
            before.note if note is None else note.strip(),
        )
        if seen_note is not None and before.note not in (seen_note, after.note):
            raise ChangedError("That utterance's note")

        annotations[key] = after
        if after.excluded and all(annotations.get(own, Annotation()).excluded for own in analysis.utterance_keys()):
            raise VowelscopeError(f"That is the last utterance left of {record.id}; remove the recording instead.")
        if after != before:
            study.annotations.put(record, annotations)
        if after.excluded != before.excluded:
            save(study, record, study.load(record), rescore=True)
            study.frames.drop_caches(record)


def _key_in(analysis: Analysis, utterance: int | UtteranceKey) -> UtteranceKey:
    if isinstance(utterance, UtteranceKey):
        if utterance not in analysis.turn_keys():
            raise ChangedError(f"The utterances of {analysis.id}")
        return utterance
    keys = analysis.utterance_keys()
    if not 0 <= utterance < len(keys):
        raise VowelscopeError(f"{analysis.id} has no utterance {utterance}; they run from 0 to {len(keys) - 1}.")
    return keys[utterance]
