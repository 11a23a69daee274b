"""Commands that set a study's speech against its labels."""

from pathlib import Path
from typing import Any

import click

from vowelscope.cli.common import PATH, json_option, open_study, progress_bar, say, seed_option, study_option
from vowelscope.cli.results import print_result
from vowelscope.common.plain_data import to_json

_target_option = click.option(
    "--target", default="depression", show_default=True, help="depression, phq, or a label column of groups or numbers."
)
_groups_option = click.option(
    "--groups", nargs=2, metavar="FIRST SECOND", help="The two to compare, where the target has more."
)
leave_out_option = click.option(
    "--leave-out", metavar="COLUMN", help="Test each group of this column, such as site, on a model of the others."
)


@click.command()
@_target_option
@_groups_option
@click.option("--adjust", metavar="COLUMN", multiple=True, help="Adjust for this column, besides sex. Repeatable.")
@study_option
@json_option
def associations(
    target: str, groups: tuple[str, ...] | None, adjust: tuple[str, ...], folder: Path | None, as_json: bool
) -> None:
    """Test every voice measure against a label, with false-discovery control."""
    from vowelscope.common.typed_data import as_plain
    from vowelscope.research import associations as research
    from vowelscope.views.associations import about_untested
    from vowelscope.views.wording import about_omissions

    study = open_study(folder)
    result = research.associations(study, target, adjust=adjust, groups=groups or ())
    if not as_json:
        print_result(study, "associations", as_plain(result))
        return
    for note in filter(None, [about_omissions(result.account.left_out), *about_untested(result.untested, result.rows)]):
        say(note, error=True)
    say(to_json(as_plain(result.rows)))


@click.command()
@_target_option
@_groups_option
@click.option("--features", metavar="FAMILY", multiple=True, help="Such as timing. Repeatable. [default: all]")
@click.option("--own", type=PATH, help="A table of your own features, with the recordings' names under `id`.")
@click.option("--against", metavar="FAMILY", help="For the paired differences. [default: the first that runs]")
@click.option("--n", type=click.IntRange(2, 200), help="The CNNs' window. [default: 10, or less for short recordings]")
@click.option("--split", type=click.Choice(["folds", "official"]), default="folds", show_default=True)
@click.option("--folds", default=5, show_default=True)
@leave_out_option
@seed_option
@study_option
@json_option
def baselines(groups: tuple[str, ...] | None, folder: Path | None, as_json: bool, **settings: Any) -> None:
    """Cross-validate every family of features on the same folds."""
    from vowelscope.common.typed_data import as_plain
    from vowelscope.research import baselines as research
    from vowelscope.views.wording import about_omissions

    study = open_study(folder)
    with progress_bar() as progress:
        result = research.baselines(study, groups=groups or (), progress=progress, **settings)
    if not as_json:
        print_result(study, "baselines", as_plain(result))
        return
    if result.account.left_out:
        say(about_omissions(result.account.left_out), error=True)
    say(to_json(as_plain(result.rows)))


@click.command("vowel-space")
@click.option("--target", default="depression", show_default=True, help="depression, or a label column of groups.")
@_groups_option
@study_option
@json_option
def vowel_space(target: str, groups: tuple[str, ...] | None, folder: Path | None, as_json: bool) -> None:
    """Test the vowels' area and centralisation between two groups, per sex."""
    from vowelscope.common.typed_data import as_plain
    from vowelscope.research.vowel_space import compare_vowel_spaces

    study = open_study(folder)
    result = as_plain(compare_vowel_spaces(study, target, groups=groups or ()))
    if as_json:
        say(to_json(result))
    else:
        print_result(study, "vowel space", result)
