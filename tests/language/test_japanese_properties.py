"""Seeded properties: generated sentences against their edits, and arbitrary text against the contract."""

import random
from pathlib import Path
from typing import NamedTuple

import pytest

from iikae.language import CONTENT_MARK, Lexicon, load_language
from iikae.language.differences import KINDS

JAPANESE = load_language("ja")
PEOPLE = ["母", "弟", "先生", "店員", "田中さん", "友達", "運転手", "彼女", "ガイド", "子供"]
THINGS = [("切符", "枚"), ("りんご", "個"), ("傘", "本"), ("雑誌", "冊"), ("コーヒー", "杯")]
# Polite stem, then the plain present, past and negative stem.
VERBS = [
    ("渡し", "渡す", "渡した", "渡さ"),
    ("送り", "送る", "送った", "送ら"),
    ("見せ", "見せる", "見せた", "見せ"),
    ("頼み", "頼む", "頼んだ", "頼ま"),
    ("用意し", "用意する", "用意した", "用意し"),
]
OPENERS = ["", "えーと、", "あのー", "実は"]
KANJI = "〇一二三四五六七八九"


class Event(NamedTuple):
    giver: str
    receiver: str
    thing: tuple[str, str]
    count: int
    verb: tuple[str, str, str, str]
    negative: bool
    past: bool
    question: bool


def random_event(rng):
    flags = (rng.random() < 0.5 for _ in range(3))
    return Event(*rng.sample(PEOPLE, 2), rng.choice(THINGS), rng.randint(2, 8), rng.choice(VERBS), *flags)


def say(event, rng, openers=("",)):
    """The event, with a random filler, word order, numeral, politeness and ending."""
    number = rng.choice([str(event.count), KANJI[event.count], chr(ord("０") + event.count)])
    phrases = [f"{event.giver}が", f"{event.receiver}に", f"{number}{event.thing[1]}の{event.thing[0]}を"]
    rng.shuffle(phrases)
    stem, present, past, negative = event.verb
    form = 2 * event.negative + event.past
    plain = [present, past, negative + "ない", negative + "なかった"][form]
    polite = stem + ["ます", "ました", "ません", "ませんでした"][form]
    if event.question:
        explaining = [] if event.negative else [plain + "の？", plain + "んですか", plain + "のでしょうか"]
        ending = rng.choice([plain + "？", polite + "か。", *explaining])
    else:
        ending = rng.choice([plain, plain + "よ。", plain + "んですけど", polite + "。", polite + "よ"])
    return rng.choice(openers) + rng.choice(["", "、"]).join(phrases) + ending


def difference(original, candidate):
    return JAPANESE.difference(JAPANESE.analyze(original).meaning, JAPANESE.analyze(candidate).meaning)


def test_two_wordings_of_one_event_are_accepted():
    rng = random.Random(1)
    pairs = [(say(event, rng, OPENERS), say(event, rng)) for event in (random_event(rng) for _ in range(500))]
    assert [pair for pair in pairs if difference(*pair)] == []


EDITS = {
    "polarity": lambda event: event._replace(negative=not event.negative),
    "number": lambda event: event._replace(count=event.count + 1),
    "role": lambda event: event._replace(giver=event.receiver, receiver=event.giver),
    "tense": lambda event: event._replace(past=not event.past),
    "act": lambda event: event._replace(question=not event.question),
}


@pytest.mark.parametrize("kind", EDITS)
def test_an_edited_event_is_refused_for_that_reason(kind):
    rng = random.Random(kind)
    pairs = [(say(event, rng), say(EDITS[kind](event), rng)) for event in (random_event(rng) for _ in range(400))]
    assert [pair for pair in pairs if (difference(*pair) or [None])[0] != kind] == []


def jumbles(seed, count):
    """Scraps of real sentences, with awkward characters among them."""
    rng = random.Random(seed)
    source = Path(__file__).with_name("test_japanese_pairs.tsv").read_text(encoding="utf-8")
    awkward = [
        *" \t\n\r\x1c\x85\u3000\u200b\ufe0f*_~|:.…㍿ｶﾞ😀ѯ％",
        "%s",
        "{0}",
        "{{ a }}",
        "e\u0301",
        "(^_^)",
        "えーと",
        "「",
    ]
    for _ in range(count):
        starts = (rng.randrange(len(source)) for _ in range(rng.randint(0, 6)))
        yield [
            source[start : start + rng.randint(1, 6)] if rng.random() < 0.7 else rng.choice(awkward) for start in starts
        ]


@pytest.mark.parametrize(
    "lexicon", [Lexicon(), Lexicon(protected=("です", "す。", "a b", "%"))], ids=["plain", "protected"]
)
def test_any_text_keeps_the_contract(lexicon):
    language = load_language("ja", lexicon)
    for scraps in jumbles(2, 700):
        text = "".join(scraps)
        sentence = language.analyze(text)
        assert [word.form + CONTENT_MARK * word.content for word in sentence.words] == sentence.terms
        assert " ".join(sentence.terms).split() == sentence.terms
        assert all(text.startswith(word.surface, word.start) for word in sentence.words)
        assert "".join(language.split(text)) == text
        assert all(text[slot.start : slot.end] == slot.text for slot in sentence.slots)
        assert "".join(text[start:end] for start, end in sentence.clauses) == text
        assert language.difference(sentence.meaning, language.analyze(language.tidy(text)).meaning) is None
        assert "\t" not in "".join(sentence.meaning)
        other = language.analyze("".join(scraps[::-1])).meaning
        found = language.difference(sentence.meaning, other)
        assert found.kind in KINDS if found else sentence.meaning.key == other.key
