import json
import shutil

import pytest

from iikae import Entry, Indexer, Translation
from tests.service.corpus import HESITANT_MAP, HESITANT_TICKET, INPUTS, KEY, MAP, NO_TICKET, TICKET, engine_spec, fill

SENSES = {"Öffnen": "menu", "Geöffnet": "status"}


def results(client, route, **body):
    response = client.post(f"/v1/{route}", json=body)
    assert response.status_code == 200, response.text
    return response.json()["results"]


def printed(outcome):
    assert outcome.exit_code == 0, outcome.stderr
    return [json.loads(line) for line in outcome.stdout.splitlines()]


def substitute(client, text, **body):
    return results(client, "retrieve", sentences=[text], **body)[0]["substitute"]


def test_answers_are_the_clis(serve, store, run, tmp_path):
    client = serve(fill(store))
    for body, options in [
        ({}, []),
        ({"preset": "paper", "top": 2}, ["--preset", "paper", "--top", 2]),
        ({"tags": ["station"]}, ["--tag", "station"]),
        ({"search": "open", "measure": "set"}, ["--search", "open", "--measure", "set"]),
    ]:
        expected = printed(run("retrieve", "--store", store, "--json", *options, *INPUTS))
        assert any(result["matches"] for result in expected)
        assert results(client, "retrieve", sentences=INPUTS, **body) == expected
        assert [results(client, "retrieve", sentences=[text], **body)[0] for text in INPUTS] == expected

    engine = ["--engine", engine_spec(tmp_path), "--to", "en"]
    texts = [*INPUTS, HESITANT_TICKET]
    for body, options in [({}, []), ({"pre_edit": False}, ["--no-pre-edit"]), ({"tags": ["desk"]}, ["--tag", "desk"])]:
        expected = printed(run("translate", "--store", store, "--json", *engine, *options, *texts))
        assert results(client, "translate", sentences=texts, **body) == expected

    assert results(client, "analyze", sentences=INPUTS) == printed(run("analyze", "--json", *INPUTS))
    assert results(client, "tidy", sentences=INPUTS) == printed(run("tidy", "--json", *INPUTS))
    for preset in ("safe", "paper"):
        expected = printed(run("compare", NO_TICKET, TICKET, "--json", "--preset", preset))
        assert results(client, "compare", pairs=[{"input": NO_TICKET, "candidate": TICKET}], preset=preset) == expected


def test_the_store_goes_first_and_the_engine_gets_the_rest(client):
    stored, substituted, mixed = results(client, "translate", sentences=[HESITANT_MAP, HESITANT_TICKET, MAP + TICKET])
    assert (stored["route"], stored["translation"]) == ("stored", "Could I have a map?")
    assert (substituted["source"], substituted["translation"]) == (TICKET, "I will buy a ticket.")
    assert (mixed["route"], mixed["translation"]) == ("mixed", "Could I have a map? I will buy a ticket.")
    assert results(client, "translate", sentences=[MAP], engine_first=True)[0]["translation"] == "A map, please."
    [alone] = results(client, "translate", sentences=[MAP + TICKET], use_engine=False)
    assert [part["translation"] for part in alone["parts"]] == ["Could I have a map?", None]


def test_sides_contexts_and_slots(serve, store):
    with Indexer(store, ["en", "de"], workers=1) as indexer:
        senses = [Entry("Open", (Translation(text, "de"),), context=use) for text, use in SENSES.items()]
        indexer.add([*senses, Entry("We sent 4 crates.", (Translation("Wir haben 4 Kisten geschickt.", "de"),))])
    client = serve(store, engine="python:tests.service.engine:shout", targets=())
    assert client.get("/v1/info").json()["directions"] == [{"from": "en", "to": "de"}, {"from": "de", "to": "en"}]
    for text, use in SENSES.items():
        assert results(client, "translate", sentences=["Open"], context=use)[0]["translation"] == text
    [adapted, direct] = results(client, "translate", sentences=["We sent 7 crates.", "It is snowing."])
    assert (adapted["route"], adapted["translation"]) == ("adapted", "Wir haben 7 Kisten geschickt.")
    assert direct["translation"] == "IT IS SNOWING."
    assert results(client, "retrieve", sentences=["We sent 7 crates."])[0]["slots"] == [{"input": "7", "stored": "4"}]
    assert substitute(client, "We sent 7 crates.", slots=False) is None
    # A function is not told the languages, so it is kept to the first side.
    back = results(client, "translate", sentences=["Geöffnet", "Es schneit."], lang="de-DE")
    assert [each["translation"] for each in back] == ["Open", None]
    one_way = serve(store, engine=None, targets=("de",))
    assert one_way.get("/v1/info").json()["directions"] == [{"from": "en", "to": "de"}]
    assert one_way.post("/v1/translate", json={"sentences": ["Geöffnet"], "lang": "de"}).status_code == 422


