"""The PHQ score of each row: the total where there is one, else the sum of all items, and never an item."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from vowelscope.inputs.label_tables.cells import is_blank, plain_number
from vowelscope.inputs.label_tables.choices import NO_COLUMN, SUM_OF_ITEMS, LabelQuestionError
from vowelscope.inputs.label_tables.titles import role_of, title_words
from vowelscope.inputs.tables import Table, column_key

_HIGHEST_ITEM = 3
_ITEM_WORDING = (  # in the questionnaire's order; DAIC-WOZ names its columns so too
    "interest|anhedonia|pleasure",
    "depressed|down|hopeless|mood",
    "sleep",
    "tired|energy|fatigue",
    "appetite|eating",
    "failure|guilt|badabout",
    "concentrat",
    "moving|psychomotor|slow",
    "suicid|dead|selfharm",
)
_ITEM_QUESTIONS = (
    "little interest or pleasure|feeling down|trouble falling|feeling tired|poor appetite|feeling bad about"
    "|trouble concentrating|moving or speaking|better off dead"
).split("|")
_ANSWERS = {"notatall": 0, "severaldays": 1, "morethanhalfthedays": 2, "morethanhalfofthedays": 2, "nearlyeveryday": 3}
_ITEM_MISSING_CODES = {"7", "8", "9"}
_TOTAL_WORDS = {"total", "tot", "score", "sum", "sumscore", "totalscore", "overall", "raw", "result", "sc", "calc"}
_HARMLESS_WORDS = {"depression", "scale", "questionnaire", "value", "points"}
_RANGE_OF_NO_TOTAL = re.compile(r"\b0 ?[-–/] ?[134]\b|[≥>]")
_NOT_A_SCORE = re.compile(
    r"binary|complete|date|time(?!point)|categ|class|group|level|band|change|delta|diff|function|version|cutoff|missing"
)


@dataclass(frozen=True)
class Phq:
    """Where a table has its score. Columns are given by position."""

    total: int | None = None
    items: Mapping[int, int] = field(default_factory=dict)  # by the item's number
    version: int | None = None  # 8 or 9

    @property
    def summed(self) -> list[int]:
        """The columns that add up to the score; none unless all are there."""
        numbers = range(1, (self.version or 9) + 1)
        return [self.items[number] for number in numbers] if set(numbers) <= self.items.keys() else []

    @property
    def highest(self) -> int:
        return _HIGHEST_ITEM * (self.version or 9)


def mentions_phq(title: str) -> bool:
    return "phq" in title_words(title) or _question_number(title) is not None


def find_phq(table: Table, chosen: int | str | None) -> Phq:
    """`chosen` is the user's column, SUM_OF_ITEMS or NO_COLUMN. Raises LabelQuestionError between two totals."""
    words = [_words(table, title) for title in table.header]
    items = _find_items(table, words)
    if chosen == NO_COLUMN:
        return Phq()
    if isinstance(chosen, int):
        items = {number: index for number, index in items.items() if index != chosen}
        return _with_total(table, chosen, items)
    by_items = Phq(None, items, 9 if 9 in items else 8)
    total = None if chosen == SUM_OF_ITEMS else _find_total(table, words, by_items)
    return by_items if total is None else _with_total(table, total, items)


def stated_score(table: Table, line: int, cell: str, phq: Phq) -> int | None:
    """Takes `12`, `12/27` and `12 (moderate)`."""
    if is_blank(cell):
        return None
    number = plain_number(re.sub(r"\s*(/\s*2[47]|\([^\d)]+\)|pts?|points?)$", "", cell))
    if not number.isdecimal() or int(number) > phq.highest:
        name = f"PHQ-{phq.version}" if phq.version else "PHQ"
        raise table.error(line, f"gives the {name} score as {cell!r}; write a whole number from 0 to {phq.highest}")
    return int(number)


