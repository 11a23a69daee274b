"""The dashboard as a web server, with a route for each page."""

import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route
from streamlit.file_util import get_static_dir
from streamlit.runtime.pages_manager import PagesManager
from streamlit.web.server.server_util import get_url

from vowelscope.common.locations import ROOT
from vowelscope.dashboard.farewells import Farewells
from vowelscope.dashboard.guards import Gate, UploadBudget
from vowelscope.dashboard.hosting import Hosting
from vowelscope.dashboard.streamlit_changes import change_streamlit

# Without this, a deep link makes the browser look for Streamlit under the page's own path first, and log errors.
_SERVER_HINT = '<script>window.__streamlit = {BACKEND_BASE_URL: new URL(".", location).href}</script>'
_FIRST_PAGE = "explanation"


def build_site(hosting: Hosting, *, open_browser: bool) -> st.App:
    change_streamlit()
    PagesManager.uses_pages_directory = False  # app.py has the navigation, even for a deep link after a cold start

    @asynccontextmanager
    async def lifespan(_: st.App) -> AsyncIterator[None]:
        if open_browser:
            threading.Thread(target=webbrowser.open, args=[get_url(st.get_option("server.address"))]).start()
        yield

    shell = Path(get_static_dir(), "index.html").read_text("utf-8").replace("<head>", f"<head>{_SERVER_HINT}", 1)

    async def deep_link(request: Request) -> Response:
        if request.url.path == f"/{_FIRST_PAGE}":  # Streamlit knows it only as the root
            return RedirectResponse(f"./?{request.url.query}")
        return HTMLResponse(shell, headers={"Cache-Control": "no-cache"})

    for_visitors = [Middleware(UploadBudget), Middleware(Farewells)] if hosting.public_demo else []
    return st.App(
        ROOT / "app.py",
        lifespan=lifespan,
        routes=[Route(f"/{page.stem}", deep_link) for page in (ROOT / "pages").glob("*.py")],
        middleware=[Middleware(Gate, hosting), *for_visitors],
    )
