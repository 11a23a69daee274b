"""Corrects who speaks, and analyses the recording again from the audio that the study holds."""

from collections.abc import Mapping
from dataclasses import replace

from vowelscope.analysis.pipeline import Settings, analyze_conversation
from vowelscope.audio.samples import decode
from vowelscope.common.errors import VowelscopeError
from vowelscope.common.progress import Progress, silent
from vowelscope.inputs.transcripts import Turn
from vowelscope.speech.conversation import Conversation, choose_participant
from vowelscope.study.editing import add_result
from vowelscope.study.store import Study


def correct_speakers(
    study: Study,
    recording: str,
    *,
    participant: str | None = None,
    speakers: Mapping[int, str] | None = None,
    progress: Progress = silent,
) -> None:
    """Measures another speaker, or gives turns (rows of `Analysis.turns`) to another one."""
    record, before = study.record(recording), study.load(recording)
    if not before.has_audio:
        raise VowelscopeError(f"{recording} has no audio, so its speakers cannot be changed.")
    turns = [
        Turn(row.start_s, row.end_s, (speakers or {}).get(row.Index, row.speaker), row.text)
        for row in before.turns.itertuples()
    ]
    chosen = choose_participant(turns, participant or before.participant, recording)
    known = {before.utterances["turn"].iloc[index]: alignment for index, alignment in before.alignments().items()}
    clips = [decode(clip) for clip in study.clips(record.id, range(len(turns)))]
    conversation = Conversation(record.id, before.duration_s, turns, clips, chosen, alignments=known)
    wordless = any(not turns[index].text and index not in known for index in conversation.own_turns)
    conversation = replace(conversation, awaits_words=wordless)
    analysis = analyze_conversation(
        conversation, before.sex, Settings(study.model), names=record.names, progress=progress
    )
    # The source stays done, or a rerun of its batch would undo the correction.
    with study.database.transaction(write=True):
        keys = [row[0] for row in study.query("SELECT key FROM sources WHERE recording = ?", record.id)]
        if chosen != before.participant:
            study.execute("DELETE FROM tables WHERE recording = ? AND name = 'covarep'", record.id)
        add_result(study, study.record(recording), replace(analysis, clips=()), keys=keys)
