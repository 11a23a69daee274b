"""The results of experiments, as a study stores them. The public functions give them as dictionaries."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import msgspec

from vowelscope.networks.evidence import Audit, Interval, SamplingComparison, SizeComparison
from vowelscope.research.accounts import Account
from vowelscope.research.splits import Split
from vowelscope.study.cohort import DEPRESSION_CLASSES
from vowelscope.study.store import Study

type Settings = dict[str, object]


@dataclass(frozen=True, kw_only=True)
class Design(Split):
    """An experiment's settings, which are recorded with its result."""

    target: str = "depression"
    features: Literal["embedding", "whisper"] = "embedding"
    sizes: Sequence[int] | None = None  # None leaves them to `design_sample`
    recipe: Literal["stable", "paper"] = "stable"
    perturb: bool = True
    seeds: int = 3
    shuffle_labels: bool = False  # a control: there should be nothing to find
    not_confounds: Sequence[str] = ()


@dataclass(frozen=True, kw_only=True)
class EvaluationResult(SizeComparison):
    classes: list[str]
    settings: Settings = field(default_factory=dict)
    account: Account | None = None

    @property
    def is_of_depression(self) -> bool:
        """Only then do the paper's figures stand beside it."""
        return tuple(self.classes) == DEPRESSION_CLASSES


@dataclass(frozen=True, kw_only=True)
class WindowSizeResult(EvaluationResult):
    too_short: dict[int, list[str]] = field(default_factory=dict)  # recordings, by window size


@dataclass(frozen=True, kw_only=True)
class AuditResult(Audit):
    gives_verdicts: bool = False  # by its card, which the audit does not change
    classes: list[str] = field(default_factory=list)
    settings: Settings = field(default_factory=dict)
    account: Account | None = None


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
    classes: list[str] = field(default_factory=list)
    per_class: dict[int, list[int]] = field(default_factory=dict)  # people tested, by window size
    untested: list[int] = field(default_factory=list)
    account: Account | None = None


class SamplingResult(SamplingComparison, frozen=True, kw_only=True):
    settings: Settings
    account: Account | None = None


def staleness(study: Study, experiment: Mapping[str, Any]) -> str | None:
    """A warning, unless the study is as it was when this one of its `experiments` ran."""
    contents = experiment.get("provenance", {}).get("contents")
    if contents is None:
        return "This result may be out of date: it does not say what the study held when it ran. Run it again."
    if contents != study.contents_digest():
        return "This result is out of date: recordings, labels or exclusions have changed since. Run it again."
    return None
