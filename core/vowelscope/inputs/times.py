"""Times and dates as people spell them."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import date, datetime, timedelta
from functools import lru_cache

from dateutil import parser

_NUMBER = r"\d+(?:\.\d*)?|\.\d+"
_CLOCK = re.compile(rf"(?:(\d+):)?(\d+):({_NUMBER})")
_WITH_UNITS = re.compile(
    rf"(?:(\d+)h)?(?:(\d+)m(?:in)?(?!s))?(?:((?:{_NUMBER})(?:e[-+]?\d+)?)(?![\d.]|ms)(?:s|secs?|seconds?)?)?(?:({_NUMBER})ms)?"
)
_NUMERIC_DATE = re.compile(r"(\d\d?)([./-]) ?(\d\d?)\2 ?(\d{4}|\d\d)\b")
_SPREADSHEET_EPOCH = date(1899, 12, 30)


def seconds(text: str) -> float | None:
    """12.5, 12,5, 1,012.5, 12.5 s, 1m12s, 1:12.5 or 00:01:12,500; None for anything else."""
    text = re.sub(r"[\s\[\]()'+]", "", unicodedata.normalize("NFKC", text).lower())
    if "," in text and "." in text:  # the first of the two groups thousands
        text = text.replace("," if text.index(",") < text.index(".") else ".", "")
    text = text.replace(",", ".")
    match = _CLOCK.fullmatch(text) or _WITH_UNITS.fullmatch(text)
    if not text or match is None:
        return None
    return sum(float(part or 0) * unit for part, unit in zip(match.groups(), (3600, 60, 1, 0.001), strict=False))


def day_comes_first(dates: Iterable[str], *, stated: bool | None = None) -> bool | None:
    """What a column of dates shows of its order, else what is `stated`; None if nothing does, or they disagree."""
    matches = [match for text in dates if (match := _NUMERIC_DATE.match(text))]
    day_first = any(int(match[1]) > 12 for match in matches)
    month_first = any(int(match[3]) > 12 for match in matches)
    if day_first or month_first:
        return day_first if day_first != month_first else None
    dotted = any(match[2] == "." for match in matches)  # as in German, where the day always comes first
    return True if stated is None and dotted else stated


@lru_cache(4096)
def iso_date(text: str, *, day_first: bool | None = None) -> str:
    """Raises ValueError for what is no date, or could be either of two."""
    text = unicodedata.normalize("NFKC", text).lstrip("'")
    if serial := re.fullmatch(r"([3-5]\d{4})(?:[.,]\d+)?", text):
        return (_SPREADSHEET_EPOCH + timedelta(int(serial[1]))).isoformat()
    if re.fullmatch(r"\d{6}", text):  # 010203 has six readings
        raise ValueError(text)
    numeric = _NUMERIC_DATE.match(text)
    if numeric and day_first is None and int(numeric[1]) != int(numeric[3]):
        raise ValueError(text)
    if numeric:
        day, month = (numeric[1], numeric[3]) if day_first else (numeric[3], numeric[1])
        year = parser.parserinfo().convertyear(int(numeric[4]))
        found = date(year, int(month), int(day))
        if len(numeric[4]) == 2 and numeric[2] == "-" and found > date.today():  # 26-03-31 has its year first
            raise ValueError(text)
        return found.isoformat()
    # Two defaults expose a missing day, month or year, which the parser would fill in silently.
    first = parser.parse(text, default=datetime(2000, 1, 1), ignoretz=True).date()
    second = parser.parse(text, default=datetime(2004, 3, 3), ignoretz=True).date()
    if first != second:
        raise ValueError(text)
    return first.isoformat()
