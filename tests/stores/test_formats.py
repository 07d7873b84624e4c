"""A store of each released format opens whole. Those releases wrote what is in formats/: never make it again."""

import json
import os
import shutil
import sqlite3
import threading
from contextlib import closing
from pathlib import Path

import pytest

from iikae import Indexer, Retriever, StoreError
from iikae.stores.manifest import FORMAT
from tests.service.process import Service, wait_for

FORMATS = Path(__file__).parent / "formats"
NAMES = sorted(path.stem for path in FORMATS.glob("*.jsonl"))
TICKET = "切符をください。"


@pytest.fixture(params=NAMES)
def old_store(request, tmp_path):
    return shutil.copytree(FORMATS / request.param, tmp_path / request.param)


def assert_whole(run, store, name):
    """Its entries have all that the release exported, and its words still work."""
    lines = (FORMATS / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    exported = run("export", "--store", store).stdout.splitlines()
    for old, new in zip(map(json.loads, lines), map(json.loads, exported), strict=True):
        old.pop("store", None)
        assert {key: new[key] for key in old} == old
    with Retriever(store) as safe, Retriever(store, "paper") as paper:
        assert safe.retrieve("硬券をください").substitute == TICKET
        assert paper.retrieve("往復の切符をください").substitute == TICKET
        for word in ("ほしの泉口", "ゆめのなかX") if "words" in name else ("みどりの窓口",):
            assert safe.language.analyze(f"{word}に行く").words[0].surface == word


def files_of(folder):
    """SQLite's readers make its two log files."""
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file() and "sqlite-" not in path.name}


def test_there_is_a_store_of_every_format():
    assert {int(name[0]) for name in NAMES} == set(range(1, FORMAT + 1))


def test_a_query_answers_and_leaves_the_store_as_it_was(run, old_store):
    before = files_of(old_store)
    assert_whole(run, old_store, old_store.name)
    assert before.items() <= files_of(old_store).items()


def test_an_older_store_is_analysed_once_for_all_queries(tmp_path, caplog):
    store = shutil.copytree(FORMATS / "1", tmp_path / "store")
    for _ in range(2):
        with Retriever(store) as retriever:
            assert retriever.retrieve("硬券をください").substitute == TICKET
    assert caplog.text.count("iikae reindex") == 1


def test_what_an_older_release_deletes_is_no_longer_found(tmp_path):
    store = shutil.copytree(FORMATS / "1", tmp_path / "store")
    with Retriever(store) as retriever:
        assert retriever.retrieve(TICKET).substitute == TICKET
        with closing(sqlite3.connect(store / "iikae.sqlite")) as db, db:
            db.execute("DELETE FROM entries WHERE text = ?", (TICKET,))
            db.execute("UPDATE manifest SET version = 'later'")
        assert retriever.retrieve(TICKET).substitute is None


def test_a_read_only_store_answers(run, old_store, monkeypatch):
    before, access = files_of(old_store), os.access
    old_store.chmod(0o555)
    monkeypatch.setattr(os, "access", lambda path, mode: Path(path) != old_store and access(path, mode))  # For root.
    assert_whole(run, old_store, old_store.name)
    assert set(os.listdir(old_store)) - {"checked"} == set(before)
    old_store.chmod(0o755)


@pytest.mark.parametrize("upgrade", ["reindex", "add", "delete", "edit"])
def test_a_write_upgrades_it_whole(run, old_store, upgrade):
    run("retrieve", TICKET, "--store", old_store)
    with Indexer(old_store) as indexer:
        if upgrade == "reindex":
            indexer.reindex()
        elif upgrade == "add":
            assert indexer.add(["傘をください。"]).added == indexer.delete(texts=["傘をください。"]) == 1
        elif upgrade == "delete":
            assert indexer.delete(texts=["傘をください。"]) == 0
        else:
            editor = indexer.editor()
            editor.undo(editor.remove(next(indexer.entries()).id))
        assert indexer.info().format == FORMAT
    assert upgrade == "delete" or not (old_store / "reanalysed").exists()
    assert_whole(run, old_store, old_store.name)


def test_a_copy_is_whole_and_only_reads_its_source(run, old_store, store):
    before = files_of(old_store)
    assert run("copy", old_store, store).exit_code == 0
    assert_whole(run, store, old_store.name)
    assert json.loads(run("info", "--store", store, "--json").stdout)["format"] == FORMAT
    assert (files_of(old_store), set(os.listdir(old_store))) == (before, set(before))


def test_an_export_of_it_restores_it(run, old_store, tmp_path):
    backup = run("export", "--store", old_store).stdout
    assert run("index", "-", "--store", tmp_path / "restored", input=backup).exit_code == 0
    assert_whole(run, tmp_path / "restored", old_store.name)


def test_copy_and_switch_upgrades_with_no_outage(run, tmp_path, store):
    old = shutil.copytree(FORMATS / "1-words", tmp_path / "old")
    answers, done = [], threading.Event()

    def ask():
        while not done.is_set():
            service = serving[-1]
            reply = service.client.post("/v1/retrieve", json={"sentences": ["硬券をください"]})
            answers.append((service, reply.is_success and reply.json()["results"][0]["substitute"]))

    with Service("--store", old) as first:
        serving = [first]
        (client := threading.Thread(target=ask)).start()
        try:
            assert run("copy", old, store).exit_code == 0
            with Service("--store", store) as second:
                serving.append(second)
                wait_for(lambda: answers and answers[-1][0] is second)
                done.set()
                client.join()
        finally:
            done.set()
    assert set(answers) == {(first, TICKET), (second, TICKET)}


def test_a_store_from_a_newer_release_is_refused(old_store):
    with closing(sqlite3.connect(old_store / "iikae.sqlite")) as db:
        db.execute(f"PRAGMA user_version = {FORMAT + 1}")
    with pytest.raises(StoreError, match="upgrade iikae"):
        Retriever(old_store).check()
