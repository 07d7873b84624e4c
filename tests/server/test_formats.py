"""The indices of each released format open whole. That release wrote what formats/ holds: never remake a file."""

import json
from pathlib import Path

import pytest

from iikae import Indexer, Retriever
from iikae.stores import open_store
from iikae.stores.hits import open_hit_log

RELEASED = (Path(__file__).parent / "formats" / "1.json").read_text(encoding="utf-8")


@pytest.fixture
def old(url, name, http):
    for index, made in json.loads(RELEASED.replace("STORE", name))["indices"].items():
        documents = made.pop("documents")
        http.put(f"/{index}", json=made).raise_for_status()
        for document_id, document in documents.items():
            http.put(f"/{index}/_doc/{document_id}?refresh", json=document).raise_for_status()
    return url


def assert_every_entry_is_exported(run, store):
    expected = json.loads(RELEASED)["export"]
    exported = [json.loads(line) for line in run("export", "--store", store).stdout.splitlines()]
    assert [{field: entry[field] for field in expected[0]} for entry in exported] == expected


def assert_it_answers_with_the_users_words(store):
    with Retriever(store) as retriever, Indexer(store) as indexer:
        assert retriever.retrieve("硬券をください").substitute == "切符をください。"
        language = indexer.language()
        assert language.lexicon.protected == ("ゆめパス",)
        assert language.analyze("青葉丘駅はどこですか").terms[0] == "青葉丘駅*"
        assert [found.entry.text for found in indexer.find("yume")] == ["ゆめパスを使えますか。"]


def test_until_it_is_migrated_it_can_be_read_out_and_nothing_changes_it(old, name, http, run):
    before = http.get(f"/{name}/_search?sort=id").json()["hits"]
    assert_every_entry_is_exported(run, old)
    info = json.loads(run("info", "--json", "--store", old).stdout)
    assert (info["sentences"], info["entries"], info["format"]) == (4, 6, 1)
    for command in (["rewrite"], ["index", "-"], ["delete", "--tag", "travel"]):
        outcome = run(*command, "--store", old, input="傘をください。")
        assert outcome.exit_code == 1 and "iikae reindex" in outcome.stderr
    assert http.get(f"/{name}/_search?sort=id").json()["hits"] == before


def test_reindex_migrates_it_in_place(old, name, http, run):
    assert run("reindex", "--store", old).exit_code == 0
    assert_every_entry_is_exported(run, old)
    assert_it_answers_with_the_users_words(old)
    assert len(http.get(f"/{name}-iikae-*/_alias").json()) == 1


def test_a_copy_migrates_it_to_either_kind_of_store_and_back(old, run, tmp_path):
    for source, copy in [(old, f"{old}-new"), (old, tmp_path / "copy"), (tmp_path / "copy", f"{old}-back")]:
        assert run("copy", source, copy).exit_code == 0
        assert_every_entry_is_exported(run, copy)
        assert_it_answers_with_the_users_words(copy)
    assert Indexer(old).info().format == 1


def test_its_hit_log_gains_the_new_fields(old, name, http):
    Indexer(old).reindex()
    with Retriever(old, log_hits=True) as retriever:
        retriever.retrieve("窓を閉めてください")
    assert http.get(f"/{name}-hits/_count?q=language:ja").json()["count"] == 1
    with open_store(old) as store:
        log = open_hit_log(store)
        assert [hit["input"] for hit in log.read()] == ["窓を閉めてください", "硬券をください"]
        log.close()
