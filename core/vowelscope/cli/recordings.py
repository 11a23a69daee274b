"""Commands that add, describe, export and remove recordings."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from vowelscope.cli.common import PATH, json_option, open_study, progress_bar, say, study_option
from vowelscope.cli.label_options import label_options
from vowelscope.common.plain_data import to_json

if TYPE_CHECKING:
    from vowelscope.inputs.label_tables.choices import LabelChoices
    from vowelscope.study.arrival import Outcome


@click.command()
@click.argument("paths", nargs=-1, required=True, type=PATH)
@click.option("--transcript", type=PATH, help="[default: the file of the same name beside the audio, or else Whisper]")
@click.option(
    "--speaker",
    help="The participant's name; `most` for whoever speaks most; `all` if it is one person. [default: by evidence]",
)
@click.option("--language", help="What is spoken, such as `en` or `German`. [default: found by Whisper]")
@click.option("--sex", help="female or male. It is never guessed.")
@click.option("--person", help="Joins a person's visits.")
@click.option("--date", help="Of the visit, as 2026-03-31.")
@click.option(
    "--labels",
    "tables",
    type=PATH,
    multiple=True,
    help="A table of id, sex, PHQ or group, person and date. Repeatable. [default: those among the files]",
)
@label_options
@click.option(
    "--ceiling", type=int, help="Formant ceiling in Hz; Cummins et al. use 6000. [default: fitted to the speaker]"
)
@click.option("--again", is_flag=True, help="Also repeat what is done already.")
@click.option("--jobs", type=click.IntRange(1), help="Worker processes. [default: one per core, up to 8]")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
@study_option
@json_option
def analyze(
    paths: tuple[Path, ...],
    transcript: Path | None,
    speaker: str | None,
    language: str | None,
    sex: str | None,
    person: str | None,
    date: str | None,
    tables: tuple[Path, ...],
    choices: LabelChoices,
    dry_run: bool,
    ceiling: int | None,
    again: bool,
    jobs: int | None,
    scheduler: str | None,
    folder: Path | None,
    as_json: bool,
) -> None:
    """Analyse recordings, folders or archives into a study."""
    from vowelscope.common.workers import set_worker_count
    from vowelscope.speech.alignment import warm_up

    if jobs:
        set_worker_count(jobs)
    if not scheduler and not dry_run:
        warm_up()
    from vowelscope.analysis.settings import Settings
    from vowelscope.inputs.labels import typed_labels
    from vowelscope.study.batch import analyze_files
    from vowelscope.study.intake import preview_files

    study = open_study(folder, must_exist=False)
    labels = typed_labels(sex=sex, person=person, date=date)
    if dry_run:
        reading = preview_files(paths, study, labels=labels, label_tables=tables, choices=choices)
        say(f"Recordings found: {len(reading.recordings):,}.\n{reading}".strip())
        return
    failed = False
    with progress_bar() as progress:
        for outcome in analyze_files(
            paths,
            study,
            transcript=transcript,
            speaker=speaker,
            labels=labels,
            label_tables=tables,
            choices=choices,
            settings=Settings(ceiling_hz=ceiling, language=language),
            again=again,
            scheduler=scheduler,
            progress=progress,
            on_reading=_show_reading,
        ):
            _show_outcome(outcome, as_json=as_json)
            failed = failed or outcome.analysis is None
    if failed:
        raise SystemExit(1)


def _show_outcome(outcome: Outcome, *, as_json: bool) -> None:
    from vowelscope.speech.roles import INFERRED
    from vowelscope.views.voices import about_held, who_is_measured

    analysis = outcome.analysis
    record = outcome.record
    if analysis is None:
        say(f"Error: {outcome.error}", error=True)
        if record:
            say(f"{record.id}: Waits in the study; listen in the dashboard, or use `vowelscope voice`.", error=True)
        return
    notices = list(analysis.notices)
    if analysis.chosen_by in INFERRED:
        notices.append(who_is_measured(analysis))
    if record and outcome.held:
        notices.append(f"{about_held(record.person.code)} Listen in the dashboard, or use `vowelscope voice`.")
    for notice in notices:
        say(f"{analysis.id}: {notice}", error=True)
    summary = analysis.summary()
    line = "{id}: {utterances} utterances, {speech_s:.0f} s of speech, {vowel_tokens} vowel tokens".format(**summary)
    say(to_json(summary) if as_json else line + ("" if outcome.fresh else " (done before)"))


@click.command()
@click.argument("tables", nargs=-1, required=True, type=PATH)
@label_options
@study_option
def label(tables: tuple[Path, ...], choices: LabelChoices, dry_run: bool, folder: Path | None) -> None:
    """Apply label tables to the recordings in a study."""
    from vowelscope.study.labelling import apply_label_tables, preview_labels

    study = open_study(folder)
    if dry_run:
        say(str(preview_labels(study, tables, choices)))
    else:
        say(f"Labelled {apply_label_tables(study, tables, choices, on_reading=_show_reading)} recordings.")


def _show_reading(reading: object) -> None:
    if str(reading):
        say(str(reading), error=True)


@click.command("import-embeddings")
@click.argument("release", type=PATH)
@study_option
def import_embeddings(release: Path, folder: Path | None) -> None:
    """Open a clone of Feng & Chaspari's release as a study."""
    from vowelscope.study import release as released

    with progress_bar() as progress:
        ids = released.import_embeddings(release, open_study(folder, must_exist=False), progress=progress)
    say(f"Imported {len(ids)} participants.")


@click.command()
@click.argument("recording", metavar="ID")
@click.option("--output", "-o", type=PATH, required=True, help="The HTML file to write.")
@click.option("--n", type=int, help="Window size. [default: the smallest]")
@study_option
def report(recording: str, output: Path, n: int | None, folder: Path | None) -> None:
    """Write one recording's explanation as a self-contained HTML file."""
    from vowelscope.views.report import report as render

    html = render(open_study(folder), recording, n=n)
    with open(output, "w", encoding="utf-8", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
        file.write(html)


@click.command()
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@study_option
def remove(ids: tuple[str, ...], folder: Path | None) -> None:
    """Delete recordings with their audio, text, notes and caches."""
    study = open_study(folder)
    records = {record.key: record for record in map(study.record, ids)}
    for record in records.values():
        study.remove(record)
        say(f"Removed {record.id}.")
