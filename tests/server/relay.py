"""A loopback HTTP server that stands before the real one, records requests, and can spoil the answers."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

import httpx


class Request(NamedTuple):
    method: str
    path: str
    headers: dict
    body: bytes


class Relay:
    """`handle(request)` gives (status, body), or None to hang up. By default it is `forward`."""

    def __init__(self, target=None, tls=None):
        self.requests, self.handle = [], self.forward
        self._client = httpx.Client(base_url=target or "", trust_env=False, timeout=120)
        relay = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            disable_nagle_algorithm = True

            def answer(self):
                body = self.rfile.read(int(self.headers.get("content-length", 0)))
                request = Request(self.command, self.path, {k.lower(): v for k, v in self.headers.items()}, body)
                relay.requests.append(request)
                reply = relay.handle(request)
                if reply is None:
                    self.close_connection = True
                    return
                is_page = isinstance(reply[1], str)
                data = (reply[1] if is_page else json.dumps(reply[1])).encode()
                self.send_response(reply[0])
                kind = "text/html" if is_page else "application/json"
                # As Elasticsearch does, it keeps its name from those whom it turns away.
                product = {"x-elastic-product": "Elasticsearch"} if target and reply[0] not in (401, 403) else {}
                for name, value in {"content-type": kind, "content-length": len(data), **product}.items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(data)

            do_GET = do_PUT = do_POST = do_DELETE = answer

            def log_message(self, *arguments):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.handle_error = lambda *arguments: None
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.url = f"http{'s' if tls else ''}://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def forward(self, request):
        headers = {name: request.headers[name] for name in ("accept", "content-type") if name in request.headers}
        response = self._client.request(request.method, request.path, content=request.body, headers=headers)
        return response.status_code, response.json()

    def spoil(self, part, spoiled, times=10**9):
        """Answer the next requests that have `part` in their path with `spoiled(request)`."""
        left = iter(range(times, 0, -1))
        self.handle = lambda request: (spoiled if part in request.path and next(left, 0) else self.forward)(request)

    def sent(self, part):
        return [request for request in self.requests if part in request.path]

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self._server.shutdown()
        self._server.server_close()
        self._client.close()


def refusal(status, kind, reason="refused"):
    return {"status": status, "error": {"type": kind, "reason": reason}}
