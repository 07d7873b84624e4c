"""A real OpenSearch on loopback, for the tests and the benchmarks.

IIKAE_TEST_OPENSEARCH names a conda prefix that holds OpenSearch; without it, micromamba installs one into a cache.
IIKAE_TEST_SERVER_URL names a server that is already running, which then serves every test that does not stop it.
"""

import atexit
import json
import os
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import httpx
import pytest

OPENSEARCH = "opensearch=3.5.0"
NOBODY = 65534
START_SECONDS = 240
# The quick compiler alone halves the CPU time of a short test run; benchmarks pass other options.
QUICK_START = ("-Xms256m", "-Xmx768m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1")


class NotAvailableError(Exception):
    """A program that the tests need cannot be installed or started on this machine."""


def skip_unless_ci(error):
    if os.environ.get("CI", "").lower() == "true":
        pytest.fail(str(error), pytrace=False)
    pytest.skip(str(error))


def conda_prefix(package, no_deps=False):
    """A prefix with this conda-forge package, installed on first use where the user `nobody` can read it."""
    if os.name != "posix":
        raise NotAvailableError(f"{package} is only installed on Linux and macOS")
    import fcntl

    cache = Path(tempfile.gettempdir(), f"iikae-test-tools-{os.getuid()}")
    cache.mkdir(exist_ok=True)
    if cache.lstat().st_uid != os.getuid():
        raise NotAvailableError(f"{cache} belongs to another user")
    cache.chmod(0o755)
    prefix = cache / package.replace("=", "-")
    with open(cache / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (prefix / "installed").exists():
            if not shutil.which("micromamba"):
                raise NotAvailableError(f"micromamba is needed to install {package}")
            shutil.rmtree(prefix, ignore_errors=True)
            command = ["micromamba", "create", "-y", "-q", "-p", prefix, "-c", "conda-forge", package]
            command += ["--no-deps"] if no_deps else []
            done = subprocess.run(command, capture_output=True, text=True, umask=0o022)
            if done.returncode:
                raise NotAvailableError(f"micromamba could not install {package}: {done.stderr[-500:]}")
            (prefix / "installed").touch()
    return prefix


def free_ports(count):
    sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [each.getsockname()[1] for each in sockets]
    for each in sockets:
        each.close()
    return ports


class SearchServer:
    """One node. `stop` and `start` keep its address and its data; `close` removes the data."""

    def __init__(self, settings=None, java_options=QUICK_START):
        self.prefix = Path(os.environ.get("IIKAE_TEST_OPENSEARCH") or conda_prefix(OPENSEARCH)).resolve()
        self.java_options = java_options
        self.port, self.transport_port = free_ports(2)
        self.url = f"http://127.0.0.1:{self.port}"
        self.home = Path(tempfile.mkdtemp(prefix="iikae-opensearch-")).resolve()
        self.process = None
        self.settings = {
            "discovery.type": "single-node",
            "network.host": "127.0.0.1",
            "http.port": self.port,
            "transport.port": self.transport_port,
            "cluster.routing.allocation.disk.threshold_enabled": False,
            **(settings or {}),
        }
        atexit.register(self.close)

    def launch(self):
        """Start the process without waiting for it, as the nodes of a cluster must."""
        if self.process is not None:
            return
        install = self.prefix / "libexec" / "opensearch"
        # OpenSearch refuses to run as root.
        user = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.getuid() == 0 else {}
        try:
            self._make_home(install, owner=user.get("user", -1))
            with open(self.home / "output.log", "wb") as log:
                self.process = subprocess.Popen(
                    [
                        self.prefix / "lib" / "jvm" / "bin" / "java",
                        *self.java_options,
                        f"-Djava.io.tmpdir={self.home / 'tmp'}",
                        f"-Dopensearch.path.home={self.home}",
                        f"-Dopensearch.path.conf={self.home / 'config'}",
                        "-Dopensearch.distribution.type=tar",
                        "-Dopensearch.bundled_jdk=false",
                        "-Dlog4j2.disable.jmx=true",
                        *("-cp", f"{install}/lib/*:{install}/agent/*"),
                        "org.opensearch.bootstrap.OpenSearch",
                    ],
                    cwd=self.home,
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=subprocess.STDOUT,
                    **user,
                )
        except OSError as error:
            raise NotAvailableError(f"OpenSearch in {self.prefix} cannot be started: {error}") from error

    def _make_home(self, install, owner):
        """A home with no modules but the transport: no Painless, so a query that needs a script fails here."""
        if not (self.home / "config").exists():
            for name in ("bin", "config", "data", "lib", "logs", "plugins", "tmp"):
                (self.home / name).mkdir()
            shutil.copytree(install / "modules" / "transport-netty4", self.home / "modules" / "transport-netty4")
            shutil.copy(install / "config" / "log4j2.properties", self.home / "config")
        (self.home / "config" / "opensearch.yml").write_text(json.dumps(self.settings))
        for path in [self.home, *self.home.rglob("*")]:
            os.chown(path, owner, owner)

    def start(self):
        """Start the node, if it is not running, and wait until its indices can be searched."""
        self.launch()
        deadline = time.monotonic() + START_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                health = f"{self.url}/_cluster/health?wait_for_status=yellow&wait_for_no_initializing_shards&timeout=2s"
                if httpx.get(health, trust_env=False).is_success:
                    return self
            except httpx.TransportError:
                pass
            time.sleep(0.3)
        self.kill()
        raise NotAvailableError(f"OpenSearch did not start:\n{(self.home / 'output.log').read_text()[-3000:]}")

    def stop(self):
        if self.process is not None:
            self.process.terminate()
            try:
                self.process.wait(30)
            finally:
                self.kill()

    def kill(self):
        """Stop the node as a crash would."""
        if self.process is not None:
            self.process.kill()
            self.process.wait()
            self.process = None

    def close(self):
        self.kill()
        shutil.rmtree(self.home, ignore_errors=True)

    def __enter__(self):
        return self.start()

    def __exit__(self, *exception):
        self.close()


def cluster(nodes, java_options=QUICK_START):
    """Nodes that form one cluster once all are launched. The first is its only manager."""
    servers = [SearchServer(java_options=java_options) for _ in range(nodes)]
    for number, server in enumerate(servers):
        del server.settings["discovery.type"]
        server.settings |= {
            "node.name": f"node-{number}",
            "node.roles": ["data"] if number else ["cluster_manager", "data"],
            "discovery.seed_hosts": [f"127.0.0.1:{servers[0].transport_port}"],
            "cluster.initial_cluster_manager_nodes": ["node-0"],
        }
    return servers


class RunningServer:
    """A server that somebody else started."""

    def __init__(self, url):
        self.url = url.rstrip("/")

    def stop(self):
        raise AssertionError("a test that stops the server must use the `stoppable_server` fixture")

    start = kill = stop


@pytest.fixture(scope="session")
def own_server():
    try:
        server = SearchServer().start()
    except NotAvailableError as error:
        skip_unless_ci(error)
    yield server
    server.close()


@pytest.fixture(scope="session")
def search_server(request):
    """The server that most tests share. Give each store a name of its own."""
    url = os.environ.get("IIKAE_TEST_SERVER_URL")
    return RunningServer(url) if url else request.getfixturevalue("own_server")


@pytest.fixture
def stoppable_server(own_server):
    """A server that the test may stop and start. It is running again afterwards."""
    yield own_server
    own_server.start()
