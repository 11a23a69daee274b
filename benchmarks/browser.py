"""A dashboard process and a real browser, for the benchmarks, the screenshots and the browser tests."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress

import psutil
from playwright.sync_api import Browser, Locator, Page, sync_playwright

VOWELSCOPE = (sys.executable, "-m", "vowelscope")
PAGES = (
    "Speakers",
    "Explanation",
    "Visits",
    "Measures",
    "Vowel space",
    "Correlations",
    "Window sizes",
    "Experiments",
    "Model",
)
CHROMIUM = os.environ.get("VOWELSCOPE_CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
_FLAGS = ("--disable-background-networking", "--disable-component-update", "--use-fake-device-for-media-stream")
# Run before the page's own scripts, it lets `drop_connection` reach the socket.
KEEP_SOCKETS = """
window.sockets = [];
window.WebSocket = class extends WebSocket {
  constructor(...settings) { super(...settings); window.sockets.push(this); }
};"""


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def listening(command: Sequence[object], port: int, environment: Mapping[str, str] | None = None) -> Iterator[str]:
    """Runs a server from an empty folder, with an empty default study, and gives its address."""
    with tempfile.TemporaryDirectory() as folder:
        variables = os.environ | {"XDG_DATA_HOME": folder, **(environment or {})}
        process = psutil.Popen(list(map(str, command)), cwd=folder, env=variables, stdout=subprocess.DEVNULL)
        try:
            while process.poll() is None and not any(c.laddr.port == port for c in process.net_connections()):
                time.sleep(0.02)
            yield f"http://127.0.0.1:{port}"
        finally:
            kill(process)


def kill(process: psutil.Popen) -> None:
    if process.poll() is None:
        children = process.children(recursive=True)
        process.kill()
        for child in children:
            with suppress(psutil.NoSuchProcess):
                child.kill()
    process.wait()


@contextmanager
def dashboard(
    *options: object,
    command: Sequence[object] = VOWELSCOPE,
    port: int | None = None,
    environment: Mapping[str, str] | None = None,
) -> Iterator[str]:
    port = port or free_port()
    with listening([*command, "serve", "--no-browser", "--port", port, *options], port, environment) as address:
        yield address


@contextmanager
def chromium(*flags: str) -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=[*_FLAGS, *flags])


def settle(page: Page) -> None:
    page.wait_for_timeout(200)
    page.wait_for_selector("[data-test-script-state=notRunning]")


def drop_connection(page: Page) -> None:
    """And waits until the page has connected again."""
    count = page.evaluate("sockets.length")
    page.evaluate("sockets.at(-1).close()")
    wait_for_socket(page, count)


def wait_for_socket(page: Page, after: int) -> None:
    page.wait_for_function(f"sockets.length > {after} && sockets.at(-1).readyState === WebSocket.OPEN")
    page.wait_for_selector("[data-test-connection-state=CONNECTED]")
    settle(page)


def link_to(page: Page, title: str) -> Locator:
    """Opens the Research menu where the page is in it."""
    if title in PAGES[:3]:
        return page.get_by_role("navigation").get_by_role("link", name=title)
    page.get_by_role("navigation").get_by_role("button", name="Research").click()
    return page.get_by_role("menuitem", name=title)


def go_to(page: Page, title: str) -> None:
    link_to(page, title).click()
    page.get_by_role("heading", name=title, level=1).wait_for()
    settle(page)


def choose(page: Page, label: str, option: str) -> None:
    page.get_by_role("combobox", name=label).first.click()
    page.get_by_role("option", name=option, exact=True).click()
