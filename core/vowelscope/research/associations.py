"""Every voice measure against a label: between people, and within those whose label changes from visit to visit."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields, replace
from typing import Literal

import pandas as pd

from vowelscope.common.errors import VowelscopeError
from vowelscope.measures.definitions import MEASURES
from vowelscope.research.accounts import Account, keep_result
from vowelscope.research.columns import column_named, covariate, is_number
from vowelscope.research.sample import Omission, Sample, Target
from vowelscope.stats.effects import Effect, NotTestableError, between_people, false_discovery, within_people
from vowelscope.study.copies import refuse_shared_sound
from vowelscope.study.store import Study

type Level = Literal["between", "within"]

FALSE_DISCOVERY_RATE = 0.05
UNMEASURED = "no recording has the measure"
_FEWEST_PER_GROUP = 3


@dataclass(frozen=True)
class Question:
    target: str = "depression"
    adjust: tuple[str, ...] = ()  # besides sex
    groups: tuple[str, ...] = ()


@dataclass(frozen=True)
class Association:
    measure: str
    level: Level
    effect: float  # in SDs of the measure: for the second group against the first, or for one SD of a score
    ci: tuple[float, float]
    q: float
    p: float
    people: int
    difference: float  # in the measure's own unit: for the second group against the first, or for one point
    difference_ci: tuple[float, float]

    @property
    def found(self) -> bool:
        return self.q < FALSE_DISCOVERY_RATE


@dataclass(frozen=True)
class Untested:
    measure: str
    level: Level
    reason: str  # completes "because"


@dataclass(frozen=True)
class Associations:
    rows: list[Association]
    untested: list[Untested]
    missing: dict[str, list[Omission]]  # by measure: those in the sample who lack it
    target: Target
    adjusted_for: dict[str, Literal["number", "groups"]]
    settings: Question
    account: Account

    @property
    def table(self) -> pd.DataFrame:
        """A row per test, with the fields of `Association`."""
        return pd.DataFrame(map(asdict, self.rows), columns=[field.name for field in fields(Association)])


def associations(
    study: Study, target: str = "depression", *, adjust: Sequence[str] = (), groups: Sequence[str] = ()
) -> Associations:
    """Tests every voice measure against a label, and keeps the result in the study.

    Args:
        target: `depression`, `phq`, `sex`, or a label column of groups or numbers.
        adjust: Label columns to adjust for. Sex is always adjusted for.
        groups: The two groups to compare, where the target has more. Effects are the second less the first.

    Returns:
        The tests in `rows` and `table`, and in `untested` each one that the study is too small for.

    Raises:
        VowelscopeError: A column is missing or unreadable, or no labelled recording has audio.
    """
    result, sample = find_associations(study, Question(target, tuple(adjust), tuple(groups)))
    keep_result(study, "associations", result, sample)
    return result


def find_associations(study: Study, question: Question) -> tuple[Associations, Sample]:
    """As `associations`, but it keeps nothing, and also gives the recordings."""
    sample, target = Sample.of(study).labelled(question.target, question.groups)
    sample = sample.with_audio()
    if sample.rows.empty:
        raise VowelscopeError("No labelled recording has audio, so none has voice measures; analyse some with audio.")
    sample, covariates = _with_covariates(sample, target, question.adjust)
    refuse_shared_sound(study, sample.rows["key"])

    measures = sample.measures()[list(MEASURES)]
    rows, untested = compare(measures, sample.rows, target, covariates)
    q_values = false_discovery([row.p for row in rows])
    result = Associations(
        rows=[replace(row, q=q) for row, q in zip(rows, q_values, strict=True)],
        untested=untested,
        missing={name: _lacking(sample, measures[name]) for name in measures if measures[name].isna().any()},
        target=target,
        adjusted_for={name: "number" if is_number(covariates[name]) else "groups" for name in covariates},
        settings=replace(question, target=target.name),
        account=Account.of(sample),
    )
    return result, sample


def compare(
    measures: pd.DataFrame, people: pd.DataFrame, target: Target, covariates: pd.DataFrame
) -> tuple[list[Association], list[Untested]]:
    """Each column of `measures` at each level that the design has. `q` is not yet corrected.

    All three tables have a row per recording, and `people` has its `person` and `label`.
    """
    step = 1.0 if target.classes else people.groupby("person")["label"].mean().std()
    visit_step = 1.0 if target.classes else people["label"].std()
    people = people[["label"]].assign(person=pd.factorize(people["person"], sort=True)[0])  # numbers group faster
    rows = []
    untested = []
    for level in levels_of(people):
        for name, values in measures.items():
            used = values.notna()
            try:
                effect = _effect(level, values[used], people[used], target, covariates[used])
            except NotTestableError as error:
                lacking = (
                    ""
                    if used.all() or not used.any()
                    else f"only {used.sum()} of {len(used)} recordings have the measure, and "
                )
                untested.append(Untested(str(name), level, f"{lacking}{error}"))
            else:
                rows.append(_association(str(name), level, effect, step if level == "between" else visit_step))
    return rows, untested


def levels_of(people: pd.DataFrame) -> list[Level]:
    """Where everyone is in both groups alike, people do not differ, and only their visits do."""
    labels = people.groupby("person")["label"]
    if (labels.nunique() <= 1).all():
        return ["between"]
    return ["between", "within"] if labels.mean().round(9).nunique() > 1 else ["within"]


def _effect(level: Level, values: pd.Series, people: pd.DataFrame, target: Target, covariates: pd.DataFrame) -> Effect:
    if values.empty:
        raise NotTestableError(UNMEASURED)
    if level == "within":
        return within_people(values, people["label"], covariates, people["person"])
    if target.classes:
        _require_both_groups(people, target)
    return between_people(values, people["label"], covariates, people["person"])


def _require_both_groups(people: pd.DataFrame, target: Target) -> None:
    """One person who is in both groups alike counts for both. More of them do not tell people apart any better."""
    shares = people.groupby("person")["label"].mean()
    in_both = (shares == 0.5).any()
    needs = []
    for group, mostly_there in zip(target.classes, (shares < 0.5, shares > 0.5), strict=True):
        missing = _FEWEST_PER_GROUP - mostly_there.sum() - int(in_both)
        if missing > 0:
            needs.append(f"{missing} more in “{group}”")
    if needs:
        raise NotTestableError(f"it takes {' and '.join(needs)}")


def _association(measure: str, level: Level, effect: Effect, step: float) -> Association:
    size, low, high = effect.in_sds()
    return Association(
        measure=measure,
        level=level,
        effect=float(size * step),
        ci=(float(low * step), float(high * step)),
        q=float(effect.p),
        p=float(effect.p),
        people=effect.people,
        difference=float(effect.difference),
        difference_ci=(float(effect.low), float(effect.high)),
    )


def _with_covariates(sample: Sample, target: Target, adjust: Sequence[str]) -> tuple[Sample, pd.DataFrame]:
    """Those whose sex is not given are a group of their own. A column that does not vary adjusts nothing."""
    columns = {} if target.name == "sex" else {"sex": sample.rows["sex"].astype("str").fillna("not given")}
    for typed in adjust:
        name = column_named(sample.rows, typed)
        if name == target.name:
            raise VowelscopeError(f"`{name}` is the target, and cannot also be adjusted for; leave it out there.")
        if name not in columns:
            columns[name] = covariate(sample.rows, name)
            sample = sample.keeping(columns[name].notna(), f"without a value of {name}")
    covariates = pd.DataFrame(columns, index=sample.rows.index)
    return sample, covariates.loc[:, covariates.nunique() > 1]


def _lacking(sample: Sample, values: pd.Series) -> list[Omission]:
    measured = Sample(sample.rows, sample.contents).keeping(sample.rows[values.name].notna(), "with it withheld")
    return list(measured.keeping(values.notna(), "with syllables counted in another way than most").left_out)
