from contextlib import ExitStack

import pytest
from fastapi.testclient import TestClient

from iikae.service.app import create_app
from iikae.service.keys import Key
from iikae.service.options import Options
from tests.service.corpus import KEY, engine_spec, fill
from tests.service.process import Service


@pytest.fixture(scope="session")
def phrases(tmp_path_factory):
    """An embedded store that no test changes."""
    return fill(str(tmp_path_factory.mktemp("service") / "phrases"))


@pytest.fixture
def serve(tmp_path):
    """Starts the application in this process. With `api_key`, the client that it gives sends that key."""
    with ExitStack() as stack:

        def start(store, api_key=None, keys=(), **options):
            options = {"engine": engine_spec(tmp_path), "targets": ("en",)} | options
            headers = {"Authorization": f"Bearer {api_key}"} if api_key else {}
            keys = (*keys, Key("operator", api_key, write=True)) if api_key else keys
            app = create_app(Options(store, keys=keys, **options))
            return stack.enter_context(TestClient(app, "http://localhost:8000", headers=headers))

        yield start


@pytest.fixture
def client(serve, phrases):
    return serve(phrases)


@pytest.fixture(scope="session")
def live(phrases, tmp_path_factory):
    """`iikae serve` itself, with a key."""
    engine = engine_spec(tmp_path_factory.mktemp("engine"))
    with Service("--store", phrases, "--engine", engine, "--to", "en", "--access-log", key=KEY) as service:
        yield service
