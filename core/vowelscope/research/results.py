"""The results of experiments, as a study stores them. The public functions give them as dictionaries."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import msgspec

from vowelscope.common.typed_data import as_plain
from vowelscope.networks.evidence import Audit, Interval, SamplingComparison, SizeComparison
from vowelscope.study.cohort import DEPRESSION_CLASSES
from vowelscope.study.store import Study

type Settings = dict[str, object]


@dataclass(frozen=True)
class Design:
    """An experiment's settings, which are recorded with its result."""

    target: str = "depression"
    sizes: Sequence[int] = (10, 21, 42)
    recipe: Literal["stable", "paper"] = "stable"
    perturb: bool = True
    split: Literal["folds", "official"] = "folds"
    folds: int = 5
    seeds: int = 3
    seed: int = 0
    shuffle_labels: bool = False  # a control: there should be nothing to find


@dataclass(frozen=True, kw_only=True)
class EvaluationResult(SizeComparison):
    classes: list[str]
    settings: Settings = field(default_factory=dict)

    @property
    def is_of_depression(self) -> bool:
        """Only then do the paper's figures stand beside it."""
        return tuple(self.classes) == DEPRESSION_CLASSES


@dataclass(frozen=True, kw_only=True)
class WindowSizeResult(EvaluationResult):
    too_short: dict[int, list[str]] = field(default_factory=dict)  # recordings, by window size


@dataclass(frozen=True, kw_only=True)
class AuditResult(Audit):
    settings: Settings = field(default_factory=dict)


class PerturbationRow(msgspec.Struct, frozen=True, kw_only=True):
    """A Struct, since its JSON has a key that is no Python name."""

    n: int
    metric: str
    unperturbed: float = msgspec.field(name="p = 0")
    perturbed: float
    first: str
    second: str
    difference: float
    ci: Interval
    beyond_noise: bool


@dataclass(frozen=True, kw_only=True)
class PerturbationResult:
    rows: list[PerturbationRow]
    settings: Settings


class SamplingResult(SamplingComparison, frozen=True, kw_only=True):
    settings: Settings


def recorded(study: Study, kind: str, result: object, contents: str) -> dict[str, Any]:
    """Stores a result, and gives it as plain values. `contents` is the study's digest from before the experiment."""
    values = as_plain(result)
    study.add_experiment(kind, values, contents)
    return values


def staleness(study: Study, experiment: Mapping[str, Any]) -> str | None:
    """A warning, unless the study is as it was when this one of its `experiments` ran."""
    contents = experiment.get("provenance", {}).get("contents")
    if contents is None:
        return "This result may be out of date: it does not say what the study held when it ran. Run it again."
    if contents != study.contents_digest():
        return "This result is out of date: recordings, labels or exclusions have changed since. Run it again."
    return None