def sum_of_items(table: Table, line: int, cells: Sequence[str]) -> int | None:
    """None unless every item is answered."""
    answers = [_item_answer(cell) for cell in cells]
    for cell, answer in zip(cells, answers, strict=True):
        if answer is None and not is_blank(cell) and plain_number(cell) not in _ITEM_MISSING_CODES:
            raise table.error(line, f"gives a PHQ item as {cell!r}; code the answers from 0 to 3, or add their total")
    return _sum(answers)


def usable_sum(cells: Sequence[str]) -> int | None:
    return _sum([_item_answer(cell) for cell in cells])


def _sum(answers: Sequence[int | None]) -> int | None:
    given = [answer for answer in answers if answer is not None]
    return sum(given) if given and len(given) == len(answers) else None


def _item_answer(cell: str) -> int | None:
    number = plain_number(cell)
    if number.isdecimal():
        return int(number) if int(number) <= _HIGHEST_ITEM else None
    return _ANSWERS.get(column_key(cell).strip("0123"))


def _words(table: Table, title: str) -> list[str]:
    """On a sheet or in a file named PHQ, `Q1` and `Total` are the questionnaire's."""
    words = title_words(title)
    generic = words and (words[0] in ("q", "item", "question") or set(words) <= _TOTAL_WORDS)
    if generic and "phq" not in words and "phq" in title_words(table.sheet or table.name):
        return ["phq", *words]
    return words


def _find_items(table: Table, words: Sequence[list[str]]) -> dict[int, int]:
    found: dict[int, list[int]] = defaultdict(list)
    for index, title in enumerate(table.header):
        number = _question_number(title) or _item_number(words[index])
        if number is not None:
            found[number].append(index)
    # PHQ8 and PHQ9 are items only in a run of columns that are spelt alike; PHQ2 and PHQ4 are questionnaires too.
    spellings = {_spelling(table.header[index]) for number in (1, 3, 5, 6, 7) for index in found.get(number, ())}
    for number in (2, 4, 8, 9):
        alone = [index for index in found[number] if words[index][-2:] == ["phq", str(number)]]
        for index in alone:
            has_rival = len(found[number]) > 1 and _spelling(table.header[index]) not in spellings
            if not spellings or has_rival or _exceeds_an_item(table.column(index)):
                found[number].remove(index)
    repeated = next((columns for columns in found.values() if len(columns) > 1), None)
    # Two sets of items, as before and after treatment, must not be mixed.
    return {} if repeated else {number: columns[0] for number, columns in found.items() if columns}


def _question_number(title: str) -> int | None:
    return next((number for number, start in enumerate(_ITEM_QUESTIONS, 1) if start in title.casefold()), None)


def _item_number(words: list[str]) -> int | None:
    """Of `phq3`, `phq9_3`, `PHQ-9 Q3`, `phq903`, `phq9c` or `PHQ8_Sleep`."""
    if "phq" not in words:
        return None
    rest = " ".join(words[words.index("phq") + 1 :])
    numbered = re.fullmatch(r"(?:[89] ?)?(?:(?:s?q|i|item|question) )?0*([1-9])(?: [a-z ]+)?", rest)
    is_version = re.fullmatch(r"[2489] [a-z ]+", rest)  # as in PHQ-9 total
    lettered = re.fullmatch(r"(?:[189] )?([a-i])", rest)
    worded = next((number for number, wording in enumerate(_ITEM_WORDING, 1) if re.search(wording, rest)), None)
    if numbered and not is_version and not lettered:
        return int(numbered[1])
    if lettered:
        return "abcdefghi".index(lettered[1]) + 1
    return worded


def _spelling(title: str) -> str:
    return re.sub(r"\d+", "#", title)


def _exceeds_an_item(cells: Sequence[str]) -> bool:
    numbers = [plain_number(cell) for cell in cells if not is_blank(cell)]
    return any(number.isdecimal() and int(number) > 4 and number not in _ITEM_MISSING_CODES for number in numbers)


