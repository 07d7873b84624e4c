"""Both directions in one store."""

import pytest

from iikae import Entry, Indexer, StoreError
from iikae.language.wordings import wordings_of
from iikae.stores import open_store
from iikae.stores.base import place_of

KEY, LOST = "鍵をなくしました。", "I lost my key."
TABLE = f"ja\ten\tde\n{KEY}\t{LOST}\tSchlüssel verloren.\n出口はどこですか。\tWhere is the exit?\t\n"
BOTH = ["--lang", "ja", "--lang", "en"]


def answer(iikae, text, *arguments):
    [result] = iikae.json("retrieve", text, *arguments)
    translations = [each["text"] for match in result["matches"][:1] for each in match["translations"]]
    return result["substitute"], translations


@pytest.mark.parametrize("preset", ["safe", "paper"])
def test_a_unit_is_kept_once_and_found_from_either_side(iikae, preset):
    assert iikae.index(TABLE, *BOTH) == (2, 0, 0)
    assert iikae.index(TABLE, "--lang", "en") == iikae.index(TABLE) == (0, 2, 0)
    english = ["--lang", "en-GB", "--preset", preset]
    assert answer(iikae, "鍵をなくしました", "--preset", preset) == (KEY, [LOST, "Schlüssel verloren."])
    assert answer(iikae, "i lost my key", *english) == (LOST, [KEY, "Schlüssel verloren."])
    [from_english], [from_japanese] = iikae.json("retrieve", LOST, *english), iikae.json("retrieve", KEY)
    assert from_english["matches"][0]["id"] == from_japanese["matches"][0]["id"]

    assert iikae.json("delete", "--text", LOST) == [{"deleted": 1}]
    assert answer(iikae, KEY, "--preset", preset)[0] is answer(iikae, LOST, *english)[0] is None


def test_a_side_is_added_by_an_import_or_a_reindex(iikae):
    iikae.index(TABLE)
    ids = [entry["id"] for entry in iikae.entries()]
    for outcome in (iikae("retrieve", LOST, "--lang", "en"), iikae("index", "-", "--lang", "en", input=TABLE)):
        assert (outcome.exit_code, "--lang ja --lang en" in outcome.stderr) == (1, True)
    iikae.index(TABLE, "--lang", "en", "--lang", "ja")
    iikae.json("reindex", "--lang", "de")
    assert iikae.json("info")[0]["languages"] == ["ja", "en", "de"]
    assert answer(iikae, "Schlüssel verloren", "--lang", "de") == ("Schlüssel verloren.", [KEY, LOST])
    assert [entry["id"] for entry in iikae.entries()] == ids


def test_a_unit_may_lack_the_first_side(iikae):
    iikae.index(TABLE, *BOTH)
    assert iikae.index("Please mind the step.\n", "--lang", "en") == (1, 0, 0)
    assert answer(iikae, "please mind the step", "--lang", "en") == ("Please mind the step.", [])
    assert answer(iikae, "Please mind the step.")[0] is None
    with open_store(iikae.store) as store, store.read() as japanese, store.read("en") as english:
        assert (japanese.census().sentences, english.census().sentences, english.census().entries) == (2, 3, 3)
        assert (japanese.target_languages(), english.target_languages()) == (["de", "en"], ["de", "ja"])
        assert sorted(entry.text for entry in english.scan()) == [LOST, "Please mind the step.", "Where is the exit?"]


def test_a_translation_too_long_to_search_is_still_kept(store):
    with Indexer(store, ["ja", "en"]) as indexer:
        assert indexer.add([Entry(KEY, (("key " * 2000, "en"),))]).added == 1
        assert [len(entry.translations[0].text) for entry in indexer.entries()] == [8000]
        with pytest.raises(StoreError, match="not fr"), indexer.store.read("fr"):
            pass
        assert indexer.delete(texts=[KEY]) == 1


def test_wordings_are_those_that_a_scan_finds(store):
    texts = [f"{start}I need {n} towels.{end}" for n in range(2, 12) for start in ("", "Hi. ") for end in ("", " Bye.")]
    with Indexer(store, "en") as indexer:
        indexer.add(Entry(text, tags=(tag,)) for place, text in enumerate(texts) for tag in "ab"[: 1 + place % 2])
        indexer.delete(texts=texts[:3])
        with indexer.store.read() as snapshot:
            language = snapshot.language
            for tags, kept in (((), texts[3:]), (("b",), texts[3::2]), (("c",), [])):
                spans = {each.key: [] for text in texts for each in wordings_of(language.analyze(text), language)}
                for text in kept:
                    for key, start, end in wordings_of(language.analyze(text), language):
                        spans[key].append((text, start, end))
                assert not kept or max(map(len, spans.values())) > 5
                expected = [sorted(own, key=lambda at: place_of(at[0], at[2] - at[1]))[:5] for own in spans.values()]
                assert snapshot.with_wordings(list(spans), tags, 5) == expected
