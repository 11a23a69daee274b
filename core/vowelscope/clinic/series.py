"""One person's visits in order, with their baseline and the events of their treatment."""

import math
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from vowelscope.analysis.settings import METHOD
from vowelscope.audio.setup import Setup
from vowelscope.common.errors import VowelscopeError
from vowelscope.measures.evidence import Measure
from vowelscope.speech.roles import Evidence
from vowelscope.study import cohort
from vowelscope.study.store import Study
from vowelscope.study.store.histories import Event
from vowelscope.study.store.register import folded

TASK_LABEL = "task"
GUIDED_TASK = "guided"


@dataclass(frozen=True, kw_only=True, eq=False)
class Visit:
    """All that a comparison needs to know of a recording."""

    id: str
    key: str = ""
    date: str | None = None
    phq: int | None = None
    phq_version: int | None = None  # 8 or 9, where it is known
    measures: Mapping[str, Measure]
    speech_s: float
    setup: Setup | None = None
    task: str | None = None  # as the user labelled it
    answers: int = 0  # times that they took over from another speaker
    rates_from_words: bool = True
    ceiling_hz: int | None = None  # where the user fixed it
    method: int = METHOD
    speaker: str | None = None  # who in the recording was measured
    chosen_by: Evidence | None = None

    def value(self, name: str) -> float:
        """NaN where the measure is withheld."""
        value = self.measures[name].value
        return math.nan if value is None else value

    def has(self, name: str) -> bool:
        return self.measures[name].value is not None


@dataclass(frozen=True)
class Series:
    person: str
    visits: Sequence[Visit]  # by date; those without one come last, by id
    chosen: Collection[str] = ()  # the keys of the baseline that the user picked
    events: Sequence[Event] = ()
    held: Sequence[str] = ()  # recordings that are left out until someone has confirmed their voice

    @cached_property
    def baseline(self) -> list[Visit]:
        """The visits that the user picked, or else the first that has any measure."""
        picked = [visit for visit in self.visits if visit.key in self.chosen]
        measured = [visit for visit in self.visits if any(map(visit.has, visit.measures))]
        return picked or measured[:1] or list(self.visits[:1])

    @cached_property
    def follow_ups(self) -> Sequence[Visit]:
        """The visits after the baseline."""
        return self.visits[self.visits.index(self.baseline[-1]) + 1 :] if self.visits else []

    @property
    def is_dated(self) -> bool:
        return all(visit.date for visit in self.visits)

    @property
    def last_date(self) -> str | None:
        return max((visit.date for visit in self.visits if visit.date), default=None)

    def number(self, visit: Visit) -> int:
        return self.visits.index(visit) + 1


def load_series(study: Study, person: str) -> Series:
    """Raises VowelscopeError if the study has nobody of that code."""
    return series_in(study, cohort.speakers(study), person)


def series_in(study: Study, speakers: pd.DataFrame, person: str) -> Series:
    """As `load_series`, from a table that `cohort.speakers` has given already."""
    rows = speakers[speakers["person"].map(folded) == folded(person.strip())].to_dict("records")
    if not rows:
        raise VowelscopeError(f"The study has no person {person}; `vowelscope export speakers` lists them.")
    return series_of(rows, study.histories.baselines(), study.histories.events(rows[0]["person_key"]))


def series_of(rows: Sequence[Mapping[Any, Any]], chosen: Collection[str], events: Sequence[Event] = ()) -> Series:
    """From one person's rows of `cohort.speakers`."""
    visits = [_visit(row) for row in rows if not row["held"]]
    visits.sort(key=lambda visit: (visit.date is None, visit.date or "", _in_counting_order(visit.id)))
    held = [row["id"] for row in rows if row["held"]]
    return Series(rows[0]["person"], visits, chosen, events, held)


def _visit(row: Mapping[Any, Any]) -> Visit:
    overview = row["overview"]
    return Visit(
        id=row["id"],
        key=row["key"],
        date=_given(row["date"]),
        phq=_whole(row["phq"]),
        phq_version=_whole(row["phq_version"]),
        measures=overview.measures,
        speech_s=overview.speech_s,
        setup=overview.setup,
        task=_given(row.get(cohort.LABEL_PREFIX + TASK_LABEL)),
        answers=overview.answers,
        rates_from_words=overview.rates_from_words,
        ceiling_hz=_given(row["ceiling_hz"]),
        method=row["method"],
        speaker=_given(row["speaker"]) if overview.has_audio else None,
        chosen_by=_given(row["chosen_by"]),
    )


def _given(value: Any) -> Any:
    return None if pd.isna(value) else value


def _whole(value: float | None) -> int | None:
    return None if value is None or math.isnan(value) else int(value)


def _in_counting_order(name: str) -> str:
    """So that visit2 comes before visit10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name)
