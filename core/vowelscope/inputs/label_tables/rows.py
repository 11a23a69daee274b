"""One label table, read into rows of labels, with an account of how."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from vowelscope.common.sex import Sex
from vowelscope.inputs.label_tables.cells import is_blank, is_missing_code, plain_number
from vowelscope.inputs.label_tables.choices import DATE_ORDERS, ROLES, LabelChoices, LabelQuestionError
from vowelscope.inputs.label_tables.columns import Columns, find_columns, with_one_header
from vowelscope.inputs.label_tables.phq import stated_score, sum_of_items, usable_sum
from vowelscope.inputs.label_tables.titles import coded_words, holds_ids, is_bookkeeping, stated_day_first
from vowelscope.inputs.labels import GROUP_WORDS, SEX_WORDS, Labels
from vowelscope.inputs.names import listed, loose_id
from vowelscope.inputs.tables import Table, column_key, is_missing
from vowelscope.inputs.times import day_comes_first, iso_date

_SUMMARY_WORD = re.compile(
    r"(?:grand |group |overall )?(?:means?|averages?|avg|totals?|sum|summe|mittelwert|median|sd|st\.? ?dev|std"
    r"|standard deviation|min(?:imum)?|max(?:imum)?|range|count|overall|summary|n ?= ?\d+|n)(?:[ :(/±.].*)?",
    re.IGNORECASE,
)
_ANSWERS = {
    **GROUP_WORDS,
    **dict.fromkeys(("1", "yes", "y", "true", "checked", "positive"), True),
    **dict.fromkeys(("0", "no", "n", "false", "unchecked", "negative"), False),
}


class LabelRow(NamedTuple):
    id: str  # as it is written
    labels: Labels
    table: str
    line: int
    visit: str = ""  # such as 2 or baseline, where the table has a column for it


@dataclass(frozen=True)
class LabelTable:
    """A table, or one sheet of a workbook, as it was understood. Columns are given by their titles."""

    name: str
    titles: Sequence[str]
    roles: Mapping[str, str]  # the column of each role that was found
    phq_items: Sequence[str]  # summed where a row has no total
    phq_version: int | None
    kept: Sequence[str]  # as further labels, to group by or train on
    ignored: Sequence[str]
    rows: Sequence[LabelRow]
    notices: Sequence[str]

    def description(self) -> list[str]:
        """Which column became what; then, if there are any, which were kept and which ignored."""
        score = f"PHQ-{self.phq_version}" if self.phq_version else "PHQ"
        roles = [
            f"{score if role == 'phq' else role} from “{self.roles[role]}”" for role in ROLES if role in self.roles
        ]
        if self.phq_items:
            use = "the score checked against" if "phq" in self.roles else f"{score} as the sum of"
            roles.append(f"{use} “{self.phq_items[0]}” to “{self.phq_items[-1]}”")
        rows = "1 row" if len(self.rows) == 1 else f"{len(self.rows):,} rows"
        lines = [f"{self.name}, {rows}: {', '.join(roles)}."]
        if self.kept:
            lines.append(f"Kept as further labels: {listed(self.kept, most=30)}.")
        if self.ignored:
            lines.append(f"Ignored: {listed(self.ignored, most=30)}.")
        return lines


def read_rows(table: Table, choices: LabelChoices, known_ids: Collection[str] = ()) -> LabelTable:
    """Raises LabelQuestionError where two readings are possible, and VowelscopeError for a value that cannot be."""
    table, qualtrics = with_one_header(table)
    table, summaries = _without_summaries(table, known_ids)
    columns = find_columns(table, choices, known_ids)
    reader = _RowReader(table, columns, choices, qualtrics)
    rows = reader.rows()
    roles = {role: table.header[index] for role, index in columns.roles.items()}
    if columns.phq.total is not None:
        roles["phq"] = table.header[columns.phq.total]
    items = [table.header[index] for index in columns.phq.summed]
    kept = [table.header[index] for index in reader.kept if table.header[index] not in items]
    ignored = [title for title in table.header if title and title not in {*roles.values(), *items, *kept}]
    version = columns.phq.version if items or "phq" in roles else None
    return LabelTable(
        table.name, table.header, roles, items, version, kept, ignored, rows, summaries + reader.notices()
    )


def _without_summaries(table: Table, known_ids: Collection[str]) -> tuple[Table, list[str]]:
    """Max may be a patient: a row that gives a sex, names a recording or has another id is no summary."""
    id_columns = [index for index, title in enumerate(table.header) if holds_ids(title)]
    rows = []
    notices = []
    for line, cells in table.rows:
        first = next(cell for cell in cells if cell)
        has_id = any(cells[index] not in ("", first) for index in id_columns if index < len(cells))
        looks_like_one = _SUMMARY_WORD.fullmatch(first) and not has_id
        if looks_like_one and loose_id(first) not in known_ids and not any(map(_sex_word, cells)):
            notices.append(f"Line {line} ({first}) is a summary, and was not read.")
        else:
            rows.append((line, cells))
    return replace(table, rows=rows), notices


def _sex_word(cell: str) -> Sex | None:
    return SEX_WORDS.get(column_key(cell))


class _RowReader:
    """Reads cells by what their whole column shows, and gathers what it has to tell."""

    def __init__(self, table: Table, columns: Columns, choices: LabelChoices, qualtrics: bool) -> None:
        self.table = table
        self.columns = columns
        self.phq = columns.phq
        taken = {self.phq.total, *(index for role, index in columns.roles.items() if role != "visit")}
        self.kept = [
            index
            for index, title in enumerate(table.header)
            if title and index not in taken and not is_bookkeeping(title, qualtrics=qualtrics)
        ]
        self.sex_codes = self._sex_codes(choices)
        self.day_first = self._day_first(choices)
        self.remarks: dict[str, list[str]] = defaultdict(list)
        if qualtrics:
            self._check_items_start_at_zero()

    def rows(self) -> list[LabelRow]:
        rows = []
        width = len(self.table.header)
        positions = {str(index): index for index in range(width)}
        for (line, record), (_, raw) in zip(self.table.records(positions), self.table.rows, strict=True):
            cells = list(record.values())
            if len(raw) > width:
                self.remarks["Cells beyond the last column were not read"].append(f"line {line}")
            row_id = cells[self.columns.roles["id"]]
            if not is_missing(row_id):
                visit = self._cell("visit", line, cells)
                rows.append(LabelRow(row_id, self._labels(line, cells), self.table.name, line, visit))
            elif self._holds_a_visit(cells):
                raise self.table.error(line, "has no id; fill it in, or delete the row")
            else:
                self.remarks["Rows without an id were not read"].append(f"line {line}")
        return rows

    def notices(self) -> list[str]:
        notices = [f"{remark}: {listed(places, most=5)}." for remark, places in self.remarks.items()]
        if self.phq.items and self.phq.total is None and not self.phq.summed:
            absent = [str(number) for number in range(1, 9) if number not in self.phq.items]
            notices.append(f"There is no PHQ score: the table has no total, and lacks the items {listed(absent)}.")
        return notices

    def _holds_a_visit(self, cells: list[str]) -> bool:
        """A note or a sum under the table has neither a sex nor a date."""
        sex, date = (cells[self.columns.roles[role]] if role in self.columns.roles else "" for role in ("sex", "date"))
        return bool(_sex_word(sex)) or any(map(str.isdecimal, date))

    def _labels(self, line: int, cells: list[str]) -> Labels:
        # Groups that differ only in letter case are one group.
        others = {self.table.header[i].casefold(): cells[i].casefold() for i in self.kept if not is_missing(cells[i])}
        split = re.match(r"(train|dev|test)_split", self.table.name.lower())
        if split:
            others.setdefault("split", split[1])
        others.pop("depressed", None)
        if answer := self._cell("depressed", line, cells):
            others["depressed"] = self._yes_or_no(line, answer)
        score = self._score(line, cells)
        return Labels(
            sex=self._sex(line, self._cell("sex", line, cells)),
            phq=score,
            person=self._cell("person", line, cells) or None,
            date=self._date(line, self._cell("date", line, cells)),
            columns=others,
            phq_version=None if score is None else self.phq.version,
        )

    def _cell(self, role: str, line: int, cells: list[str]) -> str:
        """Empty where there is no value."""
        if role not in self.columns.roles:
            return ""
        cell = cells[self.columns.roles[role]]
        if is_missing(cell):
            return ""
        if role in ("person", "visit"):  # 99 may be someone
            return cell
        is_coded = is_missing_code(cell) or (role != "date" and plain_number(cell) == "9")
        if is_coded:
            self.remarks["Read as missing"].append(f"{cell} (line {line})")
        return "" if is_coded else cell

    def _score(self, line: int, cells: list[str]) -> int | None:
        items = [cells[index] for index in self.phq.summed]
        if self.phq.total is None:
            total = sum_of_items(self.table, line, items)
            if total is None and not all(map(is_blank, items)):
                self.remarks["No PHQ score, for an item is missing"].append(f"line {line}")
            return total
        cell = cells[self.phq.total]
        if is_missing_code(cell):
            self.remarks["Read as missing"].append(f"{cell} (line {line})")
        stated = stated_score(self.table, line, cell, self.phq)
        summed = usable_sum(items)
        if stated is not None and summed not in (None, stated):
            self.remarks["The PHQ total was used, though its items differ"].append(
                f"{stated}, not {summed} (line {line})"
            )
        return summed if stated is None else stated

    def _sex(self, line: int, cell: str) -> Sex | None:
        key = column_key(plain_number(cell))
        if key in self.sex_codes:
            return self.sex_codes[key]
        word = key.lstrip("0123456789")  # as in "2, Female"
        if cell and word not in SEX_WORDS:
            raise self.table.error(line, f"gives the sex as {cell!r}, which is ambiguous; write female or male")
        return SEX_WORDS.get(word)

    def _yes_or_no(self, line: int, cell: str) -> str:
        title = self.table.header[self.columns.roles["depressed"]]
        number = plain_number(cell)
        codes = {code: word for code, word in coded_words(title).items() if word in _ANSWERS}
        is_number = re.fullmatch(r"-?[\d.]+", number)
        answer = _ANSWERS.get(codes.get(number, number) if is_number else column_key(cell))
        if answer is None:
            raise self.table.error(line, f"gives depression as {cell!r}; write yes or no")
        return "yes" if answer else "no"

    def _date(self, line: int, cell: str) -> str | None:
        try:
            return iso_date(cell, day_first=self.day_first) if cell else None
        except ValueError, OverflowError:
            if self.day_first is None and (readings := _both_readings(cell)):
                cause = (
                    f"Line {line} of {self.table.name} has the date {cell!r}, which is not one clear day: {readings}"
                )
                raise LabelQuestionError(cause, "date_order", DATE_ORDERS) from None
            problem = f"has the date {cell!r}, which is not one clear day; write it as 2024-03-31"
            raise self.table.error(line, problem) from None

    def _day_first(self, choices: LabelChoices) -> bool | None:
        """The dates' own evidence comes first, then the user's word, then the title's."""
        if "date" not in self.columns.roles:
            return None
        index = self.columns.roles["date"]
        stated = choices.date_order == "day-first" if choices.date_order else stated_day_first(self.table.header[index])
        return day_comes_first(self.table.column(index), stated=stated)

    def _sex_codes(self, choices: LabelChoices) -> dict[str, Sex | None]:
        """Numbers for the sexes follow no convention, so they count only where something states them."""
        if "sex" not in self.columns.roles:
            return {}
        title = self.table.header[self.columns.roles["sex"]]
        key = column_key(title).removeprefix("is")
        stated = {code: SEX_WORDS[word] for code, word in coded_words(title).items() if word in SEX_WORDS}
        cells = self.table.column(self.columns.roles["sex"])
        codes = sorted({plain_number(cell) for cell in cells} & {"0", "1", "2"})
        if key in ("female", "male"):
            return {answer: "female" if yes == (key == "female") else "male" for answer, yes in _ANSWERS.items()}
        if not codes or set(codes) <= stated.keys():
            return stated
        if len(codes) > 2:
            return {}
        pair = codes if len(codes) == 2 else {"0": ["0", "1"], "1": ["1", "0", "2"], "2": ["1", "2"]}[codes[0]]
        female = next((code for code, sex in stated.items() if sex == "female"), None)
        if str(choices.female_code) in pair:
            female = str(choices.female_code)
        elif female is None and self._is_daic_woz():
            female = "0"
        if female not in pair:
            cause = (
                f"{self.table.name} gives the sex as {' and '.join(codes)}, which is ambiguous: either may be female"
            )
            raise LabelQuestionError(cause, "female_code", pair)
        return {code: "female" if code == female else "male" for code in codes}

    def _is_daic_woz(self) -> bool:
        titles = [self.table.header[self.columns.roles[role]].casefold() for role in ("id", "sex")]
        codes = {plain_number(cell) for cell in self.table.column(self.columns.roles["sex"])}
        return titles == ["participant_id", "gender"] and "2" not in codes

    def _check_items_start_at_zero(self) -> None:
        """Qualtrics numbers answers from 1 unless it is told otherwise, which adds 9 to every score."""
        answers = {plain_number(cell) for index in self.phq.summed for cell in self.table.column(index)}
        if self.phq.total is None and answers & {"1", "2", "3"} and "0" not in answers:
            problem = "has PHQ items that may be numbered from 1; export the answers as text, or add their total"
            raise self.table.error(self.table.header_line, problem)


def _both_readings(cell: str) -> str | None:
    try:
        return " or ".join(iso_date(cell, day_first=day_first) for day_first in (True, False))
    except ValueError, OverflowError:
        return None
