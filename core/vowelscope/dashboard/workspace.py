"""An open study with its jobs and its cache. A visitor's is theirs alone, and ends with their visit."""

import shutil
import tempfile
import threading
from collections.abc import Callable, Hashable
from functools import lru_cache
from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st

from vowelscope.analysis.result import Analysis
from vowelscope.common.errors import VowelscopeError
from vowelscope.dashboard.jobs import Job
from vowelscope.study import cohort
from vowelscope.study.store import Study

ONE_AT_A_TIME = threading.Lock()  # for jobs, whoever starts them
_CACHED_VALUES = 96
_MOST_VISITOR_JOBS = 4
_visitor_jobs: list[Job] = []


class Workspace:
    def __init__(self, study: Study, *, visitor: bool = False) -> None:
        self.study, self.visitor = study, visitor
        self.jobs: list[Job] = []
        self._revision: str | None = None
        self._call = lru_cache(_CACHED_VALUES)(lambda _revision, function, *arguments: function(study, *arguments))

    def refresh(self) -> None:
        """Forgets what it holds if anything, the command line included, has changed the study."""
        if (revision := self.study.revision) != self._revision:
            self._call.cache_clear()
            self._revision = revision

    def cached[Value](self, function: Callable[..., Value], *arguments: Hashable) -> Value:
        """`function(study, *arguments)`. The value is shared, so callers leave it as it is."""
        return self._call(self._revision, function, *arguments)

    @property
    def speakers(self) -> pd.DataFrame:
        return self.cached(cohort.speakers)

    def analysis(self, recording: str) -> Analysis:
        return self.cached(Study.load, recording)

    def start(self, title: str, work: Callable[[Job], Any]) -> Job:
        _visitor_jobs[:] = [job for job in _visitor_jobs if job.running]
        if self.visitor and (len(_visitor_jobs) >= _MOST_VISITOR_JOBS or any(job.running for job in self.jobs)):
            raise VowelscopeError("The demo is busy with other recordings; try again in a minute.")
        self.jobs.append(job := Job(title, work, ONE_AT_A_TIME))
        _visitor_jobs.extend([job] * self.visitor)
        return job


@st.cache_resource(show_spinner=False)
def shared_workspace(folder: Path | None) -> Workspace:
    return Workspace(Study(folder))


def _end_visit(workspace: Workspace) -> None:
    def delete() -> None:
        for job in workspace.jobs:
            job.thread.join()
        shutil.rmtree(workspace.study.folder, ignore_errors=True)

    for job in workspace.jobs:
        job.cancelled = True
    threading.Thread(target=delete).start()


@st.cache_resource(scope="session", on_release=_end_visit, show_spinner=False)
def visitor_workspace() -> Workspace:
    return Workspace(Study(tempfile.mkdtemp(prefix="vowelscope-visit-")), visitor=True)
