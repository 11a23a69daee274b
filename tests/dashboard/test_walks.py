"""A visitor, a clinician and a researcher use the installed package in a real browser."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from benchmarks.browser import PHONE, button, choose, dashboard, go_to, overflowing, settle, upload
from playwright.sync_api import expect
from speech_samples import AUDIO, ROWS, TRANSCRIPT, interview, write_compressed, write_interview

CHECKOUT = Path(__file__).parents[2]
ANALYSIS_MS = 180_000  # on a busy machine
HOSTILE = "<img src=x onerror=alert(1)> **x**"


def uv(*arguments):
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *arguments], check=True)


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The command of a wheel that was built here and installed in a new environment."""
    if os.environ.get("VOWELSCOPE_TEST_COMMAND"):  # skips the minutes of installing
        return Path(os.environ["VOWELSCOPE_TEST_COMMAND"])
    folder = tmp_path_factory.mktemp("installed")
    environment, pins = folder / "env", folder / "pins.txt"
    pins.write_text((CHECKOUT / "requirements.txt").read_text().replace("-e .", ""))
    uv("build", "--wheel", "--out-dir", folder, CHECKOUT)
    uv("venv", "--python", sys.executable, environment)
    uv("pip", "install", "--python", environment, "--compile-bytecode", "--constraints", pins, *folder.glob("*.whl"))
    return environment / ("Scripts" if sys.platform == "win32" else "bin") / "vowelscope"


def expect_playhead_to_move(page):
    playhead = page.locator(".playhead")
    expect(playhead).to_be_visible()
    expect(playhead).not_to_have_attribute("style", playhead.get_attribute("style"))


def test_a_visitor_with_one_minute(installed, new_page):
    with dashboard("--demo", command=[installed]) as address:
        page = new_page(address)
        expect(page.locator(".score")).to_contain_text("no better than a coin toss")
        expect(page.get_by_text("speakers are synthetic")).to_be_visible()
        choose(page, "Recording", "synthetic-f4")
        expect(page).to_have_url(re.compile("recording=synthetic-f4"))
        settle(page)
        page.locator('.plot [data-utterance="30"] .hit').click()
        expect(page.locator(".heading")).to_contain_text("Utterance 31 of")
        button(page, "Play this utterance").click()
        expect_playhead_to_move(page)
        page.locator(".plot").press("ArrowRight")
        expect(page.locator(".turn.selected")).to_have_attribute("data-utterance", "31")
        expect(page).to_have_url(re.compile("utterance=31"))
        page.get_by_role("searchbox").fill("grow up")
        expect(page.locator(".turn:visible")).to_have_count(1)
        settle(page)
        page.get_by_text("Show what moves the score").click()
        expect(page.get_by_alt_text("Attribution of the score")).to_be_visible()
        settle(page)
        page.get_by_text("What if they had spoken differently?").click()
        settle(page)
        button(page, "Change the 10 utterances").click()
        expect(page.get_by_text("The window's score moves by")).to_be_visible()
        copied = page.url.removeprefix(address)
        button(page, "Hear someone recover").click()
        expect(page.get_by_text("from 19 to 3 (remission)")).to_be_visible()
        settle(page)
        for title in ("Speakers", "Measures", "Vowel space", "Window sizes", "Experiments", "Model", "Correlations"):
            go_to(page, title)
            expect(page.get_by_test_id("stException")).to_have_count(0)
        page.locator(".st-key-windows .point").first.click(force=True)
        expect(page.locator(".heading")).to_contain_text("Utterance")
        page.goto(f"{address}/vowel_space?show=One+speaker")
        expect(page.locator(".st-key-audible .point").first).to_be_visible()
        page.wait_for_function("window.vowelscope?.sound")
        settle(page)
        page.locator(".st-key-audible .point").first.hover(force=True)
        with page.expect_request(re.compile("/media/")):
            page.locator(".st-key-audible .point").first.click(force=True)
        page.close()
    with dashboard(command=[installed]) as address:  # a cold start
        page = new_page(f"{address}/visits?study=demo&person=synthetic-m1")
        expect(page.get_by_text("This is the baseline.")).to_be_visible()
        page.goto(address + copied)
        expect(page.locator(".heading")).to_contain_text("Utterance 32 of")
        expect(page.get_by_role("combobox", name="Recording")).to_have_value("synthetic-f4")
        page.close()


