"""Label tables: who each recording is of, when it was made, and how they were."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from vowelscope.common.errors import VowelscopeError
from vowelscope.common.sex import Sex
from vowelscope.inputs.names import exact_id
from vowelscope.inputs.tables import Table, column_key, is_missing, read_table
from vowelscope.inputs.times import day_comes_first, iso_date

DEPRESSED_FROM_PHQ = 10
HIGHEST_PHQ = 27

_PERSON = ("person personid patient patientid subject subjectid participantid participant speaker speakerid").split()
_COLUMNS = {
    "id": ["id", "recording", "recordingid", "file", "filename", "audio", "audiofile", *_PERSON],
    "person": _PERSON,
    "sex": ["sex", "gender"],
    "phq": [f"phq{items}{kind}" for items in ("8", "", "9") for kind in ("score", "", "total", "totalscore", "sum")],
    "date": ["date", "visitdate", "recordingdate", "recorded", "interviewdate", "sessiondate"],
    "depressed": ["depressed", "depression", "phq8binary", "phqbinary", "phq9binary"],
}
_SEX_WORDS: dict[str, Sex | None] = {
    **dict.fromkeys(("f", "w", "female", "woman", "women"), "female"),
    **dict.fromkeys(("m", "male", "man", "men"), "male"),
    **dict.fromkeys(("x", "other", "unknown", "nonbinary", "diverse", "prefernottosay")),
}
_DAIC_SEXES: dict[str, Sex] = {"0": "female", "1": "male"}
_GROUP_WORDS = {
    **dict.fromkeys(("depressed", "depression", "mdd"), True),
    **dict.fromkeys(("notdepressed", "nondepressed", "control", "controls", "healthy", "hc"), False),
}
_ANSWERS = (
    _GROUP_WORDS | dict.fromkeys(("1", "yes", "y", "true"), True) | dict.fromkeys(("0", "no", "n", "false"), False)
)


@dataclass(frozen=True)
class Labels:
    """None is unknown. `columns` holds the table's other columns, such as `group` and `split`."""

    sex: Sex | None = None
    phq: int | None = None
    person: str | None = None
    date: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)

    def updated(self, newer: Labels) -> Labels:
        phq = self.phq if newer.phq is None else newer.phq
        columns = {**self.columns, **newer.columns}
        return Labels(newer.sex or self.sex, phq, newer.person or self.person, newer.date or self.date, columns)

    @property
    def depressed(self) -> bool | None:
        """The questionnaire governs: DAIC-WOZ's own binary label contradicts it for participant 409."""
        if self.phq is not None:
            return self.phq >= DEPRESSED_FROM_PHQ
        if "depressed" in self.columns:
            return self.columns["depressed"] == "yes"
        groups = (column_key(self.columns.get(name, "")) for name in ("group", "diagnosis", "label"))
        return next((_GROUP_WORDS[group] for group in groups if group in _GROUP_WORDS), None)


def sex_from(word: str | None) -> Sex | None:
    if word is not None and column_key(word) not in _SEX_WORDS:
        raise VowelscopeError(f"{word!r} is not a sex that Vowelscope knows; use female or male.")
    return None if word is None else _SEX_WORDS[column_key(word)]


def typed_labels(*, sex: str | None = None, person: str | None = None, date: str | None = None) -> Labels:
    try:
        day = iso_date(date, day_first=day_comes_first([date])) if date else None
    except ValueError, OverflowError:
        raise VowelscopeError(f"The date {date!r} is not one clear day; write it as 2024-03-31.") from None
    return Labels(sex_from(sex), None, (person or "").strip() or None, day)


def read_labels(*paths: Path) -> dict[str, Labels]:
    """By `exact_id` of the recording's id. Several tables add to one another."""
    merged: dict[str, Labels] = {}
    for path in paths:
        for key, labels in _read_one(path).items():
            merged[key] = merged.get(key, Labels()).updated(labels)
    return merged


def _is_label_header(cells: list[str]) -> bool:
    return len(cells) > 1 and any(column_key(cell) in _COLUMNS["id"] for cell in cells)


def _read_one(path: Path) -> dict[str, Labels]:
    table = read_table(path, lambda cells: cells if _is_label_header(cells) else None)
    if table is None or not table.rows:
        raise VowelscopeError(f"{path.name} has no rows under an id column; name the recordings' column `id`.")
    columns = {name: index for name, names in _COLUMNS.items() if (index := table.find(names)) is not None}
    others = {t.casefold(): i for i, t in enumerate(table.header) if t and i not in columns.values()}
    if columns.get("person") == columns["id"]:
        del columns["person"]
    records = [(line, {k: v for k, v in r.items() if not is_missing(v)}) for line, r in table.records(others | columns)]
    day_first = day_comes_first(record.get("date", "") for _, record in records)
    daic = [column_key(table.header[columns[c]]) for c in ("id", "sex") if c in columns] == ["participantid", "gender"]
    split = re.match(r"(train|dev|test)_split", path.name.lower())
    found: dict[str, Labels] = {}
    for line, record in records:
        if "id" not in record:
            raise table.error(line, "has no id; fill it in, or delete the row")
        key = exact_id(record.pop("id"))
        labels = _labels(table, line, ({"split": split[1]} if split else {}) | record, daic, day_first)
        if found.setdefault(key, labels) != labels:
            raise table.error(line, f"gives {key} other values than a row above; give each recording one row")
    return found


def _labels(table: Table, line: int, record: dict[str, str], daic: bool, day_first: bool | None) -> Labels:
    sexes = _SEX_WORDS | (_DAIC_SEXES if daic else {})
    sex, phq, date = (_without_decimals(record.pop(name, "")) for name in ("sex", "phq", "date"))
    if sex and column_key(sex) not in sexes:
        raise table.error(line, f"gives the sex as {sex!r}, which is ambiguous; write female or male")
    if phq and not (phq.isdecimal() and int(phq) <= HIGHEST_PHQ):
        raise table.error(line, f"gives the PHQ score as {phq!r}; write a whole number from 0 to {HIGHEST_PHQ}")
    if answer := record.get("depressed"):
        if (depressed := _ANSWERS.get(column_key(_without_decimals(answer)))) is None:
            raise table.error(line, f"gives depression as {answer!r}; write yes or no")
        record["depressed"] = "yes" if depressed else "no"
    try:
        date = date and iso_date(date, day_first=day_first)
    except ValueError, OverflowError:
        raise table.error(line, f"has the date {date!r}, which is not one clear day; write it as 2024-03-31") from None
    person = record.pop("person", None)
    # Groups that differ only in letter case are one group.
    columns = {name: value.casefold() for name, value in record.items()}
    return Labels(sexes.get(column_key(sex)), int(phq) if phq else None, person, date or None, columns)


def _without_decimals(cell: str) -> str:
    """A spreadsheet may save 12 as 12.0, 12,00 or 1.2E+01."""
    return f"{float(cell.replace(',', '.')):g}" if re.fullmatch(r"\d+[.,]\d+(E\+\d\d)?", cell, re.IGNORECASE) else cell
