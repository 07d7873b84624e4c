"""LibreTranslate's own app as the engine."""

import time
from pathlib import Path

import pytest

from iikae.errors import EngineError
from iikae.translator import Task, open_engine
from tests.peers.programs import python_with, serving


@pytest.fixture
def libretranslate(tmp_path, monkeypatch):
    python = python_with("libretranslate", "libretranslate==1.9.6")
    for name in ("XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    app = [python, Path(__file__).with_name("libretranslate_app.py")]
    return lambda *options: serving([*app, *options], "/languages", tmp_path / "log")


def test_its_languages_and_its_limits_on_a_request(libretranslate):
    with (
        libretranslate("--batch-limit", "2", "--char-limit", "12") as url,
        open_engine(f"libretranslate:{url}") as engine,
    ):
        assert sorted(engine.language_pairs()) == [("en", "de"), ("en", "zh-hant")]
        outputs = engine.ask(["a b", "c d", "far too many letters", "e f"], Task("en", "zh-tw"))
        assert [output.text for output in outputs] == ["b a", "d c", None, "f e"]
        with pytest.raises(EngineError, match="fr is not supported"):
            engine.ask(["a b"], Task("en", "fr"))


def test_its_rate_limit_slows_a_run_down_and_bans_nobody(libretranslate, run):
    """It takes two minutes. The server bans whoever it has refused twice."""
    words = [f"word{chr(97 + number)}" for number in range(18)]
    with libretranslate("--req-limit", "6", "--req-flood-threshold", "2") as url:
        began = time.monotonic()
        call = ("translate", "--engine", f"libretranslate:{url}", "--no-pre-edit", "--batch-size", 3)
        done = run(*call, "--lang", "en", "--to", "de", *(f"the {word}" for word in words))
    assert (done.exit_code, done.stdout.splitlines()) == (0, [f"{word} the" for word in words])
    assert time.monotonic() - began > 120
