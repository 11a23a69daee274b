"""How soon the dashboard paints, in a real browser."""

import sys
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Locator, Page, expect

from benchmarks import inputs
from benchmarks.browser import PAGES, chromium, dashboard, free_port, go_to, link_to, listening, settle
from benchmarks.measuring import row, seconds_of

# From the click to the frame after the script has run and the last chart is drawn. Timed inside the page.
_TIME_TO_PAINT = """() => {
  window.painted = new Promise((done) => addEventListener("pointerup", () => {
    const start = performance.now(), app = document.querySelector("[data-test-script-state]");
    let ran = false;
    const watcher = new MutationObserver(() => (ran = true));
    watcher.observe(app, { attributeFilter: ["data-test-script-state"] });
    const check = () => {
      const drawing = document.querySelector("[data-testid=stPlotlyChart]:not(:has(.main-svg))");
      if (ran && app.dataset.testScriptState === "notRunning" && !drawing) {
        watcher.disconnect();
        requestAnimationFrame(() => done(performance.now() - start));
      } else requestAnimationFrame(check);
    };
    check();
  }, { once: true, capture: true }));
}"""


def _open(browser: Browser, address: str, painted: str = ".lead") -> Page:
    page = browser.new_page(viewport={"width": 1440, "height": 1000})
    page.set_default_timeout(120_000)
    page.goto(address, wait_until="commit")
    page.wait_for_selector(painted)
    return page


def _click_ms(page: Page, target: Locator) -> float:
    page.wait_for_timeout(400)
    target.scroll_into_view_if_needed()
    page.evaluate(_TIME_TO_PAINT)
    target.click()
    return page.evaluate("window.painted")


def _page_times(page: Page) -> dict[str, float]:
    return {title: _click_ms(page, link_to(page, title)) for title in (*PAGES[2:], *PAGES[:2])}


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
        times = {
            "Click an utterance": [
                _click_ms(page, page.locator(f'.plot [data-utterance="{k}"] .hit')) for k in range(3, 90, 9)
            ]
        }
        times["Change n"] = [
            _click_ms(page, page.get_by_role("radio", name=n, exact=True)) for n in ("21", "42", "10") * 2
        ]
        times["Switch speaker"] = []
        for voice in ("f2", "f3", "f4", "f5", "f6"):
            page.get_by_role("combobox", name="Recording").click()
            times["Switch speaker"].append(_click_ms(page, page.get_by_role("option", name=f"synthetic-{voice}")))
        times["Change page"] = [ms for _ in range(3) for ms in _page_times(page).values()]
        for work, ms in times.items():
            row(work, f"{median(ms):.0f} ms", "", "≤ 300 ms", median(ms) <= 300)
        go_to(page, "Speakers")
        page.locator("input[type=file]").set_input_files(inputs.interview(scratch))
        analyse = page.get_by_role("button", name="Analyse")
        expect(analyse).to_be_enabled()
        page.wait_for_timeout(2000)
        seconds = seconds_of(
            lambda: (analyse.click(), page.get_by_role("button", name="Open the explanation").wait_for())
        )
        row("The 13-minute interview through the upload page", f"{seconds:.1f} s")


def large_study(scratch: Path) -> None:
    with chromium() as browser, dashboard("--study", inputs.large_study(scratch / "large").folder) as address:
        page = _open(browser, f"{address}/?study=demo")
        _page_times(page)  # the browser loads Plotly, and the server its modules
        page.get_by_text("My study").click()
        settle(page)
        for visit in ("first", "next"):
            times = _page_times(page)
            slowest = max(times, key=times.__getitem__)
            result = f"median {median(times.values()):.0f} ms; slowest {times[slowest]:.0f} ms ({slowest})"
            row(
                f"Each page on 2,000 recordings and 3 million tokens, {visit} visit",
                result,
                "",
                "≤ 1 s",
                times[slowest] <= 1000,
            )


def visitors(scratch: Path) -> None:
    voices = [f"synthetic-{sex}{number}" for sex in "fm" for number in range(2, 7)]
    with chromium() as browser, dashboard("--demo") as address:
        pages = [browser.new_page() for _ in voices]
        for page, voice in zip(pages, voices, strict=True):
            page.goto(f"{address}/?recording={voice}", wait_until="commit")
        for index, page in enumerate(pages):
            page.locator(f'.plot [data-utterance="{index + 10}"] .hit').click(force=True, timeout=120_000)
        for index, (page, voice) in enumerate(zip(pages, voices, strict=True)):
            expect(page.locator(".heading")).to_contain_text(f"Utterance {index + 11} of", timeout=60_000)
            expect(page.get_by_role("combobox", name="Recording")).to_have_value(voice)
        errors = sum(page.get_by_test_id("stException").count() for page in pages)
    row("Ten visitors at once", f"{errors} errors; each kept their own view", "", "no errors or mix-ups", not errors)
