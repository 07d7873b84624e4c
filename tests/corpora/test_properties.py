"""Seeded random corpora: what is written is what is read, and a damaged file never crashes a reader."""

import gzip
import random
from contextlib import suppress

import pytest

from iikae.entries import Entry, Translation
from iikae.errors import CorpusError
from iikae.indexer import Indexer
from iikae.indexer.export import FORMATS
from iikae.indexer.readers import read_corpus
from tests.corpora.samples import PAIRS, WRITERS, read, write

PIECES = [
    *"駅を右へ、。表ソ𠮷😀 ab1,;|\"'\\<>&#=+-@{}%\n\u2028\u3000",
    '""',
    "]]>",
    "&amp;",
    "#N/A",
    "```",
    "msgid",
    "\\n",
]


def text(rng, pieces=PIECES):
    return "".join(rng.choices(pieces, k=rng.randint(1, 8))).strip() or "空"


def entries(rng, pieces=PIECES):
    def entry():
        codes = rng.choices(["en", "en", "zh-tw", "id", "no", "pt-br", "fil", None], k=rng.randint(0, 3))
        translations = {Translation(text(rng, pieces), code) for code in codes}
        tags = rng.sample(["a", "x,y", 'q"', "=1", "顧客=甲", "12"], rng.randint(0, 2))
        notes = rng.choice([(), (text(rng, pieces), (("created_by", "A & B"), ("changed", "20200102T030405Z")))])
        return Entry(
            text(rng, pieces), tuple(sorted(translations, key=str)), tuple(sorted(tags)), "first.csv", 0, *notes
        )

    return [entry() for _ in range(rng.randint(1, 12))]


@pytest.mark.parametrize("extension", WRITERS)
def test_any_text_is_read_as_written(tmp_path, extension):
    for seed in range(10 if extension == "xlsx" else 100):
        rng = random.Random(seed)
        pairs = [(f"あ{text(rng)}", f"A{text(rng)}") for _ in range(rng.randint(1, 12))]
        path = write(tmp_path, f"a.{extension}", WRITERS[extension](pairs))
        assert read(path) == ([(ja, [(en, "en")]) for ja, en in pairs], []), seed


def exported(written, path):
    """The entries as a store holds them, after it has been exported to the path."""
    with Indexer(path.with_name("store"), "ja", workers=1) as indexer:
        indexer.add(written)
        stored = list(indexer.entries())
        assert indexer.export(path) == len(stored) > 400
    return stored


@pytest.mark.parametrize("format", FORMATS)
def test_export_reads_back_as_the_same_entries(tmp_path, format):
    path = tmp_path / f"a.{format}.gz"
    stored = exported([entry for seed in range(100) for entry in entries(random.Random(seed))], path)
    found = read_corpus([path], "ja")
    assert [(entry.id, entry.provenance) for entry in found] == [(entry.id, entry.provenance) for entry in stored]


def test_json_lines_loses_nothing(tmp_path):
    pieces = [*PIECES, *"\t\r\x01\x1b\x85\ufeff\uffff"]
    written = [entry for seed in range(100) for entry in entries(random.Random(seed), pieces)]
    written.append(Entry(" 余白 ", (Translation(" x"), Translation("同じ", "ja"), Translation("y", "en-us"))))
    stored = exported(written, tmp_path / "a.jsonl")
    assert [entry._replace(line=0) for entry in read_corpus([tmp_path / "a.jsonl"], "ja")] == stored


@pytest.mark.parametrize("extension", WRITERS)
def test_damaged_file_is_read_or_refused_but_never_crashes(tmp_path, extension):
    whole, refused = write(tmp_path, "whole", WRITERS[extension](PAIRS)).read_bytes(), 0
    for seed in range(150):
        rng = random.Random(seed)
        data = bytearray(gzip.compress(whole, mtime=0) if seed % 5 == 0 else whole)
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(data))
            data[at : at + rng.randint(0, 9)] = rng.choice([rng.randbytes(2), b"", b'"', b"\n", b"\0", b"<", b"\r"])
        try:
            read(write(tmp_path, f"a.{extension}", bytes(data)))
        except CorpusError as error:
            assert f"a.{extension}" in str(error) and "\n" not in str(error), seed
            refused += 1
    assert refused


@pytest.mark.parametrize("extension", ["jsonl", "tmx", "xlf", "xliff", "po"])
def test_file_cut_anywhere_never_gives_a_cut_sentence(tmp_path, extension):
    whole = WRITERS[extension](PAIRS).encode()
    for length in range(len(whole)):
        with suppress(CorpusError):
            found = [(ja, en) for ja, [(en, _)] in read(write(tmp_path, f"a.{extension}", whole[:length]))[0]]
            assert found == PAIRS[: len(found)], length
