import io
import os
import sys
import uuid
from pathlib import Path
from typing import NamedTuple

import httpx
import pytest

from iikae.cli import main

pytest_plugins = ["tests.servers"]

ROOT = Path(__file__).parent.parent


class Outcome(NamedTuple):
    exit_code: int
    stdout: str
    stderr: str


@pytest.fixture(autouse=True)
def no_outside_store(monkeypatch):
    monkeypatch.delenv("IIKAE_STORE", raising=False)


@pytest.fixture(params=["embedded", "server"])
def store(request, tmp_path):
    """Where a store can be made, once for each kind."""
    if request.param == "embedded":
        yield str(tmp_path / "corpus.iikae")
        return
    server, name = request.getfixturevalue("search_server").url, f"test-{uuid.uuid4().hex}"
    yield f"{server}/{name}"
    with httpx.Client(base_url=server, trust_env=False, timeout=60) as client:
        for index in client.get(f"/*{name}*/_alias?expand_wildcards=all").json():
            client.delete(f"/{index}")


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
