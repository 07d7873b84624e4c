"""What imports and edits make the preferred translation, and that every edit can be undone."""

import random

import pytest

from iikae import Entry, Indexer, Translation, UsageError
from iikae.indexer import Change, UnknownEntryError
from iikae.preference import prefer
from iikae.stores import open_store

FINE = "結構です。"
KEY = Entry("鍵をなくしました。", (Translation("Key lost", "en"), Translation("Schlüssel weg", "de")), ("a",))


def table(*translations):
    return "ja\ten\n" + "".join(f"{FINE}\t{text}\n" for text in translations)


def preferred(location, text=FINE, target="en", context="", lang=None):
    with open_store(location) as store, store.read(lang) as snapshot:
        entries = snapshot.entries_of([text], (), context).get(text, [])
    return prefer([entry for _, entry in entries], target, context).text


@pytest.fixture
def indexer(store):
    with Indexer(store, ["ja", "en"]) as opened:
        opened.add([KEY])
        yield opened


def test_the_later_import_wins_and_within_it_the_most_frequent(iikae):
    first = table("No need.", "It works.", "No need.")
    assert iikae.index(first) == (2, 1, 0)
    assert preferred(iikae.store) == "No need."
    before = iikae.entries()
    iikae.index(first)
    assert iikae.entries() == before

    assert iikae.index(table("It works.")) == (0, 1, 0)
    assert preferred(iikae.store) == "It works."
    iikae.index(table("It works.", "Splendid."))
    assert preferred(iikae.store) is None


def test_an_old_file_undoes_no_correction_unless_it_is_forced(iikae):
    iikae.index(table("No nede."))
    iikae.json("correct", "No ned.", "--id", iikae.entries()[0]["id"], "--to", "en")
    iikae.json("correct", "No need.", "--id", iikae.entries()[0]["id"], "--to", "en")
    corrected = iikae.entries()
    again = iikae("index", "-", input=table("No nede."))
    assert ("--force" in again.stderr, again.stdout) == (True, "0 added, 1 already there, 0 skipped\n")
    assert (iikae.entries(), preferred(iikae.store)) == (corrected, "No need.")
    iikae.index(table("No nede."), "--force")
    assert preferred(iikae.store) == "No nede."


def test_a_corrected_catalogue_wins_in_its_context(iikae):
    def catalogue(verb):
        messages = f'msgctxt "menu"\nmsgid "Open"\nmsgstr "{verb}"\n\nmsgctxt "shop"\nmsgid "Open"\nmsgstr "営業中"\n'
        return f'msgid ""\nmsgstr "Language: ja\\n"\n\n{messages}'

    iikae.index(catalogue("空く"), "--lang", "en")
    iikae.index(catalogue("開く"))
    chosen = [preferred(iikae.store, "Open", "ja", context) for context in ("menu", "shop", "")]
    assert chosen == ["開く", "営業中", None]


def test_a_correction_holds_on_every_side_and_touches_no_other_language(indexer):
    indexer.add([KEY._replace(translations=(Translation("Schlüssel verloren", "de"),))])
    [new] = indexer.editor(by="reviewer").correct(KEY.id, "en", "Key lost", "I lost my key.").added
    assert (dict(new.provenance)["changed_by"], new.translations[1]) == ("reviewer", KEY.translations[1])
    assert preferred(indexer.store, KEY.text) == "I lost my key."
    assert preferred(indexer.store, KEY.text, "de") == "Schlüssel verloren"
    assert [preferred(indexer.store, text, "ja", lang="en") for text in ("I lost my key.", "Key lost")] == [
        KEY.text,
        None,
    ]


def test_one_translation_is_deleted_from_the_command_line(indexer, iikae):
    assert iikae.json("delete", "--id", KEY.id, "--to", "EN") == [{"deleted": 1}]
    assert [entry.translations for entry in indexer.entries()] == [KEY.translations[1:]]
    assert iikae("delete", "--id", next(indexer.entries()).id, "--to", "ja").exit_code == 2
    assert iikae("delete", "--tag", "a", "--to", "de").exit_code == 2


def test_an_entry_outside_the_tags_is_like_none(indexer):
    change = indexer.editor().remove(KEY.id)
    with pytest.raises(UnknownEntryError):
        indexer.editor(["b"]).undo(change)
    indexer.editor(["a"]).undo(change)
    for id in (KEY.id, "0" * 32, "no id"):
        with pytest.raises(UnknownEntryError, match=f"^no entry has the id {id}$"):
            indexer.editor(["b"]).prefer(id, "en", "Key lost")
    assert indexer.editor(["b"]).add(Entry(FINE)).added[0].tags == ("b",)


def test_an_edit_is_not_undone_over_a_later_one(indexer):
    editor = indexer.editor()
    first = editor.correct(KEY.id, "en", "Key lost", "Lost key")
    editor.prefer(first.added[0].id, "de", "Schlüssel weg")
    with pytest.raises(UsageError, match="changed again"):
        editor.undo(first)


def test_any_run_of_edits_is_undone_exactly(indexer):
    chance, editor, steps = random.Random(1), indexer.editor(["a"], "reviewer"), []
    words = ["Key lost", "No key", "Lost it"]
    while len(steps) < 16:
        before = list(indexer.entries())
        entry = chance.choice(before or [KEY])
        text, language = chance.choice([(entry.text, entry.language or "ja"), *entry.translations])
        edit, *arguments = chance.choice(
            [
                (editor.add, Entry(KEY.text, (Translation(chance.choice(words), "en"),))),
                (editor.correct, entry.id, language, text, chance.choice(words)),
                (editor.correct, entry.id, "en", None, chance.choice(words)),
                (editor.prefer, entry.id, language, text),
                (editor.remove_text, entry.id, language, text),
                (editor.remove, entry.id),
            ]
        )
        try:
            steps.append((before, edit(*arguments)))
        except UsageError:
            assert list(indexer.entries()) == before
    for before, change in reversed(steps):
        editor.undo(Change.from_json(change.to_json()))
        assert list(indexer.entries()) == before
