"""The store goes first, and each piece takes the first route that gives a sound translation."""

import asyncio
import json

import pytest

from iikae import Entry, Indexer, PreEditor, Translation, UsageError
from iikae.translator import Engine

PAIRS = [
    ("Where is the lift?", "Wo ist der Aufzug?"),
    ("We need 3 towels.", "Wir brauchen 3 Handtücher."),
    ("Good evening. The bar is closed.", "Guten Abend. Die Bar ist geschlossen."),
    ("Okay.", "In Ordnung."),
    "Please bring a blanket.",
]


class Table:
    def __init__(self, replies=()):
        self.replies, self.asked = dict(replies), []

    def __call__(self, texts):
        self.asked += texts
        return [self.replies.get(text) for text in texts]


@pytest.fixture
def hotel(corpus, store):
    return corpus(*PAIRS, lang="en", to="de", store=store)


@pytest.fixture
def small(corpus):
    return corpus(*PAIRS, lang="en", to="de")


@pytest.mark.parametrize(
    ("text", "route", "asked", "translation"),
    [
        ("um where is the lift", "stored", [], "Wo ist der Aufzug?"),
        ("The bar is closed.", "stored", [], "Die Bar ist geschlossen."),
        ("Where is the lift? 😀", "stored", [], "Wo ist der Aufzug? 😀"),
        ("We need 5 towels.", "adapted", [], "Wir brauchen 5 Handtücher."),
        ("Where is the lift? We need 5 towels.", "adapted", [], "Wo ist der Aufzug? Wir brauchen 5 Handtücher."),
        ("Could you please bring a pillow?", "substitute", ["Please bring a pillow."], "Bitte ein Kissen bringen."),
        ("uh the the pool looks cold", "tidied", ["The pool looks cold."], "Der Pool wirkt kalt."),
        ("The pool looks cold.", "direct", ["The pool looks cold."], "Der Pool wirkt kalt."),
        (
            "Good evening.\nThe pool looks cold.",
            "mixed",
            ["The pool looks cold."],
            "Guten Abend.\nDer Pool wirkt kalt.",
        ),
        ("Okay, the pool looks cold.", "mixed", ["The pool looks cold."], "In Ordnung, der Pool wirkt kalt."),
    ],
)
def test_each_route(hotel, text, route, asked, translation):
    engine = Table(
        {"Please bring a pillow.": "Bitte ein Kissen bringen.", "The pool looks cold.": "Der Pool wirkt kalt."}
    )
    with PreEditor(engine, hotel) as editor:
        result = editor.translate(text)
    assert (result.route, engine.asked, result.translation, result.hard) == (route, asked, translation, False)
    assert all(getattr(result, key) is not NotImplemented for key in json.loads(json.dumps(result.to_json())))


def test_a_flawed_piece_takes_the_next_route(small):
    spoken = "um, could you please bring a pillow?"
    engine = Table(
        {
            "Please bring a pillow.": "Please bring a pillow.",
            "Could you please bring a pillow?": "Bitte ein Kissen bitte ein Kissen bitte ein Kissen bitte ein Kissen.",
            spoken: "Könnten Sie ein Kissen bringen?",
        }
    )
    result = PreEditor(engine, small).translate(spoken)
    assert (result.route, result.hard, engine.asked) == ("direct", False, list(engine.replies))


def test_what_stays_flawed_is_hard_and_warned_of(run, small):
    done = run("translate", "--engine", "command:cat", "--store", small, "--json", "Okay.", "The pool looks cold.")
    assert [json.loads(line)["hard"] for line in done.stdout.splitlines()] == [False, True]
    assert (done.exit_code, "line 2" in done.stderr, "untranslated" in done.stderr) == (0, True, True)


def test_the_store_alone_gives_a_whole_translation_or_none(run, hotel):
    done = run(
        "translate", "--store", hotel, "where is the lift", "Okay. The pool looks cold.", "Please bring a pillow."
    )
    assert (done.exit_code, done.stdout) == (0, "Wo ist der Aufzug?\n\n\n")
    assert "2 of 3" in done.stderr


