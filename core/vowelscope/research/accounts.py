"""What every result carries, so that it can be reported and repeated, and how it is kept in the study."""

import platform
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from typing import Any

import msgspec
import numpy as np
import pandas as pd

from vowelscope.common.errors import VowelscopeError
from vowelscope.common.typed_data import as_plain
from vowelscope.research.sample import Omission, Sample
from vowelscope.study.predictions import keep_predictions
from vowelscope.study.store import Study

_LIBRARIES = (
    "vowelscope",
    "numpy",
    "scipy",
    "scikit-learn",
    "statsmodels",
    "torch",
    "opensmile",
    "praat-parselmouth",
    "pocketsphinx",
    "ctranslate2",
)


@dataclass(frozen=True)
class Account:
    """On whom a result was found, and with what."""

    people: int
    recordings: int
    left_out: list[Omission]
    versions: dict[str, str]

    @classmethod
    def of(cls, sample: Sample) -> Account:
        return cls(sample.people, len(sample.rows), list(sample.left_out), _versions())


def prediction_table(sample: Sample, systems: Mapping[str, np.ndarray]) -> pd.DataFrame | None:
    """From each system's out-of-fold predictions for the sample's recordings, which have a `label` and a `fold`."""
    people = sample.rows[["id", "fold", "label"]]
    pieces = [people.assign(system=name, prediction=values) for name, values in systems.items()]
    return pd.concat(pieces, ignore_index=True) if pieces else None


def keep_result(
    study: Study, kind: str, result: object, sample: Sample, predictions: pd.DataFrame | None = None
) -> dict[str, Any]:
    """Stores a result with any out-of-fold predictions, and gives it as plain values. The demo keeps nothing."""
    values = as_plain(result)
    if not study.read_only:
        with study.writing():
            kept = {}
            if predictions is not None:
                kept["predictions"] = keep_predictions(study, predictions, sample.rows["key"])
            study.add_experiment(kind, values | kept, sample.contents)
    return values


def stored_result(study: Study, number: int | None = None) -> dict[str, Any]:
    """One of `Study.experiments`; without a number, the newest.

    Raises:
        VowelscopeError: There is no such result.
    """
    for result in study.experiments():
        if number in (None, result["number"]):
            return result
    wanted = "results yet" if number is None else f"result {number}"
    raise VowelscopeError(f"The study in {study.folder} has no {wanted}; `vowelscope results` lists them.")


def account_in(result: Mapping[str, Any]) -> Account | None:
    """None for a result that an older Vowelscope stored."""
    return msgspec.convert(result.get("account"), Account | None)


def who_was_left_out(study: Study, omissions: list[Omission]) -> pd.DataFrame:
    """`id`, `person` and `reason`, by the names that the recordings have now."""
    records = {record.key: record for record in study.register.all()}
    rows = []
    for omission in omissions:
        for record in map(records.get, omission.keys):
            names = (record.id, record.person.code) if record else ("(since removed)", "")
            rows.append((*names, omission.reason))
    return pd.DataFrame(rows, columns=["id", "person", "reason"])


@cache
def _versions() -> dict[str, str]:
    return {"python": platform.python_version()} | {name: version(name) for name in _LIBRARIES}
