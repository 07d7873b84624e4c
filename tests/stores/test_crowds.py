"""What a look-up gives grows with `top`, not with the number that share its key or text."""

import itertools

import pytest

from iikae import Entry, Indexer, Retriever, Settings, Translation
from iikae.preference import prefer
from iikae.retriever.rerank import search_for
from iikae.stores.base import CROWD, Query

KEY = "鍵をなくしました"
SIZE = 12 * CROWD


def test_texts_that_share_a_key(store):
    texts = [KEY + "".join(marks) for marks in itertools.islice(itertools.product("。　 .", repeat=6), SIZE)]
    with Indexer(store) as indexer:
        indexer.add(map(Entry, texts))
        with indexer.store.read() as snapshot:
            sentence = snapshot.language.analyze(KEY)
            assert len(snapshot.same_meaning([sentence], ())[0]) == CROWD
            assert len(set(snapshot.same_meaning([sentence], (), near=True)[0])) <= CROWD + 20
            [shortlist] = snapshot.shortlists([Query(sentence.terms, 5)], search_for(Settings.of("paper"), ()))
            assert len(shortlist.candidates) < CROWD
    with Retriever(store) as safe, Retriever(store, "paper") as paper:
        assert [result.substitute for result in safe.retrieve_many(texts[::97])] == texts[::97]
        assert [match.text for match in paper.retrieve(KEY).matches] == sorted(texts)[:5]


def test_different_texts_that_tie(tmp_path):
    texts = [f"{number}番の鍵" for number in range(1000, 1000 + SIZE)]
    settings = Settings.of("paper", search="open")
    with Indexer(tmp_path / "store") as indexer, Retriever(tmp_path / "store", settings) as retriever:
        indexer.add(texts)
        assert [match.text for match in retriever.retrieve("赤の鍵").matches] == texts[:5]
        with indexer.store.read() as snapshot:
            query = Query(snapshot.language.analyze("赤の鍵").terms, 5)
            assert len(snapshot.shortlists([query], search_for(settings, ()))[0].candidates) == 5


@pytest.mark.parametrize("preset", ["safe", "paper"])
def test_one_sentence_with_many_tags(store, preset):
    def entry(number, translation, context=""):
        return Entry(KEY, (Translation(translation, "en"),), (f"customer={number}", "all"), context=context)

    def preferred(tags=(), context=""):
        with Retriever(store, preset, tags) as retriever:
            [match] = retriever.retrieve(KEY, context=context).matches
        assert len(match.entries) <= CROWD
        return prefer([entry for _, entry in match.entries], "en", context).text

    with Indexer(store) as indexer:
        indexer.add([entry(0, "In the hall", "hall")])
        indexer.add(entry(n, f"Rare {n}" if n < 200 else "Lost" if n % 2 or n == 200 else "Gone") for n in range(SIZE))
        assert preferred() == preferred(["all"]) == "Lost"
        assert (preferred(context="hall"), preferred(["customer=7"])) == ("In the hall", "Rare 7")
        indexer.editor().prefer(entry(9, "Rare 9").id, "en", "Rare 9")
        assert preferred() == "Rare 9"
