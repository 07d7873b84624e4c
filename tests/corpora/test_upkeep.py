"""Looking after a corpus from the command line, alike on both stores."""

import os
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from iikae.stores.manifest import Manifest
from tests.corpora.conftest import Shell
from tests.corpora.samples import PAIRS, lines, numbered, po, tmx, write

KEY = "鍵をなくしました。"
PRESETS = ["safe", "paper"]


def translations(result):
    return sorted(item["text"] for match in result["matches"] for item in match["translations"])


def test_import_reports_its_counts_and_is_idempotent(tmp_path, iikae):
    table = write(tmp_path, "a.csv", f"ja,en\n{KEY},Lost my key\n,Orphan\n{KEY},Lost my key\n")
    catalogue = write(tmp_path, "b.po", po(PAIRS) + '#, fuzzy\nmsgid "a"\nmsgstr "あ"\n')
    first = iikae("index", table, catalogue)
    assert first.stdout == "4 added, 1 already there, 2 skipped\n"
    assert "a.csv:3: no ja text" in first.stderr
    assert "b.po:13: marked fuzzy" in first.stderr

    before = iikae.entries()
    assert {entry["source"] for entry in before} == {str(table), str(catalogue)}
    assert iikae("index", catalogue, table).stdout == "0 added, 5 already there, 2 skipped\n"
    assert iikae.entries() == before


def test_one_source_keeps_both_translations(iikae):
    iikae.index("ja\ten\n結構です\tNo, thanks\n結構です\tThat's fine\n")
    [result] = iikae.json("retrieve", "結構です")
    [match] = result["matches"]
    assert sorted((t["text"], t["language"]) for t in match["translations"]) == [
        ("No, thanks", "en"),
        ("That's fine", "en"),
    ]


def test_markup_is_dropped_and_placeholders_are_not(iikae):
    segments = [
        '<g id="1">保存</g>を押す<ph>&lt;br/&gt;</ph>',
        "<ph>%s</ph>を削除しました",
        "{name}を追加しました",
        "移動しました",
    ]
    iikae.index(tmx([(segment,) for segment in segments], markup=True))
    inputs = [
        "保存を押す。",
        "%sを削除しました。",
        "削除しました",
        "%dを削除しました",
        "{id}を追加しました",
        "%s移動しました",
    ]
    substitutes = [result["substitute"] for result in iikae.json("retrieve", *inputs, "--no-slots")]
    assert substitutes == ["保存を押す", "%sを削除しました", None, None, None, None]


def test_customers_never_see_or_lose_each_others_entries(iikae):
    iikae.index(f"ja\ten\n{KEY}\tKey lost\n共通の文です。\tShared\n", "--tag", "customer=a", "--tag", "hotel")
    iikae.index(f"ja\ten\n{KEY}\tLost my key\n共通の文です。\tShared\n鍵を返します。\tOnly b\n", "--tag", "customer=b")
    for preset in PRESETS:
        [result] = iikae.json("retrieve", KEY, "--tag", "customer=a", "--preset", preset)
        assert translations(result) == ["Key lost"]
        assert "customer=b" not in str(result)
        [nothing] = iikae.json("retrieve", KEY, "--tag", "customer=b", "--tag", "hotel", "--preset", preset)
        assert nothing["matches"] == []
    assert "返" not in str(iikae.json("retrieve", "鍵を返しません", "--tag", "customer=a")[0]["matches"])
    assert iikae("rewrite", "--tag", "customer=a", input="鍵を返します\n").stdout == "鍵を返します\n"

    of_b = iikae.entries("--tag", "customer=b")
    assert iikae.json("delete", "--text", KEY, "--tag", "customer=a") == [{"deleted": 1}]
    assert iikae.json("delete", "--tag", "customer=a") == [{"deleted": 1}]
    assert iikae.entries() == of_b
    assert len(of_b) == 3


@pytest.mark.parametrize("preset", PRESETS)
def test_tag_filter_comes_before_the_shortlist_is_cut(iikae, preset):
    crowd = "".join(f"鍵をなくしました\tLost {n}\tcrowd{n}\n" for n in range(1200))
    iikae.index(f"ja\ten\ttags\n{crowd}えーと、{KEY}\tMine\tmine\n")
    [result] = iikae.json("retrieve", "鍵をなくしました", "--tag", "mine", "--top", "1", "--preset", preset)
    assert translations(result) == ["Mine"]


