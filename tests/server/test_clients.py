"""Which client speaks, what it sends, and what becomes of credentials."""

import json
import ssl
import subprocess
from base64 import b64encode

import pytest

from iikae import Indexer, Retriever
from iikae.errors import StoreError, StoreUnavailableError, UsageError
from iikae.stores.server import ServerStore
from iikae.stores.server.address import parse_address
from tests.server.relay import Relay, refusal
from tests.servers import free_ports

SECRET = "not-a-real-secret"


def test_every_request_has_credentials_and_forbids_partial_results(relay, name, monkeypatch):
    monkeypatch.setenv("IIKAE_ES_API_KEY", SECRET)
    with ServerStore(f"{relay.url}/{name}") as store:
        indexer = Indexer(store)
        indexer.add(["傘を貸してください。"])
        indexer.add(["毛布をください。", "枕をください。"], tags=["hotel"])
        assert indexer.delete(texts=["枕をください。"]) == 1
        assert indexer.reindex() == 2
        assert indexer.info().tags == {"hotel": 1}
        for preset in ("safe", "paper"):
            assert Retriever(store, preset).retrieve("毛布をください").substitute == "毛布をください。"
    greeting, *requests = relay.requests
    assert greeting.path == "/" and greeting.headers["accept"] == "application/json"
    assert all(request.headers["authorization"] == f"ApiKey {SECRET}" for request in relay.requests)
    for request in requests:
        assert request.headers["user-agent"].startswith("elasticsearch-py/9")
    for request in relay.sent("_msearch"):
        headers = [json.loads(line) for line in request.body.splitlines()[::2]]
        assert headers and all(header == {"allow_partial_search_results": False} for header in headers)
    assert all("require_alias=true" in request.path for request in relay.sent("_bulk"))


@pytest.mark.parametrize(
    ("reply", "error", "words"),
    [
        ((429, refusal(429, "es_rejected_execution_exception")), StoreUnavailableError, "overloaded"),
        ((429, refusal(429, "cluster_block_exception", "blocked by: [TOO_MANY_REQUESTS/12/disk]")), StoreError, "disk"),
        ((403, refusal(403, "security_exception", "action is unauthorized")), StoreError, "unauthorized"),
        (None, StoreUnavailableError, "cannot be reached"),
    ],
)
def test_a_refusal_is_named(relay, reply, error, words, impatient):
    relay.spoil("_resolve", lambda request: reply)
    with pytest.raises(StoreError, match=words) as raised:
        ServerStore(f"{relay.url}/corpus").exists()
    assert isinstance(raised.value, StoreUnavailableError) == (error is StoreUnavailableError)


@pytest.mark.parametrize(
    ("action", "client"),
    [
        ("action [cluster:monitor/main] is unauthorized for API key id [k] of user [reader]", "elasticsearch-py"),
        ("no permissions for [cluster:monitor/main] and User [name=reader]", "opensearch-py"),
    ],
)
def test_a_user_who_may_not_ask_for_the_version_gets_the_right_client(filled, name, relay, action, client):
    relay.handle = lambda request: (
        (403, refusal(403, "security_exception", action)) if request.path == "/" else relay.forward(request)
    )
    assert Retriever(f"{relay.url}/{name}").retrieve("切符をなくしました").substitute == "切符をなくしました。"
    assert relay.requests[-1].headers["user-agent"].startswith(client)


def test_other_servers_are_named_for_what_they_are():
    with Relay() as relay:
        relay.handle = lambda request: (200, "<html>Welcome</html>")
        with pytest.raises(StoreError, match="does not answer as Elasticsearch"):
            ServerStore(f"{relay.url}/corpus").exists()
        relay.handle = lambda request: (200, {"version": {"number": "8.19.0", "lucene_version": "9.12.2"}})
        with pytest.raises(StoreError, match="needs version 9"):
            ServerStore(f"{relay.url}/corpus").exists()


def test_credentials_are_sent_and_never_printed(relay, name, run, monkeypatch):
    monkeypatch.setenv("IIKAE_ES_USERNAME", "reader")
    monkeypatch.setenv("IIKAE_ES_PASSWORD", SECRET)
    token = b64encode(f"reader:{SECRET}".encode()).decode()
    relay.spoil("_resolve", lambda request: (401, refusal(401, "security_exception", request.headers["authorization"])))
    refused = run("info", "--store", f"{relay.url}/{name}")
    assert refused.exit_code == 1 and "IIKAE_ES_PASSWORD" in refused.stderr
    assert [request.headers["authorization"] for request in relay.requests] == [f"Basic {token}"] * 2
    in_url = run("info", "--store", f"{relay.url}/{name}".replace("//", f"//reader:{SECRET}@"))
    assert in_url.exit_code == 2
    assert not any(secret in outcome.stderr for secret in (SECRET, token) for outcome in (refused, in_url))


def test_tls_is_verified_against_the_named_ca(search_server, name, tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=test"
    names = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run([*request.split(), *names], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with Relay(search_server.url, tls) as relay:
        with pytest.raises(StoreError, match="IIKAE_ES_CA_CERTS"):
            ServerStore(f"{relay.url}/{name}").exists()
        assert not relay.requests
        monkeypatch.setenv("IIKAE_ES_CA_CERTS", str(certificate))
        assert not ServerStore(f"{relay.url}/{name}").exists()
        assert relay.sent("_resolve")


def test_a_dead_node_in_the_list_is_passed_over(filled):
    with Retriever(filled.replace("//", f"//127.0.0.1:{free_ports(1)[0]},")) as retriever:
        assert all(retriever.retrieve("切符をなくしました").substitute for _ in range(4))


def test_addresses():
    assert parse_address("HTTPS://a,[::1]:9200/es/旅行.v2/")[1:] == (
        ["https://a:443/es", "https://[::1]:9200/es"],
        "旅行.v2",
    )
    for path in (
        "",
        "/",
        "/Travel",
        "/a*",
        "/a,b",
        "/_all",
        "/.hidden",
        "/-a",
        "/a b",
        "/a?b",
        "/a:b",
        "/" + "a" * 201,
    ):
        with pytest.raises(UsageError):
            parse_address(f"http://localhost:9200{path}")
    for url in ("ftp://localhost/a", "http://localhost:99999/a", "http:///a"):
        with pytest.raises(UsageError):
            parse_address(url)
