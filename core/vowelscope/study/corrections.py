"""Corrects who speaks, and analyses the recording again from the audio that the study holds."""

from collections.abc import Mapping
from dataclasses import replace

from vowelscope.analysis.pipeline import analyze_conversation
from vowelscope.analysis.result import Analysis
from vowelscope.analysis.settings import Settings
from vowelscope.audio.samples import decode
from vowelscope.common.errors import ChangedError, VowelscopeError
from vowelscope.common.progress import Progress, silent
from vowelscope.inputs.transcripts import Turn
from vowelscope.speech.conversation import Conversation, choose_participant
from vowelscope.study.rescoring import identity_of
from vowelscope.study.revising import revise
from vowelscope.study.store import Record, Study


def correct_speakers(
    study: Study,
    recording: str | Record,
    *,
    participant: str | None = None,
    speakers: Mapping[int, str] | None = None,
    progress: Progress = silent,
) -> None:
    """Measures another speaker, or gives turns to another one. The settings, notes and exclusions stay.

    Args:
        study: The study to change.
        recording: Its id, or the Record that was read with the turns that `speakers` counts.
        participant: The speaker to measure from now on.
        speakers: For rows of `Analysis.turns`, who really speaks.
        progress: Called with the stage and the share that is done.

    Raises:
        VowelscopeError: If the recording has no audio or no such speaker, or was analysed again meanwhile.
    """
    with study.reading():
        record = study.record(recording)
        before = study.load(record)
        clips = study.clips(record)
    if not before.has_audio:
        raise VowelscopeError(f"{record.id} has no audio, so its speakers cannot be changed.")
    old_turns = [Turn(*row) for row in before.turns[list(Turn._fields)].itertuples(index=False)]
    turns = [turn._replace(speaker=(speakers or {}).get(row, turn.speaker)) for row, turn in enumerate(old_turns)]
    chosen = choose_participant(turns, participant or before.participant, record.id)
    if turns == old_turns and chosen == before.participant:
        return
    _check_revision(recording if isinstance(recording, Record) else record, record)

    analysis = analyze_conversation(
        _conversation(before, turns, chosen, clips),
        before.sex,
        Settings(study.model, record.provenance.request.ceiling_hz),
        provenance=record.provenance,
        identity=identity_of(study, record),
        progress=progress,
    )
    # Its sources stay done, or a rerun of its batch would undo the correction.
    with study.writing():
        current = study.record(record)
        _check_revision(record, current)
        if chosen != before.participant:
            study.frames.drop(current, ["covarep"])
        revise(study, current, replace(analysis, clips=()))


def _check_revision(seen: Record, current: Record) -> None:
    if seen.revision != current.revision:
        raise ChangedError(f"The utterances of {current.id}")


def _conversation(before: Analysis, turns: list[Turn], participant: str, clips: list[bytes]) -> Conversation:
    turn_of = before.utterances["turn"]
    aligned = {turn_of.iloc[utterance]: alignment for utterance, alignment in before.alignments().items()}
    sounds = list(map(decode, clips))
    conversation = Conversation(before.id, before.duration_s, turns, sounds, participant, alignments=aligned)
    wordless = [index for index in conversation.own_turns if not turns[index].text and index not in aligned]
    return replace(conversation, awaits_words=bool(wordless))
