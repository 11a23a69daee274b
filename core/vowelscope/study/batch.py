"""Analyses many recordings into a study, on this machine or on a Dask cluster."""

import warnings
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import replace
from functools import partial
from pathlib import Path

from vowelscope.analysis.settings import Settings
from vowelscope.common.errors import CancelledError, StorageError, VowelscopeError
from vowelscope.common.progress import Progress, silent
from vowelscope.inputs.corpus import survey
from vowelscope.inputs.label_tables.choices import LabelChoices
from vowelscope.inputs.labels import Labels
from vowelscope.study.arrival import Arrival, Outcome
from vowelscope.study.executors import executor_for
from vowelscope.study.intake import BatchReading, intake_of, read_intake
from vowelscope.study.store import Study
from vowelscope.study.store.register import folded
from vowelscope.study.tasks import Done, Task, run_task, run_task_on_cluster

_REPORT_EVERY_S = 0.2


def _warn_of_remarks(reading: BatchReading) -> None:
    if reading.remarks():
        warnings.warn("\n".join(reading.remarks()), stacklevel=3)


def analyze_files(
    paths: Sequence[str | Path],
    study: Study,
    *,
    transcript: str | Path | None = None,
    speaker: str | None = None,
    labels: Labels = Labels(),
    label_tables: Sequence[str | Path] = (),
    choices: LabelChoices = LabelChoices(),
    settings: Settings = Settings(),
    again: bool = False,
    scheduler: str | None = None,
    progress: Progress = silent,
    on_reading: Callable[[BatchReading], object] = _warn_of_remarks,
) -> Iterator[Outcome]:
    """Analyses files, folders and archives into a study, and yields each file's outcome once it is stored.

    A bad file does not stop the rest, and a rerun does only what is missing or changed.

    Args:
        paths: Recordings, folders or archives. Transcripts are found beside their recordings.
        study: Where the results go. Its model scores them.
        transcript: The transcript of a single recording.
        speaker: The participant's name; "most" for whoever speaks most; or "all" if each recording is of one person.
            By default the evidence decides, and a recording with too little waits in the study for `correct_speakers`.
        labels: For every recording, under those of the tables.
        label_tables: With a row for each recording, or each person and date. Without any, those among the files.
        choices: Which column is which, and answers to what the tables leave open.
        settings: The formant ceiling, the language, and limits.
        again: Also repeat what is done already.
        scheduler: The address of a Dask cluster to run on.
        progress: Called with the stage and the share that is done.
        on_reading: Told how files and tables were read, before any work. By default, what was left out is a warning.

    Raises:
        LabelQuestionError: If a table can be read in more than one way.
        VowelscopeError: If a table cannot be read, or the study cannot be written.
    """
    absolute = [Path(path).absolute() for path in paths]
    with study.scratch() as scratch:
        corpus = survey(absolute, scratch, transcript=Path(transcript).absolute() if transcript else None)
        reading, rows = read_intake(study, intake_of(corpus, absolute, label_tables), labels, choices)
        on_reading(reading)
        yield from (Outcome(error=problem) for problem in corpus.problems)
        rows.check_any_match()

        settings = replace(settings, model=study.model)
        known = frozenset() if again else study.register.source_keys()
        work = []
        for source in corpus.sources:
            given = replace(source, speaker=speaker)
            task = Task(given, labels.updated(rows.by_file_name(source.id)), settings, known, scratch)
            work.append((task, Arrival(study, source.id, labels, partial(rows.row_for, source.id), again=again)))
        try:
            yield from _run(work, scheduler, progress)
        finally:
            for _, arrival in work:
                arrival.abandon()


class _Tally:
    """How far each task is. Once it is stopped, each task ends at its next report."""

    def __init__(self, count: int) -> None:
        self.shares = [0.0] * count
        self.stage = "Starting"
        self.stopped = False

    def note(self, index: int, stage: str, done: float) -> None:
        if self.stopped:
            raise CancelledError
        self.shares[index] = max(done, self.shares[index])
        self.stage = stage

    def report(self, progress: Progress) -> None:
        count = len(self.shares)
        stage = f"{self.shares.count(1)} of {count} recordings done" if count > 1 else self.stage
        progress(stage, sum(self.shares) / count)


def _run(work: Sequence[tuple[Task, Arrival]], scheduler: str | None, progress: Progress) -> Iterator[Outcome]:
    tally = _Tally(len(work))
    waiting = deque(_visits_by_person(work))
    running: dict[Future[Done], list[int]] = {}
    with executor_for(scheduler) as (executor, at_once):

        def start(index: int) -> Future[Done]:
            task, arrival = work[index]
            if scheduler:
                return executor.submit(run_task_on_cluster, replace(task, known_voices=arrival.known_voices()))
            return executor.submit(run_task, task, partial(tally.note, index), arrival)

        try:
            while waiting or running:
                while waiting and len(running) < at_once:
                    visits = waiting.popleft()
                    running[start(visits[0])] = visits
                finished = wait(running, _REPORT_EVERY_S, FIRST_COMPLETED).done
                tally.report(progress)  # a cancel is heard before anything more is stored
                for future in finished:
                    index, *later_visits = running.pop(future)
                    if later_visits:
                        waiting.appendleft(later_visits)
                    tally.shares[index] = 1
                    yield _outcome(*work[index], future)
        finally:
            tally.stopped = True


def _visits_by_person(work: Sequence[tuple[Task, Arrival]]) -> list[list[int]]:
    """A person's recordings go one after another by date, so that each is compared with the voice of those before."""
    visits: dict[str | int, list[int]] = defaultdict(list)
    for index, (task, _) in enumerate(work):
        visits[folded(task.labels.person) if task.labels.person else index].append(index)
    return [sorted(own, key=lambda index: work[index][0].labels.date or "") for own in visits.values()]


def _outcome(task: Task, arrival: Arrival, future: Future[Done]) -> Outcome:
    try:
        sources, analysis, covarep, waiting = future.result()
        if waiting:
            return arrival.wait(waiting)
        return arrival.finish(analysis, sources, covarep) if analysis else arrival.skip(sources)
    except StorageError:
        raise
    except VowelscopeError as error:
        problem = error
    except Exception as error:  # one file's fault, even one of ours, must not cost the rest of a corpus
        cause = error.strerror if isinstance(error, OSError) else repr(error)
        problem = VowelscopeError(f"{task.source.audio.name} could not be analysed ({cause}); try it again on its own.")
    arrival.abandon()
    return Outcome(error=problem)
