import os
import re
import shutil
from pathlib import Path

import pytest
from benchmarks.browser import CHROMIUM, chromium
from click.testing import CliRunner
from playwright.sync_api import expect
from speech_samples import AUDIO, TRANSCRIPT

import vowelscope
from vowelscope.cli import main
from vowelscope.common.errors import NoWordsError
from vowelscope.common.locations import DEMO_STUDY
from vowelscope.common.progress import silent

TIMEOUT_MS = 40_000


@pytest.fixture(autouse=True)
def _never_the_users_own_study(tmp_path, monkeypatch):
    monkeypatch.setattr("vowelscope.study.store.study.default_study", lambda: tmp_path / "default")


@pytest.fixture(scope="session")
def data():
    if not os.environ.get("VOWELSCOPE_TEST_DATA"):
        pytest.skip("needs VOWELSCOPE_TEST_DATA")
    return Path(os.environ["VOWELSCOPE_TEST_DATA"]).resolve()


@pytest.fixture(scope="session")
def whisper():
    from vowelscope.speech.whisper_model import whisper

    try:
        return whisper(silent)
    except NoWordsError:
        pytest.skip("Whisper cannot be downloaded")


@pytest.fixture(scope="session")
def reader():
    return vowelscope.analyze(AUDIO, TRANSCRIPT, sex="male")


@pytest.fixture(scope="session")
def demo():
    return vowelscope.Study(DEMO_STUDY)


@pytest.fixture
def study(tmp_path):
    return vowelscope.Study(tmp_path / "study")


@pytest.fixture
def demo_copy(tmp_path):
    return vowelscope.Study(shutil.copytree(DEMO_STUDY, tmp_path / "copy"))


@pytest.fixture
def run():
    return lambda *arguments: CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture(scope="session")
def browser():
    if not CHROMIUM:
        pytest.skip("needs Chromium on the PATH, or VOWELSCOPE_CHROMIUM")
    # The made-up name leads to this machine, as it would in DNS rebinding.
    with chromium("--host-resolver-rules=MAP rebound.test 127.0.0.1") as launched:
        yield launched


@pytest.fixture
def new_page(browser):
    """Opens pages as separate visitors. An error in the console, or a request to another host, fails the test."""
    contexts, problems = [], []

    def on_console(message):
        if message.type == "error":
            problems.append(f"{message.text} {message.location['url']}")

    def on_request(request):
        if not re.match(r"(http://127\.0\.0\.1|data|blob|file):", request.url):
            problems.append(request.url)

    def open_page(url, *, watched=True):
        contexts.append(browser.new_context(viewport={"width": 1440, "height": 1000}, permissions=["microphone"]))
        page = contexts[-1].new_page()
        page.set_default_timeout(TIMEOUT_MS)
        if watched:
            page.on("console", on_console)
            page.on("pageerror", lambda error: problems.append(error.message))
            page.on("request", on_request)
        page.goto(url)
        return page

    expect.set_options(timeout=TIMEOUT_MS)
    yield open_page
    for context in contexts:
        context.close()
    assert problems == []
