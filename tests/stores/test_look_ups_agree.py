"""Every look-up gives what the embedded store gives."""

import random

import pytest

from iikae import Entry
from iikae.entries import Translation, text_id
from iikae.language import Lexicon
from iikae.language.wordings import Wording
from iikae.stores import open_store
from iikae.stores.analysis import side_texts
from iikae.stores.base import CROWD, Analysis, Record, Selection
from iikae.stores.manifest import Manifest
from iikae.stores.server import queries

LETTERS = "abAİß駅カ𠮷 _\n*"
KEYS = [topic << 24 | low for topic in (5, 1 << 38) for low in (0, 1, 77)]
WORDINGS = [random.Random(number).getrandbits(63) for number in range(40)]
SCOPES = [(), ("red",), ("big", "red"), ("nobody",)]
CROWDED = "a駅"


def analysis(side, text):
    chance = random.Random(text)
    keys = {*chance.sample(WORDINGS[:3], 1), *chance.sample(WORDINGS, chance.randint(0, 2))}
    spans = [(key, start := chance.randrange(len(text)), chance.randint(start + 1, len(text))) for key in sorted(keys)]
    key = chance.choice(KEYS) if chance.random() < 0.8 else int(text_id(text), 16) >> 1
    return Analysis(side, text, key, f"{text_id(text)}*", "\t\t", [Wording(*span) for span in spans])


def records(seed, count, crowd=0):
    chance, found = random.Random(seed), {}

    def text(most):
        return "".join(chance.choices(LETTERS, k=chance.randint(1, most))).strip() or "b"

    for number in range(count + crowd):
        in_crowd = number >= count
        english = dict.fromkeys(CROWDED if in_crowd and chance.random() < 0.7 else text(2) for _ in range(number % 3))
        tags = chance.sample(["big", "red", "sky"], chance.randint(0, 2)) + [f"n{number}"] * in_crowd
        entry = Entry(
            CROWDED if in_crowd and chance.random() < 0.7 else text(5),
            tuple(Translation(each, "en") for each in english),
            tuple(sorted(tags)),
            f"file {seed}",
            context=chance.choice(["", "", "menu", "door"]),
            provenance=chance.choice([(), (("created_by", f"import {seed}"), ("changed_by", "x"))]),
            rank=chance.randint(1, 3),
            repeats=chance.randint(1, 3),
        )
        found[entry.id] = Record(entry.id, entry, [analysis(*each) for each in side_texts(entry, ("ja", "en"))])
    return list(found.values())


def answers(store, lang, tags, texts):
    with store.read(lang) as snapshot:
        found = {
            "census": (snapshot.census(tags), snapshot.target_languages(tags), snapshot.has_tags(tags)),
            "entries": (entries := list(snapshot.entries(tags))),
            "ids": snapshot.with_ids([entry.id for entry in entries[::9]] + ["0" * 32], tags),
            "history": snapshot.history(),
            "find": [
                snapshot.find(text, tags, 4) for text in ["", "a", "SS", "İ", "i", "𠮷", "駅カ", "a b", "b_", "aba"]
            ],
        }
        for limit in (3, CROWD):
            for keys in (KEYS[:1], KEYS, [*KEYS, *range(1, 30)]):
                found["keys", limit, len(keys)] = [sorted(own) for own in snapshot.with_keys(keys, tags, limit)]
            found["near", limit] = [set(own) for own in snapshot.near_keys(KEYS, tags, limit)]
            for keys in (WORDINGS[:1], WORDINGS[-2:], WORDINGS):
                found["wordings", limit, len(keys)] = snapshot.with_wordings(keys, tags, limit)
        for context in ("", "menu"):
            found["texts", context] = snapshot.entries_of(texts, tags, context)
        return found


@pytest.mark.parametrize("store", ["server", "opensearch_server"], indirect=True)
def test_both_stores_agree_after_every_kind_of_write(store, tmp_path, monkeypatch):
    monkeypatch.setattr(queries, "PAGE", 150)
    monkeypatch.setenv("IIKAE_ES_SHARDS", "2")
    manifest, first = Manifest.of(["ja", "en"], Lexicon()), records(1, 300, crowd=450)
    texts = [CROWDED, *[each.text for record in first[:25] for each in record.analyses]]
    with open_store(store) as server, open_store(tmp_path / "store") as embedded:
        for write in (
            lambda each: each.write(manifest, [first], imports={"b": 1, "a": 2}),
            lambda each: each.write(manifest, [records(2, 300), records(3, 50)]),
            lambda each: each.write(manifest, [records(4, 100) + first[:60]], Selection(tags=("sky",))),
            lambda each: each.delete(Selection([record.id for record in first[:40]], texts[9:20], ("red",))),
        ):
            assert write(server) == write(embedded)
        for lang in ("ja", "en"):
            for tags in SCOPES:
                expected, found = (answers(each, lang, tags, texts) for each in (embedded, server))
                for look_up in expected:
                    assert found[look_up] == expected[look_up], (lang, tags, look_up)
