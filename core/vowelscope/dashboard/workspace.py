"""An open study with its jobs and its cache."""

import threading
from collections.abc import Callable, Hashable
from functools import lru_cache
from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st

from vowelscope.analysis.result import Analysis
from vowelscope.common.errors import RemovedError, VowelscopeError
from vowelscope.dashboard.jobs import Job
from vowelscope.dashboard.widgets import user_errors
from vowelscope.study import cohort
from vowelscope.study.store import Record, Study

ONE_AT_A_TIME = threading.Lock()  # for jobs, whoever starts them
_STARTING = threading.Lock()
_CACHED_VALUES = 96
_MOST_VISITOR_JOBS = 4
_visitor_jobs: list[Job] = []


class Workspace:
    def __init__(self, study: Study, *, visitor: bool = False) -> None:
        self.study = study
        self.visitor = visitor
        self.jobs: list[Job] = []
        self._revision: str | None = None
        self._call = lru_cache(_CACHED_VALUES)(lambda _revision, function, *arguments: function(study, *arguments))

    def refresh(self) -> None:
        """Forgets what it holds if anything, the command line included, has changed the study."""
        revision = self.study.revision
        if revision != self._revision:
            self._call.cache_clear()
            self._revision = revision

    def cached[Value](self, function: Callable[..., Value], *arguments: Hashable) -> Value:
        """`function(study, *arguments)`. The value is shared, so callers leave it as it is."""
        return self._call(self._revision, function, *arguments)

    @property
    def speakers(self) -> pd.DataFrame:
        return self.cached(cohort.speakers)

    def record(self, recording: str) -> Record:
        """As the page shows it. Edits are made against it."""
        with user_errors(stop=True):
            return self.cached(Study.record, recording)

    def analysis(self, recording: str) -> Analysis:
        with user_errors(stop=True):
            return self.cached(_load, self.record(recording).key)

    def start(self, title: str, work: Callable[[Job], Any], *, settings: object = None) -> Job:
        """Work with the title and the `settings` of a job that is under way is not started a second time."""
        with _STARTING:
            running = [job for job in self.jobs if job.running and not job.cancelled]
            for job in running:
                if settings is not None and (job.title, job.settings) == (title, settings):
                    return job
            _visitor_jobs[:] = [job for job in _visitor_jobs if job.running]
            if self.visitor and (len(_visitor_jobs) >= _MOST_VISITOR_JOBS or running):
                raise VowelscopeError("The demo is busy with other recordings; try again in a minute.")
            job = Job(title, work, ONE_AT_A_TIME, settings)
            self.jobs.append(job)
            if self.visitor:
                _visitor_jobs.append(job)
            return job


def _load(study: Study, key: str) -> Analysis:
    record = study.register.with_key(key)
    if record is None:
        raise RemovedError("That recording")
    return study.load(record)


@st.cache_resource(show_spinner=False)
def shared_workspace(folder: Path | None) -> Workspace:
    return Workspace(Study(folder))
