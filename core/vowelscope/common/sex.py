"""A person's sex, which is given and never guessed."""

from typing import Literal

type Sex = Literal["female", "male"]
SEXES: tuple[Sex, ...] = ("female", "male")
