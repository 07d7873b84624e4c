import logging
from base64 import b64encode

import pytest

from iikae import Retriever, UsageError
from iikae.service.gate import MAX_BODY_BYTES
from iikae.service.options import Options
from tests.service.corpus import KEY, MAP

QUERY = {"sentences": [MAP]}


def status(client, headers):
    return client.post("/v1/retrieve", json=QUERY, headers=headers).status_code


def test_only_loopback_goes_without_a_key():
    for host in ("127.0.0.1", "localhost", "::1"):
        assert Options("store", host).keys == ()
    for host in ("0.0.0.0", "::", "", "192.0.2.1", "localhost.example"):
        with pytest.raises(UsageError, match="IIKAE_API_KEY"):
            Options("store", host)


def test_the_host_header_is_checked(serve, phrases):
    client = serve(phrases, allowed_hosts=("MT.example",))
    for host in ("localhost", "127.0.0.1:8000", "[::1]:8000", "mt.example:443"):
        assert status(client, {"Host": host}) == 200
    for host in ("other.example", "localhost.other.example", "localhost@other.example", "192.0.2.1", ""):
        assert status(client, {"Host": host}) == 400
        assert client.get("/", headers={"Host": host}).status_code == 400
    exposed = serve(phrases, host="0.0.0.0", api_key=KEY)  # Only the application: nothing listens.
    assert [status(exposed, {"Host": host}) for host in ("192.0.2.1:8000", "other.example")] == [200, 400]


def test_pages_of_other_sites_are_refused_unless_named(serve, phrases):
    client = serve(phrases, allowed_origins=("https://app.example",))
    assert status(client, {"Origin": "http://localhost:8000"}) == 200
    for headers in ({"Origin": "https://other.example"}, {"Origin": "null"}, {"Sec-Fetch-Site": "cross-site"}):
        assert status(client, headers) == 403
    named = {"Origin": "https://app.example", "Sec-Fetch-Site": "cross-site"}
    response = client.post("/v1/retrieve", json=QUERY, headers=named)
    assert (response.status_code, response.headers["Access-Control-Allow-Origin"]) == (200, "https://app.example")
    assert client.options("/v1/retrieve", headers=named | {"Access-Control-Request-Method": "POST"}).status_code == 200


def test_without_a_key_nothing_can_be_written(client):
    for headers in ({}, {"Authorization": "Bearer "}, {"X-API-Key": "None"}):
        assert client.post("/v1/entries", json={"entries": [{"text": "雪です。"}]}, headers=headers).status_code == 403
        assert client.request("DELETE", "/v1/entries", json={"texts": [MAP]}, headers=headers).status_code == 403
        assert client.delete(f"/v1/entries/{'0' * 32}", headers=headers).status_code == 403


def test_with_a_key_every_route_that_shows_the_corpus_needs_it(serve, phrases):
    client = serve(phrases, api_key=KEY)
    del client.headers["Authorization"]
    open_to_all = set()
    for path, operations in client.get("/openapi.json").json()["paths"].items():
        for method in operations:
            response = client.request(method, path, json={"q": MAP, "source": "ja", "target": "en"})
            if response.is_success:
                open_to_all.add(path)
            else:
                assert "API key" in response.json()["error"]
    assert open_to_all == {"/health", "/languages"}
    basic = b64encode(f"weblate:{KEY}".encode()).decode()
    for headers in ({"Authorization": f"bearer {KEY}"}, {"X-API-Key": KEY}, {"Authorization": f"Basic {basic}"}):
        assert status(client, headers) == 200
    for headers in ({"Authorization": f"Bearer {KEY[:-1]}"}, {"Authorization": "Basic ="}, {"X-API-Key": ""}):
        assert status(client, headers) == 401


def test_an_oversized_body_is_refused_however_it_is_sent(live):
    body = b" " * (MAX_BODY_BYTES + 1)
    for path, kind in (("/v1/retrieve", "application/json"), ("/translate", "application/json")):
        for content in (body, iter([body])):
            response = live.client.post(path, content=content, headers={"Content-Type": kind})
            assert (response.status_code, "smaller batches" in response.json()["error"]) == (413, True)


def test_no_sentence_or_key_reaches_the_log_or_the_metrics(live):
    secret = "confidential"
    live.client.post("/v1/retrieve", json={"sentences": [secret], secret: 1})
    live.client.post("/v1/translate", json={"sentences": [secret]})
    live.client.post(f"/translate?q={secret}&source=ja&target=en&api_key={KEY}")
    live.client.get(f"/{secret}")
    live.client.get(f"/static/{secret}")
    assert live.client.get(f"/tmserver/ja/en/unit/{secret}").status_code == 200
    seen = live.client.get("/metrics").text + live.log
    assert "GET /tmserver/{source}/{target}/unit/{text} 200" in seen
    assert secret not in seen
    assert KEY not in seen


def test_an_unexpected_error_is_logged_without_its_message(client, monkeypatch, caplog):
    def broken(self, texts, *others):
        raise KeyError(texts)

    monkeypatch.setattr(Retriever, "retrieve_many", broken)
    with caplog.at_level(logging.ERROR):
        response = client.post("/v1/retrieve", json=QUERY)
    assert response.status_code == 500
    assert "KeyError" in caplog.text
    assert MAP not in caplog.text + response.text
