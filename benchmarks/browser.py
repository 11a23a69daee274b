"""A dashboard process and a real browser, for the benchmarks, the screenshots and the browser tests."""

import base64
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
import psutil
import soxr
from playwright.sync_api import Browser, Locator, Page, ViewportSize, expect, sync_playwright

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
PHONE: ViewportSize = {"width": 390, "height": 844}
CHROMIUM = os.environ.get("VOWELSCOPE_CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
_FLAGS = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",  # where there is none, emulating one costs more than drawing the page
    "--use-fake-device-for-media-stream",
)
# Run before the page's own scripts, it lets `drop_connection` reach the socket.
KEEP_SOCKETS = """
window.sockets = [];
window.WebSocket = class extends WebSocket {
  constructor(...settings) { super(...settings); window.sockets.push(this); }
};"""

BUSY = """[data-test-script-state]:not([data-test-script-state=notRunning]), [data-testid=stSkeleton],
  [data-testid=stAppSkeleton], [data-testid=stPlotlyChart]:not(:has(.main-svg))"""
_IS_QUIET = f"""() => {{
  const hasBegun = document.querySelector("h1, [role=alert]");
  if (!hasBegun || document.querySelector(`{BUSY}`)) window.busyAt = performance.now();
  return performance.now() - window.busyAt > 250;
}}"""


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
    """Until no script has run, and nothing has been waiting to be drawn, for a moment."""
    page.evaluate("window.busyAt = performance.now()")
    page.wait_for_function(_IS_QUIET, polling=20)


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


def button(within: Page | Locator, name: str | re.Pattern[str]) -> Locator:
    return within.get_by_role("button", name=name).filter(visible=True).first


def upload(page: Page, files: Path | Sequence[Path]) -> None:
    """On the Speakers page, with its form open. Afterwards Analyse can be pressed."""
    page.locator("input[type=file]").first.set_input_files(files)
    expect(page.get_by_test_id("stFileChip").first).to_be_visible()
    expect(page.get_by_test_id("stFileChipIconSpinner")).to_have_count(0)
    expect(button(page, "Analyse")).to_be_enabled()
    settle(page)


def overflowing(page: Page) -> list[str]:
    """The text of whatever reaches past the screen's edge, unless it lies in something meant to scroll sideways."""
    parts = page.get_by_test_id("stMain").locator("button, p, h1, h2, h3, input, .card, .row, svg.main-svg")
    return parts.evaluate_all(
        """(parts) => parts
          .filter((part) => part.getBoundingClientRect().right > innerWidth && !part.closest(".scroller, .table"))
          .map((part) => part.textContent)"""
    )


def fast_microphone(page: Page) -> None:
    """From now on, `speak` gives the page's recorder a whole take at once, in place of a microphone."""
    page.evaluate("""() => window.AudioWorkletNode = class extends AudioWorkletNode {
      constructor(context, ...settings) {
        super(context, ...settings);
        const port = {};
        Object.defineProperty(this, "port", { value: port });
        window.microphone = { port, rate: context.sampleRate };
      }
    }""")


def speak(page: Page, samples: np.ndarray, rate: int) -> None:
    """Into a recorder that has been started, on a page with the `fast_microphone`."""
    expect(button(page, "Stop recording")).to_be_visible()
    heard = soxr.resample(samples.astype(np.float32), rate, page.evaluate("microphone.rate"))
    pcm = base64.b64encode((heard * 32767).astype("<i2").tobytes()).decode()
    page.evaluate(
        """(pcm) => {
          const samples = Float32Array.from(new Int16Array(Uint8Array.fromBase64(pcm).buffer), (one) => one / 32767);
          const size = Math.round(microphone.rate / 25);
          for (let at = 0; at + size <= samples.length; at += size)
            microphone.port.onmessage({ data: samples.subarray(at, at + size) });
        }""",
        pcm,
    )
