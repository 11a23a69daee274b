"""Commands that train, evaluate and compare."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from vowelscope.cli.common import PATH, json_option, open_study, progress_bar, say, seed_option, study_option
from vowelscope.cli.measures import leave_out_option
from vowelscope.cli.results import print_result
from vowelscope.common.plain_data import to_json

if TYPE_CHECKING:
    from vowelscope.study.store import Study

_target_option = click.option(
    "--target",
    default="depression",
    show_default=True,
    help="depression, a label column of two groups, or sex as a control.",
)
_scores_option = click.option("--model", help="Whose scores: paper or sex-removed. [default: the study's]")

_features_option = click.option(
    "--features",
    type=click.Choice(["embedding", "whisper"]),
    default="embedding",
    show_default=True,
    help="The paper's CNN on vowel embeddings, or a linear head on Whisper's frozen encoder.",
)
_not_confound_option = click.option(
    "--not-confound",
    "not_confounds",
    metavar="COLUMN",
    multiple=True,
    help="A label column that only measures the outcome. All others are checked as confounds. Repeatable.",
)


def _design_options(command: Callable[..., None]) -> Callable[..., None]:
    options = (
        _target_option,
        click.option(
            "--n",
            "sizes",
            type=int,
            multiple=True,
            help="Window size. Repeatable. [default: 10, 21 and 42; for Whisper, up to 10]",
        ),
        click.option("--recipe", type=click.Choice(["stable", "paper"]), default="stable", show_default=True),
        click.option("--perturb/--no-perturb", default=True, help="Algorithm 1's perturbation, or p = 0."),
        click.option("--split", type=click.Choice(["folds", "official"]), default="folds", show_default=True),
        click.option("--folds", default=5, show_default=True),
        leave_out_option,
        click.option("--seeds", default=3, show_default=True, help="Networks per fold."),
        seed_option,
        study_option,
    )
    for option in reversed(options):
        command = option(command)
    return command


def _show(study: Study, kind: str, result: dict[str, Any], as_json: bool) -> None:
    if as_json:
        say(to_json(result))
    else:
        print_result(study, kind, result)


@click.command()
@_design_options
@_features_option
@_not_confound_option
@click.option("--shuffle-labels", is_flag=True, help="A control, in which there is nothing to find.")
@json_option
def evaluate(folder: Path | None, as_json: bool, **design: Any) -> None:
    """Cross-validate a model on a labelled study, and check it for confounds."""
    from vowelscope.research import experiments

    study = open_study(folder)
    with progress_bar() as progress:
        result = experiments.evaluate(study, progress=progress, **design)
    _show(study, "evaluation", result["sizes"] if as_json else result, as_json)


@click.command()
@_design_options
@_features_option
@_not_confound_option
@click.option("--output", "-o", type=PATH, help="A new folder for the model. [default: inside the study]")
@click.option("--use", is_flag=True, help="Make it the study's model.")
def train(folder: Path | None, output: Path | None, use: bool, **design: Any) -> None:
    """Train a model by cross-validation, and print its folder."""
    from vowelscope.networks.card import read_card
    from vowelscope.research import experiments
    from vowelscope.study import switching

    study = open_study(folder)
    with progress_bar() as progress:
        model = experiments.train(study, output, progress=progress, **design)
        if use:
            switching.use_model(study, model, progress=progress)
    card = read_card(model)
    say("\n".join(f"n = {n}: {card.trust(n)}" for n in card.sizes), error=True)
    say(str(model))


@click.command("use-model")
@click.argument("model", required=False)
@study_option
def use_model(model: str | None, folder: Path | None) -> None:
    """Score a study with MODEL: paper (the default), sex-removed, released, or a trained model's folder."""
    from vowelscope.study import switching

    with progress_bar() as progress:
        switching.use_model(open_study(folder, must_exist=False), model, progress=progress)


@click.command()
@click.option("--model", help="paper, sex-removed, released, or a folder. [default: the study's]")
@_not_confound_option
@seed_option
@study_option
@json_option
def audit(model: str | None, not_confounds: tuple[str, ...], seed: int, folder: Path | None, as_json: bool) -> None:
    """Test a model against seeds, window shifts, gain, chance, sex and confounds."""
    from vowelscope.research import experiments

    study = open_study(folder)
    with progress_bar() as progress:
        result = experiments.audit(study, model, not_confounds=not_confounds, seed=seed, progress=progress)
    _show(study, "audit", result, as_json)


