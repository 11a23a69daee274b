"""Who a recording is of, when it was made, and how they were."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from vowelscope.common.errors import VowelscopeError
from vowelscope.common.sex import Sex
from vowelscope.inputs.tables import column_key
from vowelscope.inputs.times import day_comes_first, iso_date

DEPRESSED_FROM_PHQ = 10
HIGHEST_PHQ = 27

SEX_WORDS: dict[str, Sex | None] = {
    **dict.fromkeys(("f", "w", "fem", "female", "woman", "women", "weiblich", "femme"), "female"),
    **dict.fromkeys(("m", "male", "man", "men", "männlich", "homme"), "male"),
    **dict.fromkeys(("x", "u", "other", "unknown", "nonbinary", "nonbinarythirdgender", "intersex", "diverse")),
    **dict.fromkeys(("prefernottosay", "prefertoselfdescribe", "notspecified", "unspecified")),
}
GROUP_WORDS = {
    **dict.fromkeys(("depressed", "depression", "mdd"), True),
    **dict.fromkeys(("notdepressed", "nondepressed", "control", "controls", "healthy", "hc"), False),
}


@dataclass(frozen=True)
class Labels:
    """None is unknown. `columns` holds the table's other columns, such as `group` and `split`."""

    sex: Sex | None = None
    phq: int | None = None
    person: str | None = None
    date: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    phq_version: int | None = None  # 8 or 9, where the table said which questionnaire `phq` is of

    def updated(self, newer: Labels) -> Labels:
        """With what `newer` knows in place of what this does."""
        scored = self if newer.phq is None else newer
        return Labels(
            sex=newer.sex or self.sex,
            phq=scored.phq,
            person=newer.person or self.person,
            date=newer.date or self.date,
            columns={**self.columns, **newer.columns},
            phq_version=scored.phq_version,
        )

    @property
    def depressed(self) -> bool | None:
        """The questionnaire governs: DAIC-WOZ's own binary label contradicts it for participant 409."""
        if self.phq is not None:
            return self.phq >= DEPRESSED_FROM_PHQ
        if "depressed" in self.columns:
            return self.columns["depressed"] == "yes"
        groups = (column_key(self.columns.get(name, "")) for name in ("group", "diagnosis", "label"))
        return next((GROUP_WORDS[group] for group in groups if group in GROUP_WORDS), None)


def sex_from(word: str | None) -> Sex | None:
    if word is not None and column_key(word) not in SEX_WORDS:
        raise VowelscopeError(f"{word!r} is not a sex that Vowelscope knows; use female or male.")
    return None if word is None else SEX_WORDS[column_key(word)]


def typed_labels(*, sex: str | None = None, person: str | None = None, date: str | None = None) -> Labels:
    try:
        day = iso_date(date, day_first=day_comes_first([date])) if date else None
    except ValueError, OverflowError:
        raise VowelscopeError(f"The date {date!r} is not one clear day; write it as 2024-03-31.") from None
    return Labels(sex_from(sex), None, (person or "").strip() or None, day)