def test_delete_by_id_and_text(iikae):
    texts = numbered(3)
    iikae.index(lines(texts))
    [result] = iikae.json("retrieve", texts[0])
    assert iikae.json("delete", "--id", result["matches"][0]["id"], "--id", "unknown") == [{"deleted": 1}]
    assert iikae.json("delete", "--text", texts[1]) == [{"deleted": 1}]
    assert iikae.json("delete", "--tag", "unused") == [{"deleted": 0}]
    assert [iikae("delete", *arguments).exit_code for arguments in ([], ["--tag", ""])] == [2, 2]
    assert iikae.texts() == texts[2:]
    for preset in PRESETS:
        [result] = iikae.json("retrieve", texts[0], "--preset", preset)
        assert {match["text"] for match in result["matches"]} <= {texts[2]}


@pytest.mark.parametrize("part", ["rules", "dictionary"])
def test_store_built_by_another_version_is_never_searched_as_it_is(iikae, monkeypatch, part):
    def aged(manifest):
        return replace(manifest, sides=tuple(side._replace(**{part: "older"}) for side in manifest.sides))

    with monkeypatch.context() as patch:
        patch.setattr(Manifest, "of", lambda *built, of=Manifest.of: aged(of(*built)))
        iikae.index(f"ja\ten\n{KEY}\tKey lost\n", "--tag", "hotel")
    before = iikae.entries()
    for arguments in (["retrieve", KEY], ["rewrite"], ["index", "-"]):
        outcome = iikae(*arguments, input=KEY)
        if "://" in iikae.store:
            assert (outcome.exit_code, outcome.stdout, "iikae reindex" in outcome.stderr) == (1, "", True)
        else:
            assert outcome.exit_code == 0
            assert iikae.json("info")[0][part] != "older" or arguments[0] != "index"
    assert iikae.entries("--tag", "hotel") == before

    iikae.json("reindex")
    assert iikae.json("retrieve", KEY)[0]["substitute"] == KEY
    assert iikae.entries("--tag", "hotel") == before


def test_mistyped_store_is_an_error_and_creates_nothing(tmp_path, iikae):
    commands = [["retrieve", KEY], ["rewrite"], ["export", tmp_path / "a.tsv"], ["delete", "--tag", "a"], ["reindex"]]
    for arguments in [*commands, ["index", tmp_path / "missing.tsv"], ["info"]]:
        outcome = iikae(*arguments, input=KEY)
        assert (outcome.exit_code, outcome.stdout) == (1, ""), arguments
    assert "no store" in outcome.stderr
    assert os.listdir(tmp_path) == []


def test_foreign_files_and_folders_are_left_alone(tmp_path, run, embedded):
    embedded.index(KEY)
    [database] = [name for name in os.listdir(embedded.store) if "sqlite" in name or name.endswith(".db")]
    theirs = tmp_path / "theirs"
    for folder in ("photos", "lookalike", "other-database"):
        (theirs / folder).mkdir(parents=True)
    for name in ("notes.txt", "photos/a.jpg", f"lookalike/{database}"):
        write(theirs, name, "theirs " * 100)
    with closing(sqlite3.connect(theirs / "other-database" / database)) as db:
        db.execute("CREATE TABLE entries (text)")

    def contents():
        return {path: path.is_file() and path.read_bytes() for path in theirs.rglob("*")}

    before = contents()
    for path in sorted(theirs.iterdir()):
        for arguments in (["index", "-"], ["index", "-", "--replace"], ["reindex"], ["delete", "--text", KEY]):
            outcome = Shell(run, path)(*arguments, input=KEY)
            assert outcome.exit_code == 1
            assert "not an iikae store" in outcome.stderr
    assert contents() == before


def test_replace_keeps_a_users_file_inside_the_store(tmp_path, embedded):
    embedded.index(KEY)
    note = write(tmp_path / "corpus.iikae", "notes.segment", "mine")
    embedded.index(lines(numbered(2)), "--replace")
    assert (embedded.texts(), note.read_text()) == (numbered(2), "mine")
