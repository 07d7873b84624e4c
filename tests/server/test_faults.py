"""A fault is an error that names its cause, never "no match"."""

import signal
import threading
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import pytest

from iikae import Indexer, Retriever
from iikae.errors import StoreError, StoreUnavailableError
from iikae.stores.server import ServerStore
from tests.server.relay import refusal
from tests.servers import drop_indices

INPUT, STORED = "窓を開けてください", "窓を開けてください。"
ROOMS = [f"{number}号室の鍵をください。" for number in range(1, 41)]


def substitute(store, preset="safe"):
    with Retriever(store, preset) as retriever:
        return retriever.retrieve(INPUT).substitute


def add(store, texts, replace=False):
    with Indexer(store) as indexer:
        return indexer.add(texts, replace=replace).added


@pytest.fixture
def own(stoppable_server):
    """A store on a server that the test may harm."""
    name = f"test-{uuid.uuid4().hex}"
    url = f"{stoppable_server.url}/{name}"
    add(url, [STORED])
    yield url
    stoppable_server.start()
    drop_indices(stoppable_server.url, name)


@contextmanager
def cluster_settings(server, settings):
    def put(values):
        httpx.put(
            f"{server.url}/_cluster/settings", json={"transient": values}, trust_env=False, timeout=60
        ).raise_for_status()

    put(settings)
    try:
        yield
    finally:
        put(dict.fromkeys(settings))


def test_a_crashed_server_is_an_error_until_it_is_back(own, stoppable_server, run, monkeypatch):
    monkeypatch.setenv("IIKAE_ES_TIMEOUT", "120")
    with Retriever(own) as retriever:
        assert retriever.retrieve(INPUT).substitute == STORED
        stoppable_server.kill()
        with pytest.raises(StoreUnavailableError, match="cannot be reached"):
            retriever.retrieve(INPUT)
        stoppable_server.launch()
        outcome = run("rewrite", "--store", own, input=INPUT)
        assert (outcome.exit_code, outcome.stdout) in [(1, ""), (0, STORED + "\n")]
        deadline, answers = time.monotonic() + 240, []
        while not answers and time.monotonic() < deadline:
            try:
                answers.append(retriever.retrieve(INPUT).substitute)
            except StoreUnavailableError:
                continue
        assert answers == [STORED]


def test_a_frozen_server_times_out(own, stoppable_server, monkeypatch):
    monkeypatch.setenv("IIKAE_ES_TIMEOUT", "1")
    stoppable_server.process.send_signal(signal.SIGSTOP)
    try:
        with pytest.raises(StoreUnavailableError, match="did not answer in time"):
            substitute(own)
    finally:
        stoppable_server.process.send_signal(signal.SIGCONT)


def test_back_pressure_fails_a_query_and_only_delays_an_import(own, stoppable_server):
    begun, pressed = threading.Event(), threading.Event()

    def wait_for_pressure(count):
        begun.set()
        pressed.wait(60)

    with ThreadPoolExecutor() as pool:
        importing = pool.submit(Indexer(own).add, ROOMS, progress=wait_for_pressure)
        assert begun.wait(60)
        with cluster_settings(stoppable_server, {"indices.breaker.total.limit": "1kb"}):
            pressed.set()
            for _ in range(2):  # Longer than a query would wait.
                with pytest.raises(StoreUnavailableError, match="overloaded"):
                    substitute(own)
            assert not importing.done()
    assert importing.result().added == len(ROOMS)


def test_a_full_disk_is_named_and_leaves_the_corpus_readable(own, stoppable_server, monkeypatch):
    monkeypatch.setenv("IIKAE_ES_TIMEOUT", "5")
    disk = "cluster.routing.allocation.disk"
    settings = {f"{disk}.watermark.{mark}": "9000tb" for mark in ("low", "high", "flood_stage")}
    settings |= {f"{disk}.threshold_enabled": True, "cluster.info.update.interval": "10s"}
    with cluster_settings(stoppable_server, settings):
        deadline = time.monotonic() + 60
        while "read_only_allow_delete" not in httpx.get(f"{own}/_settings", trust_env=False).text:
            assert time.monotonic() < deadline
            time.sleep(0.2)
        for replace in (False, True):
            with pytest.raises(StoreError, match=r"disk .* is full") as error:
                add(own, ROOMS, replace)
            assert not isinstance(error.value, StoreUnavailableError)
        assert substitute(own) == STORED


