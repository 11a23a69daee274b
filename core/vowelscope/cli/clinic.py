"""Commands about one person."""

from pathlib import Path

import click

from vowelscope.cli.common import open_study, study_option


@click.command()
@click.argument("person")
@study_option
def visits(person: str, folder: Path | None) -> None:
    """Print what changed between a person's visits, as CSV."""
    from vowelscope.clinic.visits import visit_changes
    from vowelscope.study.export import to_csv

    click.echo(to_csv(visit_changes(open_study(folder), person)), nl=False)
