"""Times and dates as people spell them."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import date, timedelta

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
    if match := _CLOCK.fullmatch(text) or (_WITH_UNITS.fullmatch(text) if text else None):
        return sum(float(part or 0) * unit for part, unit in zip(match.groups(), (3600, 60, 1, 0.001), strict=False))
    return None


def day_comes_first(dates: Iterable[str]) -> bool | None:
    """What a column of dates shows of its order; None if nothing does, or they disagree."""
    matches = [match for text in dates if (match := _NUMERIC_DATE.match(text))]
    day_first = any(int(match[1]) > 12 or match[2] == "." for match in matches)
    month_first = any(int(match[3]) > 12 for match in matches)
    return day_first if day_first != month_first else None


def iso_date(text: str, *, day_first: bool | None = None) -> str:
    """Raises ValueError for what is no date, or could be either of two."""
    if re.fullmatch(r"[3-5]\d{4}", text):
        return (_SPREADSHEET_EPOCH + timedelta(int(text))).isoformat()
    numeric = _NUMERIC_DATE.match(text)
    if numeric and day_first is None and int(numeric[1]) != int(numeric[3]):
        raise ValueError(text)
    # Two defaults expose a missing day, month or year, which the parser would fill in silently.
    first, second = (
        parser.parse(text, dayfirst=bool(numeric and day_first), default=parser.parse(default), ignoretz=True).date()
        for default in ("2000-01-01", "2004-03-03")
    )
    if first != second:
        raise ValueError(text)
    return first.isoformat()
