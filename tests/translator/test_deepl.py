"""DeepL's own client against a stand-in for the service, written from its documentation."""

import deepl
import pytest

from iikae.errors import EngineError, UsageError
from iikae.translator import Task, open_engine

KEY = "key-0123456789abcdef:fx"
TASK = Task("ja", "de")


@pytest.fixture(autouse=True)
def key(isolated, monkeypatch):
    monkeypatch.setenv("DEEPL_AUTH_KEY", KEY)
    monkeypatch.setattr(deepl.http_client._BackoffTimer, "BACKOFF_INITIAL", 0.001)


def service(request):
    if request.path.startswith("/v2/languages"):
        codes = ("EN-GB", "EN-US", "DE") if "target" in f"{request.path}{request.body}" else ("EN", "DE")
        return [{"language": code, "name": code} for code in codes]
    if int(request.headers["Content-Length"]) > 128 * 1024 or len(request.body["text"]) > 50:
        return 413, b"", {}
    return {"translations": [{"text": text.upper(), "billed_characters": len(text)} for text in request.body["text"]]}


def translations(server, texts, task=TASK, contexts=None):
    with open_engine(f"deepl:{server.url}") as engine:
        return [output.text for output in engine.ask(texts, task, contexts)]


@pytest.mark.parametrize(
    ("target", "sent"),
    [("de-at", "DE"), ("en", "EN-US"), ("en-gb", "EN-GB"), ("pt", "PT-PT"), ("zh-tw", "ZH-HANT"), ("no", "NB")],
)
def test_it_gets_its_documented_request(web, target, sent):
    server = web(service)
    assert translations(server, ["a", "b"], Task("ja-jp", target)) == ["A", "B"]
    (request,) = server.requests
    assert (request.path, request.headers["Authorization"]) == ("/v2/translate", f"DeepL-Auth-Key {KEY}")
    assert (request.body["source_lang"], request.body["target_lang"]) == ("JA", sent)


def test_pieces_go_with_their_input_and_whole_inputs_go_together(web):
    server = web(service)
    assert translations(server, ["a", "x", "b", "y"], contexts=["a b", "x", "a b", "y"]) == ["A", "X", "B", "Y"]
    sent = {request.body.get("context"): request.body["text"] for request in server.requests}
    assert sent == {"a b": ["a", "b"], None: ["x", "y"]}


def test_no_request_is_over_its_limits(web):
    server, texts = web(service), ["あ" * 3000] * 20 + ["a"] * 100
    assert translations(server, texts) == [text.upper() for text in texts]
    assert sum(len(request.body["text"]) for request in server.requests) == len(texts)


@pytest.mark.parametrize(("status", "message"), [(456, "quota"), (403, "DEEPL_AUTH_KEY")])
def test_a_spent_quota_or_a_wrong_key_stops_the_run_at_once(web, status, message):
    server = web(lambda request: (status, {"message": KEY}, {}))
    with pytest.raises(EngineError, match=message) as caught:
        translations(server, ["a", "b"])
    assert len(server.requests) == 1
    assert KEY not in str(caught.value)


def test_only_the_client_retries_a_server_error(web):
    server = web(lambda request: (503, b"", {}))
    with pytest.raises(EngineError, match="unavailable"):
        translations(server, ["a"])
    assert len(server.requests) == 2 * (1 + deepl.http_client.max_network_retries)  # The sentence, and a probe.


def test_a_rate_limit_that_outlasts_the_clients_retries_is_waited_out(web):
    server = web(lambda request: (429, b"", {}) if len(server.requests) < 10 else service(request))
    assert translations(server, ["a"]) == ["A"]


@pytest.mark.parametrize("reply", [{}, {"translations": [{"text": "", "billed_characters": 0}]}, {"translations": [1]}])
def test_a_bad_reply_costs_only_its_sentence(web, reply):
    server = web(lambda request: reply if "bad" in request.body["text"] else service(request))
    assert translations(server, ["a", "bad", "c"]) == ["A", None, "C"]


def test_it_names_its_pairs(web):
    with open_engine(f"deepl:{web(service).url}") as engine:
        assert engine.language_pairs() == [("en", "de"), ("de", "en"), ("de", "en-gb"), ("de", "en-us")]


def test_it_needs_a_key_and_no_url(monkeypatch):
    with open_engine("deepl:") as engine:
        assert engine.fingerprint() == "deepl:https://api-free.deepl.com"
    monkeypatch.delenv("DEEPL_AUTH_KEY")
    with pytest.raises(UsageError, match="DEEPL_AUTH_KEY"):
        open_engine("deepl:")