def test_a_clinician_with_a_two_voice_m4a(installed, new_page, whisper, tmp_path):
    recording = write_compressed(tmp_path / "Visit 1.m4a", interview()[0], "aac")
    with dashboard(command=[installed]) as address:
        page = new_page(f"{address}/speakers")
        page.get_by_text("Add or record someone").click()
        upload(page, recording)
        button(page, "Analyse").click()
        expect(button(page, "Cancel")).to_be_visible()
        page.reload()
        button(page, "Open the explanation").click(timeout=ANALYSIS_MS)
        expect(page.get_by_text("answers the other's questions")).to_be_visible()
        settle(page)
        page.get_by_role("button", name="Male", exact=True).click()
        expect(page.locator(".view").filter(has=page.locator(".lead"))).to_contain_text("men reading audiobooks")
        settle(page)
        before = page.locator(".lead").inner_text()
        page.locator('.plot [data-utterance="2"] .hit').click()
        expect(page.locator(".heading")).to_contain_text("Utterance 3 of")
        settle(page)
        button(page, "Add a note").click()
        page.get_by_role("textbox", name="Note").fill(HOSTILE)
        button(page, "Save the note").click()
        expect(page.locator(".note")).to_contain_text(HOSTILE)
        settle(page)
        page.keyboard.press("Escape")
        button(page, "Exclude").click()
        expect(page.locator(".lead")).not_to_have_text(before)
        page.reload()
        expect(page.locator(".turn.excluded.selected .note")).to_contain_text(HOSTILE)
        settle(page)
        with page.expect_download() as download:
            button(page, "Report").click()
        download.value.save_as(tmp_path / "report.html")
        button(page, "Measure Voice 2 instead").click()
        expect(page.locator(".turn[data-utterance]").nth(1)).to_contain_text(re.compile("day|grow"))
        page.close()
    report = new_page((tmp_path / "report.html").as_uri())
    expect(report.locator(".note")).to_have_text(HOSTILE)
    expect(report.locator(".js-plotly-plot .point").first).to_be_visible()
    report.wait_for_function("() => document.querySelector('audio').duration > 0")


def test_a_researcher_with_a_folder_and_a_spreadsheet(installed, new_page, tmp_path):
    voices = ["f2", "f3", "f4", "f5", "m2", "m3", "m4", "m5"]
    for voice in voices:
        write_interview(tmp_path / "corpus", voice, f"synthetic-{voice}", turns=15)
    (tmp_path / "corpus" / "broken.wav").write_text("not audio")
    rows = [f"{voice};{voice[0].upper()};{4 + 12 * (index % 2)}" for index, voice in enumerate(voices)]
    (tmp_path / "labels.csv").write_text("\n".join(["Made-up labels", "ID;Sex;PHQ-8", *rows]))
    with dashboard("--study", tmp_path / "study", command=[installed]) as address:
        page = new_page(f"{address}/speakers")
        page.get_by_text("Folder", exact=True).click()
        expect(page.locator("input[type=file]")).to_have_count(2)
        page.locator("input[type=file]").nth(1).set_input_files(tmp_path / "labels.csv")
        upload(page, tmp_path / "corpus")
        button(page, "Analyse").click()
        expect(page.get_by_text("8 recordings are ready")).to_be_visible(timeout=ANALYSIS_MS)
        expect(page.get_by_text("broken.wav is not audio")).to_be_visible()
        settle(page)
        button(page, "Dismiss").click()
        expect(page.get_by_text("8 recordings are ready")).to_have_count(0)
        go_to(page, "Window sizes")
        expect(page.get_by_text("Not tested: n = 21 and 42")).to_be_visible()
        go_to(page, "Experiments")
        page.get_by_role("radio", name="Evaluate").click()
        expect(page.get_by_text("Networks per fold")).to_be_visible()
        settle(page)
        button(page, "Run").click()
        expect(page.get_by_role("heading", name="Most wrong")).to_be_visible(timeout=ANALYSIS_MS)
        settle(page)
        page.get_by_test_id("stButtonGroup").get_by_text("As a table").click()
        expect(page.get_by_role("columnheader", name="Macro F1 (paper)")).to_be_visible()
        settle(page)
        with page.expect_download() as download:
            button(page, "Download the table").click()
        assert "Macro F1 (paper)" in download.value.path().read_text()
        most_wrong = page.locator(".row b").first.inner_text()
        page.locator(".row").first.click()
        expect(page.get_by_role("combobox", name="Recording")).to_have_value(most_wrong)
        page.close()


def test_a_transcript_with_unknown_names_asks_also_on_a_phone(installed, new_page, tmp_path):
    lines = [f'{start},{end},{"AB"[index > 0]},"{text} <b>"' for index, (start, end, _, text) in enumerate(ROWS)]
    (tmp_path / "words.csv").write_text("\n".join(["start,end,speaker,text", *lines]))
    with dashboard(command=[installed]) as address:
        page = new_page(f"{address}/speakers?study=own")
        page.set_viewport_size(PHONE)
        upload(page, [AUDIO, tmp_path / "words.csv"])
        button(page, "Analyse").click()
        expect(button(page, "Measure B")).to_be_visible(timeout=ANALYSIS_MS)
        expect(button(page, "Cancel")).to_have_count(0)
        settle(page)
        assert overflowing(page) == []
        button(page, "Measure B").press("Enter")
        button(page, "Open the explanation").click(timeout=ANALYSIS_MS)
        expect(page.locator(".heading")).to_contain_text("young man <b>")
        page.close()


def test_it_installs_from_a_git_url(installed, new_page, tmp_path):
    if not (CHECKOUT / ".git").exists() or os.environ.get("VOWELSCOPE_TEST_COMMAND"):
        pytest.skip("needs a git checkout and an environment of its own")
    uv("pip", "install", "--python", installed.parents[1], "--reinstall", "--no-deps", f"git+{CHECKOUT.as_uri()}")
    command = [installed, "analyze", AUDIO, "--transcript", TRANSCRIPT, "--study", "study", "--json"]
    assert json.loads(subprocess.run(command, cwd=tmp_path, check=True, capture_output=True).stdout)["utterances"] == 5
    with dashboard(command=[installed]) as address:
        page = new_page(address)
        expect(page.locator(".lead")).to_contain_text("This person spoke for")
        page.close()
