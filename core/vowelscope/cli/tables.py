"""The command that exports a study's tables."""

from pathlib import Path

import click

from vowelscope.cli.common import open_study, progress_bar, study_option
from vowelscope.common.errors import VowelscopeError

_TABLES = (
    *("speakers", "utterances", "windows", "vowels", "words", "segments", "utterance-embeddings"),
    *("egemaps", "embeddings", "whisper", "formants", "covarep"),
    *("folds", "predictions"),
)


@click.command()
@click.argument("table", type=click.Choice([*_TABLES, "textgrid"]), metavar="TABLE")
@click.argument("ids", nargs=-1)
@click.option("--result", type=int, help="The number of the result whose folds or predictions. [default: the newest]")
@study_option
def export(table: str, ids: tuple[str, ...], result: int | None, folder: Path | None) -> None:
    """Print a table as CSV, or one recording's alignment as a TextGrid.

    \b
    A row per recording: speakers, egemaps, embeddings, whisper, formants, covarep
    Within recordings: utterances, windows, vowels, words, segments, utterance-embeddings, textgrid
    Of a result: folds, predictions
    """
    from vowelscope.study.export import export_textgrid, table_pieces, to_csv

    study = open_study(folder)
    if table != "textgrid":
        with progress_bar() as progress:
            for index, piece in enumerate(table_pieces(study, table, ids, result=result, progress=progress)):
                click.echo(to_csv(piece, header=index == 0), nl=False)
    elif len(ids) == 1:
        click.echo(export_textgrid(study.load(ids[0])), nl=False)
    else:
        raise VowelscopeError("A TextGrid is of one recording; give its id after `textgrid`.")
