"""A store of each released format opens whole. Those releases wrote the folders in formats/: never remake one."""

import json
import shutil
import sqlite3
from pathlib import Path

import pytest

from iikae import Indexer, Retriever, StoreError
from iikae.stores.manifest import FORMAT

FORMATS = Path(__file__).parent / "formats"


@pytest.fixture(params=range(1, FORMAT + 1))
def old_store(request, tmp_path):
    return shutil.copytree(FORMATS / str(request.param), tmp_path / "store")


def exported(run, store):
    return [json.loads(line) for line in run("export", "--store", store).stdout.splitlines()]


def test_every_entry_and_the_lexicon_survive(run, old_store):
    expected = [json.loads(line) for line in (FORMATS / "entries.jsonl").read_text(encoding="utf-8").splitlines()]
    assert exported(run, old_store) == expected
    with Retriever(old_store) as safe, Retriever(old_store, "paper") as paper, Indexer(old_store) as indexer:
        try:
            safe.check()
        except StoreError as error:  # The language's rules have moved on since.
            assert "iikae reindex" in str(error)
            indexer.reindex()
        assert safe.retrieve("硬券をください").substitute == "切符をください。"
        assert paper.retrieve("往復の切符をください").substitute == "切符をください。"
        assert indexer.add(["傘をください。"]).added == indexer.delete(texts=["傘をください。"]) == 1
    assert exported(run, old_store) == expected


def test_a_store_from_a_newer_release_is_refused(old_store):
    with sqlite3.connect(old_store / "iikae.sqlite") as db:
        db.execute(f"PRAGMA user_version = {FORMAT + 1}")
    with pytest.raises(StoreError, match="upgrade iikae"):
        Retriever(old_store).check()


def test_reindex_restores_a_lost_segment(old_store):
    with Indexer(old_store) as indexer, Retriever(old_store, "paper") as retriever:
        indexer.reindex()
        next(old_store.glob("*.segment")).unlink()
        with pytest.raises(StoreError, match="iikae reindex"):
            retriever.retrieve("切符をください")
        indexer.reindex()
        assert retriever.retrieve("切符をください").substitute == "切符をください。"
