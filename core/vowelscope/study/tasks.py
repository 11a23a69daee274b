"""The work on one file of a batch. It writes no final result, so it can run on another machine."""

import multiprocessing
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from vowelscope.analysis.pipeline import analyze_conversation, identity_alone
from vowelscope.analysis.reading import read_recording
from vowelscope.analysis.result import Analysis
from vowelscope.analysis.settings import Settings
from vowelscope.analysis.waiting import Waiting, waiting_from
from vowelscope.common.progress import Progress, silent
from vowelscope.common.workers import set_worker_count
from vowelscope.inputs.corpus import Source, opened
from vowelscope.inputs.daic import covarep_features
from vowelscope.inputs.labels import Labels
from vowelscope.inputs.transcripts import Transcript
from vowelscope.speech.conversation import UndecidedError, find_conversation
from vowelscope.speech.roles import Rule
from vowelscope.speech.voice_prints import NOBODY, KnownVoices
from vowelscope.study.arrival import Arrival


@dataclass(frozen=True)
class Task:
    source: Source
    labels: Labels  # as far as they are known; the study has the last word
    settings: Settings
    known_sources: frozenset[str]
    scratch: Path
    known_voices: KnownVoices = NOBODY  # for a task that cannot ask the study


class Done(NamedTuple):
    sources: tuple[str, ...]  # keys of the files, as they were before they were read
    analysis: Analysis | None = None  # None where the study has it
    covarep: Mapping[str, float] | None = None
    waiting: Waiting | None = None  # in place of the analysis, where nothing shows who the participant is


def run_task(task: Task, progress: Progress = silent, arrival: Arrival | None = None) -> Done:
    """With its `arrival`, a copy is found before the work and a preview is stored during it."""
    settings = task.settings
    stamp = _key(task.source.stamp(), settings)
    if stamp in task.known_sources:
        return Done((stamp,))

    with opened(task.source, task.scratch) as source:
        sources = (stamp, _key(source.content_keys()[1], settings))
        if task.known_sources.intersection(sources):
            return Done(sources)
        progress("Reading the recording", 0)
        audio, transcript, provenance = read_recording(
            source.audio, source.transcript, source.speaker, settings, source.covarep
        )
        if arrival and arrival.is_done(provenance):
            return Done(sources)
        speaker = _speaker(task.source, transcript)
        known = arrival.known_voices() if arrival else task.known_voices
        try:
            conversation = find_conversation(
                source.id, audio, transcript, speaker, progress, language=settings.language, known=known
            )
        except UndecidedError as error:
            return Done(sources, waiting=waiting_from(error.conversation, str(error), provenance, settings.codec))
        spans = [conversation.turns[index][:2] for index in conversation.own_turns]
        covarep = covarep_features(source.covarep, spans) if source.covarep else None

    analysis = analyze_conversation(
        conversation,
        task.labels.sex,
        settings,
        provenance=provenance,
        identity=identity_alone(source.id, provenance, task.labels.person),
        progress=progress,
        on_preview=arrival.preview if arrival else None,
        with_voices=True,
    )
    return Done(sources, analysis, covarep)


def run_task_on_cluster(task: Task) -> Done:
    # Dask's workers are daemons, which may not start the aligner's process.
    multiprocessing.current_process().daemon = False
    set_worker_count(1)
    return run_task(task)


def _speaker(source: Source, transcript: Transcript | None) -> str | None:
    """E-DAIC names nobody, and its participant is whoever speaks most."""
    has_names = transcript and any(turn.speaker for turn in transcript.turns)
    return source.speaker or (Rule.MOST.value if source.edaic_layout and not has_names else None)


def _key(files: str, settings: Settings) -> str:
    key = f"{files}:{settings.ceiling_hz}"
    return f"{key}:{settings.language}" if settings.language else key
