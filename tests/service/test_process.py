import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psutil
import pytest

from iikae.stores import open_store
from iikae.stores.hits import open_hit_log
from tests.service.corpus import HESITANT_MAP, INPUTS, KEY, MAP, TICKET, engine_spec, fill
from tests.service.process import Service, wait_for

NEW_CONNECTION = {"Connection": "close"}


def retrieve(client, text=HESITANT_MAP):
    return client.post("/v1/retrieve", json={"sentences": [text]})


def test_it_listens_on_loopback_alone(live):
    listening = [each for each in psutil.Process(live.process.pid).net_connections() if each.status == "LISTEN"]
    assert {each.laddr.ip for each in listening} == {"127.0.0.1"}


def test_mistakes_stop_it_with_one_line(run, phrases, tmp_path, monkeypatch):
    monkeypatch.delenv("IIKAE_API_KEY", raising=False)
    # The port is taken, so that a mistake that slipped through could not start a service.
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for options, status, advice in [
            (["--host", "0.0.0.0"], 2, "IIKAE_API_KEY"),
            (["--store", tmp_path / "typo"], 1, "there is no store"),
            (["--engine", "babel"], 2, "does not name an engine"),
            (["--preset", "fast"], 2, "unknown preset"),
            (["--lang", "en"], 1, "holds ja sentences"),
            (["--allow-host", "*"], 2, "one host name"),
            (["--keys", tmp_path / "typo"], 1, "No such file"),
            ([], 1, "cannot listen"),
        ]:
            outcome = run("serve", "--store", phrases, "--port", taken.getsockname()[1], *options)
            assert (outcome.exit_code, advice in outcome.stderr, outcome.stderr.count("\n")) == (status, True, 1)


def test_clients_at_once_each_get_their_own_answer(live):
    expected = live.client.post("/v1/retrieve", json={"sentences": INPUTS}).json()["results"]
    with ThreadPoolExecutor(32) as pool:
        answers = list(pool.map(lambda text: retrieve(live.client, text).json()["results"][0], INPUTS * 25))
    assert answers == expected * 25


@pytest.mark.parametrize("workers", [1, 2])
def test_sigterm_finishes_the_requests_under_way(phrases, tmp_path, workers):
    options = ("--store", phrases, "--engine", engine_spec(tmp_path), "--to", "en", "--workers", workers)
    with Service(*options) as service, ThreadPoolExecutor() as pool:
        (tmp_path / "stall").touch()
        try:
            under_way = pool.submit(service.client.post, "/v1/translate", json={"sentences": [TICKET]})
            wait_for((tmp_path / "stalled").exists)
            for _ in range(20):  # A stalled engine holds up nothing else. Any worker may take each new connection.
                service.client.post("/v1/retrieve", json={"sentences": [MAP]}, headers=NEW_CONNECTION)
            assert 'iikae_verdicts_total{kind="accepted"} 20.0' in service.client.get("/metrics").text
            children = psutil.Process(service.process.pid).children(recursive=True)
            service.process.terminate()
            with pytest.raises(TimeoutError):
                under_way.result(1)
        finally:
            (tmp_path / "stall").unlink()
        assert under_way.result().json()["results"][0]["translation"] == "I will buy a ticket."
        assert service.process.wait(30) == 0
        assert "Traceback" not in service.log
        wait_for(lambda: all(map(has_ended, children)))


def test_any_worker_undoes_an_edit(tmp_path):
    with Service("--store", fill(str(tmp_path / "store")), "--workers", 2, key=KEY) as service:
        reply = service.client.post("/v1/entries", json={"entries": [{"text": "雪です。"}]})
        for _ in range(21):  # Undoing an undo does the edit again.
            reply = service.client.post("/v1/entries/undo", json={"undo": reply.json()["undo"]}, headers=NEW_CONNECTION)
            assert reply.status_code == 200
        assert retrieve(service.client, "雪です。").json()["results"][0]["matches"] == []


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_503_while_the_search_server_is_down(stoppable_server, serve):
    store = fill(f"{stoppable_server.url}/service-restart")
    client = serve(store)
    assert retrieve(client).status_code == 200
    stoppable_server.stop()
    started_meanwhile = serve(store)
    for each in (client, started_meanwhile):
        assert (retrieve(each).status_code, each.get("/health").status_code) == (503, 503)
    stoppable_server.start()
    for each in (client, started_meanwhile):
        assert retrieve(each).json()["results"][0]["substitute"] == MAP
        assert each.get("/health").status_code == 200


def test_hits_are_logged_when_asked_and_flushed_on_sigterm(store):
    with Service("--store", fill(store), "--log-hits") as service:
        retrieve(service.client)
    with open_store(store) as opened, closing(open_hit_log(opened)) as hits:
        assert [(hit["input"], hit["substitute"]) for hit in hits.read()] == [(HESITANT_MAP, MAP)]
