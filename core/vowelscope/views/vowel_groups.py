"""The vowels of two groups, tested per sex, as sentences and a table."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from vowelscope.research.associations import Association
from vowelscope.research.vowel_space import VowelSpaces
from vowelscope.views import palette
from vowelscope.views.associations import LEVEL_NAMES, about_power, about_untested, plainest_reason
from vowelscope.views.sentences import listed
from vowelscope.views.wording import joined


class _Shape(NamedTuple):
    name: str
    heading: str
    less: str
    more: str


_SHAPES = {
    "area": _Shape("area", "Area of /i ɑ u/ (kHz²)", "a smaller vowel space", "a larger vowel space"),
    "centralisation": _Shape("centralisation", "Centralisation ratio", "less central vowels", "more central vowels"),
    "f1_hz": _Shape("F1", "F1 over all vowels (Hz)", "a lower F1", "a higher F1"),
    "f2_hz": _Shape("F2", "F2 over all vowels (Hz)", "a lower F2", "a higher F2"),
}


def about_vowel_spaces(result: VowelSpaces) -> str:
    tests = [row for rows in result.rows.values() for row in rows]
    power = about_power(tests, result.target) if tests and not any(row.found for row in tests) else ""
    groups_of: dict[str, list[str]] = {}  # by what was found in them, so that the same finding is stated once
    untested = []
    for sex, rows in result.rows.items():
        name = palette.SEX_NAMES[sex]
        if rows:
            group = f"{max(row.people for row in rows)} {name.lower()}"
            groups_of.setdefault(_finding(rows, result.target.classes), []).append(group)
        else:
            untested.append(f"{name} were not tested, because {plainest_reason(result.untested[sex])}.")
    findings = [f"Among {' and among '.join(groups)}, {finding}." for finding, groups in groups_of.items()]
    return joined(*findings, *untested, power)


def about_untested_shapes(result: VowelSpaces) -> list[str]:
    """Beyond what `about_vowel_spaces` says."""
    sexes_of: dict[str, list[str]] = {}
    for sex, rows in result.rows.items():
        for sentence in about_untested(result.untested[sex], rows) if rows else []:
            sexes_of.setdefault(sentence, []).append(palette.SEX_NAMES[sex].lower())
    sentences = [f"{listed(sexes).capitalize()}: {sentence}" for sentence, sexes in sexes_of.items()]
    if any("area" in sentence for sentence in sentences):
        sentences.append("Area and centralisation need /i/, /ɑ/ and /u/.")
    return sentences


def about_speaker_in_group(recording: str, areas: pd.Series, persons: pd.Series, group: str) -> str:
    """`persons` has the code of each recording of the others in the group."""
    others = f"the {persons.nunique()} other {group}" if persons.nunique() > 1 else f"the one other of the {group}"
    usual = areas.reindex(persons.index).groupby(persons).mean().median()
    ratio = areas[recording] / usual
    if pd.isna(ratio):
        return f"{recording} is drawn over {others}. Their areas cannot be compared without /i/, /ɑ/ and /u/."
    return f"The /i ɑ u/ triangle of {recording} has {ratio:.0%} of the median area of {others}."


def vowel_space_table(result: VowelSpaces) -> pd.DataFrame:
    rows = []
    for sex, tests in result.rows.items():
        for row in tests:
            low, high = row.difference_ci
            names = (palette.SEX_NAMES[sex], _SHAPES[row.measure].heading, LEVEL_NAMES[row.level])
            rows.append((*names, row.people, f"{row.difference:.3g}", f"{low:.3g} to {high:.3g}", f"{row.q:.2g}"))
    columns = ["Sex", "Measure", "Compared", "People", "Difference", "95% interval", "Corrected p"]
    return pd.DataFrame(rows, columns=columns)


def _finding(rows: Sequence[Association], classes: Sequence[str]) -> str:
    first, second = classes
    found = list(dict.fromkeys(_direction(row) for row in rows if row.found))
    if found:
        return f"{second} rather than {first} goes with {listed(found)}"
    tested = list(dict.fromkeys(_SHAPES[row.measure].name for row in rows))
    return f"{listed(tested)} do not differ beyond noise"


def _direction(row: Association) -> str:
    shape = _SHAPES[row.measure]
    return shape.more if row.effect > 0 else shape.less
