"""The checks on requests for files, which a page cannot make for itself."""

import json
import re
from collections import Counter
from typing import cast

from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from streamlit.runtime import get_instance
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.web.server.starlette.starlette_server_config import USER_COOKIE_NAME
from streamlit.web.server.starlette.starlette_websocket import _get_signed_cookie_with_chunks, is_host_allowed

from vowelscope.common import limits
from vowelscope.dashboard.hosting import Hosting

_UPLOAD_PATH = re.compile(r"/_stcore/upload_file/(?P<visit>[^/]+)/")


class Gate:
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


class UploadBudget:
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
        if refusal := _too_much(taken[upload["visit"]], taken.total()):
            return await PlainTextResponse(refusal, 413)(scope, receive, send)
        self.arriving_mb += size
        try:
            await self.app(scope, receive, send)
        finally:
            self.arriving_mb -= size


def _too_much(own_mb: int, all_mb: int) -> str | None:
    """shell.js shows the sentence beside the file."""
    if own_mb > limits.VISITOR_HELD_MB:
        return f"The demo holds {limits.VISITOR_HELD_MB} MB of your files; remove some, or install Vowelscope."
    if all_mb > limits.DEMO_HELD_MB:
        return "The demo is full of other visitors' files; try again in a few minutes."
    return None


def _held_mb() -> Counter[str]:
    """By visit. Each file is rounded up, so that tiny ones count too."""
    uploads = cast(MemoryUploadedFileManager, get_instance().uploaded_file_mgr).file_storage
    return Counter(
        {visit: sum(len(file.data) // 2**20 + 1 for file in files.values()) for visit, files in uploads.items()}
    )
