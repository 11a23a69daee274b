"""How soon the dashboard paints, in a real browser."""

import sys
import time
from collections.abc import Iterable
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd
import soundfile
from playwright.sync_api import Browser, Locator, Page, expect

from benchmarks import inputs
from benchmarks.browser import (
    BUSY,
    PAGES,
    button,
    chromium,
    dashboard,
    fast_microphone,
    free_port,
    go_to,
    link_to,
    listening,
    settle,
    speak,
    upload,
)
from benchmarks.measuring import row, seconds_of

_PASSAGE = Path(__file__).parents[1] / "tests" / "clinic" / "passage.opus"
_PATIENCE_MS = 60_000
# From the click to the frame after the script has run and the last chart is drawn. Timed inside the page.
_TIME_TO_PAINT = """([busy, patience]) => {
  window.painted = new Promise((done, fail) => {
    setTimeout(() => fail(new Error("The click ran no script, or the page never finished.")), patience);
    addEventListener("pointerup", () => {
      const start = performance.now();
      let ran = false;
      const watcher = new MutationObserver(() => (ran = true));
      watcher.observe(document.body, { subtree: true, attributeFilter: ["data-test-script-state"] });
      const check = () => {
        if (!ran || document.querySelector(busy)) return requestAnimationFrame(check);
        watcher.disconnect();
        requestAnimationFrame(() => done(performance.now() - start));
      };
      check();
    }, { once: true, capture: true });
  });
}"""


def _open(browser: Browser, address: str, painted: str = ".lead") -> Page:
    page = browser.new_page(viewport={"width": 1440, "height": 1000}, permissions=["microphone"])
    page.set_default_timeout(_PATIENCE_MS)
    expect.set_options(timeout=_PATIENCE_MS)
    page.goto(address, wait_until="commit")
    page.wait_for_selector(painted)
    return page


def _click_ms(page: Page, target: Locator) -> float:
    target.hover()
    settle(page)
    page.evaluate(_TIME_TO_PAINT, [BUSY, _PATIENCE_MS])
    target.click()
    return page.evaluate("window.painted")


def _page_times(page: Page) -> dict[str, float]:
    return {title: _click_ms(page, link_to(page, title)) for title in (*PAGES[2:], *PAGES[:2])}


def _seconds_until(target: Locator, result: Locator) -> float:
    settle(target.page)
    return seconds_of(lambda: (target.click(), result.wait_for()))


def _each(times: dict[str, float]) -> str:
    return ", ".join(f"{title} {ms:.0f}" for title, ms in times.items()) + " ms"


def cold_start(scratch: Path) -> None:
    (scratch / "empty.py").write_text("import streamlit as st\nst.title('Empty')")
    empty, ours = [], []
    with chromium() as browser:
        for _ in range(3):
            started, port = time.perf_counter(), free_port()
            options = [
                f"--server.port={port}",
                "--server.address=127.0.0.1",
                "--server.headless=true",
                "--browser.gatherUsageStats=false",
            ]
            with listening([sys.executable, "-m", "streamlit", "run", scratch / "empty.py", *options], port) as address:
                _open(browser, address, "h1").close()
                empty.append(time.perf_counter() - started)
            started = time.perf_counter()
            with dashboard() as address:
                _open(browser, address, ".spectrum img").close()
                ours.append(time.perf_counter() - started)
    row(
        "First explanation after a cold start",
        f"{median(ours):.1f} s",
        f"{median(empty):.1f} s",
        "≤ 2x an empty app",
        median(ours) <= 2 * median(empty),
    )


def clicks(scratch: Path) -> None:
    with chromium() as browser, dashboard() as address:
        page = _open(browser, address, ".spectrum img")

        def report(work: str, targets: Iterable[Locator]) -> None:
            ms = median(_click_ms(page, target) for target in targets)
            row(work, f"{ms:.0f} ms", "", "≤ 300 ms", ms <= 300)

        def recording(name: str) -> Locator:
            page.get_by_role("combobox", name="Recording").click()
            return page.get_by_role("option", name=name)

        report("Click an utterance", page.locator(".plot g:not(.selected) .hit").all()[2:23:3])
        report("Change n", (page.get_by_role("radio", name=n, exact=True) for n in ("21", "42", "10") * 2))
        report("Switch model", (page.get_by_role("radio", name=name) for name in ("Sex removed", "paper's model") * 3))
        report("Switch speaker", (recording(f"synthetic-f{number}") for number in range(2, 7)))
        row("Each page, first visit after a start", _each(_page_times(page)))
        rounds = [_page_times(page) for _ in range(3)]
        times = {title: median(one[title] for one in rounds) for title in PAGES}
        row("Change page", _each(times), "", "≤ 300 ms", max(times.values()) <= 300)


