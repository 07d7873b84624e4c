"""`copy`, `export` and `find`, and the hit log that a copy takes along."""

import json
from contextlib import closing
from pathlib import Path

import pytest

from iikae import Indexer, Retriever
from iikae.stores import open_store
from iikae.stores.hits import open_hit_log
from iikae.stores.manifest import Manifest
from tests.corpora.conftest import Shell
from tests.corpora.samples import lines, numbered, write

MEMORY = """<tmx version="1.4"><header/><body>
<tu creationdate="20240301T101500Z" creationid="A &amp; B" changedate="20250102T030405Z" changeid="reviewer">
<prop type="x-context">door</prop>
<tuv xml:lang="en"><seg>Push the door.</seg></tuv><tuv xml:lang="ja"><seg>ドアを押してください。</seg></tuv></tu>
</body></tmx>"""
TABLE = "en\tja\tde\nA ticket, please.\t切符をください。\tEine Fahrkarte für Ärzte, 100% İZMIR\n"
# Compiling one takes seconds.
EXPORT = (Path(__file__).parent / "formats" / "2-words.jsonl").read_text(encoding="utf-8")
DICTIONARY = Manifest.from_json(json.loads(EXPORT.splitlines()[0])["store"]).lexicon.user_dictionary


def fill(shell, folder):
    """With one of everything that a store can hold."""
    words = ["--synonyms", write(folder, "s.tsv", "切符\t硬券\n"), "--protected", write(folder, "p.txt", "Blue Line\n")]
    words += [
        "--user-dict",
        write(folder, "u.dic", DICTIONARY),
        "--pack",
        write(folder, "shop.rules", "language: en\n"),
    ]
    shell.index(TABLE + "One ticket.\t切符をください。\t\n" * 2, "--lang", "en", "--lang", "ja", "--tag", "a", *words)
    shell.index(MEMORY)
    shell.index("傘をください。\n", "--lang", "ja", "--tag", "b")
    [found] = shell.json("find", "Fahrkarte")
    shell.json("correct", "Eine Karte für Ärzte, 100% İZMIR", "--id", found["id"], "--to", "de", "--by", "reviewer")
    return shell


def hits_of(location, *tags):
    with open_store(location) as store, closing(open_hit_log(store)) as log:
        return [hit["input"] for hit in log.read(tags)]


@pytest.fixture
def filled(iikae, tmp_path):
    return fill(iikae, tmp_path)


def test_a_copy_there_and_back_has_everything(run, tmp_path, iikae):
    first, last = fill(Shell(run, tmp_path / "first"), tmp_path), Shell(run, tmp_path / "last")
    first("retrieve", "One ticket", "--log-hits")
    for source, destination in ((first, iikae), (iikae, last)):
        assert run("copy", source.store, destination.store).stdout == "4 entries copied\n"
        assert destination("export").stdout == first("export").stdout
        assert hits_of(destination.store) == ["One ticket"]
    assert last.json("retrieve", "硬券をください", "--lang", "ja")[0]["substitute"] == "切符をください。"


def test_a_copy_overwrites_nothing_unasked(run, tmp_path, iikae):
    (source := Shell(run, tmp_path / "source")).index(lines(numbered(2)))
    source("retrieve", "傘", "--log-hits")
    iikae.index(lines(numbered(3, "座席")))
    assert "--replace" in run("copy", source.store, iikae.store).stderr
    assert run("copy", iikae.store, iikae.store, "--replace").exit_code == 2
    assert run("copy", tmp_path / "missing", iikae.store, "--replace").exit_code == 1
    assert iikae.texts() == numbered(3, "座席")
    for _ in range(2):
        assert run("copy", source.store, iikae.store, "--replace").exit_code == 0
    assert (iikae.texts(), hits_of(iikae.store)) == (numbered(2), ["傘"])


def test_a_copy_is_of_one_moment(tmp_path, store):
    texts = numbered(6100)  # More than a server's page.
    with Indexer(store, workers=1) as indexer, Indexer(tmp_path / "copy") as copy:
        indexer.add(texts)

        def write_meanwhile(done):
            if indexer.delete(texts=texts[::50]):
                indexer.add(numbered(50, "座席"))

        indexer.copy(copy.store, progress=write_meanwhile)
        assert sorted(entry.text for entry in copy.entries()) == texts


def test_json_lines_restore_everything(run, tmp_path, filled):
    filled("export", path := tmp_path / "backup.jsonl.gz")
    backup, restored = filled("export").stdout, Shell(run, tmp_path / "restored")
    for shell in (restored, restored, filled):
        assert shell("index", path).exit_code == 0
        assert shell("export").stdout == backup
    assert {**restored.json("info")[0], "store": ""} == {**filled.json("info")[0], "store": ""}


def test_an_export_of_one_tag_has_none_of_the_stores_words(filled):
    described = json.loads(filled("export", "--tag", "b").stdout)["store"]
    assert [described[part] for part in ("synonyms", "protected", "packs", "imports")] == [[], [], [], {}]


@pytest.mark.parametrize("format", ["tmx", "tsv"])
def test_context_and_provenance_survive_an_export(run, tmp_path, filled, format):
    filled("export", path := tmp_path / f"out.{format}")
    (restored := Shell(run, tmp_path / "restored")).json("index", path, "--lang", "en", "--lang", "ja")
    assert [entry["id"] for entry in restored.entries()] == [entry["id"] for entry in filled.entries()]
    [door] = restored.json("find", "door")
    assert door["context"] == "door"
    assert list(door["provenance"].values()) == ["20240301T101500Z", "A & B", "20250102T030405Z", "reviewer"]


def test_find_marks_a_text_in_any_language(filled):
    def texts(sought, *arguments):
        return [each["text"] for each in filled.json("find", sought, *arguments)]

    assert texts("TICKET") == texts("符") == ["One ticket.", "A ticket, please."]
    assert texts("äRZT") == texts("0%") == texts("İzmir") == ["A ticket, please."]
    assert texts("をください", "--top", "2") == ["傘をください。", "One ticket."]
    assert texts("をください", "--tag", "b") == texts("", "--tag", "b") == ["傘をください。"]
    assert [texts(sought) for sought in ("t_cket", "t*t", "ja", "\udcff", "\0")] == [[]] * 5
    assert "Push the door.\tja: ドアを[押して]ください。\tdoor" in filled("find", "押して").stdout
    assert filled.json("find", "door")[0]["hits"] == [
        {"text": "Push the door.", "language": "en", "start": 9, "end": 13}
    ]


def test_hits_are_logged_only_when_asked_and_read_by_tag(iikae):
    iikae.index(lines(numbered(2)), "--tag", "a")
    iikae("retrieve", "一")
    assert hits_of(iikae.store) == []
    for text, tags in (("二", ["a"]), ("三", [])):
        with Retriever(iikae.store, tags=tags, log_hits=True) as retriever:
            retriever.retrieve(text)
    assert (hits_of(iikae.store), hits_of(iikae.store, "a")) == (["三", "二"], ["二"])
