"""What is in an embedded store's folder after deletes, and what happens when that is damaged."""

import os
import random
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from iikae import Entry, Indexer, Retriever, StoreError, Translation
from iikae.stores.embedded import erasure
from tests.corpora.samples import numbered

ROOMS = numbered(300)


def entries(customer, numbers):
    return [
        Entry(f"{customer}の{n}番です。", (Translation(f"{customer} {n} {'x' * (n * 7 % 150)}", "en"),), (customer,))
        for n in numbers
    ]


def on_disk(folder):
    return b"".join(path.read_bytes() for path in Path(folder).rglob("*") if path.is_file())


def answers(folder, preset):
    with Retriever(folder, preset) as retriever:
        return [[match.text for match in result.matches] for result in retriever.retrieve_many(ROOMS, 1)]


@pytest.fixture
def folder(tmp_path):
    with Indexer(tmp_path / "store") as indexer:
        indexer.add(ROOMS)
    return tmp_path / "store"


@pytest.mark.parametrize("removal", ["tag", "one by one", "a few", "replace", "replace tag"])
def test_deleted_text_is_off_the_disk_while_a_service_runs(tmp_path, removal):
    folder, secret, kept = tmp_path / "store", entries("secret", range(400)), entries("kept", range(100))
    with Indexer(folder, ["ja", "en"]) as indexer, Retriever(folder, "paper") as service:
        indexer.add(random.Random(1).sample(secret + kept, 500))
        indexer.add(secret[::5])  # Their rank rises.
        with Retriever(folder, log_hits=True) as logging:
            logging.retrieve(secret[0].text)
        assert service.retrieve(kept[0].text).substitute == kept[0].text
        if removal == "tag":
            indexer.delete(tags=["secret"])
        elif removal.startswith("replace"):
            indexer.add(kept, ["secret"] * (removal == "replace tag"), replace=True)
        else:
            size = 1 if removal == "one by one" else 40
            for start in range(0, 400, size):
                indexer.delete(ids=[entry.id for entry in secret[start : start + size]])
        left = on_disk(folder)
        assert (left.count(b"secret "), left.count("secretの".encode()), b"kept 9" in left) == (0, 0, True)
        assert removal not in ("tag", "replace") or b"secret" not in left


def test_text_deleted_during_an_export_goes_when_that_ends(folder, monkeypatch, caplog):
    monkeypatch.setattr(erasure, "_WAIT_FOR_READERS_MS", 10)
    with Indexer(folder) as indexer, Retriever(folder) as service:
        service.check()
        for count, _ in enumerate(indexer.entries()):
            if count == 0:
                indexer.delete(texts=["299番の部屋はどこですか。"])
        assert "stays in the files" in caplog.text
        assert "299番".encode() not in on_disk(folder)


def test_a_single_delete_writes_no_segment_and_removed_ones_are_let_go(folder):
    def held():
        return [
            line for line in Path("/proc/self/maps").read_text().splitlines() if str(folder) in line and "(del" in line
        ]

    with Indexer(folder) as indexer, Retriever(folder, "paper") as service:
        segments = list(folder.glob("*.segment"))
        for count, text in enumerate(ROOMS[:80]):
            assert service.retrieve(text).matches[0].text == text
            indexer.delete(texts=[text])
            assert text not in [match.text for match in service.retrieve(text).matches]
            assert count > 30 or list(folder.glob("*.segment")) == segments
        assert list(folder.glob("*.segment")) != segments
        assert not os.path.exists("/proc/self/maps") or held() == []


@pytest.mark.parametrize("damage", ["zeros", "noise", "cut", "missing", "another's"])
@pytest.mark.parametrize("in_use", [False, True])
def test_a_damaged_segment_is_built_again(tmp_path, folder, damage, in_use, caplog):
    expected, [segment] = [[text] for text in ROOMS], folder.glob("*.segment")
    with Retriever(folder, "paper") as retriever:
        if in_use:
            retriever.retrieve(ROOMS[0])
        if damage == "missing":
            segment.unlink()
        elif damage == "cut":
            os.truncate(segment, 4096)
        elif damage == "another's":
            with Indexer(tmp_path / "other") as other:
                other.add(numbered(300, "座席"))
            shutil.copyfile(next((tmp_path / "other").glob("*.segment")), segment)
        else:
            with open(segment, "r+b") as file:
                file.seek(4096)
                file.write(bytes(4096) if damage == "zeros" else random.Random(1).randbytes(4096))
        assert [[match.text for match in each.matches] for each in retriever.retrieve_many(ROOMS, 1)] == expected
    assert answers(folder, "paper") == answers(folder, "paper") == expected
    assert caplog.text.count("built again") == 1


def test_a_copy_made_during_a_write_is_right_or_refused(tmp_path, folder):
    """`cp` has the database's first pages from before the write, and the rest from after it."""
    before = shutil.copytree(folder, tmp_path / "before")
    with Indexer(folder) as indexer:
        indexer.delete(texts=ROOMS[::9])
        indexer.add(numbered(150, "座席"))
    whole = [answers(before, "safe"), answers(folder, "safe")]
    old, new = ((each / "iikae.sqlite").read_bytes() for each in (before, folder))
    refused = 0
    for cut in range(4096, len(old), 2 * 4096):
        torn = shutil.copytree(before, tmp_path / str(cut))
        (torn / "iikae.sqlite").write_bytes(old[:cut] + new[cut:])
        try:
            assert answers(torn, "safe") in whole
        except StoreError as error:
            assert "iikae copy" in str(error)
            refused += 1
    assert refused > 5


def test_reindex_mends_all_but_the_entries(tmp_path, folder):
    copy = shutil.copytree(folder, tmp_path / "copy")
    with closing(sqlite3.connect(copy / "iikae.sqlite")) as db, db:
        db.execute("DELETE FROM sentences_0 WHERE row = 7")
    with pytest.raises(StoreError, match="iikae reindex"):
        answers(copy, "safe")
    with Indexer(copy) as indexer:
        indexer.reindex()
    assert answers(copy, "safe") == answers(folder, "safe")
