"""A real service in a process of its own, on loopback, for the tests and the benchmarks."""

import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx

IIKAE = (sys.executable, "-c", "from iikae.cli import main; main()")


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"still false after {seconds} s")
        time.sleep(0.05)
    return value


class Service:
    def __init__(self, *arguments, key=None, command=(*IIKAE, "serve", "--port", "0")):
        self._folder = tempfile.TemporaryDirectory()
        self._log = Path(self._folder.name, "log")
        inherited = {name: value for name, value in os.environ.items() if not re.match("IIKAE_(?!ES_)", name)}
        with self._log.open("wb") as log:
            self.process = subprocess.Popen(
                [*command, *map(str, arguments)], stdout=log, stderr=log, env=inherited | {"IIKAE_API_KEY": key or ""}
            )
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        self.client = httpx.Client(headers=headers, trust_env=False, timeout=120)
        try:
            self.client.base_url = self.url = wait_for(self._announced_url)
            self.port = self.client.base_url.port
            self.client.get("/health")
        except BaseException:
            self.close()
            raise

    @property
    def log(self):
        return self._log.read_text()

    def _announced_url(self):
        if self.process.poll() is not None:
            raise RuntimeError(f"the service did not start:\n{self.log}")
        return (found := re.search(r" at (http://\S+)\n", self.log)) and found[1]

    def close(self):
        self.client.close()
        self.process.terminate()
        try:
            self.process.wait(45)
        finally:
            self.process.kill()
            self._folder.cleanup()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.close()
