"""Analyses many recordings into a study, on this machine or on a Dask cluster."""

import multiprocessing
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from vowelscope.analysis.pipeline import Settings, analyze_conversation, read_conversation
from vowelscope.analysis.result import Analysis
from vowelscope.common.errors import CancelledError, StorageError, VowelscopeError
from vowelscope.common.progress import Progress, silent
from vowelscope.common.workers import set_worker_count, worker_count
from vowelscope.inputs.corpus import Source, find_sources, opened
from vowelscope.inputs.daic import covarep_features
from vowelscope.inputs.label_matching import Visit, match_rows
from vowelscope.inputs.labels import Labels, read_labels
from vowelscope.study.editing import add_result, set_labels
from vowelscope.study.scratch import scratch_folder
from vowelscope.study.store import Record, Study


class Outcome(NamedTuple):
    """Of one file. `fresh` is false where the study had the result already."""

    analysis: Analysis | None = None
    error: VowelscopeError | None = None
    fresh: bool = True


class _Done(NamedTuple):
    record: Record
    key: str
    analysis: Analysis | None = None  # None where the key is known
    covarep: Mapping[str, float] | None = None


@dataclass(frozen=True)
class _Task:
    source: Source
    labels: Labels
    settings: Settings
    known_keys: frozenset[str]
    scratch: Path


def analyze_files(
    paths: Sequence[str | Path],
    study: Study,
    *,
    transcript: str | Path | None = None,
    speaker: str | None = None,
    labels: Labels = Labels(),  # noqa: B008
    label_tables: Sequence[str | Path] = (),
    settings: Settings = Settings(),  # noqa: B008
    again: bool = False,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Iterator[Outcome]:
    """Yields each file's outcome once it is stored.

    A bad file does not stop the rest; a rerun does only what is missing, unless `again` is set.
    `labels` apply to every recording, under those of the tables.
    """
    table = read_labels(*map(Path, label_tables))
    with scratch_folder(study.database) as scratch, _executor(scheduler) as (executor, at_once):
        sources, problems = find_sources([Path(path).absolute() for path in paths], scratch)
        if transcript and len(sources) > 1:
            raise VowelscopeError(
                "One transcript cannot serve several recordings; put each beside its audio, with the same name."
            )
        yield from (Outcome(error=problem) for problem in problems)
        settings = replace(settings, model=study.model)
        known = frozenset() if again else frozenset(row[0] for row in study.query("SELECT key FROM sources"))
        matched = match_rows(table, [Visit(source.id, source.id) for source in sources])
        tasks = [
            _Task(
                replace(
                    source, speaker=speaker, transcript=Path(transcript).absolute() if transcript else source.transcript
                ),
                labels.updated(matched.get(source.id, Labels())),
                settings,
                known,
                scratch,
            )
            for source in sources
        ]
        if table and sources and not matched:
            raise VowelscopeError(
                f"No id in {Path(label_tables[0]).name} is a recording's name, "
                f"such as {sources[0].id}; make them agree."
            )
        yield from _run(tasks, study, executor, at_once, progress, local=not scheduler)


def _run(
    tasks: list[_Task], study: Study, executor: Executor, at_once: int, progress: Progress, *, local: bool
) -> Iterator[Outcome]:
    shares, stage, stopped = [0.0] * len(tasks), "Starting", False

    def listen(index: int, doing: str, done: float) -> None:
        nonlocal stage
        if stopped:
            raise CancelledError
        shares[index], stage = max(done, shares[index]), doing

    def start(index: int) -> Future[_Done]:
        if local:
            return executor.submit(_analyze, tasks[index], partial(listen, index), partial(_save_preview, study))
        return executor.submit(_analyze_on_cluster, tasks[index])

    waiting, finished = iter(range(len(tasks))), 0
    running: dict[Future[_Done], int] = {}
    try:
        while running := running | {start(index): index for index in islice(waiting, at_once - len(running))}:
            for future in wait(running, 0.2, FIRST_COMPLETED).done:
                index = running.pop(future)
                shares[index], finished = 1, finished + 1
                yield _store(study, tasks[index], future)
            progress(
                f"{finished} of {len(tasks)} recordings done" if len(tasks) > 1 else stage, sum(shares) / len(tasks)
            )
    finally:
        stopped = True


def _store(study: Study, task: _Task, future: Future[_Done]) -> Outcome:
    try:
        done = future.result()
        if done.analysis:
            keys = [done.key, _key(task, task.source.stamp())]
            return Outcome(
                replace(add_result(study, done.record, done.analysis, keys=keys, covarep=done.covarep), clips=())
            )
        for (recording,) in study.query("SELECT recording FROM sources WHERE key = ?", done.key):
            set_labels(study, recording, study.record(recording).labels.updated(task.labels))
            return Outcome(study.load(recording), fresh=False)
        return Outcome(
            error=VowelscopeError(f"{task.source.audio.name} changed in the study meanwhile; analyse it again.")
        )
    except StorageError:
        raise
    except VowelscopeError as error:
        return Outcome(error=error)
    except Exception as error:  # one file's fault, even one of ours, must not cost the rest of a corpus
        cause = error.strerror if isinstance(error, OSError) else repr(error)
        return Outcome(
            error=VowelscopeError(f"{task.source.audio.name} could not be analysed ({cause}); try it again on its own.")
        )


def _save_preview(study: Study, record: Record, analysis: Analysis) -> None:
    """Never in place of a finished analysis of the same audio."""
    if not study.query("SELECT 1 FROM recordings WHERE fingerprint = ?", record.fingerprint):
        add_result(study, record, analysis)


def _key(task: _Task, inputs: str) -> str:
    return f"{inputs}:{task.settings.ceiling_hz}"


def _analyze(
    task: _Task, progress: Progress = silent, save_preview: Callable[[Record, Analysis], object] | None = None
) -> _Done:
    record = Record(task.source.id, "", task.labels)
    if (stamp := _key(task, task.source.stamp())) in task.known_keys:
        return _Done(record, stamp)
    with opened(task.source, task.scratch) as source:
        fingerprint, inputs = source.content_keys()
        record, key = replace(record, fingerprint=fingerprint), _key(task, inputs)
        if key in task.known_keys:
            return _Done(record, key)
        conversation = read_conversation(
            source.id, source.audio, source.transcript, source.speaker, task.settings, progress
        )
        spans = [conversation.turns[index][:2] for index in conversation.own_turns]
        covarep = covarep_features(source.covarep, spans) if source.covarep else None
    preview = partial(save_preview, record) if save_preview else None
    analysis = analyze_conversation(
        conversation, task.labels.sex, task.settings, names=record.names, progress=progress, on_preview=preview
    )
    return _Done(record, key, analysis, covarep)


def _analyze_on_cluster(task: _Task) -> _Done:
    # Dask's workers are daemons, which may not start the aligner's process.
    multiprocessing.current_process().daemon = False
    set_worker_count(1)
    return _analyze(task)


@contextmanager
def _executor(scheduler: str | None) -> Iterator[tuple[Executor, int]]:
    """And how many recordings to have under way at once."""
    if not scheduler:
        with ThreadPoolExecutor(worker_count()) as threads:
            yield threads, worker_count()
        return
    try:
        from distributed import Client

        client = Client(scheduler, timeout=15)
    except ImportError as error:
        raise VowelscopeError("Dask is not installed; install Vowelscope with its `cluster` extra.") from error
    except (OSError, ValueError) as error:
        raise VowelscopeError(f"No Dask scheduler answers at {scheduler}; start one, or check the address.") from error
    with client:
        yield client.get_executor(pure=False), 2 * max(1, sum(client.nthreads().values()))
