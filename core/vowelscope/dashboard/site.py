"""The dashboard as a web server, with a route for each page."""

import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route
from streamlit.file_util import get_static_dir
from streamlit.runtime.pages_manager import PagesManager
from streamlit.web.server.server_util import get_url

from vowelscope.common.locations import ASSETS, ROOT
from vowelscope.dashboard.farewells import Farewells
from vowelscope.dashboard.guards import Gate, UploadBudget
from vowelscope.dashboard.hosting import Hosting
from vowelscope.dashboard.streamlit_changes import change_streamlit

_FIRST_PAGE = "explanation"


def build_site(*, open_browser: bool) -> st.App:
    return st.App(
        ROOT / "app.py", routes=routes(), middleware=guards(), lifespan=partial(lifespan, open_browser=open_browser)
    )


def routes() -> list[Route]:
    script = (ASSETS / "views" / "shell.js").read_text("utf-8")
    shell = Path(get_static_dir(), "index.html").read_text("utf-8")
    shell = shell.replace("<head>", f"<head><script>{script}</script>", 1)

    async def page(request: Request) -> Response:
        if request.url.path == f"/{_FIRST_PAGE}":  # Streamlit knows it only as the root
            return RedirectResponse(f"./?{request.url.query}")
        return HTMLResponse(shell, headers={"Cache-Control": "no-cache"})

    return [Route("/", page), *(Route(f"/{file.stem}", page) for file in (ROOT / "pages").glob("*.py"))]


def guards() -> list[Middleware]:
    change_streamlit()
    hosting = Hosting.from_environment()
    for_visitors = [Middleware(UploadBudget), Middleware(Farewells)] if hosting.public_demo else []
    return [Middleware(Gate, hosting), *for_visitors]


@asynccontextmanager
async def lifespan(_: st.App, *, open_browser: bool = False) -> AsyncIterator[None]:
    PagesManager.uses_pages_directory = False  # app.py has the navigation, even for a deep link after a cold start
    if open_browser:
        threading.Thread(target=webbrowser.open, args=[get_url(st.get_option("server.address"))]).start()
    yield
