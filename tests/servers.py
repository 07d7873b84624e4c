"""Real search servers on loopback, for the tests and the benchmarks.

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
from typing import NamedTuple

import httpx
import pytest

from tests.installs import NotAvailableError, conda_prefix, elasticsearch_folder, java_tool, skip_unless_ci

OPENSEARCH = "opensearch=3.5.0"
NOBODY = 65534
START_SECONDS = 240
# The quick compiler alone halves the CPU time of a short test run; benchmarks pass other options.
QUICK_START = ("-Xms256m", "-Xmx768m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1")


def free_ports(count):
    sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [each.getsockname()[1] for each in sockets]
    for each in sockets:
        each.close()
    return ports


class SearchServer:
    """One node of Elasticsearch. `kill` and `start` keep its address and its data; `close` removes the data.

    It has no module but the transport: no Painless, so a query that needs a script fails here.
    """

    def __init__(self, settings=None, java_options=QUICK_START):
        self.java_options = java_options
        self.port, self.transport_port = free_ports(2)
        self.url = f"http://127.0.0.1:{self.port}"
        self.home = Path(tempfile.mkdtemp(prefix="iikae-server-")).resolve()
        self.process = None
        self.settings = {
            "discovery.type": "single-node",
            "network.host": "127.0.0.1",
            "http.port": self.port,
            "transport.port": self.transport_port,
            "cluster.routing.allocation.disk.threshold_enabled": False,
            **(settings or {}),
        }
        for name in ("bin", "config", "data", "lib", "logs", "plugins", "tmp"):
            (self.home / name).mkdir()
        atexit.register(self.close)

    def launch(self):
        """Start the process without waiting for it, as the nodes of a cluster must."""
        if self.process is not None:
            return
        try:
            java, arguments, user = self._prepare()
            with open(self.home / "output.log", "wb") as log:
                self.process = subprocess.Popen(
                    [java, *self.java_options, f"-Djava.io.tmpdir={self.home / 'tmp'}", *arguments],
                    cwd=self.home,
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=subprocess.STDOUT,
                    **user,
                )
        except OSError as error:
            raise NotAvailableError(f"the search server cannot be started: {error}") from error

    def _prepare(self):
        """Fill the home. Gives Java, its arguments, and the user to run it as."""
        install = elasticsearch_folder()
        shutil.copytree(install / "modules", self.home / "modules", dirs_exist_ok=True)
        (self.home / "config" / "elasticsearch.yml").write_text(json.dumps(self.settings))
        arguments = ["--enable-native-access=ALL-UNNAMED", "-cp", f"{install}/lib/*", "Launcher", self.home]
        return java_tool("java"), arguments, {}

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
        raise NotAvailableError(f"the server did not start:\n{(self.home / 'output.log').read_text()[-3000:]}")

    def stop(self):
        if self.process is not None:
            self.process.terminate()
            self.process.wait()
            self.process = None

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


class OpenSearchServer(SearchServer):
    """The same, of OpenSearch."""

    def _prepare(self):
        prefix = conda_prefix(OPENSEARCH)
        install, config, transport = prefix / "libexec" / "opensearch", self.home / "config", "modules/transport-netty4"
        shutil.copytree(install / transport, self.home / transport, dirs_exist_ok=True)
        shutil.copy(install / "config" / "log4j2.properties", config)
        (config / "opensearch.yml").write_text(json.dumps(self.settings))
        user = {}
        if os.getuid() == 0:  # OpenSearch refuses to run as root.
            user = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
            for path in [self.home, *self.home.rglob("*")]:
                os.chown(path, NOBODY, NOBODY)
        arguments = [
            f"-Dopensearch.path.home={self.home}",
            f"-Dopensearch.path.conf={config}",
            "-Dopensearch.distribution.type=tar",
            "-Dopensearch.bundled_jdk=false",
            "-Dlog4j2.disable.jmx=true",
            *("-cp", f"{install}/lib/*:{install}/agent/*"),
            "org.opensearch.bootstrap.OpenSearch",
        ]
        return prefix / "lib" / "jvm" / "bin" / "java", arguments, user


def cluster(nodes, java_options=QUICK_START):
    """Nodes that form one cluster once all are launched. Any of them may be elected master."""
    servers = [SearchServer(java_options=java_options) for _ in range(nodes)]
    names = [f"node-{number}" for number in range(nodes)]
    for name, server in zip(names, servers, strict=True):
        del server.settings["discovery.type"]
        server.settings |= {
            "node.name": name,
            "discovery.seed_hosts": [f"127.0.0.1:{each.transport_port}" for each in servers],
            "cluster.initial_master_nodes": names,
        }
    return servers


class RunningServer(NamedTuple):
    """A server that somebody else started."""

    url: str


def drop_indices(server_url, name):
    """Those with this in their names, one by one: Elasticsearch refuses a wildcard."""
    with httpx.Client(base_url=server_url, trust_env=False, timeout=60) as client:
        for index in client.get(f"/*{name}*/_alias?expand_wildcards=all").json():
            client.delete(f"/{index}")


def _running(server):
    try:
        yield server.start()
    except NotAvailableError as error:
        skip_unless_ci(error)
    finally:
        server.close()


@pytest.fixture(scope="session")
def own_server():
    yield from _running(SearchServer())


@pytest.fixture(scope="session")
def opensearch_server():
    yield from _running(OpenSearchServer())


@pytest.fixture(scope="session")
def search_server(request):
    """The server that most tests share. Give each store a name of its own."""
    url = os.environ.get("IIKAE_TEST_SERVER_URL")
    return RunningServer(url.rstrip("/")) if url else request.getfixturevalue("own_server")


@pytest.fixture
def stoppable_server(own_server):
    """A server that the test may kill and start. It is running again afterwards."""
    yield own_server
    own_server.start()
