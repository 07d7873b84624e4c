"""Stored wordings with the input's words in their slots, and pieces of stored texts."""

import random

import pytest

from iikae import Entry, Indexer, Retriever, Settings, Translation, compare

CORPUS = [
    Entry("便箋をください。", (Translation("Some notepaper, please.", "en"),)),
    Entry("切符を二枚ください。"),
    Entry("3時から5時まで待ちます。"),
    Entry("雨ですね。傘を貸してください。"),
    Entry("卵は食べられます。"),
]


@pytest.fixture
def filled(store):
    with Indexer(store) as indexer:
        indexer.add(CORPUS)
    return store


@pytest.mark.parametrize(
    ("text", "substitute", "slots"),
    [
        ("えーと、封筒ください", "封筒をください。", [("封筒", "便箋")]),
        ("あのー、5時から7時まで待ちます", "5時から7時まで待ちます。", [("5時", "3時"), ("7時", "5時")]),
        ("えー、傘貸してください", "傘を貸してください。", []),
    ],
)
def test_a_stored_wording_takes_the_inputs_words(filled, text, substitute, slots):
    with Retriever(filled) as retriever:
        result = retriever.retrieve(text)
        assert list(retriever.rewrite([text])) == [substitute]
    assert (result.substitute, result.slots, result.complete) == (substitute, slots, True)
    # The stored translation is of another sentence.
    assert result.best is None
    assert not any(match.accepted for match in result.matches)


@pytest.mark.parametrize("settings", [Settings(slots=False), "paper"])
def test_slots_can_be_off(filled, settings):
    with Retriever(filled, settings) as retriever:
        assert retriever.retrieve("えーと、封筒ください").substitute is None


def test_complete_means_that_every_piece_has_a_substitute(filled):
    with Retriever(filled) as retriever:
        whole, partial = retriever.retrieve_many(["封筒ください。傘貸してください", "封筒ください。象が踊っています"])
    assert (whole.substitute, whole.complete) == ("封筒をください。傘を貸してください。", True)
    assert (partial.substitute, partial.complete) == ("封筒をください。象が踊っています", False)


def test_tags_hide_wordings_too(filled):
    with Indexer(filled) as indexer:
        indexer.add(["駅はどこですか。"], tags=["ours"])
    with Retriever(filled, tags=["ours"]) as ours, Retriever(filled, tags=["nobody's"]) as nobodys:
        assert list(ours.rewrite(["封筒ください", "えー、港はどこですか"])) == ["封筒ください", "港はどこですか。"]
        assert nobodys.retrieve("駅はどこですか。").reason == "no entry has the tag nobody's"


def test_every_substitute_says_the_same_whatever_its_batch(filled):
    chance = random.Random(7)
    nouns, numbers = ["封筒", "卵", "傘", "田中さん", "赤い皿"], ["一", "2", "十二"]
    shapes = [
        "{0}ください",
        "{0}は食べられません",
        "{0}は食べられます",
        "{0}を{1}枚ください",
        "{1}時まで{2}時から待ちます",
    ]

    def sentence():
        return chance.choice(shapes).format(chance.choice(nouns), *chance.sample(numbers, 2))

    texts = ["。".join(sentence() for _ in range(chance.randint(1, 3))) for _ in range(120)]
    with Retriever(filled) as retriever:
        results = list(retriever.retrieve_many(texts))
        assert [result.substitute or result.input for result in results] == list(retriever.rewrite(texts))
        assert [retriever.retrieve(text) for text in texts[:20]] == results[:20]
    found = [result for result in results if result.substitute]
    assert len(found) > 60
    assert all(compare(result.input, result.substitute).accepted for result in found)