def test_find_and_gaps(client):
    found = client.post("/v1/find", json={"text": "i will", "limit": 1}).json()
    [hit] = found["results"][0]["hits"]
    assert (hit["text"][hit["start"] : hit["end"]], found["more"]) == ("I will", True)
    gaps = results(client, "gaps", sentences=[MAP, "雪です。", "窓を閉めます。", "えーと、窓を閉めます"])
    assert [(gap["text"], gap["count"]) for gap in gaps] == [("窓を閉めます。", 2), ("雪です。", 1)]
    assert gaps[0]["nearest"]["translation"] == "I will open the window."


def test_the_services_preset_is_the_default(serve, phrases):
    client = serve(phrases, preset="paper")
    assert substitute(client, NO_TICKET) == TICKET
    assert substitute(client, NO_TICKET, preset="safe") is None


def test_entries_are_added_and_deleted(serve, store):
    client = serve(fill(store), api_key=KEY)
    new = {"text": " 鍵をなくしました。", "translations": [{"text": "I lost my key.", "language": "EN"}], "tags": ["a"]}
    added = client.post(
        "/v1/entries", json={"entries": [new, {"text": " "}, {"text": "雪です。"}], "tags": ["b"]}
    ).json()
    assert (added["added"], added["ids"][1], [each["index"] for each in added["skipped"]]) == (2, None, [1])
    match = results(client, "retrieve", sentences=["鍵をなくしました"], tags=["a", "b"])[0]["matches"][0]
    assert (match["id"], match["translations"]) == (added["ids"][0], [{"text": "I lost my key.", "language": "en"}])
    assert client.post("/v1/entries", json={"entries": [new], "tags": ["b"]}).json()["present"] == 1

    assert client.delete(f"/v1/entries/{match['id']}").json() == {"deleted": 1}
    assert client.delete(f"/v1/entries/{match['id']}").status_code == 404
    assert substitute(client, "鍵をなくしました") is None
    for vague in ({}, {"tags": []}, {"ids": [], "tags": ["station"]}, {"texts": [], "tags": ["station"]}):
        assert client.request("DELETE", "/v1/entries", json=vague).status_code == 422
    assert client.request("DELETE", "/v1/entries", json={"tags": ["station"]}).json() == {"deleted": 2}
    assert client.request("DELETE", "/v1/entries", json={"texts": ["雪です。"]}).json() == {"deleted": 1}
    assert client.get("/v1/info").json()["entries"] == 4


def test_each_edit_takes_effect_at_once_and_can_be_undone(serve, store):
    client, history = serve(fill(store), api_key=KEY, engine=None, targets=()), []

    def translations():
        return [results(client, "translate", sentences=[MAP], to=to)[0]["translation"] for to in ("en", "zh-tw")]

    def edit(path, **body):
        before = translations()
        response = client.post(f"/v1/entries{path}", json=body)
        assert response.status_code == 200, response.text
        history.append((response.json()["undo"], before))
        return response.json()

    old, new = ({"text": text, "language": "en"} for text in ("Could I have a map?", "One map, please."))
    [match] = results(client, "retrieve", sentences=[MAP], entries=True, top=1)[0]["matches"]
    [added] = edit("", entries=[{"text": MAP, "translations": [new]}])["ids"]
    assert translations() == [new["text"], "請給我地圖。"]
    edit(f"/{match['id']}/prefer", translation=old)
    assert translations() == [old["text"], "請給我地圖。"]
    edit(f"/{match['entries'][0]['id']}/remove", translation=old)
    assert translations() == [new["text"], "請給我地圖。"]
    edit(f"/{added}/correct", translation=new, text="The map, please.")
    assert translations() == ["The map, please.", "請給我地圖。"]
    assert client.post(f"/v1/entries/{added}/remove", json={}).status_code == 404
    assert client.post("/v1/entries/undo", json={"undo": history[0][0]}).status_code == 422
    assert client.post("/v1/entries/undo", json={"undo": "A" + history[-1][0][1:]}).status_code == 422
    for undo, before in reversed(history):
        assert client.post("/v1/entries/undo", json={"undo": undo}).status_code == 200
        assert translations() == before


def test_lang_lets_the_first_write_make_the_store(serve, store):
    client = serve(store, api_key=KEY, lang="en", engine=f"ebmt:{store}", targets=("es",))
    assert client.get("/health").status_code == 503
    entry = {"text": "The lift is broken.", "translations": [{"text": "El ascensor no va.", "language": "es"}]}
    assert client.post("/v1/entries", json={"entries": [entry]}).json()["added"] == 1
    assert results(client, "translate", sentences=["the lift is broken"])[0]["translation"] == "El ascensor no va."
    assert client.get("/health").json() == {"status": "ok"}
    assert substitute(client, "the lift is broken") == "The lift is broken."


def test_a_replaced_corpus_is_seen_at_once(serve, store):
    client = serve(fill(store))
    assert substitute(client, HESITANT_MAP) == MAP
    with Indexer(store, "en", workers=1) as indexer:
        indexer.add(["The lift is broken."], replace=True, force=True)
    assert substitute(client, "the lift is broken") == "The lift is broken."
    assert substitute(client, HESITANT_MAP) is None


