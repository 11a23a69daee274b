"""The dashboard as a web server: Streamlit, behind the checks that a page cannot make for itself."""

import json
import re
import threading
import webbrowser
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import cast

import streamlit as st
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send
from streamlit.file_util import get_static_dir
from streamlit.runtime import get_instance
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.web.server.server_util import get_url
from streamlit.web.server.starlette.starlette_server_config import USER_COOKIE_NAME
from streamlit.web.server.starlette.starlette_websocket import _get_signed_cookie_with_chunks, is_host_allowed

from vowelscope import limits
from vowelscope.hosting import Hosting
from vowelscope.locations import ROOT

# Without this, a deep link makes the browser look for Streamlit under the page's own path first, and log errors.
_SERVER_HINT = '<script>window.__streamlit = {BACKEND_BASE_URL: new URL(".", location).href}</script>'
_FIRST_PAGE = "explanation"
_UPLOAD_PATH = re.compile(r"/_stcore/upload_file/(?P<visit>[^/]+)/")


def build_site(hosting: Hosting, *, open_browser: bool) -> st.App:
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

    return st.App(
        ROOT / "app.py",
        lifespan=lifespan,
        routes=[Route(f"/{page.stem}", deep_link) for page in (ROOT / "pages").glob("*.py")],
        middleware=[Middleware(_Gate, hosting), *([Middleware(_UploadBudget)] if hosting.public_demo else [])],
    )


class _Gate:
    """Streamlit checks the Host name and the login only on its socket, not for audio, downloads and uploads."""

    def __init__(self, app: ASGIApp, hosting: Hosting) -> None:
        self.app, self.hosting = app, hosting

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(Request(scope)) if scope["type"] == "http" else None
        await (PlainTextResponse(refusal, 403) if refusal else self.app)(scope, receive, send)

    def _refusal(self, request: Request) -> str | None:
        if not is_host_allowed(request.headers.get("host")):
            return "This study is open only on its own machine."
        path = request.scope["path"]
        if self.hosting.allowed_emails and (re.search(r"(?<!/static)/media/", path) or _UPLOAD_PATH.search(path)):
            claims = json.loads(_get_signed_cookie_with_chunks(request.cookies, USER_COOKIE_NAME) or "{}")
            return None if self.hosting.admits(claims) else "Log in to open this study."
        return None


class _UploadBudget:
    """Streamlit caps each file, but keeps any number of them in memory until the visit ends."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self.arriving_mb: Counter[str] = Counter()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        upload = _UPLOAD_PATH.search(scope["path"]) if scope.get("method") == "PUT" else None
        if not upload:
            return await self.app(scope, receive, send)
        length = Request(scope).headers.get("content-length")
        size = Counter({upload["visit"]: int(length) // 2**20 + 1 if length else limits.VISITOR_UPLOAD_MB})
        taken = _held_mb() + self.arriving_mb + size
        if taken[upload["visit"]] > limits.VISITOR_HELD_MB or taken.total() > limits.DEMO_HELD_MB:
            return await PlainTextResponse("The demo holds no more files.", 413)(scope, receive, send)
        self.arriving_mb += size
        try:
            await self.app(scope, receive, send)
        finally:
            self.arriving_mb -= size


def _held_mb() -> Counter[str]:
    """By visit. Each file is rounded up, so that tiny ones count too."""
    uploads = cast(MemoryUploadedFileManager, get_instance().uploaded_file_mgr).file_storage
    return Counter(
        {visit: sum(len(file.data) // 2**20 + 1 for file in files.values()) for visit, files in uploads.items()}
    )
