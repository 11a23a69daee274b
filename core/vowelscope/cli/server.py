"""The command that serves the dashboard."""

import os
import sys
from contextlib import suppress
from pathlib import Path

import click

from vowelscope.cli.common import PATH, open_study, study_option
from vowelscope.common import limits
from vowelscope.common.errors import VowelscopeError
from vowelscope.common.locations import ROOT
from vowelscope.dashboard.hosting import LOCAL_NAMES, Hosting, is_loopback


@click.command()
@study_option
@click.option("--port", type=click.IntRange(1, 65535), help="[default: 8501, or the next free one]")
@click.option("--host", default="127.0.0.1", show_default=True, help="Any other needs --demo or --allow.")
@click.option("--demo", is_flag=True, help="For the public: only the demo, and uploads that last one visit.")
@click.option("--allow", metavar="EMAIL", multiple=True, help="Require a login, and admit this address. Repeatable.")
@click.option("--secrets", type=PATH, help="Streamlit's secrets file, with the [auth] section of the login.")
@click.option("--browser/--no-browser", default=True, help="Open the dashboard in a browser.")
def serve(
    folder: Path | None,
    port: int | None,
    host: str,
    demo: bool,
    allow: tuple[str, ...],
    secrets: Path | None,
    browser: bool,
) -> None:
    """Open the dashboard."""
    if demo and folder:
        raise VowelscopeError("--demo shows only the demo study; leave out --study.")
    if not (is_loopback(host) or demo or allow):
        raise VowelscopeError(
            f"Serving a study on {host} would expose health data; add --allow and --secrets for a login, or use --demo."
        )
    if allow and not (secrets and secrets.is_file()):
        raise VowelscopeError("--allow needs a login; give --secrets, a file with Streamlit's [auth] section.")
    study = open_study(folder, must_exist=False).folder if folder else None
    os.environ.update(Hosting(study, demo, frozenset(allow)).to_environment())
    options = {
        "server.address": host,
        "server.port": port,
        "server.headless": True,  # the site opens the browser
        "server.allowedHosts": ["*"] if demo or allow else [*LOCAL_NAMES, host],
        "secrets.files": secrets and [str(secrets.resolve())],
    }
    if demo:
        options |= {"server.maxUploadSize": limits.VISITOR_UPLOAD_MB, "client.showErrorDetails": "none"}

    from vowelscope.dashboard.site import build_site

    sys.argv = [str(ROOT / "app.py")]  # Streamlit reads its settings from beside the launcher
    with suppress(KeyboardInterrupt):
        build_site(open_browser=browser and is_loopback(host)).run(config=options)
