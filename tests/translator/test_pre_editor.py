"""The engine alone, and the order in which the engine goes first."""

import json
import subprocess
import sys
from functools import partial

import pytest

from iikae.errors import UsageError
from iikae.translator import Hardness, Output, PreEditor

SPOKEN, STORED = "えーと、傘を忘れました。", "傘を忘れました。"

EngineFirst = partial(PreEditor, engine_first=True)


class Table:
    """An engine that knows only what it is given, and records what it is asked."""

    def __init__(self, replies):
        self.replies, self.asked = replies, []

    def __call__(self, texts):
        self.asked += texts
        return [self.replies.get(text) for text in texts]


def test_an_easy_input_is_left_alone(corpus, store):
    engine = Table({SPOKEN: "Um, I forgot my umbrella."})
    with EngineFirst(engine, corpus((STORED, "I left my umbrella."), store=store)) as editor:
        result = editor.translate(SPOKEN)
    assert (result.hard, result.source, result.translation) == (False, SPOKEN, "Um, I forgot my umbrella.")


def test_a_hard_input_gives_way_to_its_substitute(corpus, store):
    engine = Table({STORED: "I forgot my umbrella."})
    with EngineFirst(engine, corpus(STORED, store=store)) as editor:
        result = editor.translate(SPOKEN)
    assert (result.hard, result.source, result.translation) == (True, STORED, "I forgot my umbrella.")
    assert result.route == "substitute"


def test_one_stored_translation_spares_the_engine(corpus, store):
    engine = Table({})
    with EngineFirst(engine, corpus((STORED, "I left my umbrella."), store=store)) as editor:
        result = editor.translate(SPOKEN)
    assert (result.translation, result.route, engine.asked) == ("I left my umbrella.", "stored", [SPOKEN])


@pytest.mark.parametrize(
    "rows",
    [
        [("結構です。", "No, thanks.", "That's fine.")],
        [("結構です。", "No, thanks."), ("結構です。", "That's fine.")],
        [("結構です。", "No, thanks."), ("結構です", "That's fine.")],
    ],
)
def test_several_stored_translations_are_not_chosen_among(corpus, rows):
    store = corpus(*rows)
    for engine in (Table({}), f"ebmt:{store}"):
        assert PreEditor(engine, store).translate("えーと、結構です。").translation is None


def test_tags_and_the_target_language_narrow_the_stored_translations(corpus, store):
    corpus((STORED, "Ours."), tags=["ours"], store=store)
    corpus((STORED, "Theirs."), tags=["theirs"], store=store)
    corpus((STORED, "我们的。"), tags=["ours"], to="zh", store=store)

    def translation(**options):
        with EngineFirst(Table({}), store, **options) as editor:
            return editor.translate(SPOKEN).translation

    assert translation(to="en", tags=["ours"]) == "Ours."
    assert translation(to="ZH") == "我们的。"
    assert translation(to="en") == "Theirs."  # The later import.
    assert translation(to="fr") is translation(to="zh", tags=["theirs"]) is None
    with pytest.raises(UsageError, match="--to"):
        translation()


@pytest.mark.parametrize(
    ("original", "substitute", "replaced"),
    [
        (("old", 0.3), ("new", 0.4), True),
        (("old", 0.3), ("new", 0.3), False),
        (("old", 0.3), None, False),
        ("*old *words", "new *words", True),
        ("*old", "*new", False),
        ("old 傘", "new", True),
    ],
)
def test_the_original_stays_unless_the_substitutes_is_more_trustworthy(corpus, original, substitute, replaced):
    result = EngineFirst(Table({SPOKEN: original, STORED: substitute}), corpus(STORED), to="en").translate(SPOKEN)
    assert (result.hard, result.substitute) == (True, STORED)
    assert (result.source, "new" in result.translation) == (STORED if replaced else SPOKEN, replaced)


def test_only_the_paper_preset_loses_a_negation(corpus):
    store = corpus(("卵は食べます。", "I eat eggs."))
    assert PreEditor(Table({}), store).translate("卵は食べません。").translation is None
    loose = PreEditor(Table({}), store, "paper").translate("卵は食べません。")
    assert loose.translation == "I eat eggs."
    assert loose.confidence < 1


@pytest.mark.parametrize(
    ("hardness", "text", "reply", "hard"),
    [
        (Hardness(), "a", ("b", 0.6), False),
        (Hardness(below=0.7), "a", ("b", 0.6), True),
        (Hardness(), "a", "*b", True),
        (Hardness(marks=False), "a", "*b", False),
        (Hardness(), "ask @tom", "pregunta a @tom", False),
        (Hardness(), "%(n)s files", "archivos", True),
        (Hardness(pattern="<unk>"), "a", "b <unk>", True),
        (Hardness(longer_than=3), "four", "b", True),
        (Hardness(rule=lambda text, output: text == output.text), "a", "a", True),
        (Hardness(), "a", Output("b", 0.9, unknown=("a",)), True),
    ],
)
def test_what_counts_as_hard(hardness, text, reply, hard):
    assert PreEditor(Table({text: reply}), hardness=hardness).translate(text).hard is hard


def test_a_function_that_loses_a_sentence_shifts_no_other():
    results = PreEditor(lambda texts: [text.upper() for text in texts if text != "b"]).translate_many(["a", "b", "c"])
    assert [(result.translation, result.failed) for result in results] == [("A", False), (None, True), ("C", False)]


def test_every_line_gets_one_line_in_order(run, script):
    spec = script("for line in lines: print(line.upper())")
    lines = ["b", "", "a\0", "x" * 5000, "b", "c"]
    call = ("translate", "--engine", spec, "--no-pre-edit", "--input", "-")
    assert run(*call, input="\n".join(lines)).stdout == "B\n\n\n\nB\nC\n"
    results = [json.loads(line) for line in run(*call, "--json", input="\n".join(lines)).stdout.splitlines()]
    assert [result["input"] for result in results] == lines
    assert all({"source", "translation", "hard", "confidence", "reason"} <= result.keys() for result in results)


def test_explain_shows_the_substitute_and_the_route(run, corpus, script):
    store = corpus((STORED, "I left my umbrella."))
    shown = run("translate", "--engine", "command:cat", "--store", store, "--explain", SPOKEN).stdout.splitlines()
    assert shown == [SPOKEN, f"  = {STORED}", "  → I left my umbrella.  [stored]"]


def test_exit_statuses(run, script):
    assert run("translate", "--engine", "command:cat", "a").exit_code == 2
    call = ("translate", "--engine", script("for line in lines:\n if line != 'bad': print(line)"), "--no-pre-edit")
    partly = run(*call, "a", "bad")
    assert (partly.exit_code, partly.stdout) == (0, "a\n\n")
    assert "line 2" in partly.stderr
    assert run(*call, "bad").exit_code == 1


def test_a_pipe_gets_each_answer_before_it_sends_the_next_line():
    call = [sys.executable, "-c", "from iikae.cli import main; main()", "translate", "--engine", "command:cat"]
    with subprocess.Popen([*call, "--no-pre-edit"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        for line in (b"first\n", b"second\n"):
            process.stdin.write(line)
            process.stdin.flush()
            assert process.stdout.readline() == line
