import pytest

from iikae import Indexer
from iikae.entries import Entry
from iikae.translator import PreEditor, TranslatableFilter

SENTENCES = [f"I need room {number}." for number in range(600)]


def stored(store):
    with Indexer(store) as indexer:
        return {entry.text for entry in indexer.entries()}


def test_index_keeps_what_the_engine_translates_well(run, script, store, tmp_path):
    path = tmp_path / "sentences.txt"
    path.write_text("It is fine.\nIt is gr8.\nThank you.\n")
    spec = script("for line in lines: print(line.replace('gr8', '*gr8'))")
    done = run("index", path, "--store", store, "--lang", "en", "--translatable-by", spec)
    assert done.exit_code == 0
    assert stored(store) == {"It is fine.", "Thank you."}
    assert "*gr8" in done.stderr
    assert not list((tmp_path / "cache" / "iikae").iterdir())


def test_an_interrupted_run_asks_only_about_the_rest(tmp_path):
    asked, limit = [], 300

    def engine(texts):
        if len(asked) + len(texts) > limit:
            raise KeyboardInterrupt
        asked.extend(texts)
        return [None if "7" in text else text for text in texts]

    def index():
        with TranslatableFilter(PreEditor(engine)) as keep, Indexer(tmp_path / "store", "en", workers=1) as indexer:
            indexer.add(keep(map(Entry, SENTENCES)))
        return keep

    with pytest.raises(KeyboardInterrupt):
        index()
    before, limit = len(asked), len(SENTENCES)
    assert index().resumed == before > 0
    assert asked == SENTENCES
    assert stored(tmp_path / "store") == {text for text in SENTENCES if "7" not in text}


def test_a_fault_is_no_verdict_and_is_asked_about_again(run, script, tmp_path):
    path, store, mended = tmp_path / "sentences.txt", tmp_path / "store", tmp_path / "mended"
    path.write_text("It is fine.\nIt breaks.\n")
    spec = script(f"for line in lines:\n if 'breaks' not in line or os.path.exists({str(mended)!r}): print(line)")
    call = ("index", path, "--store", store, "--lang", "en", "--translatable-by", spec)
    assert run(*call).exit_code == 1
    mended.touch()
    assert run(*call).exit_code == 0
    assert stored(store) == {"It is fine.", "It breaks."}
