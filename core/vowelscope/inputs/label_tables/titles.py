"""What a column's title says of it. A title counts for a role only if every word of it is understood."""

import re
import unicodedata
from functools import lru_cache

_HINT = re.compile(r"\([^)]*\)|\[[^\]]*\]|\b0 ?(?:-|–|to) ?\d+\b|/ ?2[47]\b|\b\d ?= ?\w+|\b(?:m/f|f/m)\b")
_TELLING_HINT = re.compile(r"phq|\b(item|question|s?q) ?\d|suicid")
_LONGEST_TITLE = 300
_FILLERS = {"what", "is", "are", "your", "you", "the", "of", "s", "please", "enter", "select"}
_NUMBER = "(?:id|identifier|no|nr|num|number|code)"
_SOMEONE = "(?:person|patient|subject|subj|participant|ppt|speaker|client|respondent|proband)"
_SOMEONE_IN_SHORT = "(?:pat|pt|sub|part|case)"  # on their own, these mean other things too
_ABOUT_THEM = f"(?:{_SOMEONE}|pt|demo?|demographics?|bio|biological|birth|legal|assigned|self|reported|at)*"
_VISIT = "(?:visit|session|interview|appointment|appt|encounter)"

# For each role, patterns over a title's words run together; the most certain first.
_PATTERNS = {
    "file": [f"(?:recording|rec|audio|sound|wav|file)+(?:{_NUMBER}|name|path)?"],
    "id": [f"id{_NUMBER}?", f"(?:study|research|unique|anon|trial)(?:{_SOMEONE})?{_NUMBER}+", "recordid|code"],
    "person": [
        f"person{_NUMBER}*",
        f"(?:id)?{_SOMEONE}{_NUMBER}*|{_SOMEONE_IN_SHORT}{_NUMBER}+|pid|u?subjid|mrn|srcsubjectid",
    ],
    "sex": [
        f"{_ABOUT_THEM}(?:sex|sexe|sexo|geschlecht){_ABOUT_THEM}(?:code|mf|gender)?",
        f"{_ABOUT_THEM}gender(?:identity|code|mf|sex)?|mf|fm|male(?:or)?female|female(?:or)?male",
        "(?:is)?(?:fe)?male",
    ],
    "date": [
        f"(?:{_VISIT}|recording|rec|audio)?(?:date|datum|dt)(?:{_VISIT}|recording|recorded|seen|time)?"
        "(?:yyyymmdd|ddmmyy(?:yy)?|mmddyy(?:yy)?)?|recorded(?:on)?|visitday",
        "(?:assessment|assess|exam|test|collection|survey|questionnaire|recorded|phq[89]?)date"
        "|date(?:assessment|assessed|exam|test|collection|collected|completed|phq[89]?)",
    ],
    "depressed": ["(?:is|has)?depress(?:ed|ion)(?:yn|yesno|binary)?", "phq[89]?binary"],
    "visit": [f"(?:{_VISIT}|timepoint|wave|event|redcapevent)(?:{_NUMBER}|name)?"],
}
_BOOKKEEPING = re.compile(
    r"redcap(?!eventname).*|.+complete|.+timestamp|(unnamed|column)\d+"
    r"|ipaddress|durationinseconds|responseid|recipient.+|location(lat|long)itude|distributionchannel|userlanguage"
)
_QUALTRICS_BOOKKEEPING = {"startdate", "enddate", "status", "progress", "finished", "externalreference"}


def title_words(title: str) -> list[str]:
    """`PHQ9_TotalScore (0-27)` is phq, 9, total, score. A hint that names the questionnaire or an item is kept."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", title[:_LONGEST_TITLE])).casefold()
    spaced = spaced.replace("patient health questionnaire", "phq")
    bare = _HINT.sub(lambda hint: hint[0] if _TELLING_HINT.search(hint[0]) else " ", spaced)
    words = re.findall(r"phq|\d+|(?:(?!phq)[^\W\d_])+", bare if any(map(str.isalpha, bare)) else spaced)
    return [word for word in words if word not in _FILLERS]


@lru_cache(4096)
def role_of(title: str) -> tuple[str, int] | None:
    """The role, and how far down its patterns the title comes."""
    key = "".join(title_words(title))
    for role, patterns in _PATTERNS.items():
        for rank, pattern in enumerate(patterns):
            if len(key) < 60 and re.fullmatch(pattern, key):
                return role, rank
    return None


def holds_ids(title: str) -> bool:
    found = role_of(title)
    return found is not None and found[0] in ("id", "file", "person")


def is_bookkeeping(title: str, *, qualtrics: bool) -> bool:
    """Of the program that collected the answers, and not about the person."""
    key = re.sub(r"[\W_]", "", title.casefold())
    return bool(_BOOKKEEPING.fullmatch(key)) or (qualtrics and key in _QUALTRICS_BOOKKEEPING)


def coded_words(title: str) -> dict[str, str]:
    """`Sex (1 = male, 2 = female)` gives the word for each code."""
    text = title.casefold()
    code_first = re.findall(r"(\d)\s*[=:–-]?\s*([^\W\d_]+)", text)
    word_first = [(code, word) for word, code in re.findall(r"([^\W\d_]+)\s*[=:]\s*(\d)", text)]
    starts_with_word = re.search(r"[(\[]\s*[^\W\d_]+\s*[=:]\s*\d", text) or not re.search(r"[(\[]|\d\s*=", text)
    return dict(word_first if word_first and starts_with_word else code_first)


def stated_day_first(title: str) -> bool | None:
    """From a hint such as DD/MM/YYYY."""
    if re.search(r"\b(d+|t+)\W?m+\W?[yj]+\b", title, re.IGNORECASE):
        return True
    return False if re.search(r"\bm+\W?d+\W?y+\b", title, re.IGNORECASE) else None
