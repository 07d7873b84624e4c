"""llama.cpp's server behind `openai:`. The model is tiny, so this tests the protocol and not the translations."""

from pathlib import Path

import pytest

from iikae.errors import EngineError
from iikae.translator import EngineOptions, Task, open_engine
from tests.peers.programs import CACHE, conda_with, installed, python_with, serving

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
KEY = "key-0123456789abcdef"
TASK = Task("en", "de")
PAIRS = """en\tde
The red door is open.\tDie rote Tür ist offen.
The red window is open.\tDas rote Fenster ist offen.
The red gate is shut.\tDas rote Tor ist zu.
"""


@pytest.fixture(scope="module")
def llama(tmp_path_factory):
    python, model = python_with("gguf", "gguf", "huggingface-hub", "safetensors"), CACHE / "model" / "chat.gguf"
    installed("model", [python, Path(__file__).with_name("to_gguf.py"), MODEL, model])
    server = conda_with("llama", "llama.cpp=*=cpu*") / "bin" / "llama-server"
    log = tmp_path_factory.mktemp("llama") / "log"
    command = [server, "-m", model, "--api-key", KEY, "--ctx-size", "1024", "--n-predict", "60", "-t", "1", "--verbose"]
    with serving(command, "/health", log) as url:
        yield f"openai:{url}", log


@pytest.fixture(autouse=True)
def key(on_loopback_without_keys, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)


def test_the_nearest_pairs_reach_the_model_and_it_answers_in_their_language(llama, run, tmp_path):
    spec, log = llama
    (tmp_path / "pairs.tsv").write_text(PAIRS, encoding="utf-8")
    assert run("index", tmp_path / "pairs.tsv", "--lang", "en", "--store", tmp_path / "store").exit_code == 0
    with open_engine(spec, EngineOptions(timeout=300, examples=3, store=tmp_path / "store")) as engine:
        (output,) = engine.ask(["The red window is shut."], TASK)
    assert "rote" in output.text
    assert "Das rote Tor ist zu." in log.read_text(errors="replace")


def test_the_context_reaches_the_model(llama):
    spec, log = llama
    with open_engine(spec, EngineOptions(timeout=300)) as engine:
        (output,) = engine.ask(["It is red."], TASK, ["I lost my umbrella. It is red."])
    assert output.text or "sent" in output.note or "did not finish" in output.note
    assert "I lost my umbrella." in log.read_text(errors="replace")


def test_a_text_too_long_for_the_model_fails_alone(llama):
    with open_engine(llama[0], EngineOptions(timeout=300)) as engine:
        (output,) = engine.ask(["7 " * 1500], TASK)
    assert output.failed
    assert "context size" in output.note


def test_a_wrong_key_stops_the_run(llama, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "another-0123456789")
    with open_engine(llama[0]) as engine, pytest.raises(EngineError, match="OPENAI_API_KEY"):
        engine.ask(["Hello."], TASK)
