"""Both stores give what an exhaustive scan gives, on corpora full of repeats and ties."""

import random
from functools import partial

import pytest

from iikae import Entry, Indexer, Retriever, Settings, Translation, compare, load_language
from iikae.retriever import compare_many
from iikae.retriever.rerank import search_for, top_matches
from iikae.stores.embedded import covering, search
from tests import reference

NOUNS = "犬猫駅本海山川空花雨雪星森池橋塩米肉魚窓壁床針糸"
PARTICLES = "はがをにでとも"
SETTINGS = [
    Settings.of("paper", search=scope, measure=measure, function_weight=weight)
    for scope in ("subset", "open")
    for measure, weight in [
        ("ngram", 0.4),
        ("ngram", 1.0),
        ("ngram", 0.05),
        ("sequence", 0.4),
        ("set", 0.4),
        ("dice1", 0.4),
        ("dice2", 0.4),
        ("dice3", 0.4),
        ("meteor", 0.4),
    ]
]


def sentence(chance, phrases, nouns):
    words = [chance.choice(nouns) + chance.choice(PARTICLES) for _ in range(phrases)]
    if chance.random() < 0.2:
        words += words[: chance.randint(1, phrases)]
    ending = chance.choice(["", "", "。", "！", "ある", "見た"])
    return "".join(words)[: -1 if chance.random() < 0.2 else None] + ending


def make_corpus(chance, size):
    texts = [
        sentence(chance, chance.choice([1, 1, 2, 2, 3, 4, 9]), NOUNS[: chance.choice([3, 8, 24])]) for _ in range(size)
    ]
    return [*texts, "犬", "が", "です", "でも", "…", "犬と" * 150, *(f"犬は{'。' * count}" for count in range(30))]


def make_inputs(chance, corpus):
    made = [sentence(chance, phrases, NOUNS[:nouns]) for phrases in (1, 2, 3, 6) for nouns in (3, 8, 24)]
    every_noun = "".join(noun + chance.choice(PARTICLES) for noun in NOUNS)
    return [*made, *chance.sample(corpus, 3), every_noun, "犬と" * 90, "犬", "犬は", "です", "象", "象が鳴く", "", "…"]


def assert_exact(store, corpus, inputs, settings, top, tags=()):
    language = load_language("ja")
    analysed = {text: language.analyze(text).terms for text in corpus}
    with Retriever(store, settings, tags, lang="ja") as retriever:
        for result in retriever.retrieve_many(inputs, top):
            expected = reference.scan(language.analyze(result.input).terms, analysed, settings, top)
            assert [match.text for match in result.matches] == [text for text, _ in expected], (result.input, settings)
            assert [match.score for match in result.matches] == pytest.approx([score for _, score in expected])


@pytest.fixture
def small_segments(monkeypatch):
    monkeypatch.setattr(covering, "SEGMENT_WORDS", 500)


def test_every_measure_finds_what_a_scan_finds(store, small_segments):
    chance = random.Random(1)
    corpus = make_corpus(chance, 250)
    with Indexer(store) as indexer:
        indexer.add(corpus)
    for settings in SETTINGS:
        assert_exact(store, corpus, make_inputs(chance, corpus), settings, chance.choice([1, 1, 3, 12]))


@pytest.mark.parametrize("scope", ["subset", "open"])
def test_kernels_are_exact_before_they_are_compiled(tmp_path, monkeypatch, scope):
    monkeypatch.setattr(search._CompiledWhenWorthIt, "kernel", lambda self, words, segments: self._plain)
    chance = random.Random(2)
    corpus = make_corpus(chance, 120)
    with Indexer(tmp_path / "store") as indexer:
        indexer.add(corpus)
    assert_exact(tmp_path / "store", corpus, make_inputs(chance, corpus), Settings.of("paper", search=scope), 3)


def test_search_stays_exact_through_adds_deletes_and_tags(store, small_segments):
    chance = random.Random(3)
    stored = set()
    with Indexer(store) as indexer:
        for _ in range(4):
            entries = [Entry(text, tags=(chance.choice("ab"),)) for text in make_corpus(chance, chance.choice([3, 90]))]
            indexer.add(entries)
            stored.update((entry.text, entry.tags) for entry in entries)
            doomed = chance.sample(sorted({text for text, _ in stored}), 8)
            indexer.delete(texts=doomed, tags=["a"])
            stored -= {(text, ("a",)) for text in doomed}
            for tags, scope in (((), "subset"), (("a",), "subset"), (("b",), "open")):
                corpus = sorted({text for text, own in stored if tags in ((), own)})
                assert_exact(store, corpus, make_inputs(chance, corpus), Settings.of("paper", search=scope), 2, tags)


def test_the_second_side_stays_exact_through_replacements_and_edits(store, small_segments):
    chance = random.Random(6)
    with Indexer(store, ["en", "ja"]) as indexer:
        for round in range(4):
            texts = make_corpus(chance, 60)
            entries = [Entry(f"Line {n % 70}.", (Translation(text, "ja"),)) for n, text in enumerate(texts)]
            indexer.add(entries, ["ab"[round % 2]], replace=True)
            for entry in chance.sample(list(indexer.entries()), 3):
                indexer.editor().correct(entry.id, "ja", entry.translations[0].text, sentence(chance, 2, NOUNS[:3]))
            for tags, scope in (((), "open"), (("a",), "subset")):
                corpus = sorted({entry.translations[0].text for entry in indexer.entries(tags)})
                assert_exact(store, corpus, make_inputs(chance, corpus), Settings.of("paper", search=scope), 2, tags)


@pytest.mark.parametrize("scope", ["same", "subset", "open"])
def test_the_safe_substitute_is_the_best_sentence_that_compare_accepts(store, scope):
    chance = random.Random(4)
    stems = [f"{noun}{particle}" for noun in NOUNS[:3] for particle in "はがを"]
    endings = [
        "見た",
        "見ました",
        "見ない",
        "見ません",
        "見ますか",
        "見る？",
        "見て",
        "見てください",
        "見ます。",
        "見るよ",
    ]
    texts = [f"{opener}{stem}{ending}" for opener in ("", "えーと、") for stem in stems for ending in endings]
    corpus, inputs = chance.sample(texts, 70), chance.sample(texts, 40)
    with Indexer(store) as indexer:
        indexer.add(corpus)
    with Retriever(store, Settings(search=scope, slots=False)) as retriever:
        results, rewritten = list(retriever.retrieve_many(inputs, 1)), list(retriever.rewrite(inputs))
    assert rewritten == [result.substitute or result.input for result in results]
    assert 10 < sum(result.substitute is not None for result in results) < 40
    for result in results:
        accepted = [each for each in compare_many((result.input, text) for text in corpus) if each.accepted]
        assert (result.substitute is None) == (not accepted)
        if accepted:
            assert result.best.score == max(each.score for each in accepted)
        for match in result.matches:
            verdict = compare(result.input, match.text)
            assert (match.score, match.accepted, match.reason) == (verdict.score, verdict.accepted, verdict.reason)


def test_a_floor_leaves_out_exactly_the_lower_scores(store):
    chance = random.Random(5)
    corpus, settings = make_corpus(chance, 150), Settings(search="open", measure="set")
    inputs = [load_language("ja").analyze(text).terms for text in make_inputs(chance, corpus)]
    with Indexer(store) as indexer:
        indexer.add(corpus)
        with indexer.store.read() as snapshot:
            find = partial(top_matches, snapshot, inputs, search_for(settings, ()), settings, 6)
            expected = [[match for match in ranking if match.score >= 0.5] for ranking in find()]
            assert find([0.5] * len(inputs)) == expected != find()
