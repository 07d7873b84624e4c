import json
import shutil
import subprocess
import time

import pytest

from iikae.errors import EngineError, UsageError
from iikae.translator import EngineOptions, PreEditor, Task, open_engine
from tests.servers import skip_unless_ci


def outputs(spec, texts, **options):
    with open_engine(spec, EngineOptions(**options)) as engine:
        return engine.translate(texts, Task())


def texts_of(spec, texts, **options):
    return [output.text for output in outputs(spec, texts, **options)]


@pytest.fixture
def apertium():
    if not shutil.which("apertium") or "eng-spa" not in subprocess.check_output(["apertium", "-l"], text=True):
        skip_unless_ci("apertium-eng-spa is not installed")
    return "command:apertium eng-spa"


@pytest.mark.parametrize(
    "code",
    [
        "for line in lines: print(line.upper())",
        "for line in lines: print(line.upper() or 'NOTHING')",
        "for line in filter(None, lines): print(line.upper())",
        "for line in lines: print(line.upper(), end='\\r\\n')",
    ],
)
def test_each_sentence_gets_its_own_line(script, code):
    assert texts_of(script(code), ["one", "two\nlines", "три"]) == ["ONE", "TWO LINES", "ТРИ"]


def test_nothing_goes_through_a_shell(tmp_path):
    witness = tmp_path / "witness"
    assert texts_of(f"command:echo a; touch {witness}", ["x"]) == [f"a; touch {witness}"]
    assert texts_of("command:cat", [f"$(touch {witness})"]) == [f"$(touch {witness})"]
    assert not witness.exists()


@pytest.mark.parametrize(
    "fault",
    ["continue", "print('extra')", "sys.exit(3)", "sys.stdout.flush(); os.write(1, b'\\xff')"],
    ids=["lost line", "extra line", "crash", "not UTF-8"],
)
def test_a_bad_sentence_shifts_no_other(script, fault):
    spec = script(f"for line in lines:\n if line == 'bad': {fault}\n print(line.upper())")
    found = outputs(spec, ["a", "bad", "c", "d"])
    assert [output.text for output in found] == ["A", None, "C", "D"]
    assert [output.failed for output in found] == [False, True, False, False]


def test_a_lost_line_and_an_extra_one_do_not_cancel_out(script):
    spec = script("for line in lines:\n if line == 'twice': print('X')\n if line != 'lost': print(line.upper())")
    assert texts_of(spec, ["lost", "b", "twice", "d"]) == [None, "B", None, "D"]


def test_a_sentence_that_hangs_times_out_alone(script):
    spec = script("if 'slow' in lines: time.sleep(60)\nfor line in lines: print(line.upper())")
    started = time.monotonic()
    slow, quick = outputs(spec, ["slow", "b"], timeout=1.5)
    assert (slow.text, quick.text) == (None, "B")
    assert "--timeout" in slow.note
    assert time.monotonic() - started < 30


def test_an_engine_that_is_down_is_one_error(script):
    with pytest.raises(EngineError, match="status 1: no model"):
        outputs(script("sys.exit('no model')"), ["a", "b"])
    with pytest.raises(EngineError, match="cannot start"):
        outputs("command:/no/such/program", ["a"])


@pytest.mark.parametrize("spec", ["command:", "command:''", "command:a 'b", "deepl:x", "cat", "openai:localhost"])
def test_a_wrong_spec_is_a_usage_error(spec):
    with pytest.raises(UsageError):
        open_engine(spec)


def test_apertium_keeps_words_in_their_own_lines(apertium):
    assert texts_of(apertium, ["I want the red", "car"])[1].lower().endswith(("coche", "automovilístico"))


def test_apertium_gets_a_substitute_for_a_word_that_it_marks(apertium, corpus, run):
    store = corpus("Where is the hotel?", lang="en")
    done = run(
        "translate",
        "--engine",
        apertium,
        "--store",
        store,
        "--engine-first",
        "--json",
        "Umm, where is the hotel?",
        "I am tired.",
    )
    hard, easy = map(json.loads, done.stdout.splitlines())
    assert "*" in hard["original_translation"]
    assert (hard["hard"], hard["source"]) == (True, "Where is the hotel?")
    assert "el hotel" in hard["translation"]
    assert "*" not in hard["translation"]
    assert (easy["hard"], easy["source"]) == (False, "I am tired.")


def test_stored_translations_into_another_language_never_join_apertiums(apertium, corpus):
    with PreEditor(apertium, corpus(("Where is the hotel?", "旅馆在哪儿？"), lang="en", to="zh")) as editor:
        assert "el hotel" in editor.translate("Umm, where is the hotel?").translation
