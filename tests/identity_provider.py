"""A minimal OpenID provider on loopback, which logs in whoever `claims` names."""

import json
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import RSAKey


@contextmanager
def identity_provider(claims):
    key = RSAKey.generate_key(2048, {"kid": "test"})

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            url = urlsplit(self.path)
            if url.path == "/authorize":
                query = dict(parse_qsl(url.query))
                self.send_response(302)
                self.send_header(
                    "Location",
                    f"{query['redirect_uri']}?{urlencode({'code': query['nonce'], 'state': query['state']})}",
                )
                self.end_headers()
                return
            endpoints = {
                "authorization_endpoint": "/authorize",
                "token_endpoint": "/token",
                "jwks_uri": "/keys",
                "issuer": "",
            }
            self.answer(
                {name: issuer + path for name, path in endpoints.items()} | {"keys": [key.as_dict(private=False)]}
            )

        def do_POST(self):
            form, now = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode())), int(time.time())
            token = {
                "iss": issuer,
                "aud": "vowelscope",
                "sub": "1",
                "iat": now,
                "exp": now + 600,
                "nonce": form["code"],
            }
            self.answer(
                {
                    "access_token": "a",
                    "token_type": "Bearer",
                    "id_token": jwt.encode({"alg": "RS256", "kid": "test"}, token | claims, key),
                }
            )

        def answer(self, content):
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(content).encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        issuer = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield issuer
        finally:
            server.shutdown()
