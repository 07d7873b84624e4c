import json
import shlex
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl

import pytest

from iikae import Indexer
from iikae.entries import Entry, Translation
from iikae.translator import outside


class Request(NamedTuple):
    path: str
    headers: dict
    body: dict


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path):
    monkeypatch.setattr(outside, "FIRST_WAIT", 0.001)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    for name in ("OPENAI_API_KEY", "OPENAI_MODEL", "LIBRETRANSLATE_API_KEY", "DEEPL_AUTH_KEY", "IIKAE_ENGINE"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def corpus(tmp_path):
    """Adds rows, each a sentence or a sentence and its translations, to a store and gives its location."""

    def add(*rows, store=None, lang="ja", to="en", tags=(), replace=False, lexicon=None):
        store = store or str(tmp_path / "corpus")
        rows = [(row,) if isinstance(row, str) else row for row in rows]
        entries = [Entry(text, tuple(Translation(other, to) for other in others)) for text, *others in rows]
        with Indexer(store, lang, lexicon, workers=1) as indexer:
            indexer.add(entries, tags, replace)
        return store

    return add


@pytest.fixture
def script(tmp_path):
    """The spec of a `command:` engine that runs some Python, in which `lines` holds its input."""

    def spec(code):
        path = tmp_path / "an engine.py"
        path.write_text(f"import os, sys, time\nlines = sys.stdin.read().splitlines()\n{code}\n", encoding="utf-8")
        return f"command:{shlex.join([sys.executable, '-S', '-X', 'utf8', str(path)])}"

    return spec


@pytest.fixture
def web():
    """Starts a loopback server. `answer(request)` gives a JSON value, or a status, a body and headers."""
    servers = []

    def start(answer):
        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                body = json.loads(sent) if sent.startswith(b"{") else dict(parse_qsl(sent.decode()))
                request = Request(self.path, dict(self.headers), body)
                server.requests.append(request)
                reply = answer(request)
                status, body, headers = reply if isinstance(reply, tuple) else (200, reply, {})
                data = body if isinstance(body, bytes) else json.dumps(body).encode()
                self.send_response(status)
                for name, value in {"Content-Length": len(data), **headers}.items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(data)

            do_GET = do_POST

            def log_message(self, *details):
                pass

        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.handle_error = lambda *details: None  # A client that timed out has hung up.
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        servers.append(server)
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()
