"""What a request must pass before any route sees it: host, origin, key and size."""

from base64 import b64decode
from functools import lru_cache
from hashlib import sha256
from hmac import compare_digest

from fastapi import Response
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from iikae.service.options import Options, host_name, is_address, is_loopback
from iikae.service.wire import refusal

MAX_BODY_BYTES = 4 * 1024 * 1024
TOO_LARGE = f"the body is over {MAX_BODY_BYTES:,} bytes; send smaller batches"

# These show nothing of the corpus but its languages, which LibreTranslate's clients ask for without a key.
PUBLIC_PATHS = frozenset({"/", "/health", "/languages", "/docs", "/openapi.json"})
PUBLIC_FOLDERS = ("/static/", "/docs/static/")
KEY_IN_BODY_PATH = "/translate"  # Its route checks the key.
WRITE_PATHS = "/v1/entries"

Headers = dict[bytes, bytes]


def is_key(offered: bytes, key: str) -> bool:
    # Digests have one length, so the time taken does not tell the key's length either.
    return compare_digest(sha256(offered).digest(), sha256(key.encode()).digest())


def offered_key(headers: Headers) -> bytes:
    scheme, _, credentials = headers.get(b"authorization", b"").partition(b" ")
    if b"x-api-key" in headers:
        return headers[b"x-api-key"]
    if scheme.lower() == b"basic":  # For tools that can only be given a URL: http://any:KEY@host/
        try:
            return b64decode(credentials).partition(b":")[2]
        except ValueError:
            return b""
    return credentials.strip() if scheme.lower() == b"bearer" else b""


class Gate:
    def __init__(self, app: ASGIApp, options: Options) -> None:
        self._app = app
        self._key = options.api_key
        self._origins = {origin.encode() for origin in options.allowed_origins}
        names = {host_name(name) for name in (options.host, *options.allowed_hosts)} - {None}
        exposed = not is_loopback(options.host)

        @lru_cache(maxsize=64)
        def is_our_host(header: bytes) -> bool:
            # DNS rebinding needs a name, so any address will do for a service that may have many.
            name = host_name(header.decode("latin-1"))
            return name is not None and (name in names or is_loopback(name) or (exposed and is_address(name)))

        self._is_our_host = is_our_host

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers = dict(scope["headers"])
        if (refused := self._refusal(scope["path"], headers)) is not None:
            return await refused(scope, receive, send)
        # The HTTP parser holds a body to its declared length; a chunked one has to be counted.
        return await self._app(scope, _limited(receive) if b"transfer-encoding" in headers else receive, send)

    def _refusal(self, path: str, headers: Headers) -> Response | None:
        if not self._is_our_host(headers.get(b"host", b"")):
            return refusal(400, "unknown Host header; name this host with --allow-host")
        if int(headers.get(b"content-length", 0)) > MAX_BODY_BYTES:
            return refusal(413, TOO_LARGE)
        if path in PUBLIC_PATHS or path.startswith(PUBLIC_FOLDERS):
            return None
        if self._is_cross_site(headers):
            return refusal(403, "pages of other sites may not call this service; name the site with --allow-origin")
        if self._key is None:
            if path.startswith(WRITE_PATHS):
                return refusal(403, "writing needs an API key; start the service with IIKAE_API_KEY set")
        elif path != KEY_IN_BODY_PATH and not is_key(offered_key(headers), self._key):
            advice = "missing or wrong API key; send it as 'Authorization: Bearer KEY'"
            return refusal(401, advice, {"WWW-Authenticate": "Bearer"})
        return None

    def _is_cross_site(self, headers: Headers) -> bool:
        """Only browsers send these headers. Fetch metadata comes first: it stays true behind a proxy."""
        origin = headers.get(b"origin")
        if origin in self._origins:
            return False
        if (site := headers.get(b"sec-fetch-site")) is not None:
            return site not in (b"same-origin", b"none")
        return origin is not None and origin.partition(b"://")[2].lower() != headers[b"host"].lower()


def _limited(receive: Receive) -> Receive:
    size = 0

    async def counting() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        if size > MAX_BODY_BYTES:
            raise HTTPException(413, TOO_LARGE)
        return message

    return counting
