"""A scoped key cannot tell a store that holds other customers' entries from one that holds its own alone."""

import json
import random
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import quote

import pytest

from iikae import Entry, IikaeError, Indexer, Translation
from iikae.service.keys import Key, read_keys
from iikae.translator import EngineOptions
from tests.service.process import Service, wait_for

OURS, THEIRS = "customer=acme", "globex"
KEYS = (
    Key("acme", "acme-key", (OURS,), write=True),
    Key("acme-reader", "reader-key", (OURS,)),
    Key("globex", "globex-key", (THEIRS,), write=True),
)


def pair(english, german, *tags, **others):
    more = [Translation(text, code) for code, text in others.items()]
    return Entry(english, (Translation(german, "de"), *more), tags)


OWN = [
    pair("The gate is open.", "Das Tor ist offen.", OURS),
    pair("We sent 4 crates.", "Wir haben 4 Kisten geschickt.", OURS, "depot"),
    pair("I need a ladder.", "Ich brauche eine Leiter.", OURS),
    Entry("Where is the crane?", (), (OURS,)),
]
# Each would change one of the answers: as a rival, a whole match, a piece, a frame, a word or a language.
FOREIGN = [
    pair("The gate is open.", "Die Pforte steht offen.", THEIRS, fr="La porte est ouverte."),
    pair("Where is the crane?", "Wo ist der Kran?", THEIRS, "depot"),
    pair("The merger is off. Tell nobody.", "Die Fusion ist geplatzt. Sag es keinem.", THEIRS),
    pair("It costs 90 euros.", "Es kostet 90 Euro.", "customer=initech"),
    pair("I need a hammer.", "Ich brauche einen Hammer."),
    pair("hammer", "Hammer", THEIRS),
    pair("%(name)s left the board.", "%(name)s hat den Vorstand verlassen.", THEIRS),
]
TEXTS = [
    *(entry.text for entry in OWN + FOREIGN),
    *("um the gate is open", "We sent 7 crates.", "It costs 15 euros.", "Tell nobody.", "[X0X] left the board."),
    *("I need a rope. The merger is off.", "Das Tor ist offen.", "Wo ist der Kran?", "gate", "Fusion"),
]


def some_request(chance, undos):
    """For every route, by its name in the OpenAPI description: a URL and a body."""
    text, entry = chance.choice(TEXTS), chance.choice(OWN + FOREIGN)
    texts = chance.sample(TEXTS, 6)
    tags = {"tags": chance.choice([[], [], [], [], ["depot"], [THEIRS], ["customer=initech"], [OURS]])}
    source, target = chance.choice([("en", "de")] * 4 + [("de", "en"), ("en", "fr")])
    query = {"sentences": texts, "lang": source, **tags}
    to = {"to": chance.choice([target, None])}
    method = chance.choice([{}, {}, {"preset": "paper"}, {"search": "open"}])
    translation = {"text": (entry.translations or [("?",)])[0][0], "language": "de"}
    new = [{"text": each, "translations": [{"text": "Neu.", "language": "de"}], **tags} for each in texts]
    unit = f"/{source}/{target}/unit/{quote(text, safe='')}"
    plain = ("/health", "/metrics", "/v1/info", "/languages", "/tmserver/languages/", "/tmserver-fuzzy/languages/")
    return {
        **{f"get {path}": (path, None) for path in plain},
        "get /tmserver/{source}/{target}/unit/{text}": (f"/tmserver{unit}", None),
        "get /tmserver-fuzzy/{source}/{target}/unit/{text}": (f"/tmserver-fuzzy{unit}", None),
        "post /translate": ("/translate", {"q": text, "source": source, "target": target, **tags}),
        "post /v1/retrieve": ("/v1/retrieve", query | method | {"entries": True}),
        "post /v1/translate": ("/v1/translate", query | to | method),
        "post /v1/gaps": ("/v1/gaps", query | to),
        "post /v1/compare": ("/v1/compare", {"pairs": [{"input": text, "candidate": entry.text}]}),
        "post /v1/analyze": ("/v1/analyze", {"sentences": texts}),
        "post /v1/tidy": ("/v1/tidy", {"sentences": texts}),
        "post /v1/find": ("/v1/find", {"text": text[:6], **tags}),
        "post /v1/entries": ("/v1/entries", {"entries": new[: chance.choice([1, 2])]}),
        "post /v1/entries/undo": ("/v1/entries/undo", {"undo": chance.choice(undos[-2:])}),
        "post /v1/entries/{id}/prefer": (f"/v1/entries/{entry.id}/prefer", {"translation": translation}),
        "post /v1/entries/{id}/correct": (
            f"/v1/entries/{entry.id}/correct",
            {"translation": translation, "text": "Ja."},
        ),
        "post /v1/entries/{id}/remove": (f"/v1/entries/{entry.id}/remove", {}),
        "delete /v1/entries/{id}": (f"/v1/entries/{entry.id}", None),
        "delete /v1/entries": ("/v1/entries", chance.choice([{"texts": [text]}, {"ids": [entry.id]}, {}, tags])),
    }


