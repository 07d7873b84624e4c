"""What a request must pass before any route sees it: host, origin, key, scope and size."""

from base64 import b64decode
from collections.abc import Iterable
from functools import lru_cache

from starlette.datastructures import QueryParams
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from iikae.errors import UsageError
from iikae.service.keys import Access, Keyring
from iikae.service.options import Options, host_name, is_address, is_loopback
from iikae.service.wire import refusal

MAX_BODY_BYTES = 4 * 1024 * 1024
TOO_LARGE = f"the body is over {MAX_BODY_BYTES:,} bytes; send smaller batches"

PUBLIC_PATHS = frozenset({"/", "/health", "/docs", "/openapi.json"})
PUBLIC_FOLDERS = ("/static/", "/docs/static/")
# LibreTranslate's clients send the key in the body, and none for /languages. These routes see to it themselves.
OWN_KEY_PATHS = frozenset({"/translate", "/languages"})
WRITE_PATHS = "/v1/entries"

Headers = dict[bytes, bytes]


def access_of(scope: Scope) -> Access:
    """The key's, narrowed by `?tags=`. It is missing where the gate has checked no key."""
    access: Access = scope["iikae.access"]
    return access


def asked_tags(scope: Scope) -> list[str]:
    """Those of `?tags=`. Any other parameter that could be meant as a filter is refused."""
    if not scope["query_string"]:
        return []
    query = QueryParams(scope["query_string"])
    if scope["path"].startswith("/v1/") and (unknown := set(query) - {"tags"}):
        raise UsageError(f"unknown parameter {min(unknown)[:40]!r}; only tags goes in the URL, the rest in the body")
    refuse_misspelt_tags(query)
    return query.getlist("tags")


def refuse_misspelt_tags(names: Iterable[str]) -> None:
    """The borrowed protocols' clients send other parameters, which are ignored."""
    if any(name.lower().startswith("tag") and name != "tags" for name in names):
        raise UsageError("the filter is spelt tags")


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
    def __init__(self, app: ASGIApp, options: Options, keyring: Keyring) -> None:
        self._app = app
        self._keyring = keyring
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
        try:
            self._admit(scope, headers)
        except HTTPException as error:
            return await refusal(error.status_code, error.detail, error.headers)(scope, receive, send)
        except UsageError as error:
            return await refusal(422, str(error))(scope, receive, send)
        # The HTTP parser holds a body to its declared length; a chunked one has to be counted.
        return await self._app(scope, _limited(receive) if b"transfer-encoding" in headers else receive, send)

    def _admit(self, scope: Scope, headers: Headers) -> None:
        path = scope["path"]
        if not self._is_our_host(headers.get(b"host", b"")):
            raise HTTPException(400, "unknown Host header; name this host with --allow-host")
        if int(headers.get(b"content-length", 0)) > MAX_BODY_BYTES:
            raise HTTPException(413, TOO_LARGE)
        if path in PUBLIC_PATHS or path.startswith(PUBLIC_FOLDERS):
            return
        if path != "/languages" and self._is_cross_site(headers):
            raise HTTPException(403, "pages of other sites may not call this service; name one with --allow-origin")
        if path in OWN_KEY_PATHS:
            return
        if (access := self._keyring.access(offered_key(headers))) is None:
            advice = "missing or wrong API key; send it as 'Authorization: Bearer KEY'"
            raise HTTPException(401, advice, {"WWW-Authenticate": "Bearer"})
        if path.startswith(WRITE_PATHS) and not access.write:
            advice = "writing needs an API key; start the service with IIKAE_API_KEY set"
            raise HTTPException(403, advice if self._keyring.is_open else "this API key may not write")
        scope["iikae.access"] = access.narrowed(asked_tags(scope))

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
