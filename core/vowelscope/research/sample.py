"""The recordings that a result rests on, and why the others were left out."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import pandas as pd

from vowelscope.common.errors import VowelscopeError
from vowelscope.measures.definitions import DEFINITIONS, RATE_MEASURES
from vowelscope.research.columns import (
    column_named,
    column_names,
    column_text,
    column_values,
    describes_setting,
    is_number,
)
from vowelscope.study import cohort
from vowelscope.study.scores import scored_speakers
from vowelscope.study.store import Study

UNSCORED = "of people whom every network trained on"
CONDITIONS = {
    "recording level": "level_dbfs",
    "recording noise": "signal_to_noise_db",
    "recording bandwidth": "bandwidth_hz",
}
_MOST_GROUPS = 12


@dataclass(frozen=True)
class Omission:
    """Recordings are kept by key, so that a stored result never names someone who has been removed."""

    reason: str  # completes "Left out: 3 recordings"
    keys: list[str]


@dataclass(frozen=True)
class Target:
    name: str
    classes: list[str] = field(default_factory=list)  # labelled 0 and 1; a score has none

    @property
    def step(self) -> str:
        """What an effect is the change for."""
        return f"{self.classes[1]} less {self.classes[0]}" if self.classes else f"per SD of {self.name}"


@dataclass(frozen=True)
class Sample:
    rows: pd.DataFrame  # of `cohort.speakers`
    contents: str  # the study's digest when they were read
    left_out: tuple[Omission, ...] = ()

    @classmethod
    def of(cls, study: Study, model: str | None = None) -> Sample:
        """Every recording that has been measured.

        Raises:
            VowelscopeError: There is none.
        """
        contents = study.contents_digest()
        rows = cohort.speakers(study, model)
        if rows.empty:
            raise VowelscopeError(f"There are no recordings in {study.folder}; check --study, or analyse some first.")
        measured = set(rows["key"])
        others = [record for record in study.register.all() if record.key not in measured]
        omissions = (
            Omission("awaiting a choice of voice", [record.key for record in others if record.awaits_voice]),
            Omission("not scored by this model", [record.key for record in others if not record.awaits_voice]),
        )
        sample = cls(rows, contents, tuple(omission for omission in omissions if omission.keys))
        return sample.keeping(~rows["held"], "held until someone confirms whose voice it is")

    @classmethod
    def scored_by(cls, study: Study, model: str | None = None) -> Sample:
        """With the scores of one model alone: by default, the study's."""
        scored = scored_speakers(study, model)
        sample = cls.of(study, model)
        return sample.keeping(pd.Series(True, scored.index), "scored by another model")

    @property
    def people(self) -> int:
        return self.rows["person"].nunique()

    def keeping(self, kept: pd.Series, otherwise: str) -> Sample:
        """`kept` is by id, and may be of more recordings than the sample still has."""
        kept = kept.reindex(self.rows.index, fill_value=False)
        if kept.all():
            return self
        omission = Omission(otherwise, self.rows["key"][~kept].tolist())
        return replace(self, rows=self.rows[kept], left_out=(*self.left_out, omission))

    def with_audio(self) -> Sample:
        """Those that have it, and were measured by one version of the method."""
        heard = self.keeping(self.rows["has_audio"], "without audio")
        return heard.keeping(like_most(heard.rows["method"]), "measured by another version of the method")

    def with_vowels(self) -> Sample:
        """Those that have vowel tokens, measured under one setting of the formant ceiling."""
        heard = self.with_audio()
        aligned = heard.keeping(heard.rows["vowel_tokens"] > 0, "without vowel tokens")
        return aligned.keeping(like_most(aligned.rows["ceiling_hz"]), "measured with another formant ceiling")

    def labelled(self, name: str, groups: Sequence[str] = (), *, scores: bool = True) -> tuple[Sample, Target]:
        """Those that have the target, with it in the column `label`: 0 or 1, or a score if `scores` allows one.

        Args:
            groups: The two to compare, where the column has more. The second is labelled 1.

        Raises:
            VowelscopeError: There is no such column, or it is neither two groups nor a score.
        """
        name = column_named(self.rows, name)
        values = column_values(self.rows, name)
        sample = self.keeping(values.notna(), f"without a value of {name}")
        if is_number(values) and values.nunique() > 2 and not groups:
            if not scores:
                raise VowelscopeError(f"`{name}` is a score, and this needs two groups; use `baselines` for a score.")
            return replace(sample, rows=sample.rows.assign(label=values)), Target(name)

        if is_number(values):
            values = values.map("{:g}".format, na_action="ignore")
        classes = _two_classes(name, cohort.in_order(values), groups)
        sample = sample.keeping(values.isin(classes), f"in another group of {name}")
        label = (values == classes[1]).astype(int)
        return replace(sample, rows=sample.rows.assign(label=label)), Target(name, classes)

    def measures(self) -> pd.DataFrame:
        """A column for each definition. Rates from words and from the sound do not compare, so the rarer kind goes."""
        table = self.rows[list(DEFINITIONS)].copy()
        table.loc[~like_most(self.rows["rates_from_words"]), list(RATE_MEASURES)] = float("nan")
        return table

    def conditions(self) -> pd.DataFrame:
        """A column for each of CONDITIONS, which is NaN without audio."""
        setups = self.rows["setup"].dropna()
        columns = {name: [getattr(setup, field) for setup in setups] for name, field in CONDITIONS.items()}
        return pd.DataFrame(columns, setups.index, dtype=float).reindex(self.rows.index)


def like_most(values: pd.Series) -> pd.Series:
    """True where a recording has the commonest value, be that a missing one."""
    codes = pd.Series(pd.factorize(values)[0], values.index)
    return codes == codes.mode().max()


def possible_targets(speakers: pd.DataFrame) -> dict[str, list[str]]:
    """Each column that could be a target, with its groups. A score has none.

    The one that labels most people comes first; sex and other columns that describe people come last.
    """

    def rank(name: str) -> tuple[bool, int]:
        labelled = speakers["person"][column_text(speakers, name).notna()]
        return describes_setting(name), -labelled.nunique()

    found: dict[str, list[str]] = {}
    for name in sorted(column_names(speakers), key=rank):
        values = column_values(speakers, name, strict=False)
        if is_number(values) and values.nunique() > 2:
            found[name] = []
        elif 2 <= values.nunique() <= _MOST_GROUPS and name != "split":
            found[name] = cohort.in_order(values.map("{:g}".format, "ignore") if is_number(values) else values)
    return found


def _two_classes(name: str, present: list[str], asked: Sequence[str]) -> list[str]:
    if len(present) < 2:
        needs = "PHQ scores on both sides of 10" if name == "depression" else f"two groups under `{name}`"
        raise VowelscopeError(f"The study has no {needs}; add them with `vowelscope label` or on the Speakers page.")
    classes = [group.casefold() for group in asked] or present
    if len(classes) != 2 or len(set(classes) & set(present)) != 2:
        shown = ", ".join(present[:_MOST_GROUPS])
        raise VowelscopeError(f"`{name}` has the groups {shown}; choose two of them, as `--groups FIRST SECOND`.")
    return classes
