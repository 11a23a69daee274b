"""Chooses or corrects who speaks, and analyses the recording from the audio that the study holds."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace

from vowelscope.analysis.pipeline import analyze_conversation
from vowelscope.analysis.result import Analysis
from vowelscope.analysis.settings import Settings
from vowelscope.audio.samples import decode
from vowelscope.common.errors import ChangedError, MismatchError, RemovedError, VowelscopeError
from vowelscope.common.progress import Progress, silent
from vowelscope.speech.conversation import Conversation, lacks_words
from vowelscope.speech.participant import named
from vowelscope.speech.roles import OVERLAP, Rule, is_interviewer, speaking_times, wanted_speaker
from vowelscope.speech.voice_prints import by_known_voice
from vowelscope.study import voices
from vowelscope.study.rescoring import identity_of
from vowelscope.study.revising import revise
from vowelscope.study.store import Record, Study


def correct_speakers(
    study: Study,
    recording: str | Record,
    *,
    participant: str | None = None,
    speakers: Mapping[int, str] | None = None,
    clinicians: Collection[str] | None = None,
    progress: Progress = silent,
) -> None:
    """Chooses the voice of a recording that waits, measures another speaker, or gives turns to another one.

    The settings, notes and exclusions stay.

    Args:
        study: The study to change.
        recording: Its id, or the Record that was read with the turns that `speakers` counts.
        participant: The speaker to measure from now on; "most" for whoever speaks most; "all" to join them as one.
        speakers: For rows of `Analysis.turns`, who really speaks.
        clinicians: The speakers to know as clinicians in this study from now on. None changes nothing.
        progress: Called with the stage and the share that is done.

    Raises:
        VowelscopeError: If the recording has no audio or no such speaker, or was analysed again meanwhile.
    """
    with study.reading():
        record = study.record(recording) if participant else study.analysed(recording)
        before = _stored_conversation(study, record)
    turns = [turn._replace(speaker=(speakers or {}).get(row, turn.speaker)) for row, turn in enumerate(before.turns)]
    corrected = _with_participant(replace(before, turns=turns), participant)
    voices.clinician_names(clinicians or (), corrected.turns, corrected.participant, record.id)
    if corrected.turns != before.turns or corrected.participant != before.participant:
        _check_revision(recording if isinstance(recording, Record) else record, record)
        _analyse(study, record, corrected, before.participant, progress)
    if clinicians is not None:
        with study.writing():
            voices.remember_clinicians(study, study.record(record), clinicians)


def choose_known_voices(study: Study, *, progress: Progress = silent) -> list[str]:
    """Analyses the waiting recordings that a voice confirmed since they came now decides, and gives their names."""
    decided = []
    for record in study.register.all():
        # One that has changed or gone meanwhile is no longer ours, and a wrong transcript is found when it is chosen.
        with suppress(ChangedError, RemovedError, MismatchError):
            waiting = study.voices.waiting(record) if record.awaits_voice else None
            if waiting is None:
                continue
            prints = {voice.name: voice.print for voice in waiting.voices if not is_interviewer(voice.name)}
            name, evidence = by_known_voice(prints, voices.known_voices(study, record.person))
            if name:
                conversation = replace(_stored_conversation(study, record), participant=name, chosen_by=evidence)
                _analyse(study, record, conversation, "", progress)
                decided.append(record.id)
    return decided


def _with_participant(conversation: Conversation, participant: str | None) -> Conversation:
    turns = conversation.turns
    wanted = wanted_speaker(participant, turns)
    names = list(speaking_times(turns))
    if wanted is Rule.ALL:
        turns = [turn._replace(speaker=names[0]) if turn.speaker != OVERLAP else turn for turn in turns]
    if isinstance(wanted, Rule):
        return replace(conversation, turns=turns, participant=names[0], chosen_by=wanted.value)
    chosen = named(wanted or conversation.participant, turns, conversation.id)
    return replace(conversation, participant=chosen, chosen_by="name" if wanted else conversation.chosen_by)


def _analyse(study: Study, record: Record, conversation: Conversation, measured: str, progress: Progress) -> None:
    analysis = analyze_conversation(
        replace(conversation, awaits_words=lacks_words(conversation)),
        record.labels.sex,
        Settings(study.model, record.provenance.request.ceiling_hz),
        provenance=record.provenance,
        identity=identity_of(study, record),
        progress=progress,
        with_voices=True,
    )
    # Its sources stay done, or a rerun of its batch would undo the correction.
    with study.writing():
        current = study.record(record)
        _check_revision(record, current)
        if conversation.participant != measured:
            study.frames.drop(current, ["covarep"])
        revise(study, current, replace(analysis, clips=()))


def _check_revision(seen: Record, current: Record) -> None:
    if seen.revision != current.revision or seen.provenance != current.provenance:
        raise ChangedError(f"The utterances of {current.id}")


def _stored_conversation(study: Study, record: Record) -> Conversation:
    waiting = study.voices.waiting(record)
    if waiting:
        return waiting.conversation(record.id, study.clips(record))
    analysis = study.load(record)
    if not analysis.has_audio:
        raise VowelscopeError(f"{record.id} has no audio, so its speakers cannot be changed.")
    return _analysed_conversation(analysis, study.clips(record))


def _analysed_conversation(analysis: Analysis, clips: list[bytes]) -> Conversation:
    turn_of = analysis.utterances["turn"]
    return Conversation(
        analysis.id,
        analysis.duration_s,
        analysis.all_turns(),
        list(map(decode, clips)),
        analysis.participant,
        alignments={turn_of.iloc[utterance]: alignment for utterance, alignment in analysis.alignments().items()},
        chosen_by=analysis.chosen_by,
        language=analysis.language,
        one_microphone=analysis.one_microphone,
    )
