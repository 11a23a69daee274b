"""Commands about one person."""

from pathlib import Path

import click

from vowelscope.cli.common import open_study, study_option


@click.command()
@click.argument("person")
@click.option(
    "--note",
    type=click.Choice(["text", "html"]),
    is_flag=False,
    flag_value="text",
    help="Print the chart note instead: as text to paste, or as a page to print.",
)
@study_option
def visits(person: str, note: str | None, folder: Path | None) -> None:
    """Print what changed between a person's visits, as CSV."""
    if note:
        from vowelscope.views.chart_note import chart_note

        click.echo(chart_note(open_study(folder), person, html=note == "html"), nl=False)
        return

    from vowelscope.clinic.visits import visit_changes
    from vowelscope.study.export import to_csv

    click.echo(to_csv(visit_changes(open_study(folder), person)), nl=False)


@click.command()
@click.argument("person")
@click.argument("recordings", nargs=-1)
@study_option
def baseline(person: str, recordings: tuple[str, ...], folder: Path | None) -> None:
    """Choose the visits that later ones are judged against; with none, the first."""
    from vowelscope.clinic.history import set_baseline

    set_baseline(open_study(folder), person, recordings)


@click.command()
@click.argument("person")
@click.argument("date")
@click.argument("text")
@click.option("--remove", is_flag=True, help="Take it back.")
@study_option
def event(person: str, date: str, text: str, remove: bool, folder: Path | None) -> None:
    """Note an event in a person's treatment, such as a change of dose."""
    from vowelscope.clinic.history import add_event, remove_event

    edit = remove_event if remove else add_event
    edit(open_study(folder), person, date, text)
