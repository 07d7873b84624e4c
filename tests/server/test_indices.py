"""Writers that meet each other, die, or find something in their way."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from iikae import Indexer, Retriever
from iikae.errors import CorpusError, CorpusReplacedError, StoreError
from iikae.stores.server import ServerStore, indices

TEA, MAP = "お茶をください。", "地図をください。"


def texts_in(url):
    with Indexer(url) as indexer:
        return {entry.text for entry in indexer.entries()}


def indices_of(http, name):
    return http.get(f"/{name}*/_alias").json()


def leave_a_killed_reindex(store, http, heartbeat):
    old, manifest = store._indices.current()
    dead = f"{store.address.name}-iikae-{'0' * 12}"
    meta = {"iikae": {**store._indices._meta(manifest)["iikae"], "heartbeat": heartbeat}}
    http.put(f"/{dead}", json={"mappings": {"_meta": meta}}).raise_for_status()
    assert store._indices.freeze(old, dead)
    return old, dead


@pytest.mark.parametrize("suffix", ["", "-other", "-iikae-0123456789ab"])
def test_an_index_or_alias_of_someone_else_is_left_alone(url, name, http, run, suffix):
    http.put(f"/{name}{suffix}", json={"aliases": {name: {}} if suffix else {}}).raise_for_status()
    before = http.get(f"/{name}*").json()
    for command in (["index", "-"], ["index", "-", "--replace"], ["reindex"], ["rewrite"], ["delete", "--tag", "a"]):
        outcome = run(*command, "--store", url, input=TEA)
        assert outcome.exit_code == 1 and "leaves it alone" in outcome.stderr
    assert http.get(f"/{name}*").json() == before


def test_a_failed_first_import_and_a_query_make_nothing(url, name, http):
    def broken():
        yield from [TEA] * 2500
        raise CorpusError("cut off")

    with pytest.raises(CorpusError):
        Indexer(url, workers=1).add(broken())
    with pytest.raises(StoreError, match="there is no store"):
        Retriever(url).retrieve(TEA)
    assert indices_of(http, name) == {}


def test_a_file_that_breaks_late_adds_nothing(filled):
    def broken():
        yield from (f"{number}番です。" for number in range(4500))
        raise CorpusError("cut off")

    with pytest.raises(CorpusError):
        Indexer(filled, workers=1).add(broken())
    assert Indexer(filled).add([TEA]).added == 1
    assert len(texts_in(filled)) == 4


def test_two_first_imports_both_land(url, name, http):
    both_began = threading.Barrier(2, timeout=60)

    def sentences(text):
        both_began.wait()
        yield from (text, "水をください。")

    with ThreadPoolExecutor() as pool:
        added = list(pool.map(lambda text: Indexer(url).add(sentences(text)).added, (TEA, MAP)))
    assert sorted(added) == [1, 2]
    assert texts_in(url) == {TEA, MAP, "水をください。"}
    assert len(indices_of(http, name)) == 1


def test_writes_during_a_reindex_wait_for_it(filled, monkeypatch):
    monkeypatch.setattr(indices, "HEARTBEAT_SECONDS", 0.1)
    waiting = []
    with ThreadPoolExecutor() as pool:

        def meanwhile(count):
            waiting.append(pool.submit(Indexer(filled).add, [TEA]))
            waiting.append(pool.submit(Indexer(filled).delete, texts=["切符をなくしました。"]))
            time.sleep(0.7)
            assert not any(future.done() for future in waiting)

        assert Indexer(filled).reindex(meanwhile) == 3
    assert (waiting[0].result().added, waiting[1].result()) == (1, 1)
    assert texts_in(filled) == {TEA, "窓を開けてください。", "この席は空いていますか。"}


def test_an_add_that_a_replace_overtakes_lands_in_the_new_corpus(filled, name, relay, http):
    def replace_first(request):
        Indexer(filled).add([MAP], replace=True)
        return relay.forward(request)

    relay.spoil("_bulk", replace_first, times=1)
    assert Indexer(f"{relay.url}/{name}").add([TEA]).added == 1
    assert texts_in(filled) == {TEA, MAP}
    assert len(indices_of(http, name)) == 1


def test_a_killed_reindex_loses_its_lock_and_can_never_switch(filled, name, http, monkeypatch):
    monkeypatch.setattr(indices, "TAKE_OVER_SECONDS", 0.3)
    with ServerStore(filled) as store:
        old, dead = leave_a_killed_reindex(store, http, time.time())
        assert len(texts_in(filled)) == 3
        assert Indexer(filled).add([TEA]).added == 1
        assert not store._indices.switch(old, dead)
    assert list(indices_of(http, name)) == [old]
    assert len(texts_in(filled)) == 4


def test_the_lock_has_one_holder(filled, http):
    with ServerStore(filled) as store:
        old, _ = leave_a_killed_reindex(store, http, time.time())
        with store._indices.aside(store._indices.current()[1], old) as other:
            assert not store._indices.freeze(old, other)
            assert not store._indices.switch(old, other)
        assert not store._indices.takes_writes(old)
    assert len(texts_in(filled)) == 3


def test_a_replace_drops_abandoned_indices_only_and_keeps_the_layout(url, name, http, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("IIKAE_ES_SHARDS", "2")
        Indexer(url).add([TEA])
    marks = {"a": {"iikae": {"heartbeat": 1}}, "b": {"iikae": {"heartbeat": time.time()}}, "c": {}}
    for letter, meta in marks.items():
        http.put(f"/{name}-iikae-{letter * 12}", json={"mappings": {"_meta": meta}}).raise_for_status()
    Indexer(url).add([MAP], replace=True)
    ((current, found),) = http.get(f"/{name}/_settings").json().items()
    assert found["settings"]["index"]["number_of_shards"] == "2"
    assert set(indices_of(http, name)) == {current, f"{name}-iikae-{'b' * 12}", f"{name}-iikae-{'c' * 12}"}


def test_a_snapshot_never_mixes_two_corpora(filled):
    with ServerStore(filled) as store, pytest.raises(CorpusReplacedError), store.read() as snapshot:
        Indexer(filled).add([TEA], replace=True)
        snapshot.entries_of([TEA], ())
