"""A study's label columns, which are stored as text, as numbers or as groups."""

import math
import re

import pandas as pd

from vowelscope.common.errors import VowelscopeError
from vowelscope.inputs.label_tables.cells import is_missing_code, plain_number
from vowelscope.inputs.tables import column_key
from vowelscope.study.cohort import LABEL_PREFIX

_OWN_COLUMNS = ("depression", "phq", "sex")
_OTHER_NAMES = {"sex": r"gender", "depression": r"depressed|phq[89]?binary", "phq": r"phq[89]?(score|total|sum)*"}
_CODES = re.compile(
    r"(site|cent(er|re)|clinic|hospital|device|microphone|room|interviewer|batch|split)[\W_]?(id|code)?$"
)
_FAR_OUT = 4  # times the range of the middle 80%
_SHARE_OF_NUMBERS = 0.8  # above it, the other cells are slips and not groups
_MOST_CODED_GROUPS = 6


def column_names(speakers: pd.DataFrame) -> list[str]:
    """Those that any recording has a value in."""
    names = [*_OWN_COLUMNS, *(name for name in speakers if name.startswith(LABEL_PREFIX))]
    return list(dict.fromkeys(name.removeprefix(LABEL_PREFIX) for name in names if speakers[name].notna().any()))


def column_named(speakers: pd.DataFrame, typed: str) -> str:
    """The column that a user means, whatever its letter case and spacing.

    Raises:
        VowelscopeError: There is none.
    """
    names = column_names(speakers)
    key = column_key(typed)
    same = [name for name in names if name == typed] or [name for name in names if column_key(name) == key]
    renamed = [name for name, pattern in _OTHER_NAMES.items() if name in names and re.fullmatch(pattern, key)]
    if same or renamed:
        return (same or renamed)[0]
    choice = f"choose from {', '.join(names)}, or " if names else ""
    raise VowelscopeError(
        f"The study has no labels under `{typed}`; {choice}add them with `vowelscope label` or on the Speakers page."
    )


def column_text(speakers: pd.DataFrame, name: str) -> pd.Series:
    """As it is stored."""
    return speakers[name if name in _OWN_COLUMNS else LABEL_PREFIX + name].rename(name)


def column_values(speakers: pd.DataFrame, name: str, *, strict: bool = True) -> pd.Series:
    """Numbers where the column holds numbers, and otherwise text.

    Raises:
        VowelscopeError: A column of numbers has a cell that is none. Unless `strict`, that cell counts as missing.
    """
    cells = column_text(speakers, name)
    if pd.api.types.is_numeric_dtype(cells):
        return cells
    cells = cells.mask(cells.map(_says_unknown, na_action="ignore").eq(True))
    numbers = cells.map(_number, na_action="ignore").astype(float)
    if numbers.count() < _SHARE_OF_NUMBERS * cells.count() or _CODES.match(name):
        return cells
    slips = cells[cells.notna() & numbers.isna()]
    if strict and len(slips):
        raise VowelscopeError(
            f"{slips.index[0]} has {slips.iloc[0]!r} under `{name}`, where a number belongs; "
            "correct it, or leave it empty."
        )
    return numbers.mask(_stands_for_missing(cells, numbers))


def covariate(speakers: pd.DataFrame, name: str, *, strict: bool = True) -> pd.Series:
    """As `column_values`, but a few whole numbers may be codes, and as groups they are right either way."""
    values = column_values(speakers, name, strict=strict)
    if is_number(values) and values.nunique() <= _MOST_CODED_GROUPS and not (values.dropna() % 1).any():
        return values.map("{:g}".format, na_action="ignore").astype("str")
    return values


def is_demographic(name: str) -> bool:
    return bool(re.match(r"(sex|age)($|[\W_]|years)", name))


def describes_setting(name: str) -> bool:
    """Whether its name says that it is of who or where, and so is seldom the target."""
    return is_demographic(name) or bool(_CODES.match(name))


def is_number(values: pd.Series) -> bool:
    return pd.api.types.is_float_dtype(values)


def _says_unknown(cell: str) -> bool:
    return is_missing_code(cell) and math.isnan(_number(cell))


def _number(cell: str) -> float:
    text = plain_number(cell)
    return float(text) if re.fullmatch(r"-?\d*\.?\d+(e[+-]\d+)?", text) else math.nan


def _stands_for_missing(cells: pd.Series, numbers: pd.Series) -> pd.Series:
    """An age of 999 or -99, but not one of 77."""
    coded = cells.map(is_missing_code, na_action="ignore").eq(True)
    usual = numbers[~coded]
    far_out = (numbers - usual.median()).abs() > _FAR_OUT * (usual.quantile(0.9) - usual.quantile(0.1))
    return coded & (far_out | ((numbers < 0) & (usual.min() > 0)))