def through_the_page(scratch: Path) -> None:
    """The recorder is given each take at once, so that nothing waits for it to be spoken."""
    samples, rate = soundfile.read(_PASSAGE)
    takes = {"sound check": samples[: 8 * rate], "passage": samples, "answer": samples[len(samples) // 3 :]}
    with chromium() as browser, dashboard("--study", scratch / "study") as address:
        page = _open(browser, f"{address}/speakers", "h1")
        fast_microphone(page)
        page.get_by_role("radio", name="Record a visit").click()
        for index, (step, take) in enumerate(takes.items()):
            settle(page)
            button(page, "Start recording").click()
            speak(page, take, rate)
            taken = page.get_by_role("button", name="Take it again").nth(index)
            seconds = _seconds_until(button(page, "Stop recording"), taken)
            row(f"Guided recording: from Stop to the next step, {step} of {len(take) / rate:.0f} s", f"{seconds:.1f} s")
        ready = button(page, "Open the explanation")
        row(
            "Guided recording: from Save to the result",
            f"{_seconds_until(button(page, 'Save the visit'), ready):.1f} s",
        )
        button(page, "Dismiss").click()

        page.get_by_role("radio", name="Files").click()
        settle(page)
        upload(page, inputs.interview(scratch))
        row(
            "The 13-minute interview through the upload page", f"{_seconds_until(button(page, 'Analyse'), ready):.1f} s"
        )
        button(page, "Dismiss").click()

        settle(page)
        upload(page, _with_unnamed_voices(scratch))
        button(page, "Analyse").click()
        choice = button(page, "Measure B")
        choice.wait_for()
        row("Choosing a voice in the 8-minute interview, to the result", f"{_seconds_until(choice, ready):.1f} s")


def _with_unnamed_voices(scratch: Path) -> inputs.Files:
    """Neither the names nor the words say who is asking, so the page has to."""
    audio, transcript = inputs.interview(scratch, "902")
    rows = pd.read_csv(transcript, sep="\t")
    rows["speaker"] = np.where(np.arange(len(rows)) // 4 % 2, "B", "A")
    rows.to_csv(scratch / f"{audio.stem}.csv", sep="\t", index=False)
    return audio, scratch / f"{audio.stem}.csv"


def large_study(scratch: Path) -> None:
    with chromium() as browser, dashboard("--study", inputs.large_study(scratch / "large").folder) as address:
        page = _open(browser, f"{address}/?study=demo")
        _page_times(page)  # the browser loads Plotly, and the server its modules
        opening = _click_ms(page, page.get_by_role("radio", name="My study"))
        row("Opening a study of 2,000 recordings", f"{opening:.0f} ms", "", "≤ 1 s", opening <= 1000)
        for visit in ("first", "next"):
            times = _page_times(page)
            work = f"Each page on 2,000 recordings, {visit} visit"
            row(work, _each(times), "", "≤ 1 s", max(times.values()) <= 1000)
        go_to(page, "Visits")
        person = page.get_by_role("combobox", name="Person")
        for place in (1, 0):  # whoever has the most visits comes first
            person.click()
            ms = _click_ms(page, page.get_by_role("option").nth(place))
        row(f"Visits of {person.input_value()}", f"{ms:.0f} ms", "", "≤ 1 s", ms <= 1000)


def visitors(scratch: Path) -> None:
    voices = [f"synthetic-{sex}{number}" for sex in "fm" for number in range(2, 7)]
    with chromium() as browser, dashboard("--demo") as address:
        pages = [browser.new_page() for _ in voices]
        for page, voice in zip(pages, voices, strict=True):
            page.goto(f"{address}/?recording={voice}", wait_until="commit")
        for index, page in enumerate(pages):
            page.locator(f'.plot [data-utterance="{index + 10}"] .hit').click(timeout=120_000)
        for index, (page, voice) in enumerate(zip(pages, voices, strict=True)):
            expect(page.locator(".heading")).to_contain_text(f"Utterance {index + 11} of", timeout=60_000)
            expect(page.get_by_role("combobox", name="Recording")).to_have_value(voice)
        errors = sum(page.get_by_test_id("stException").count() for page in pages)
    row("Ten visitors at once", f"{errors} errors; each kept their own view", "", "no errors or mix-ups", not errors)
