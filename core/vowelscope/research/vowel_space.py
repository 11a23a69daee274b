"""Cummins et al.'s question: do the vowels of two groups differ, among women and among men?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from vowelscope.common.errors import VowelscopeError
from vowelscope.common.sex import SEXES
from vowelscope.research.accounts import Account, keep_result
from vowelscope.research.associations import Association, Untested, compare
from vowelscope.research.sample import Sample, Target
from vowelscope.research.vowel_shifts import FORMANTS
from vowelscope.stats.intervals import holm
from vowelscope.study import cohort
from vowelscope.study.copies import refuse_shared_sound
from vowelscope.study.store import Study

_CORNERS = ["IY", "AA", "UW"]


@dataclass(frozen=True)
class Grouping:
    target: str = "depression"
    groups: tuple[str, ...] = ()


@dataclass(frozen=True)
class VowelSpaces:
    """The measures are those of `shape_of_space`, and `q` is Holm's corrected p over all the tests."""

    rows: dict[str, list[Association]]  # by sex
    untested: dict[str, list[Untested]]
    target: Target
    settings: Grouping
    account: Account


def compare_vowel_spaces(study: Study, target: str = "depression", *, groups: Sequence[str] = ()) -> VowelSpaces:
    """Tests the area, centralisation and mean formants between two groups, per sex, and keeps the result.

    Args:
        groups: The two groups to compare, where the target has more. Effects are the second less the first.

    Raises:
        VowelscopeError: The target is not two groups, or no labelled recording has vowels and a sex.
    """
    result, sample = find_vowel_differences(study, Grouping(target, tuple(groups)))
    keep_result(study, "vowel space", result, sample)
    return result


def find_vowel_differences(study: Study, grouping: Grouping) -> tuple[VowelSpaces, Sample]:
    """As `compare_vowel_spaces`, but it keeps nothing, and also gives the recordings."""
    sample, target = Sample.of(study).labelled(grouping.target, grouping.groups, scores=False)
    if target.name == "sex":
        raise VowelscopeError("Women and men are tested apart here, so sex cannot be the target; choose another.")
    sample = charted(sample)
    if sample.rows.empty:
        raise VowelscopeError("No labelled recording has both a sex and vowel tokens; add sexes, or English speech.")
    refuse_shared_sound(study, sample.rows["key"])

    means = cohort.vowel_means(study)
    rows: dict[str, list[Association]] = {}
    untested: dict[str, list[Untested]] = {}
    for sex in SEXES:
        people = sample.rows[sample.rows["sex"] == sex]
        if len(people):
            shapes = shape_of_space(means[means["id"].isin(people.index)]).reindex(people.index)
            rows[sex], untested[sex] = compare(shapes, people, target, people[[]])
    corrected = iter(holm(np.array([row.p for own in rows.values() for row in own])).tolist())
    rows = {sex: [replace(row, q=next(corrected)) for row in own] for sex, own in rows.items()}
    return VowelSpaces(rows, untested, target, replace(grouping, target=target.name), Account.of(sample)), sample


def charted(sample: Sample) -> Sample:
    """Those whose vowels can be set beside those of their sex."""
    sample = sample.with_vowels()
    return sample.keeping(sample.rows["sex"].notna(), "without a sex")


def shape_of_space(vowel_means: pd.DataFrame) -> pd.DataFrame:
    """A row per recording of one sex. The first two columns need all of /i/, /ɑ/ and /u/.

    area: of their triangle, in kHz².
    centralisation: Sapir et al.'s formant centralisation ratio, which rises as they draw together.
    f1_hz, f2_hz: how far the recording's vowels lie from everyone's, on average.
    """
    f1, f2 = (
        vowel_means.pivot(index="id", columns="vowel", values=formant).reindex(columns=_CORNERS) for formant in FORMANTS
    )
    twice_the_area = (
        f1["IY"] * (f2["AA"] - f2["UW"]) + f1["AA"] * (f2["UW"] - f2["IY"]) + f1["UW"] * (f2["IY"] - f2["AA"])
    )
    centralisation = (f2["UW"] + f2["AA"] + f1["IY"] + f1["UW"]) / (f2["IY"] + f1["AA"])
    departures = vowel_means[FORMANTS] - vowel_means.groupby("vowel")[FORMANTS].transform("mean")
    shape = pd.DataFrame({"area": twice_the_area.abs() / 2e6, "centralisation": centralisation})
    return shape.join(departures.groupby(vowel_means["id"]).mean())
