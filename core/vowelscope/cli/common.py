"""Options and output that the commands share."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from vowelscope.common.errors import VowelscopeError
from vowelscope.common.locations import DEMO_STUDY
from vowelscope.common.progress import Progress

if TYPE_CHECKING:
    from vowelscope.study.store import Study

PATH = click.Path(path_type=Path)
study_option = click.option(
    "--study", "folder", type=PATH, help="The study's folder; `@demo` is the demo. [default: in your data directory]"
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
seed_option = click.option("--seed", type=click.IntRange(0, 2**31), default=0, show_default=True)


def open_study(folder: Path | None, *, must_exist: bool = True) -> Study:
    from vowelscope.study.store import Study

    study = Study(DEMO_STUDY if str(folder) == "@demo" else folder)
    if must_exist and not study.exists:
        raise VowelscopeError(f"There is no study in {study.folder}; check --study, or analyse a recording first.")
    return study


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """On standard error, with the time left. A log gets a line every ten seconds instead."""
    from tqdm import tqdm

    live = sys.stderr.isatty()
    layout = "{desc} {percentage:3.0f}% " + ("|{bar:20}| {remaining} left" if live else "({remaining} left)\n")
    interval = 0.2 if live else 10
    with tqdm(
        total=1, bar_format=layout, leave=False, mininterval=interval, miniters=0, delay=interval, smoothing=0
    ) as bar:

        def show(stage: str, done: float) -> None:
            bar.set_description_str(stage, refresh=False)
            bar.update(min(done, 1) - bar.n)

        yield show


def say(text: str, *, error: bool = False) -> None:
    """Prints a line without breaking the progress bar."""
    from tqdm import tqdm

    stream = sys.stderr if error else sys.stdout
    tqdm.write(text, stream) if sys.stderr.isatty() else print(text, file=stream)
    stream.flush()