def _find_total(table: Table, words: Sequence[list[str]], by_items: Phq) -> int | None:
    plain = []  # PHQ-9 total
    qualified = []  # PHQ-9 at baseline
    doubtful = []  # the same, but with values that an item could have
    unnamed = []  # Total
    for index, own in enumerate(words):
        title = table.header[index]
        if index in by_items.items.values() or role_of(title) or _RANGE_OF_NO_TOTAL.search(title):
            continue
        rest = _beside_the_name(own)
        if rest is None:
            if by_items.items and own and set(own) - {"0"} <= _TOTAL_WORDS and _holds_numbers(table.column(index)):
                unnamed.append(index)
        elif set(rest) <= _TOTAL_WORDS | _HARMLESS_WORDS:
            plain.append(index)
        elif _NOT_A_SCORE.search("".join(rest)) or not _holds_numbers(table.column(index)):
            continue
        elif _exceeds_an_item(table.column(index)) and not any(word.isdecimal() for word in rest[:1]):
            qualified.append(index)
        else:
            doubtful.append(index)
    if plain or (len(qualified) == 1 and not doubtful):
        return _only_total(table, plain or qualified)
    if qualified or (doubtful and not by_items.items):
        names = [table.header[index] for index in sorted(qualified + doubtful)]
        cause = f"{table.name} does not say whether its PHQ total is {' or '.join(names[:6])}"
        raise LabelQuestionError(cause, "phq", [*names, NO_COLUMN])
    return _unnamed_total(table, unnamed, by_items)


def _beside_the_name(words: list[str]) -> list[str] | None:
    """The words other than PHQ, PHQ-8 or PHQ-9; None for a title that is not of these."""
    if "phq" not in words:
        return None
    place = words.index("phq")
    after = words[place + 1 :]
    if after and after[0] in ("2", "4", "15"):
        return None
    rest = words[:place] + (after[1:] if after[:1] in (["8"], ["9"]) else after)
    return [word for word in rest if word != "phq"]


def _holds_numbers(cells: Sequence[str]) -> bool:
    return any(plain_number(cell).isdecimal() for cell in cells)


def _only_total(table: Table, columns: Sequence[int]) -> int:
    filled = [index for index in columns if not all(map(is_blank, table.column(index)))] or list(columns)
    if len({tuple(table.column(index)) for index in filled}) > 1:
        names = [table.header[index] for index in filled]
        raise LabelQuestionError(f"{table.name} has more than one PHQ score: {' and '.join(names)}", "phq", names)
    return filled[0]


def _unnamed_total(table: Table, columns: Sequence[int], by_items: Phq) -> int | None:
    """A column named Total may be another questionnaire's, so the items have to bear it out."""
    if not columns:
        return None
    sums = [usable_sum(cells) for cells in zip(*map(table.column, by_items.summed), strict=True)]
    for index in columns:
        pairs = zip(sums, table.column(index), strict=False)
        agree = [str(total) == plain_number(cell) for total, cell in pairs if total is not None and not is_blank(cell)]
        if sum(agree) > len(agree) / 2:
            return index
    names = [table.header[index] for index in columns]
    cause = f"{table.name} has a column {names[0]} that its PHQ items do not add up to"
    raise LabelQuestionError(cause, "phq", [*names, SUM_OF_ITEMS if by_items.summed else NO_COLUMN])


def _with_total(table: Table, total: int, items: Mapping[int, int]) -> Phq:
    title = table.header[total]
    named = re.search(r"phq ([89])\b", " ".join(title_words(title)))
    ranged = re.search(r"\b2([47])\b", title)
    if named:
        version: int | None = int(named[1])
    elif ranged:
        version = 8 if ranged[1] == "4" else 9
    elif 9 in items:
        version = 9
    elif set(items) == set(range(1, 9)):
        version = 8
    else:
        on_the_sheet = re.search(r"phq ([89])\b", " ".join(title_words(table.sheet or table.name)))
        version = int(on_the_sheet[1]) if on_the_sheet else None
    return Phq(total, items, version)
