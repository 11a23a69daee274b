"""The `vowelscope` command. Each subcommand imports what it needs when it runs, so that help is instant."""

import gc
import pkgutil
import sys
from importlib import import_module
from typing import Any

import click

from vowelscope.cli import server
from vowelscope.common.errors import VowelscopeError


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except VowelscopeError as error:
            raise click.ClickException(str(error)) from error
        except BrokenPipeError:
            raise
        except OSError as error:
            raise click.ClickException(
                f"{error.filename or 'A file'} could not be used ({error.strerror}); check the path and the free space."
            ) from error


@click.group(cls=_Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="vowelscope")
@click.pass_context
def main(context: click.Context) -> None:
    """Explains a vowel-based speech model of depression. With no command, opens the dashboard."""
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(encoding="utf-8")
    gc.set_threshold(50_000, 20, 20)  # importing large libraries sets off many collections that find nothing
    if context.invoked_subcommand is None:
        context.invoke(server.serve)


for _module in pkgutil.iter_modules(__path__):
    for _command in vars(import_module(f"{__name__}.{_module.name}")).values():
        if isinstance(_command, click.Command):
            main.add_command(_command)
