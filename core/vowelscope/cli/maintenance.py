"""The command that rebuilds what the package carries."""

from pathlib import Path

import click

from vowelscope.cli.common import PATH, progress_bar


@click.command()
@click.argument("what", type=click.Choice(["models", "reference", "demo"]))
@click.option(
    "--data", type=PATH, default="data", show_default=True, help="The public data, laid out as docs/methods.md says."
)
@click.option("--keep", type=click.Choice(["vowel", "voice"]), multiple=True, help="Leave this network as it is.")
def rebuild(what: str, data: Path, keep: tuple[str, ...]) -> None:
    """For maintainers: rebuild models/, the readers' ranges and variation, or the demo."""
    with progress_bar() as progress:
        if what == "models":
            from vowelscope.common.locations import MODELS
            from vowelscope.rebuild.models import rebuild_models

            rebuild_models(data, MODELS, progress, keep=keep)
        elif what == "reference":
            from vowelscope.rebuild.reference import rebuild_reference

            rebuild_reference(data, progress)
        else:
            from vowelscope.rebuild.demo import rebuild_demo

            rebuild_demo(progress)
