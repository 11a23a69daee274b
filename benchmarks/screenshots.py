"""Regenerates the manual's screenshots from the demo: `make screenshots`."""

from pathlib import Path

from benchmarks.browser import chromium, dashboard, settle

_FOLDER = Path(__file__).parents[1] / "docs" / "images"
_VIEWS = {  # the address, and the first and the last thing to keep; None is the top of the page
    "explanation": ("?recording=synthetic-f3", None, ".st-key-timeline"),
    "utterance": ("?recording=synthetic-f3", "h2:has-text('The utterance')", ".st-key-transcript"),
    "visits": ("visits", None, ".st-key-courses"),
}
_MARGIN = 14

if __name__ == "__main__":
    with chromium() as browser, dashboard() as address:
        page = browser.new_page(viewport={"width": 1280, "height": 2600})
        for name, (path, first, last) in _VIEWS.items():
            page.goto(f"{address}/{path}")
            page.wait_for_selector(last)
            settle(page)
            top = page.locator(first).evaluate("part => part.getBoundingClientRect().top") if first else 0
            bottom = page.locator(last).evaluate("part => part.getBoundingClientRect().bottom") + _MARGIN
            page.screenshot(
                path=_FOLDER / f"{name}.png", clip={"x": 0, "y": top, "width": 1280, "height": bottom - top}
            )
