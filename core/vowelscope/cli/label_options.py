"""Options that settle how label tables are read."""

from collections.abc import Callable
from functools import wraps

import click

from vowelscope.common.errors import VowelscopeError

_OPTIONS = (
    click.option(
        "--column",
        "columns",
        metavar="ROLE=NAME",
        multiple=True,
        help="Read the column NAME as id, person, sex, phq, date or depressed; NAME may be none. Repeatable.",
    ),
    click.option("--date-order", type=click.Choice(["day-first", "month-first"]), help="For dates such as 01/02/2026."),
    click.option("--female-code", metavar="NUMBER", help="For a table that gives the sex as a number."),
    click.option("--prefer", metavar="TABLE", multiple=True, help="The table or sheet that counts where two disagree."),
    click.option("--dry-run", is_flag=True, help="Show how the files would be read, and change nothing."),
)


def label_options(command: Callable[..., None]) -> Callable[..., None]:
    """The command gets `choices`, a LabelChoices, and `dry_run`."""

    @wraps(command)
    def with_choices(
        columns: tuple[str, ...],
        date_order: str | None,
        female_code: str | None,
        prefer: tuple[str, ...],
        **others: object,
    ) -> None:
        from vowelscope.inputs.label_tables.choices import LabelChoices

        choices = LabelChoices(date_order=date_order, female_code=female_code, prefer=prefer)
        for column in columns:
            role, equals, name = column.partition("=")
            if not equals:
                raise VowelscopeError(f"--column {column} does not say what the column is; write it as phq=NAME.")
            choices = choices.with_column(role.strip().casefold(), name.strip())
        command(choices=choices, **others)

    decorated: Callable[..., None] = with_choices
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated
