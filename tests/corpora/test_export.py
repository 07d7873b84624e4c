import csv
import json
import os
import stat
from types import SimpleNamespace

import pytest
from lxml import etree

from iikae.entries import Entry, Translation
from iikae.errors import CorpusError, UsageError
from iikae.indexer import export as exporting
from iikae.indexer.export import FORMATS
from iikae.language import Lexicon
from iikae.stores.base import History
from iikae.stores.manifest import Manifest
from tests.corpora.samples import PAIRS, WRITERS, read, write

ONE, TWO = [Entry("一つ目", (Translation("First", "en"),))], [Entry("二つ目")]


def export(entries, path, format, language):
    """As from a store that holds them, which no import need have let through."""
    manifest, history = Manifest.of([language], Lexicon()), History(0, {})
    contents = SimpleNamespace(manifest=manifest, entries=lambda tags: iter(entries), history=lambda: history)
    return exporting.export(contents, (), str(path), format)


def test_tsv_stays_text_in_a_spreadsheet(tmp_path):
    texts = ["=1+1", "+81", "-x", "@SUM(A1)", "\t=A1", "＝A1", "007", "1/2", '"=A1', "a;=A1", "a\r=A1", "'=A1"]
    export([Entry(text, (Translation(text, "en"),), ("=tag",)) for text in texts], tmp_path / "a.tsv", None, "ja")
    with open(tmp_path / "a.tsv", encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file, delimiter="\t")
    assert header[:3] == ["\ufeffja", "en", "tags"]
    expected = [
        "'=1+1",
        "'+81",
        "'-x",
        "'@SUM(A1)",
        "'=A1",
        "'＝A1",
        "'007",
        "'1/2",
        '"=A1',
        "a;=A1",
        "a\n=A1",
        "''=A1",
    ]
    assert [row[:3] for row in rows] == [[text, text, "'=tag"] for text in expected]


def test_tmx_is_well_formed_whatever_the_text(tmp_path):
    export([Entry("</seg>\x01&", (Translation("x", '"><a'),), ("<b>",))], tmp_path / "a.tmx", None, "ja")
    assert [segment.text for segment in etree.parse(tmp_path / "a.tmx").iter("seg")] == ["</seg> &", "x"]


@pytest.mark.parametrize("format", FORMATS)
def test_only_an_earlier_export_is_overwritten(tmp_path, format):
    theirs = write(tmp_path, f"theirs.{format}", WRITERS[format](PAIRS))
    before = theirs.read_bytes()
    (link := tmp_path / f"link.{format}").symlink_to(theirs)
    for path in (theirs, link, tmp_path):
        with pytest.raises(CorpusError, match="is not an export of iikae's"):
            export(ONE, path, format, "ja")
    assert theirs.read_bytes() == before

    export(ONE, ours := tmp_path / f"ours.{format}", None, "ja")
    ours.chmod(0o600)
    export(TWO, ours, None, "ja")
    assert read(ours)[0] == [("二つ目", [])]
    assert stat.S_IMODE(ours.stat().st_mode) == 0o600


@pytest.mark.parametrize("format", FORMATS)
def test_failed_export_leaves_no_half_file(tmp_path, format):
    def failing():
        yield from TWO * 2000
        raise OSError(28, "No space left on device")

    export(ONE, old := tmp_path / f"old.{format}", None, "ja")
    for path in (old, tmp_path / f"new.{format}"):
        with pytest.raises(CorpusError, match="No space left"):
            export(failing(), path, None, "ja")
    assert os.listdir(tmp_path) == [old.name]
    assert read(old)[0] == [("一つ目", [("First", "en")])]


def test_unknown_format_or_folder(tmp_path):
    with pytest.raises(UsageError, match=r"cannot export as \.docx"):
        export(ONE, tmp_path / "a.docx", None, "ja")
    with pytest.raises(CorpusError, match="cannot write"):
        export(ONE, tmp_path / "missing" / "a.tsv", None, "ja")


def test_round_trip_through_a_store(tmp_path, store, run):
    run("index", write(tmp_path, "a.po", WRITERS["po"](PAIRS)), "--store", store, "--tag", "customer=甲")
    run("index", "-", "--store", store, input="ja\ten\tfr\n結構です\tNo, thanks\tNon merci\n=1+1です\n")
    original = run("export", "--store", store).stdout
    assert len(original.splitlines()) == 5

    copy = tmp_path / "copy"
    assert run("index", "-", "--store", copy, input=original).exit_code == 0
    assert run("export", "--store", copy).stdout == original
    for format in FORMATS:
        path = tmp_path / f"out.{format}"
        assert run("export", path, "--store", store).exit_code == 0
        report = json.loads(run("index", path, "--store", copy, "--json").stdout)
        assert (report["added"], report["present"], report["skipped"]) == (0, 5, 0)
