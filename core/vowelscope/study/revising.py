"""Gives a recording a new analysis. Its notes and exclusions follow their utterances."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from vowelscope.analysis.result import Analysis, UtteranceKey
from vowelscope.speech.voice_prints import is_same_recorded_voice
from vowelscope.study.rescoring import save
from vowelscope.study.store import Record, Study
from vowelscope.study.store.analyses import annotated
from vowelscope.study.store.annotations import Annotation


def revise(study: Study, record: Record, analysis: Analysis) -> Analysis:
    """In the caller's transaction. Gives the analysis as it is stored."""
    annotations = study.annotations.of(record)
    if annotations:
        old_turns = study.load(record).turn_keys()
        new_turns = analysis.turn_keys()
        annotations = _carried_over(annotations, old_turns, new_turns)
        study.annotations.put(record, annotations)
        adrift = [key for key, annotation in annotations.items() if annotation.note and key not in new_turns]
        notices = [f"The note at {key.start_s:.0f} s is on no utterance now: {annotations[key].note}" for key in adrift]
        analysis = replace(annotated(analysis, annotations), notices=[*analysis.notices, *notices])
    _keep_what_was_confirmed(study, record, analysis.voice_print(analysis.participant))
    study.voices.end_waiting(record)
    study.register.revise(record, analysis.provenance)
    study.frames.drop_caches(record)
    has_exclusions = len(analysis.kept) < len(analysis.utterances)
    return save(study, study.record(record), analysis, rescore=has_exclusions)


def _keep_what_was_confirmed(study: Study, record: Record, measured: bytes) -> None:
    """Unless another voice is measured now: that one is not confirmed as the person's, and is no clinician's."""
    confirmed = study.voices.confirmed_print(record)
    if confirmed is not None and not is_same_recorded_voice(confirmed, measured):
        study.voices.put_confirmed(record, None)
    clinicians = study.voices.clinicians(record)
    others = {name: voice for name, voice in clinicians.items() if not is_same_recorded_voice(voice, measured)}
    study.voices.put_clinicians(record, others)


def _carried_over(
    annotations: dict[UtteranceKey, Annotation], old_turns: Sequence[UtteranceKey], new_turns: Sequence[UtteranceKey]
) -> dict[UtteranceKey, Annotation]:
    """One that finds no turn keeps its key, and so comes back if that turn does."""
    new_name_of = {voice: _new_name(voice, old_turns, new_turns) for voice in {key.voice for key in annotations}}
    carried: dict[UtteranceKey, Annotation] = {}
    for key, annotation in annotations.items():
        renamed = key._replace(voice=new_name_of[key.voice])
        for successor in dict.fromkeys(_successors(renamed, new_turns)) or [renamed]:
            carried[successor] = carried.get(successor, Annotation()).joined(annotation)
    return carried


def _successors(key: UtteranceKey, turns: Sequence[UtteranceKey]) -> list[UtteranceKey]:
    """The turn with the very same times is the same sound, whoever it is given to. Otherwise the voice must agree."""
    same_times = [turn for turn in turns if (turn.start_s, turn.end_s) == (key.start_s, key.end_s)]
    if len(same_times) == 1:
        return same_times
    return [turn for turn in same_times or turns if turn.voice == key.voice and turn.overlaps(key.start_s, key.end_s)]


def _new_name(voice: str, old_turns: Sequence[UtteranceKey], new_turns: Sequence[UtteranceKey]) -> str:
    """Of whoever now speaks when this voice did: a transcript may call Voice 1 the participant."""
    own = [turn for turn in old_turns if turn.voice == voice]
    shared_s: dict[str, float] = defaultdict(float)
    for turn in new_turns:
        shared_s[turn.voice] += sum(turn.shared_s(old.start_s, old.end_s) for old in own)
    return max(shared_s, key=lambda name: (shared_s[name], name == voice)) if own else voice
