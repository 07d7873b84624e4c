"""What counts as saying the same, and how a refusal is explained."""

import csv
from pathlib import Path

import pytest

from iikae.language import load_language
from iikae.language.differences import KINDS

JAPANESE = load_language("ja")


def difference(original, candidate):
    return JAPANESE.difference(JAPANESE.analyze(original).meaning, JAPANESE.analyze(candidate).meaning)


def pairs_by_topic():
    topics = {}
    for line in Path(__file__).with_name("test_japanese_pairs.tsv").read_text(encoding="utf-8").splitlines():
        if line.startswith("#"):
            rows = topics[line[2:]] = []
        else:
            rows.append(line.split("\t"))
    return [pytest.param(rows, id=topic) for topic, rows in topics.items() if rows]


@pytest.mark.parametrize("rows", pairs_by_topic())
def test_minimal_pairs(rows):
    wrong = [
        (original, sign, candidate)
        for sign, one, other in rows
        for original, candidate, accepted in ((one, other, sign != "≠"), (other, one, sign == "="))
        if (difference(original, candidate) is None) != accepted
    ]
    assert wrong == []


def test_a_preference_may_lose_its_polite_if_possible_but_never_gain_one():
    assert difference("できれば窓側がいいです", "窓側でお願いします") is None
    assert difference("卵抜きでお願いします", "できれば卵抜きでお願いします").kind == "content"


@pytest.mark.parametrize(
    ("original", "candidate", "kind", "words"),
    [
        ("冷たい水をください", "水をください", "content", "lacks “冷たい”"),
        ("3泊です", "4泊です", "number", "the input has “3”, the candidate has “4”"),
        ("男性3人と女性2人です", "男性2人と女性3人です", "number", "3人"),
        ("蟹は食べません", "蟹は食べます", "polarity", "lacks a negation"),
        ("はい、行きます", "いいえ、行きます", "polarity", "“いいえ”"),
        ("見るが買わない", "見ないが買う", "polarity", "at “見る”"),
        ("開いていますか", "開いています", "act", "a question"),
        ("盗まれた", "盗んだ", "voice", "a passive"),
        ("着きます", "着きました", "tense", "adds the past"),
        ("泳げます", "泳ぎます", "modality", "ability"),
        ("犬が猫を見た", "猫が犬を見た", "role", "“犬が”"),
        ("母に電話してほしい", "母に電話してください", "role", "different people"),
        ("男が犬を連れた女に会った", "犬を男が連れた女に会った", "order", "order"),
        ("歩きながら話す", "歩きつつ話す", "construction", "“ながら”"),
    ],
)
def test_a_refusal_names_its_cause(original, candidate, kind, words):
    found = difference(original, candidate)
    assert found.kind == kind
    assert found.message.startswith(KINDS[kind]) or kind == "role"
    assert words in found.message


@pytest.mark.parametrize(
    ("name", "label", "least", "most"),
    [
        ("minimal-ja", "yes", 1, 1),
        ("minimal-ja", "no", 0, 0),
        ("negation", "no", 0, 0.005),
        ("roles", "no", 0, 0.01),
        ("roles", "yes", 0.8, 1),
        ("paws-ja", "no", 0, 0.02),
        ("politeness", "yes", 0.79, 1),
        ("traps-ja", "no", 0, 0),
        ("everyday-ja", "yes", 0.75, 1),
    ],
)
def test_acceptance_on_public_pairs(shared_data, name, label, least, most):
    with (shared_data / "pairs" / f"{name}.tsv").open(encoding="utf-8", newline="") as file:
        rows = [r for r in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE) if r["substitutable"] == label]
    accepted = sum(difference(row["input"], row["candidate"]) is None for row in rows)
    assert least <= accepted / len(rows) <= most