@click.command("window-sizes")
@_scores_option
@seed_option
@study_option
@json_option
def window_sizes(model: str | None, seed: int, folder: Path | None, as_json: bool) -> None:
    """Compare the window sizes on a labelled study's scores."""
    from vowelscope.research.window_sizes import compare_window_sizes

    study = open_study(folder)
    _show(study, "window sizes", compare_window_sizes(study, model=model, seed=seed), as_json)


@click.command()
@_scores_option
@study_option
def correlations(model: str | None, folder: Path | None) -> None:
    """Print Feng & Chaspari's Table 6 for a study, as CSV."""
    from vowelscope.research.correlations import correlations as table_6
    from vowelscope.study.export import to_csv

    click.echo(to_csv(table_6(open_study(folder), model=model)), nl=False)


@click.command()
@_design_options
@json_option
def perturbation(folder: Path | None, as_json: bool, **design: Any) -> None:
    """Compare Algorithm 1's perturbation with p = 0."""
    from vowelscope.research import experiments

    study = open_study(folder)
    with progress_bar() as progress:
        result = experiments.compare_perturbation(study, progress=progress, **design)
    _show(study, "perturbation", result, as_json)


@click.command("vowel-sampling")
@click.option("--from-scratch", is_flag=True, help="Train the paper's whole network, not only the class layers.")
@click.option("--official-split", is_flag=True)
@click.option("--minutes", type=click.FloatRange(1), default=60, show_default=True, help="Of speech, at most.")
@click.option("--epochs", type=click.IntRange(1), default=4, show_default=True)
@seed_option
@study_option
@json_option
def vowel_sampling(folder: Path | None, as_json: bool, **settings: Any) -> None:
    """Compare the vowel CNN's two ways of sampling (Table 4)."""
    from vowelscope.research.vowel_sampling import compare_vowel_sampling

    study = open_study(folder)
    with progress_bar() as progress:
        result = compare_vowel_sampling(study, progress=progress, **settings)
    _show(study, "vowel sampling", result, as_json)


@click.command()
@_target_option
@seed_option
@study_option
@json_option
def cummins(target: str, seed: int, folder: Path | None, as_json: bool) -> None:
    """Run Cummins et al.'s classifiers (Table 1)."""
    from vowelscope.research.cummins import cummins as table_1

    study = open_study(folder)
    with progress_bar() as progress:
        result = table_1(study, target=target, seed=seed, progress=progress)
    _show(study, "Cummins et al.", result, as_json)


@click.command()
@click.argument("corpus", type=PATH)
@click.option("--labels", "tables", type=PATH, multiple=True, required=True, help="The train and the dev split file.")
@study_option
@click.pass_context
def reproduce(context: click.Context, corpus: Path, tables: tuple[Path, ...], folder: Path | None) -> None:
    """Analyse DAIC-WOZ and print every table of both papers."""
    from vowelscope.analysis.settings import Settings
    from vowelscope.measures.formants import PAPER_CEILING_HZ
    from vowelscope.study.batch import analyze_files

    study, settings = open_study(folder, must_exist=False), Settings(ceiling_hz=PAPER_CEILING_HZ)
    with progress_bar() as progress:
        for outcome in analyze_files([corpus], study, label_tables=tables, settings=settings, progress=progress):
            if outcome.error:
                say(f"Error: {outcome.error}", error=True)
    steps: tuple[tuple[str, click.Command, dict[str, Any]], ...] = (
        ("Feng & Chaspari, Table 4", vowel_sampling, {"from_scratch": True, "official_split": True, "minutes": 240}),
        ("Feng & Chaspari, Table 5", evaluate, {"recipe": "paper", "split": "official"}),
        ("Feng & Chaspari, p = 0", perturbation, {"recipe": "paper", "split": "official"}),
        ("Feng & Chaspari, Table 6", correlations, {}),
        ("Cummins et al., Table 1", cummins, {}),
    )
    for title, command, options in steps:
        say(f"\n{title}")
        context.invoke(command, folder=folder, **options)
