"""The work of one request is bounded, and leaves room for the others'."""

import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from iikae import Retriever
from iikae.language import load_language
from iikae.service import limits
from iikae.service.limits import Cost, steps
from tests.service.corpus import KEY, MAP, TICKET, engine_spec
from tests.service.process import Service, wait_for

LONG, MANY = "地図" * 2000, "あ。" * 2000
RUN_ON = "".join(f"{thing}をください" for thing in "水茶酒米肉魚卵塩箸皿傘紙鍵本花靴")  # With no marks to count.
LIBRE = {"source": "ja", "target": "en"}


@pytest.fixture
def batches(monkeypatch):
    """The texts of each call of the retriever."""
    seen, retrieve_many = [], Retriever.retrieve_many

    def recording(self, texts, *others):
        seen.append(texts)
        return retrieve_many(self, texts, *others)

    monkeypatch.setattr(Retriever, "retrieve_many", recording)
    return seen


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [
        ("/v1/retrieve", {"sentences": [LONG] * 100, "preset": "paper", "top": 1000}, 413),
        ("/v1/retrieve", {"sentences": [MAP * 20], "top": 1000}, 413),
        ("/v1/retrieve", {"sentences": [RUN_ON], "top": 1000}, 413),
        *((f"/v1/{route}", {"sentences": [MANY] * 340}, 413) for route in ("retrieve", "translate", "gaps", "tidy")),
        ("/v1/retrieve", dict.fromkeys(map(str, range(200_000)), 1), 413),
        ("/v1/entries", {"entries": [{"text": MANY}] * 300}, 413),
        ("/translate", {"q": [f"{number}{MANY}"[:4000] for number in range(340)], "source": "ja", "target": "en"}, 400),
        ("/translate", {"q": "a\n" * 500_000, "source": "ja", "target": "en"}, 400),
    ],
)
def test_too_much_is_refused_before_any_of_it_is_done(serve, phrases, tmp_path, batches, path, body, status):
    client = serve(phrases, api_key=KEY)
    (tmp_path / "down").touch()
    response = client.post(path, json=body)
    assert (response.status_code, "smaller batches" in response.json()["error"], batches) == (status, True, [])


@settings(derandomize=True, deadline=None, max_examples=50, database=None)
@given(st.lists(st.sampled_from(["", MAP, MAP * 9, LONG, LONG + "a"]), max_size=40), st.sampled_from([1, 5, 100]))
def test_steps_hold_every_text_once_and_in_order(texts, top):
    stretches = [texts[step] for step in steps(texts, load_language("ja"), Cost(top))]
    assert all(stretches)
    assert [text for stretch in stretches for text in stretch] == texts


def test_dear_searches_go_a_few_at_a_time_and_give_the_same_answers(client, batches):
    texts, method = [f"{number}枚の切符を買います。" for number in range(50)], {"search": "open", "measure": "dice3"}

    def results(sentences):
        return client.post("/v1/retrieve", json={"sentences": sentences, **method}).json()["results"]

    assert results(texts) == [results([text])[0] for text in texts]
    assert max(map(len, batches)) <= 16


def test_a_reply_that_outgrows_its_limit_ends_the_work(client, batches, monkeypatch):
    monkeypatch.setattr(limits, "MAX_REPLY_BYTES", 1000)
    assert client.post("/v1/retrieve", json={"sentences": [MAP] * 1000}).status_code == 413
    assert len(batches) == 1


@pytest.mark.parametrize("body", [{}, {"preset": "paper"}, {"search": "open"}, {"sentences": ["遅い"] * 600}])
def test_health_and_other_clients_are_answered_during_a_slow_look_up(client, monkeypatch, body):
    started, finish, retrieve_many = threading.Event(), threading.Event(), Retriever.retrieve_many

    def slow(self, texts, *others):
        if "遅い" in texts:
            started.set()
            assert finish.wait(30)
        return retrieve_many(self, texts, *others)

    monkeypatch.setattr(Retriever, "retrieve_many", slow)
    with ThreadPoolExecutor() as pool:
        under_way = pool.submit(client.post, "/v1/retrieve", json={"sentences": ["遅い"]} | body)
        assert started.wait(30)
        assert client.get("/health").status_code == 200
        for others in ([MAP], [MAP] * 600):
            assert client.post("/v1/retrieve", json=body | {"sentences": others}).status_code == 200
        assert not under_way.done()
        finish.set()
        assert under_way.result().status_code == 200


def test_what_is_stored_is_translated_while_a_stalled_engine_has_every_thread(serve, phrases):
    waiting, finish = [], threading.Event()

    def stalled(texts):
        waiting.append(texts)
        assert finish.wait(30)
        return ["I will buy a ticket."]

    client = serve(phrases, engine=stalled)
    with ThreadPoolExecutor(20) as pool:
        under_way = [pool.submit(client.post, "/v1/translate", json={"sentences": [TICKET]}) for _ in range(20)]
        wait_for(lambda: len(waiting) == 16)
        for path, body in (("/v1/translate", {"sentences": [MAP]}), ("/translate", LIBRE | {"q": MAP})):
            assert "Could I have a map?" in client.post(path, json=body).text
        assert not any(each.done() for each in under_way)
        finish.set()
        assert {each.result().status_code for each in under_way} == {200}


def test_a_client_that_leaves_ends_its_job(phrases, tmp_path):
    options = ("--store", phrases, "--engine", engine_spec(tmp_path), "--to", "en", "--access-log")
    with Service(*options) as service:
        (tmp_path / "stall").touch()
        with pytest.raises(httpx.ReadTimeout):
            service.client.post("/v1/translate", json={"sentences": [TICKET] * 1000}, timeout=1)
        (tmp_path / "stall").unlink()
        wait_for(lambda: "/v1/translate 499" in service.log)
