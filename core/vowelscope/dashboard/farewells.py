"""Which sockets a browser closed on purpose. Streamlit treats that and a lost connection alike."""

from collections import deque

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_GOING_AWAY = 1001  # what a browser says when its page is closed or reloaded
SOCKET_NAME = "sec-websocket-key"
closed_sockets: deque[str] = deque(maxlen=10_000)


class Farewells:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def listen() -> Message:
            message = await receive()
            if message["type"] == "websocket.disconnect" and message.get("code") == _GOING_AWAY:
                closed_sockets.append(Headers(scope=scope).get(SOCKET_NAME, ""))
            return message

        await self.app(scope, listen if scope["type"] == "websocket" else receive, send)
