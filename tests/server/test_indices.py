"""Writers that meet each other, die, or find something in their way."""

import json
import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from iikae import Indexer, Retriever
from iikae.errors import CorpusError, CorpusReplacedError, StoreError
from iikae.stores.server import ServerStore, indices, queries
from tests.server.relay import refusal

TEA, MAP = "お茶をください。", "地図をください。"


def texts_in(url):
    with Indexer(url) as indexer:
        return {entry.text for entry in indexer.entries()}


def indices_of(http, name):
    return http.get(f"/{name}*/_alias").json()


def leave_a_killed_reindex(store, http, heartbeat):
    current = store._indices.current()
    old, manifest = current.index, current.manifest
    dead = f"{store.address.name}-iikae-{'0' * 12}"
    meta = {"iikae": {"manifest": manifest.to_json(), "heartbeat": heartbeat}}
    http.put(f"/{dead}", json={"mappings": {"_meta": meta}, "aliases": {f"{dead}-write": {}}}).raise_for_status()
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
        with store._indices.aside(store._indices.current().manifest, None, {}) as other:
            assert not store._indices.freeze(old, other.index)
            assert not store._indices.switch(old, other.index)
        assert not store._indices.takes_writes(old)
    assert len(texts_in(filled)) == 3


def test_a_replace_drops_abandoned_indices_only_and_keeps_the_layout(url, name, http, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("IIKAE_ES_SHARDS", "2")
        Indexer(url).add([TEA])
    marks = {"a": {"iikae": {"heartbeat": 1}}, "b": {"iikae": {"heartbeat": time.time()}}, "c": {}}
    for letter, meta in marks.items():
        index = f"{name}-iikae-{letter * 12}"
        http.put(f"/{index}", json={"mappings": {"_meta": meta}, "aliases": {f"{index}-write": {}}}).raise_for_status()
    restored_without_aliases = {"mappings": {"_meta": marks["a"]}}
    http.put(f"/{name}-iikae-{'d' * 12}", json=restored_without_aliases).raise_for_status()
    Indexer(url).add([MAP], replace=True)
    ((current, found),) = http.get(f"/{name}/_settings").json().items()
    assert found["settings"]["index"]["number_of_shards"] == "2"
    assert set(indices_of(http, name)) == {current, *(f"{name}-iikae-{letter * 12}" for letter in "bcd")}


def test_a_snapshot_never_mixes_two_corpora(filled):
    with ServerStore(filled) as store, pytest.raises(CorpusReplacedError), store.read() as snapshot:
        Indexer(filled).add([TEA], replace=True)
        snapshot.entries_of([TEA], ())


@pytest.mark.parametrize("lost", ["{name}", "*"])
def test_a_missing_alias_is_named_with_the_request_that_restores_it(filled, name, http, run, lost):
    (index,) = indices_of(http, name)
    http.delete(f"/{index}/_alias/{lost.format(name=name)}").raise_for_status()
    for command in (["index", "-"], ["index", "-", "--replace"], ["rewrite"]):
        outcome = run(*command, "--store", filled, input=TEA)
        assert outcome.exit_code == 1 and f"the alias {name} is missing" in outcome.stderr
    assert list(indices_of(http, name)) == [index]
    path, body = re.search(r"PUT (\S+) (\{.*\})", outcome.stderr).groups()
    http.put(path, json=json.loads(body)).raise_for_status()
    assert Indexer(filled).add([TEA]).added == 1 and len(texts_in(filled)) == 4


def test_contents_are_those_of_one_moment(filled, name, http, monkeypatch):
    monkeypatch.setattr(queries, "PAGE", 1)
    before = texts_in(filled)
    with ServerStore(filled) as store, store.contents() as contents:
        entries = contents.entries()
        seen = {next(entries).text}
        Indexer(filled).add([TEA, MAP])
        Indexer(filled).delete(texts=before)
        assert seen | {entry.text for entry in entries} == before
    assert texts_in(filled) == {TEA, MAP}
    assert http.get(f"/{name}/_stats/search").json()["_all"]["total"]["search"]["open_contexts"] == 0


def test_an_interrupted_replace_of_a_tag_loses_nothing_and_a_second_run_completes_it(url, name, relay):
    Indexer(url).add([TEA], tags=["cafe"])

    def refuse_deletes(request):
        return (400, refusal(400, "refused")) if b'{"delete"' in request.body else relay.forward(request)

    relay.spoil("_bulk", refuse_deletes)
    with pytest.raises(StoreError, match="refused"):
        Indexer(f"{relay.url}/{name}").add([MAP], tags=["cafe"], replace=True)
    assert TEA in texts_in(url)
    Indexer(url).add([MAP], tags=["cafe"], replace=True)
    assert texts_in(url) == {MAP}


def test_a_merge_never_overwrites_a_later_one(url, name, relay):
    Indexer(url).add([TEA])

    def overtaken(request):
        stale = relay.forward(request)
        for _ in range(2):
            Indexer(url).add([TEA])
        return stale

    relay.spoil("_mget", overtaken, times=1)
    assert Indexer(f"{relay.url}/{name}").add([TEA]).added == 0
    assert [entry.rank for entry in Indexer(url).entries()] == [3]


def test_on_serverless_the_settings_that_it_refuses_are_left_out(name, relay, http):
    """The refusals are Serverless's own words, as its source has them. The rest is a real server's work."""
    kept_for_itself = {"number_of_shards", "number_of_replicas", "auto_expand_replicas", "queries.cache.enabled"}

    def serverless(request):
        if request.path == "/":
            return 200, {"version": {"number": "8.11.0", "build_flavor": "serverless", "lucene_version": "9.7.0"}}
        if "_forcemerge" in request.path:
            return 410, refusal(410, "api_not_available_exception")
        settings = json.loads(request.body).get("settings", {}) if request.method == "PUT" else {}
        if names := ",".join(f"index.{each}" for each in settings if each in kept_for_itself):
            reason = f"Settings [{names}] are not available when running in serverless mode"
            return 400, refusal(400, "illegal_argument_exception", reason)
        return relay.forward(request)

    relay.handle = serverless
    Indexer(f"{relay.url}/{name}").add([MAP])
    Indexer(f"{relay.url}/{name}").add([TEA], replace=True)
    with Retriever(f"{relay.url}/{name}", log_hits=True) as retriever:
        assert retriever.retrieve("お茶をください").substitute == TEA
    assert http.get(f"/{name}-hits/_count").json()["count"] == 1


def test_contents_say_so_when_the_corpus_is_replaced_under_them(filled, monkeypatch):
    monkeypatch.setattr(queries, "PAGE", 1)
    with ServerStore(filled) as store, pytest.raises(CorpusReplacedError), store.contents() as contents:
        entries = contents.entries()
        next(entries)
        Indexer(filled).add([TEA], replace=True)
        list(entries)


def test_a_new_index_is_filled_only_once_its_replicas_have_started(name, relay):
    Indexer(f"{relay.url}/{name}").add([TEA])
    (wait,) = relay.sent("wait_for_no_initializing_shards")
    assert relay.requests.index(wait) < relay.requests.index(relay.sent("_bulk")[0])
    assert relay.forward(wait)[0] == 200
