"""Numbers, codes for a missing value, sexes and answers, as people and programs write them."""

import re
import unicodedata
from functools import lru_cache

from vowelscope.inputs.tables import column_key, is_missing

_MISSING_CODE = re.compile(r"-[1789]|-?(66+|77+|88+|9+[789])")
_MISSING_WORDS = set(
    "missing miss refused declined skipped unknown unk nk nd notdone notasked notavailable notapplicable notrecorded "
    "incomplete pending tbd nodata noanswer dontknow prefernottosay prefernottoanswer".split()
)


@lru_cache(4096)
def plain_number(cell: str) -> str:
    """A spreadsheet may save 12 as 12.0, 12,00, '12 or 1.2E+01. Anything else is returned as it is."""
    text = unicodedata.normalize("NFKC", cell).replace("−", "-").replace("–", "-").lstrip("'+")
    if re.fullmatch(r"-?\d{1,15}([.,]\d+)?(E[+-]\d\d?)?", text, re.IGNORECASE):
        return f"{float(text.replace(',', '.')):.15g}"
    return cell


@lru_cache(4096)
def is_missing_code(cell: str) -> bool:
    """In a column where none of these could be a value: a score, a sex, a date or an answer."""
    return bool(_MISSING_CODE.fullmatch(plain_number(cell))) or column_key(cell) in _MISSING_WORDS


def is_blank(cell: str) -> bool:
    return is_missing(cell) or is_missing_code(cell)
