"""Tests against the real programs that iikae talks to. They install much, so only `make test-peers` runs them."""

import os

import pytest

collect_ignore_glob = [] if os.environ.get("IIKAE_TEST_PEERS") else ["test_*.py"]


@pytest.fixture(autouse=True)
def on_loopback_without_keys(monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    for name in ("OPENAI_API_KEY", "OPENAI_MODEL", "LIBRETRANSLATE_API_KEY", "IIKAE_ENGINE"):
        monkeypatch.delenv(name, raising=False)
