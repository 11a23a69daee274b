"""What a person's measures are set against: readers of audiobooks, or a group in their own study."""

import json
from functools import cache
from typing import Any, NamedTuple

import pandas as pd

from vowelscope.common.locations import ASSETS
from vowelscope.common.sex import Sex
from vowelscope.measures.definitions import MEASURES, RATE_MEASURES

RANGES_FILE = ASSETS / "reference.json"
QUANTILES = (0.05, 0.25, 0.5, 0.75, 0.95)
FEWEST_PEOPLE = 5


class Range(NamedTuple):
    quantiles: list[float]
    people: int


class Reference(NamedTuple):
    name: str
    ranges: dict[str, Range]


def read_speech(sex: Sex | None, *, rates_from_words: bool) -> Reference:
    """Empty without a sex. Reading aloud says nothing of pauses in conversation, latency or a microphone's loudness."""
    stored = reference_data()[sex]["ranges"] if sex else {}
    ranges = {name: Range(*values) for name, values in stored.items() if rates_from_words or name not in RATE_MEASURES}
    return Reference(f"{_plural(sex)} reading audiobooks", ranges)


def study_group(group: pd.DataFrame, person: str, sex: Sex | None, name: str, *, rates_from_words: bool) -> Reference:
    """The other people of that sex in some rows of `cohort.speakers`, without what is held."""
    peers = group[(group["sex"] == sex) & (group["person"] != person) & ~group["held"]].copy()
    peers.loc[peers["rates_from_words"] != rates_from_words, list(RATE_MEASURES)] = float("nan")
    return Reference(f"{_plural(sex)} in {name}", ranges_of(peers))


def ranges_of(recordings: pd.DataFrame) -> dict[str, Range]:
    people = recordings.groupby("person")[[name for name in MEASURES if name in recordings]].mean()
    return {
        name: Range(values.quantile(QUANTILES).tolist(), int(values.count()))
        for name, values in people.items()
        if values.count() >= FEWEST_PEOPLE
    }


@cache
def reference_data() -> dict[str, Any]:
    """By sex, the `ranges` of the measures and the mean F1 and F2 of the `vowels`; and each measure's `variation`."""
    return json.loads(RANGES_FILE.read_bytes())


def _plural(sex: Sex | None) -> str:
    return {"female": "women", "male": "men", None: "people"}[sex]
