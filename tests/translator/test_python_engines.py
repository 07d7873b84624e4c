import asyncio
import sys
import threading

import numpy as np
import pytest

from iikae.errors import EngineError, UsageError
from iikae.translator import Engine, Output, Task, open_engine
from iikae.translator.awaiting import in_thread

TASK = Task("en", "de")
MODULE = """
from iikae.translator import Engine, Output

def shout(sentences):
    return [sentence.upper() for sentence in sentences]

async def shout_later(sentences):
    return shout(sentences)

def one_at_a_time(sentence):
    return sentence.upper()

class Shouter(Engine):
    def translate(self, texts, task):
        return [Output(text) for text in shout(texts)]

shouter = Shouter()
volume = 11
"""


def texts_of(outputs):
    return [output.text for output in outputs]


@pytest.fixture
def module(tmp_path, monkeypatch):
    (tmp_path / "own_engine.py").write_text(MODULE)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    yield tmp_path / "own_engine.py"
    sys.modules.pop("own_engine", None)


@pytest.mark.parametrize("name", ["shout", "shout_later", "Shouter", "shouter"])
def test_a_function_or_engine_is_named_by_module_or_by_file(module, run, name):
    for where in ("own_engine", module):
        done = run("translate", "--engine", f"python:{where}:{name}", "--no-pre-edit", "hello")
        assert (done.exit_code, done.stdout) == (0, "HELLO\n")


@pytest.mark.parametrize(
    ("where", "status", "message"),
    [
        ("own_engine", 2, "a module and a name"),
        ("own_engine:volume", 2, "not a function"),
        ("own_engine:whisper", 1, "no attribute 'whisper'"),
        ("no_such_engine:shout", 1, "No module named 'no_such_engine'"),
        ("json.py:loads", 2, "rename json.py"),
        ("own_engine:one_at_a_time", 1, "given a list of sentences, raised AttributeError"),
    ],
)
def test_a_wrong_name_gets_a_clear_error(module, run, where, status, message):
    done = run("translate", "--engine", f"python:{where}", "--no-pre-edit", "hello")
    assert done.exit_code == status
    assert message in done.stderr


@pytest.mark.parametrize(
    "returned",
    [
        "Hallo",
        b"H",
        None,
        3,
        {"a": "A"},
        {"A"},
        [{"translation_text": "A"}],
        [["A"]],
        [b"A"],
        [("A", "high")],
        [("A",)],
    ],
    ids=repr,
)
def test_a_function_that_returns_the_wrong_type_is_told_the_right_one(returned):
    with pytest.raises(UsageError, match=r"must .*(a list of translations|a string, None)"):
        open_engine(lambda texts: returned).ask(["a"], TASK)


def test_every_documented_reply_is_taken():
    replies = ["A", None, " ", ("B", np.float32(0.5)), ("C", None), Output("D", 1.0)]
    outputs = open_engine(lambda texts: iter(replies)).ask(list("abcdef"), TASK)
    assert [output[:2] for output in outputs] == [("A", None), *[(None, None)] * 2, ("B", 0.5), ("C", None), ("D", 1)]


def test_only_an_engine_that_uses_context_gets_it():
    class Plain(Engine):
        def translate(self, texts, task):
            return [Output(text) for text in texts]

    class Aware(Engine):
        uses_context = True

        async def translate(self, texts, task, contexts=None):
            return contexts

    assert texts_of(Plain().ask(["a"], TASK, ["a b"])) == ["a"]
    assert texts_of(Aware().ask(["a"], TASK, ["a b"])) == ["a b"]
    with pytest.raises(EngineError, match="1 translations for 2 sentences"):
        Aware().ask(["a", "b"], TASK, ["a b"])


def test_an_async_engine_keeps_one_loop_for_callers_that_block():
    loops = set()

    async def shout(texts):
        loops.add(asyncio.get_running_loop())
        return [text.upper() for text in texts]

    async def blocking_inside_a_loop():
        return engine.ask(["b"], TASK) + await asyncio.to_thread(engine.ask, ["c"], TASK)

    engine = open_engine(shout)
    assert texts_of(engine.ask(["a"], TASK) + asyncio.run(blocking_inside_a_loop())) == ["A", "B", "C"]
    assert len(loops) == 1


def test_many_async_callers_have_the_engine_run_on_their_own_loop():
    async def where(texts):
        await asyncio.to_thread(int)  # As looking up a host name does.
        return [threading.current_thread().name]

    async def callers():
        calls = [in_thread(open_engine(where).ask, ["a"], TASK) for _ in range(100)]
        return await asyncio.wait_for(asyncio.gather(*calls), 30)

    assert {output.text for (output,) in asyncio.run(callers())} == {threading.current_thread().name}
