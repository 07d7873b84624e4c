"""The log of hits, and the Kibana objects against the real indices. No Kibana runs here."""

import json
import re
import threading
import time
from email import message_from_bytes

import pytest

from iikae import Entry, Indexer, PreEditor, Retriever, Translation
from iikae.stores import hits
from iikae.stores.server import ServerStore
from tests.server.lens import kql, panel_rows
from tests.server.relay import Relay, refusal

INPUTS = ["切符をなくしました", "窓を開けないでください", "象が好きです", "壊れた\ud800文字"]


def walk(value):
    """Every dictionary, those in JSON strings included."""
    if isinstance(value, dict):
        yield value
        for key, item in value.items():
            yield from walk(json.loads(item) if key.endswith("JSON") else item)
    elif isinstance(value, list):
        for item in value:
            yield from walk(item)


@pytest.fixture
def objects(run):
    return lambda url: [json.loads(line) for line in run("kibana", "-", "--store", url).stdout.splitlines()]


def test_the_objects_fit_the_real_indices(filled, name, http, objects):
    with Retriever(filled, log_hits=True) as retriever:
        list(retriever.retrieve_many(INPUTS))
    saved = objects(filled)
    titles = {each["id"]: each["attributes"]["title"] for each in saved if each["type"] == "index-pattern"}
    fields = {view: http.get(f"/{title}/_field_caps?fields=*").json()["fields"] for view, title in titles.items()}
    found = {}
    for each in saved:
        parts = list(walk(each["attributes"]))
        view = next((ref["id"] for ref in each["references"] if ref["type"] == "index-pattern"), each["id"])
        grouped = {part["sourceField"] for part in parts if "sourceField" in part} - {"___records___"}
        queries = [kql(part["query"]) for part in parts if part.get("language") == "kuery"]
        attributes = each["attributes"]
        named = {*attributes.get("columns", ()), *(field for field, _ in attributes.get("sort", ()))}
        named |= {attributes["timeFieldName"]} if "timeFieldName" in attributes else set()
        assert named.union(grouped, *(used for _, used in queries)) <= fields[view].keys()
        assert all(kind["aggregatable"] for field in grouped for kind in fields[view][field].values())
        if each["type"] == "search":
            answer = http.post(f"/{titles[view]}/_search", json={"query": queries[0][0]}).json()
            found[each["id"].removeprefix(f"iikae-{name}-")] = [hit["_source"] for hit in answer["hits"]["hits"]]
    assert len(found.pop("sentences")) == 3
    inputs = {search: [document["input"] for document in documents] for search, documents in found.items()}
    assert inputs == {"substitutions": INPUTS[:1], "refusals": INPUTS[1:2], "no-match": INPUTS[2:3]}
    logged = found["substitutions"][0]
    assert logged["substitute"] == "切符をなくしました。" and logged["latency_ms"] > 0
    assert logged.keys() <= fields[f"iikae-{name}-hits"].keys()
    assert http.get(f"/{name}-hits/_count").json()["count"] == len(INPUTS)


def test_each_panel_shows_what_was_translated(url, name, http, objects):
    stored, mixed, new = "Where is the lift?", "Where is the lift? My knee hurts.", "Owls hunt at dusk."
    Indexer(url, "en").add([Entry(stored, (Translation("Wo ist der Aufzug?", "de"),))])
    with PreEditor(lambda texts: ["Ein Satz."] * len(texts), url, to="de", log_hits=True) as editor:
        editor.translate_batch([stored, stored, stored, new, new, mixed])
    with Retriever(url, log_hits=True) as retriever:  # A query that is no translation has no route.
        refusal_kind = retriever.retrieve("Where is the lift not?").kind
    tables = panel_rows(http, f"{name}-hits", objects(url)[-1])
    assert tables.pop("routes") == [("stored", 3), ("direct", 2), ("mixed", 1)]
    assert tables.pop("spared") == [(3 * len(stored) + 2 * len(new) + len(mixed), 4 * len(stored))]
    assert tables.pop("rate") == [(True, 4), (False, 3)]
    assert tables.pop("reasons") == [("no match", 2), (refusal_kind, 1)]
    assert tables == {"unmatched": [(new, 2), ("Where is the lift not?", 1)]}