@pytest.fixture
def chat_server():
    """Records each prompt, with the stored pairs that came as its examples."""
    prompts = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            prompts.append(json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"])
            reply = json.dumps({"choices": [{"message": {"content": "Das ist ein Satz."}}]}).encode()
            self.send_response(200)
            self.send_header("Content-Length", str(len(reply)))
            self.end_headers()
            self.wfile.write(reply)

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", prompts
        server.shutdown()


def made(store, *imports):
    with Indexer(store, ["en", "de"], workers=1) as indexer:
        for entries in imports:
            indexer.add(entries)
    return str(store)


def stored(store):
    with Indexer(store) as indexer:
        return list(indexer.entries())


def as_key(secret):
    return {"Authorization": f"Bearer {secret}"}


def without_times(value, store):
    if isinstance(value, dict):
        return {name: without_times(own, store) for name, own in value.items() if name not in ("undo", "provenance")}
    if isinstance(value, list):
        return [without_times(each, store) for each in value]
    return value.replace(store, "STORE") if isinstance(value, str) else value


def transcript(client, store, seed, secret, undo_of_theirs):
    chance, undos, seen = random.Random(seed), [undo_of_theirs], []
    routes = [f"{method} {path}" for path, own in client.get("/openapi.json").json()["paths"].items() for method in own]
    assert set(routes) == set(some_request(chance, undos)), "every route must be tried"
    reads = [route for route in routes if "entries" not in route]
    for route in reads * 4 + chance.sample(routes * 3, 3 * len(routes)):
        url, body = some_request(chance, undos)[route]
        filters = chance.choice([{}] * 6 + [{"tags": "depot"}, {"tags": THEIRS}])
        response = client.request(route.split()[0], url, json=body, params=filters, headers=as_key(secret))
        assert response.status_code < 500, response.text
        reply = response.text[:6] if response.text.startswith("#") else response.json()
        undos += [reply["undo"]] if isinstance(reply, dict) and reply.get("undo") else []
        seen.append((route, url, body and body | {"undo": None}, response.status_code, without_times(reply, store)))
    return seen


@pytest.mark.parametrize(("scope", "engine"), [("key", "openai"), ("key", "ebmt"), ("service", None)])
def test_other_scopes_leave_no_trace_on_any_route_and_are_left_as_they_were(
    serve, store, tmp_path, chat_server, scope, engine
):
    url, prompts = chat_server
    worlds = []
    for location in (made(store, OWN, FOREIGN), made(tmp_path / "alone", OWN)):
        options = {"engine": engine and f"ebmt:{location}", "targets": ()}
        if engine == "openai":
            options |= {"engine": f"openai:{url}", "engine_options": EngineOptions(examples=3, store=location)}
        options |= (
            {"keys": KEYS} if scope == "key" else {"keys": (Key("all", "acme-key", write=True),), "tags": (OURS,)}
        )
        client = serve(location, **options)
        theirs = client.post("/v1/entries", json={"entries": [{"text": "Hush."}]}, headers=as_key("globex-key")).json()
        outside = [entry for entry in stored(location) if OURS not in entry.tags]
        prompts.clear()
        seen = transcript(client, location, f"{scope} {engine}", "acme-key", theirs.get("undo", ""))
        worlds.append((seen, sorted(map(repr, prompts)), client.get("/languages").json()))
        assert [entry for entry in stored(location) if OURS not in entry.tags] == outside
        assert scope == "service" or not [entry for entry in stored(location) if {OURS, THEIRS} <= set(entry.tags)]
    for among_others, alone in zip(worlds[0][0], worlds[1][0], strict=True):
        assert repr(among_others) == repr(alone)
    assert worlds[0][1:] == worlds[1][1:]
    assert engine != "openai" or "Das Tor ist offen." in repr(worlds[0][1]), "examples were sent"
    assert "Das Tor ist offen." in repr([reply for *_, reply in worlds[0][0]])


def test_a_key_that_may_not_write_changes_nothing(serve, tmp_path):
    store = made(tmp_path / "store", OWN, FOREIGN)
    before = stored(store)
    seen = transcript(serve(store, keys=KEYS, engine=None, targets=()), store, 0, "reader-key", "")
    assert {status for route, _, _, status, _ in seen if "entries" in route} == {403}
    assert stored(store) == before


def test_the_hit_log_keeps_customers_apart(serve, store):
    client = serve(made(store, OWN, FOREIGN), "operator-key", KEYS, engine=None, targets=("de",), log_hits=True)

    def gaps(secret):
        return {gap["text"] for gap in client.post("/v1/gaps", json={}, headers=as_key(secret)).json()["results"]}

    body = {"sentences": ["The vault is empty."], "tags": [OURS]}
    assert client.post("/v1/translate", json=body, headers=as_key("globex-key")).status_code == 403
    client.post("/v1/translate", json={"sentences": ["The roof leaks."]}, headers=as_key("globex-key"))
    client.post("/v1/retrieve", json={"sentences": ["The bell is loud."]}, headers=as_key("acme-key"))
    client.post("/v1/retrieve", json={"sentences": ["It is off the record."], "log": False}, headers=as_key("acme-key"))
    wait_for(lambda: gaps("operator-key") == {"The roof leaks.", "The bell is loud."})
    assert (gaps("acme-key"), gaps("globex-key")) == ({"The bell is loud."}, {"The roof leaks."})


def test_tags_filter_every_protocol_and_a_filter_that_cannot_be_honoured_is_an_error(serve, tmp_path):
    client = serve(made(tmp_path / "store", OWN, FOREIGN), engine=None, targets=())
    gate = {"q": "The gate is open.", "source": "en", "target": "de"}
    for tag, german in ((OURS, "Das Tor ist offen."), (THEIRS, "Die Pforte steht offen.")):
        for base in ("/tmserver", "/tmserver-fuzzy"):
            units = client.get(f"{base}/en/de/unit/{gate['q']}", params={"tags": tag}).json()
            assert [unit["target"] for unit in units if unit["source"] == gate["q"]] == [german]
        for sent in (
            {"json": gate | {"tags": [tag]}},
            {"data": gate | {"tags": tag}},
            {"params": gate | {"tags": tag}},
        ):
            assert client.post("/translate", **sent).json() == {"translatedText": german}
        [result] = client.post("/v1/retrieve", json={"sentences": [gate["q"]]}, params={"tags": tag}).json()["results"]
        assert result["matches"][0]["metadata"]["tags"] == [tag]
    assert client.post("/v1/retrieve?tag=depot", json={"sentences": []}).status_code == 422
    assert client.get("/tmserver/en/de/unit/gate?tag=depot").status_code == 422
    assert client.get("/metrics?tags=depot").status_code == 422
    assert client.post("/translate", json=gate | {"tag": "depot"}).status_code == 400


def test_the_command_takes_a_file_of_keys_beside_the_variable_and_a_tag(tmp_path):
    keys = tmp_path / "keys.toml"
    keys.write_text(f'[acme]\r\nkey = "acme-key"\r\ntags = ["{OURS}"]\r\n', "utf-8-sig")
    store = made(tmp_path / "store", OWN, FOREIGN)
    with Service("--store", store, "--keys", keys, "--tag", "depot", key="operator-key") as service:
        ours, all = (service.client.get("/v1/info", headers=as_key(key)).json() for key in ("acme-key", "operator-key"))
    assert (ours["entries"], ours["scope"], ours["write"]) == (1, [OURS, "depot"], False)
    assert (all["entries"], all["scope"], all["write"]) == (2, ["depot"], True)


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        ('[a]\nkey = "secret"\ntag = ["x"]', "a.tags: Field required"),
        ('[a]\nkey = "secret"\ntags = "x"', "a.tags: Input should be a valid list"),
        ('[a]\nkey = "secret"\ntags = []\nwrite = "no"', "a.write"),
        ('[a]\nkey = "a secret"\ntags = []', "without spaces"),
        ("[a]\nkey = secret", "not TOML"),
        ("# Nothing yet", "holds no key"),
    ],
)
def test_a_mistake_in_the_file_of_keys_is_named_without_the_key(tmp_path, content, advice):
    (tmp_path / "keys.toml").write_text(content)
    with pytest.raises(IikaeError, match=advice) as refused:
        read_keys(tmp_path / "keys.toml")
    assert "secret" not in str(refused.value).replace(str(tmp_path), "")
