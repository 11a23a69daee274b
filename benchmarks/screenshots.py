"""Regenerates the manual's screenshots from the demo: `make screenshots`."""

from pathlib import Path

from benchmarks.browser import chromium, dashboard, settle

_FOLDER = Path(__file__).parents[1] / "docs" / "images"
_VIEWS = {  # the address, what shows that it has painted, and the part of the page to keep
    "explanation": ("?recording=synthetic-f3", ".spectrum img", (0, 1290)),
    "utterance": ("?recording=synthetic-f3", ".spectrum img", (1290, 680)),
    "visits": ("visits", ".st-key-visits .main-svg", (0, 1090)),
}

if __name__ == "__main__":
    with chromium() as browser, dashboard() as address:
        page = browser.new_page(viewport={"width": 1440, "height": 2100})
        for name, (path, painted, (top, height)) in _VIEWS.items():
            page.goto(f"{address}/{path}")
            page.wait_for_selector(painted)
            settle(page)
            page.screenshot(path=_FOLDER / f"{name}.png", clip={"x": 0, "y": top, "width": 1440, "height": height})
