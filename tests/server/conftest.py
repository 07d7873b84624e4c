import os
import uuid

import httpx
import pytest

from iikae import Indexer
from tests.server.relay import Relay
from tests.servers import drop_indices


@pytest.fixture(autouse=True)
def no_outside_settings(monkeypatch):
    for variable in [name for name in os.environ if name.startswith("IIKAE_ES_")]:
        monkeypatch.delenv(variable)


@pytest.fixture
def http(search_server):
    with httpx.Client(base_url=search_server.url, trust_env=False, timeout=60) as client:
        yield client


@pytest.fixture
def name(search_server):
    name = f"test-{uuid.uuid4().hex}"
    yield name
    drop_indices(search_server.url, name)


@pytest.fixture
def url(search_server, name):
    return f"{search_server.url}/{name}"


@pytest.fixture
def filled(url):
    """The URL of a store with three sentences."""
    with Indexer(url) as indexer:
        indexer.add(["窓を開けてください。", "切符をなくしました。", "この席は空いていますか。"])
    return url


@pytest.fixture
def relay(search_server):
    with Relay(search_server.url) as relay:
        yield relay


@pytest.fixture
def impatient(monkeypatch):
    """Reads give up after a few tries."""
    monkeypatch.setattr("iikae.stores.server.connection.READ_PATIENCE_SECONDS", 0.2)
