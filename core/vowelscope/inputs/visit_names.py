"""What a recording's name says of its person and visit, as in P01_2026-03-31, P01-v2 or baseline_P01."""

import re
from contextlib import suppress
from datetime import date
from typing import NamedTuple

_DATE = r"(?:19|20)\d\d[-_.]?\d\d[-_.]?\d\d(?:[ _t-]\d\d[-_.:]?\d\d(?:[-_.:]?\d\d)?)?|\d\d?[-_.]\d\d?[-_.](?:19|20)\d\d"
_COUNTED = r"(?:visit|vis|v|session|sess?|s|timepoint|tp|t|wave|interview)"
_NAMED = (
    r"(?:week|wk|w|month|mo|m|day|d)[ _-]?\d+|baseline|bl|screening|intake|follow[ _-]?up(?:[ _-]?\d+)?|fu\d*|pre|post"
)
_TAG = rf"{_COUNTED}[ _-]?\d+|{_NAMED}"
# Other endings, such as _mother or _interviewer, may be of someone else.
_MARK = rf"(?:(?P<date>{_DATE})|(?P<tag>{_TAG})|interview|visit|session|recording|speech|reading)"
_AT_THE_END = re.compile(rf"(?:^|[ _.-]+){_MARK}$", re.IGNORECASE)
_AT_THE_START = re.compile(rf"^{_MARK}[ _.-]+", re.IGNORECASE)
_NUMBER_AT_THE_END = re.compile(r"(?<=\d)[ _.-]+(?P<tag>\d\d?)$")


class VisitName(NamedTuple):
    person: str  # the name without its marks of a visit
    dates: frozenset[str]  # two, where day and month could be either way round
    tag: str  # as `visit_tag` gives it


def split_visit_name(name: str) -> VisitName:
    dates: frozenset[str] = frozenset()
    tag = ""
    while mark := _next_mark(name):
        found = mark.groupdict()
        dates = dates or _dates(found.get("date") or "")
        tag = tag or visit_tag(found["tag"] or "")
        name = name[: mark.start()] + name[mark.end() :]
    return VisitName(name, dates, tag)


def visit_tag(text: str) -> str:
    """Equal for `V02`, `Visit 2`, `2` and REDCap's `visit_2_arm_1`."""
    key = re.sub(r"[\W_]", "", re.sub(r"_arm_\d+$", "", text.casefold()))
    return re.sub(rf"^{_COUNTED}?0*(?=\d+$)", "", key)


def _next_mark(name: str) -> re.Match[str] | None:
    mark = _AT_THE_END.search(name) or _AT_THE_START.search(name) or _NUMBER_AT_THE_END.search(name)
    is_all_there_is = mark and mark[0] == name and not mark.groupdict().get("date")
    return None if is_all_there_is else mark  # S01 on its own is a subject, not a session


def _dates(text: str) -> frozenset[str]:
    year_first = re.match(r"(\d{4})[-_.]?(\d\d)[-_.]?(\d\d)", text)
    if year_first:
        readings = [year_first.groups()]
    elif text:
        first, second, year = re.split(r"[-_.]", text)
        readings = [(year, first, second), (year, second, first)]
    else:
        readings = []
    days = set()
    for reading in readings:
        with suppress(ValueError):
            days.add(date(*map(int, reading)).isoformat())
    return frozenset(days)
