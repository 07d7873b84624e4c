"""Installs other programs into the user's cache, once, and runs them on loopback."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import httpx

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "iikae", "peers")
START_SECONDS = 300


def installed(name, *commands):
    """The folder `CACHE / name`, once these commands have made it. They run again only if they have changed."""
    folder, recipe = CACHE / name, repr([list(map(str, command)) for command in commands])
    stamp = folder / "installed"
    if not stamp.exists() or stamp.read_text() != recipe:
        CACHE.mkdir(parents=True, exist_ok=True)
        for command in commands:
            subprocess.run(command, check=True)
        stamp.write_text(recipe)
    return folder


def python_with(name, *requirements):
    """The Python of a virtual environment that holds these packages."""
    python = CACHE / name / "bin" / "python"
    installed(name, [sys.executable, "-m", "venv", CACHE / name], [python, "-m", "pip", "install", "-q", *requirements])
    return python


def conda_with(name, *packages):
    """A prefix that holds these conda-forge packages."""
    return installed(name, ["micromamba", "create", "-y", "-q", "-p", CACHE / name, "-c", "conda-forge", *packages])


@contextmanager
def serving(command, ready_path, log):
    """Runs a server that takes --host and --port, with its output in the file `log`, and gives its URL."""
    with socket.create_server(("127.0.0.1", 0)) as reserved:
        port = reserved.getsockname()[1]
    url, arguments = f"http://127.0.0.1:{port}", [*command, "--host", "127.0.0.1", "--port", str(port)]
    with (
        log.open("wb") as output,
        subprocess.Popen(arguments, stdout=output, stderr=output, cwd=log.parent) as process,
    ):
        try:
            deadline = time.monotonic() + START_SECONDS
            while not _answers(url + ready_path):
                assert process.poll() is None and time.monotonic() < deadline, log.read_text()[-3000:]
                time.sleep(0.2)
            yield url
        finally:
            process.kill()


def _answers(url):
    try:
        return httpx.get(url, trust_env=False).is_success
    except httpx.TransportError:
        return False
