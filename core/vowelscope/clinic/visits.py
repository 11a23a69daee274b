"""What changed between one person's visits."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from vowelscope.common.errors import VowelscopeError
from vowelscope.measures.definitions import MEASURES, RATE_MEASURES
from vowelscope.study import cohort
from vowelscope.study.store import Study

# Standard errors. Ten measures are compared at each visit, and each error is itself an estimate.
BEYOND_VARIATION = 3.0
_MELODY_SHARE_OF_JITTER = 0.4
_COLUMNS = ["id", "date", "measure", "value", "error", "previous", "change", "marked"]


def visit_changes(study: Study, person: str) -> pd.DataFrame:
    """A row per visit and measure; `marked` where the change since the visit before exceeds the variation within
    both.
    """
    visits = visits_of(cohort.speakers(study), person)
    if visits.empty:
        raise VowelscopeError(f"The study has no person {person}; `vowelscope export speakers` lists them.")
    return changes(visits)


def visits_of(speakers: pd.DataFrame, person: str) -> pd.DataFrame:
    """By date; those without one come last, by id."""
    return speakers[speakers["person"].map(str.casefold) == person.casefold()].sort_values("date", kind="stable")


def changes(visits: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for name, definition in MEASURES.items():
        before: Mapping[Any, Any] = {}
        for visit in visits.dropna(subset=name).to_dict("records"):
            value, error = visit[name], visit[f"{name}_error"]
            previous, change, marked = None, np.nan, False
            if before and (name not in RATE_MEASURES or before["rates_from_words"] == visit["rates_from_words"]):
                previous, change = before["id"], value - before[name]
                noise = BEYOND_VARIATION * np.hypot(error, before[f"{name}_error"])
                marked = abs(change) > max(noise, definition.notable_change * abs(before[name]))
                marked = marked and not (name == "jitter_local" and _jitter_follows_melody(before, visit))
            rows.append((visit["id"], visit["date"], name, value, error, previous, change, bool(marked)))
            before = visit
    return pd.DataFrame(rows, columns=_COLUMNS)


def _jitter_follows_melody(before: Mapping[Any, Any], after: Mapping[Any, Any]) -> bool:
    """A pitch that moves more differs more from one vibration to the next, however steady the voice."""
    melody, jitter = (np.log(after[name] / before[name]) for name in ("f0_sd_semitones", "jitter_local"))
    return melody / jitter > _MELODY_SHARE_OF_JITTER
