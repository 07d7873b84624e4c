import io
import os
import sys
import uuid
from pathlib import Path
from typing import NamedTuple

import pytest

from iikae.cli import main
from tests.servers import drop_indices, opensearch_server, own_server, search_server, stoppable_server  # noqa: F401

ROOT = Path(__file__).parent.parent
STORE_SUITE = ROOT / "tests" / "stores"


class Outcome(NamedTuple):
    exit_code: int
    stdout: str
    stderr: str


@pytest.fixture(autouse=True)
def no_outside_store(monkeypatch):
    monkeypatch.delenv("IIKAE_STORE", raising=False)


@pytest.fixture(params=["embedded", "server", "opensearch_server"])
def store(request, tmp_path):
    """Where a store can be made, once for each kind."""
    if request.param == "embedded":
        yield str(tmp_path / "corpus.iikae")
        return
    server = request.getfixturevalue("search_server" if request.param == "server" else request.param).url
    name = f"test-{uuid.uuid4().hex}"
    yield f"{server}/{name}"
    drop_indices(server, name)


def pytest_collection_modifyitems(items):
    """Only the store suite runs on OpenSearch as well, and not when a running server is named."""

    def wanted(item):
        on_opensearch = hasattr(item, "callspec") and item.callspec.params.get("store") == "opensearch_server"
        return not on_opensearch or (STORE_SUITE in item.path.parents and "IIKAE_TEST_SERVER_URL" not in os.environ)

    items[:] = filter(wanted, items)


@pytest.fixture(scope="session")
def shared_data():
    """The public corpora and labelled pairs, which are no part of the project."""
    folder = os.environ.get("IIKAE_TEST_DATA")
    if not folder:
        pytest.skip("IIKAE_TEST_DATA does not name a folder of public data")
    return Path(folder)


@pytest.fixture
def run():
    """Runs the `iikae` command in this process. `input` is text or bytes."""

    def run_command(*arguments, input=None):
        data = input.encode("utf-8", "surrogateescape") if isinstance(input, str) else input or b""
        out, err = io.BytesIO(), io.BytesIO()
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(data)), "utf-8"))
            for name, buffer in (("stdout", out), ("stderr", err)):
                patch.setattr(sys, name, io.TextIOWrapper(buffer, "utf-8", "backslashreplace", write_through=True))
            with pytest.raises(SystemExit) as ended:
                main([str(argument) for argument in arguments])
            texts = [buffer.getvalue().decode("utf-8", "surrogateescape") for buffer in (out, err)]
        return Outcome(ended.value.code or 0, *texts)

    return run_command
