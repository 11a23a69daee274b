"""What a user settles about label tables, and the question that is put where two readings are possible."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from vowelscope.common.errors import VowelscopeError

ROLES = {
    "id": "the recording or person that a row is about",
    "person": "the person",
    "sex": "the sex",
    "phq": "the PHQ score",
    "date": "the date",
    "depressed": "whether they are depressed",
}
NO_COLUMN = "none"
SUM_OF_ITEMS = "sum of the items"
DATE_ORDERS = ("day-first", "month-first")


@dataclass(frozen=True)
class LabelChoices:
    """How to read label tables, where they do not say or were misread.

    `columns` maps a role (id, person, sex, phq, date or depressed) to a column's name, to "none", or to
    several names where tables differ. `date_order` is "day-first" or "month-first". `female_code` is the
    number that stands for female. `prefer` names the tables or sheets that count where two disagree.
    """

    columns: Mapping[str, str | Sequence[str]] = field(default_factory=dict)
    date_order: str | None = None
    female_code: str | int | None = None
    prefer: str | Sequence[str] = ()

    def __post_init__(self) -> None:
        for role in self.columns.keys() - ROLES.keys():
            raise VowelscopeError(f"No column can be read as {role!r}; use one of {', '.join(ROLES)}.")
        if self.date_order not in (None, *DATE_ORDERS):
            raise VowelscopeError(f"{self.date_order!r} is not an order of dates; use day-first or month-first.")

    def names(self, role: str) -> tuple[str, ...]:
        """The columns that were chosen for a role, the latest first."""
        return _as_tuple(self.columns.get(role, ()))

    @property
    def preferred(self) -> tuple[str, ...]:
        return _as_tuple(self.prefer)

    def answered(self, about: str, answer: str) -> LabelChoices:
        """With the answer to a `LabelQuestionError`."""
        if about == "date_order":
            return replace(self, date_order=answer)
        if about == "female_code":
            return replace(self, female_code=answer)
        if about == "prefer":
            return replace(self, prefer=(*self.preferred, answer))
        return self.with_column(about, answer)

    def with_column(self, role: str, name: str) -> LabelChoices:
        return replace(self, columns={**self.columns, role: (name, *self.names(role))})


class LabelQuestionError(VowelscopeError):
    """A table can be read in more than one way. `LabelChoices.answered` takes `about` and one of the `options`."""

    def __init__(self, cause: str, about: str, options: Sequence[str]) -> None:
        super().__init__(cause, about, tuple(options))
        self.cause = cause
        self.about = about  # a role, or a field of LabelChoices
        self.options = tuple(options)

    def __str__(self) -> str:
        if self.about in ROLES:
            flags = [f'--column "{self.about}={option}"' for option in self.options]
        else:
            flags = [f'--{self.about.replace("_", "-")} "{option}"' for option in self.options]
        return f"{self.cause}; choose with {' or '.join(flags[:6])}."


def _as_tuple(names: str | Sequence[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)