def test_every_reference_resolves(objects):
    saved = objects("http://localhost:9200/travel")
    known = {(each["type"], each["id"]) for each in saved}
    assert len(known) == len(saved) == 7 and "STORE" not in json.dumps(saved)
    for each in saved:
        names = {reference["name"] for reference in each["references"]}
        for part in walk(each):
            assert all((reference["type"], reference["id"]) in known for reference in part.get("references", ()))
            if "indexRefName" in part:
                assert part["indexRefName"] in names
            if "panelRefName" in part:
                assert f"{part['panelIndex']}:{part['panelRefName']}" in names
            if part.get("type") == "lens" and "panelIndex" in part:
                state = part["embeddableConfig"]["attributes"]["state"]
                ((layer, source),) = state["datasourceStates"]["formBased"]["layers"].items()
                assert f"{part['panelIndex']}:indexpattern-datasource-layer-{layer}" in names
                named = re.findall(
                    r'(?:Accessor|columnId|accessors)": (\[.*?\]|"\w+")', json.dumps(state["visualization"])
                )
                drawn = re.findall(r"\w+", " ".join(named))
                assert sorted(drawn) == sorted(source["columns"]) == sorted(source["columnOrder"])


def test_the_import_request_and_its_failures(filled, name, http, run, objects, monkeypatch):
    monkeypatch.setenv("IIKAE_ES_API_KEY", "made-up")
    with Relay() as kibana:
        kibana.handle = lambda request: (200, {"success": True, "successCount": 7})
        assert run("kibana", kibana.url, "--store", f"{filled}-typo").exit_code == 1
        assert not kibana.requests
        outcome = run("kibana", f"{kibana.url}/s/team/app/home#/", "--store", filled)
        assert outcome.stdout == f"{kibana.url}/s/team/app/dashboards#/view/iikae-{name}-dashboard\n"
        ((method, path, headers, body),) = kibana.requests
        assert (method, path) == ("POST", "/s/team/api/saved_objects/_import?overwrite=true")
        assert (headers["kbn-xsrf"], headers["authorization"]) == ("true", "ApiKey made-up")
        (file,) = message_from_bytes(f"Content-Type: {headers['content-type']}\n\n".encode() + body).get_payload()
        assert file.get_param("name", header="content-disposition") == "file" and file.get_filename().endswith(
            ".ndjson"
        )
        assert [json.loads(line) for line in file.get_payload().splitlines()] == objects(filled)
        assert http.get(f"/{name}-hits/_count").json()["count"] == 0
        renamed = {"type": "dashboard", "id": f"iikae-{name}-dashboard", "destinationId": "0b1c-77"}
        kibana.handle = lambda request: (200, {"success": True, "successResults": [{"id": "other"}, renamed]})
        outcome = run("kibana", f"{kibana.url}/s/second", "--store", filled)
        assert outcome.stdout == f"{kibana.url}/s/second/app/dashboards#/view/0b1c-77\n"
        for reply, words in [
            ((200, {"success": False, "errors": [{"id": "x", "error": {"type": "conflict"}}]}), "x (conflict)"),
            ((200, "<html>Log in</html>"), "check the URL"),
            ((401, {}), "IIKAE_ES_API_KEY"),
            (None, "cannot be reached"),
        ]:
            kibana.handle = lambda request, reply=reply: reply
            outcome = run("kibana", kibana.url, "--store", filled)
            assert outcome.exit_code == 1 and words in outcome.stderr


def test_a_stuck_or_failing_log_never_holds_up_a_query(filled, name, relay, http, monkeypatch, caplog):
    monkeypatch.setattr(hits, "MAX_WAITING", 5)
    monkeypatch.setattr(hits, "_FLUSH_SECONDS", 0.01)
    stuck, released = threading.Event(), threading.Event()

    def hang_then_refuse(request):
        stuck.set()
        released.wait(60)
        return 400, refusal(400, "illegal_argument_exception")

    relay.spoil("_bulk", hang_then_refuse, times=1)
    with ServerStore(f"{relay.url}/{name}") as store:
        log = hits.open_hit_log(store)
        retriever = Retriever(store, log_hits=log)
        retriever.retrieve(INPUTS[0])
        assert stuck.wait(60)
        assert all(retriever.retrieve(INPUTS[0]).substitute for _ in range(8))
        released.set()
        while log.dropped < 4:  # A fault met while closing would drop all the rest too.
            time.sleep(0.01)
        log.close()
    assert (log.dropped, http.get(f"/{name}-hits/_count").json()["count"]) == (4, 5)
    assert caplog.text.count("not being logged") == 1


def test_the_log_leaves_another_index_of_its_name_alone(filled, name, http, caplog):
    http.put(f"/{name}-hits").raise_for_status()
    with Retriever(filled, log_hits=True) as retriever:
        assert retriever.retrieve(INPUTS[0]).substitute
    http.post(f"/{name}-hits/_refresh")
    assert http.get(f"/{name}-hits/_count").json()["count"] == 0
    assert "leaves it alone" in caplog.text


def test_an_embedded_store_has_no_kibana(tmp_path, run):
    assert run("kibana", "-", "--store", tmp_path / "corpus").exit_code == 2