def test_spoiled_answers_are_retried_and_then_errors(filled, name, relay, impatient):
    def changed(change):
        def spoiled(request):
            status, answer = relay.forward(request)
            answer["responses"][-1] = {**answer["responses"][-1], "hits": {"hits": []}, **change}
            return status, answer

        return spoiled

    spoilers = [
        changed({"timed_out": True}),
        changed({"_shards": {"total": 2, "successful": 1}}),
        changed(refusal(429, "rejected_execution_exception")),
        lambda request: (503, "<h1>Service Unavailable</h1>"),
        lambda request: None,
    ]
    with ServerStore(f"{relay.url}/{name}") as store:
        for spoiled, preset in zip(spoilers, ["safe", "paper"] * 3, strict=False):
            relay.spoil("_msearch", spoiled, times=1)
            assert substitute(store, preset) == STORED
            relay.spoil("_msearch", spoiled)
            relay.requests.clear()
            with pytest.raises(StoreUnavailableError):
                substitute(store, preset)
            assert 1 <= len(relay.sent("_msearch")) <= 5
        for answer in ({"responses": []}, {}, {"responses": [{}]}, "<p>Please log in</p>"):
            relay.spoil("_msearch", lambda request, answer=answer: (200, answer))
            with pytest.raises(StoreError):
                substitute(store)


def test_only_the_bulk_items_that_failed_are_sent_again(filled, name, relay):
    def reject_all_but_ten(request):
        lines = request.body.splitlines(keepends=True)
        status, answer = relay.forward(request._replace(body=b"".join(lines[:20])))
        answer["items"] += [{"create": refusal(429, "rejected_execution_exception")}] * (len(lines) // 2 - 10)
        return status, answer

    relay.spoil("_bulk", reject_all_but_ten, times=2)
    assert add(f"{relay.url}/{name}", ROOMS) == 40
    assert [request.body.count(b"\n") // 2 for request in relay.sent("_bulk")] == [40, 30, 20]
    assert Indexer(filled).info().entries == 43


def test_one_refused_item_fails_an_import_and_a_second_run_completes_it(filled, name, relay):
    def refuse_the_last(request):
        status, answer = relay.forward(request._replace(body=b"".join(request.body.splitlines(keepends=True)[:-2])))
        answer["items"].append({"create": refusal(400, "document_parsing_exception", "no such field")})
        return status, answer

    relay.spoil("_bulk", refuse_the_last)
    for replace in (True, False):
        with pytest.raises(StoreError, match="no such field"):
            add(f"{relay.url}/{name}", ROOMS, replace)
        assert substitute(filled) == STORED
    assert add(filled, ROOMS) == 1
    assert Indexer(filled).info().entries == 43


@pytest.mark.parametrize("step", ["_aliases", "?timeout="])
def test_a_replace_survives_the_loss_of_an_answer(filled, name, relay, http, step):
    relay.spoil(step, lambda request: relay.forward(request) and None, times=1)
    assert add(f"{relay.url}/{name}", ROOMS, replace=True) == 40
    assert Indexer(filled).info().entries == 40
    assert len(http.get(f"/{name}*/_alias").json()) == 1


def test_a_large_batch_is_not_one_request_under_one_time_out(filled, name, relay):
    with Retriever(f"{relay.url}/{name}", "paper") as retriever:
        assert len(list(retriever.retrieve_many(f"{number}番の窓を開けてください" for number in range(250)))) == 250
    assert max(request.body.count(b"\n") // 2 for request in relay.sent("_msearch")) == 100