def test_a_lost_store_gives_503_until_it_is_back(serve, tmp_path):
    store = fill(str(tmp_path / "lost"))
    client = serve(store, api_key=KEY)
    shutil.rmtree(store)
    for response in (
        client.post("/v1/retrieve", json={"sentences": [MAP]}),
        client.post("/v1/translate", json={"sentences": [MAP]}),
        client.post("/v1/entries", json={"entries": [{"text": MAP}]}),
        client.post("/translate", json={"q": MAP, "source": "ja", "target": "en"}),
        client.get(f"/tmserver/ja/en/unit/{MAP}"),
    ):
        assert (response.status_code, store in response.json()["error"]) == (503, True)
    for public in (client.get("/health"), client.get("/languages")):
        assert (public.status_code, store in public.text) == (503, False)
    assert "iikae_store_up 0.0" in client.get("/metrics").text
    fill(store)
    assert substitute(client, HESITANT_MAP) == MAP
    assert "iikae_store_up 1.0" in client.get("/metrics").text


def test_an_engine_that_is_down_gives_503_for_what_the_store_cannot_answer(client, tmp_path):
    (tmp_path / "down").touch()
    for response in (
        client.post("/v1/translate", json={"sentences": [TICKET]}),
        client.post("/translate", json={"q": [MAP, TICKET], "source": "ja", "target": "en"}),
    ):
        assert (response.status_code, "out of order" in response.json()["error"]) == (503, True)
    stored, failed = results(client, "translate", sentences=[MAP, TICKET])
    assert (stored["translation"], failed["failed"]) == ("Could I have a map?", True)
    (tmp_path / "down").unlink()
    assert results(client, "translate", sentences=[TICKET])[0]["translation"] == "I will buy a ticket."


def test_without_an_engine_the_store_translates(serve, phrases):
    found = results(serve(phrases, engine=None), "translate", sentences=[HESITANT_MAP, "雪です。"])
    assert [each["translation"] for each in found] == ["Could I have a map?", None]


BAD_REQUESTS = [
    ("retrieve", b"{", 400, "Invalid JSON"),
    ("retrieve", b"", 400, "Invalid JSON"),
    ("retrieve", '{"sentences": ["地図"]}'.encode("cp932"), 400, "Invalid JSON"),
    ("retrieve", b'{"sentences": ["\\ud800"]}', 400, "Invalid JSON"),
    ("retrieve", b"[" * 5000, 400, "Invalid JSON"),
    ("retrieve", {}, 422, "sentences: Field required"),
    ("retrieve", {"sentences": MAP}, 422, "sentences"),
    ("retrieve", {"sentences": [MAP], "top": 0}, 422, "top"),
    ("retrieve", {"sentences": [MAP], "tag": "desk"}, 422, "tag: Extra"),
    ("retrieve", {"sentences": [MAP], "tags": [" "]}, 422, "a tag is"),
    ("retrieve", {"sentences": [MAP], "preset": "fast"}, 422, "'safe' or 'paper'"),
    ("retrieve", {"sentences": ["a"] * 5001}, 413, "at most 5000"),
    ("retrieve", {"sentences": ["a"] * 500, "top": 1000}, 413, "smaller batches"),
    ("retrieve", {"sentences": [MAP * 200], "top": 1000}, 413, "smaller batches"),
    ("retrieve", {"sentences": [MAP], "lang": "de"}, 422, "in ja, not in de"),
    ("gaps", {}, 422, "--log-hits"),
    ("translate", {"sentences": [MAP], "engine": "command:true"}, 422, "engine: Extra"),
    ("translate", {"sentences": [MAP], "to": "fr"}, 422, "into en, not into fr"),
    ("compare", {"pairs": [{"input": "a", "candidate": "b"}], "lang": "?"}, 422, "language"),
]


def test_a_bad_request_is_told_what_is_wrong(client):
    for route, body, status, advice in BAD_REQUESTS:
        response = client.post(f"/v1/{route}", content=body if isinstance(body, bytes) else json.dumps(body))
        assert (response.status_code, advice in response.json()["error"]) == (status, True), response.text


@pytest.mark.parametrize("content_type", ["application/json", "application/x-www-form-urlencoded"])
def test_json_is_read_as_curl_and_powershell_send_it(client, content_type):
    body = json.dumps({"sentences": [HESITANT_MAP]}, ensure_ascii=False).encode("utf-8-sig")
    response = client.post("/v1/retrieve", content=body, headers={"Content-Type": content_type})
    assert response.json()["results"][0]["substitute"] == MAP


def test_metrics_count_requests_and_verdicts(client):
    results(client, "retrieve", sentences=[MAP, HESITANT_MAP, "象"])
    results(client, "translate", sentences=[HESITANT_MAP])
    client.get("/象")
    lines = client.get("/metrics").text.splitlines()
    assert 'iikae_request_seconds_count{route="/v1/retrieve",status="200"} 1.0' in lines
    assert 'iikae_request_seconds_count{route="other",status="404"} 1.0' in lines
    assert 'iikae_verdicts_total{kind="accepted"} 2.0' in lines
    assert 'iikae_translations_total{route="stored"} 1.0' in lines