def test_what_is_stored_is_answered_while_the_engine_is_down(small, run, tmp_path):
    calls = []

    def down(texts):
        calls.append(texts)
        raise ConnectionError("no answer")

    editor = PreEditor(down, small)
    results = editor.translate_batch(["uh the pool looks cold", "Okay."])
    assert [(result.translation, result.failed) for result in results] == [(None, True), ("In Ordnung.", False)]
    assert len(calls) == 1
    with pytest.raises(ConnectionError, match="no answer"):
        editor.translate("The pool looks cold.")
    (tmp_path / "down.py").write_text(
        "import iikae\nprint('loading')\ndef run(texts):\n    raise iikae.EngineError('no answer')\n"
    )
    lines = "The pool looks cold.\n" * 600 + "Okay.\n"
    done = run("translate", "--store", small, "--engine", f"python:{tmp_path / 'down.py'}:run", input=lines)
    assert (done.exit_code, done.stdout, "no answer" in done.stderr) == (1, "\n" * 600 + "In Ordnung.\n", True)


@pytest.mark.parametrize(
    "pair",
    [
        ("Room 214 is free.", "Zimmer 318 ist frei."),
        ("Hello, %s is here.", "Hallo, er ist da."),
        ("Yes.", "Ja, und danach fahren wir alle gemeinsam zum Bahnhof und warten dort auf den Zug."),
        ("I would like to move my booking to the first weekend after the holidays.", "Ja."),
    ],
)
def test_a_misaligned_pair_is_not_used(corpus, pair):
    assert PreEditor(None, corpus(pair, lang="en", to="de")).translate(pair[0]).translation is None


def test_sentences_serve_alone_only_where_both_sides_have_as_many(corpus):
    store = corpus(("It is late. We are closing.", "Es ist spät, wir schließen."), lang="en", to="de")
    result = PreEditor(None, store).translate("We are closing.")
    assert (result.translation, result.substitute) == (None, "We are closing.")


@pytest.mark.parametrize(
    ("lang", "to", "pair", "piece"),
    [
        ("ja", "en", ("雪です。手袋をください。", "Give me some gloves. It snows."), "雪です。"),
        ("en", "ja", ("I am hungry. Let's eat now.", "食べましょう。空腹なんです。"), "I am hungry."),
        ("ja", "en", ("食べないんですか。はい。", "Won't you eat? No."), "はい。"),
        ("ja", "en", ("姉が来ました。忙しいです。", "My sister came. She is busy."), "忙しいです。"),
        ("en", "de", ("We rented a flat. It is small.", "Wir mieteten eine Wohnung. Sie ist klein."), "It is small."),
    ],
)
def test_a_sentence_that_was_moved_or_leans_on_its_neighbour_does_not_serve_alone(corpus, lang, to, pair, piece):
    editor = PreEditor(None, corpus(pair, lang=lang, to=to))
    assert [each.translation for each in editor.translate_batch([pair[0], piece])] == [pair[1], None]


def test_the_very_same_text_and_then_the_context_decide(store):
    with Indexer(store, "en") as indexer:
        indexer.add([Entry("Open", (Translation("Öffnen", "de"),), context="menu")])
        indexer.add([Entry("Open", (Translation("Geöffnet", "de"),), context="state")])
        indexer.add([Entry("Thank you.", (Translation("Danke.", "de"),))])
        indexer.add([Entry("thank you", (Translation("Vielen Dank.", "de"),))])
    with PreEditor(None, store) as editor:
        results = editor.translate_batch(["Open", "Open", "Thank you.", "Um, thank you."], ["menu", "state", "", ""])
    assert [result.translation for result in results] == ["Öffnen", "Geöffnet", "Danke.", "Vielen Dank."]
    assert [result.identical for result in results] == [True, True, True, False]


def test_an_engine_that_uses_context_gets_the_whole_input(small):
    class Recording(Engine):
        uses_context = True

        def translate(self, texts, task, contexts=None):
            self.seen = list(zip(texts, contexts, strict=True))
            return ["Sie ist kalt."] * len(texts)

    engine, text = Recording(), "Where is the lift? It feels cold."
    PreEditor(engine, small).translate(text)
    assert engine.seen == [("It feels cold.", text)]


def test_an_async_caller_awaits_an_async_engine(small):
    async def engine(texts):
        await asyncio.sleep(0)
        return ["Der Pool wirkt kalt."] * len(texts)

    result = asyncio.run(PreEditor(engine, small).translate_async("Okay. The pool looks cold."))
    assert result.translation == "In Ordnung. Der Pool wirkt kalt."


def test_translating_into_the_source_language_is_refused(small):
    with pytest.raises(UsageError, match="already in en"):
        PreEditor(Table(), small, to="EN")
