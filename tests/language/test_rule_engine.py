"""The notation and the engine, on a language whose symbols are the words of the text."""

import random
import re

import pytest

from iikae.errors import CorpusError, UsageError
from iikae.language.line import Line
from iikae.language.rules import Alphabet, Pack, RuleBook, automaton

ALPHABET = Alphabet(
    lambda symbol: ["NUMBER"] if symbol.isdigit() else [], frozenset({"NUMBER"}), {"doubled": lambda symbol: symbol * 2}
)


def book_of(text):
    return RuleBook("xx", None, ALPHABET, packs=[Pack("test.rules", text)])


def phase_of(patterns, kind="rule"):
    return book_of(f"set: VOWEL = a e\n{kind}: test\nwhy: -\nsame: a | b\n{patterns}").phases["wording"]


def rewritten(patterns, text, kind="rule"):
    phase = phase_of(patterns, kind)
    plain, traced = Line(text.split()), Line(text.split(), [found.span() for found in re.finditer(r"\S+", text)])
    phase.apply(plain)
    phase.apply(traced)
    assert (plain.symbols, plain.notes) == (traced.symbols, traced.notes)
    assert len(traced.spans) == len(traced.symbols)
    assert not plain.steps
    return traced


@pytest.mark.parametrize(
    ("patterns", "text", "expected"),
    [
        ("a b -> c", "a b a a b", "c a c"),
        ("x [VOWEL|NUMBER] y -> -", "x a y x 7 y x b y", "x y x y x b y"),
        ("START [a] -> s\n[a] END -> e", "a a a", "s a e"),
        ("!x [a] !x -> b", "a x a y a", "a x a y b"),
        ("a [!x] -> -", "a b c", "a"),
        ("[ANY&!VOWEL|z] -> z", "a b", "a z"),
        ("[a ,?] -> -", "a , b a c", "b c"),
        ("[x NUMBER+ y?] -> #3 #2.doubled", "x 1 2 y x 3", "y 11 22 33"),
        ("a [] b -> ,", "a b", "a , b"),
        ("b -> short\na b c -> long", "a b c a b", "long a short"),
        ("a -> first\na -> second", "a", "first"),
        ("b c -> d\na d -> e", "a b c", "e"),
        ("a -> x\na b [c] -> d", "a b c", "x b d"),
        ("a -> b unless: VOWEL\na -> c", "a e a", "c e c"),
        ("a -> b when: NUMBER", "a x 1", "b x 1"),
        ("a -> b when: NUMBER", "a x", "a x"),
        ("a -> a", "a", "a"),
        (r"[\NUMBER ? ! x\?] -> \OK \-", "NUMBER ? ! x?", "OK -"),
        ("NUMBER -> n", "NUMBER", "NUMBER"),
    ],
)
def test_rewriting(patterns, text, expected):
    assert " ".join(rewritten(patterns, text).symbols) == expected


def test_rules_that_go_round_in_a_circle_end():
    assert rewritten("a -> b\nb -> a", "a").symbols in (["a"], ["b"])


def test_noise_leaves_notes_and_spans():
    line = rewritten("[, um ,] -> ,", "so , um , yes", "noise")
    assert (line.symbols, line.notes, line.noise) == (["so", ",", "yes"], ["+um"], [(5, 7), (8, 9)])
    assert line.steps == [("test", (",", "um", ","), (",",), (3, 9))]
    line = rewritten("sorry -> +apology ~hint", "sorry x", "extra")
    assert (line.symbols, line.notes, line.noise) == (["x"], ["+apology", "~hint"], [])


def test_copies_keep_their_spans():
    assert rewritten("[a b c] -> #3 x", "a b c").spans == [(4, 5), (0, 3)]
    assert rewritten("a [] b -> x", "a b").spans == [(0, 1), (1, 1), (2, 3)]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("VOWLE -> a", "no set VOWLE"),
        ("a -> b unless: VOWLE", "no set VOWLE"),
        ("set: OTHER = VOWLE", "no set VOWLE"),
        ("set: other = a", "capitals"),
        ("a b", "pattern -> result"),
        ("[a] [b] -> c", "brackets"),
        ("[a b -> c", "brackets"),
        ("a||b -> c", "nothing on one side"),
        ("[a] b -> #2", "no place 2"),
        ("a -> #1.lemma", "lemma"),
        ("a -> VOWEL", "cannot hold"),
        ("a [] b -> -", "changes nothing"),
        ("a* b* c* d* e* -> f", "too many"),
        ("phase: last", "no phase"),
        ("same: a, b", r"input \| candidate"),
        ("rule: test", "already has"),
        ("rule: bare", "needs"),
    ],
)
def test_a_malformed_line_is_named(line, message):
    with pytest.raises(CorpusError, match=f"test.rules:6: .*{message}"):
        phase_of(f"a -> b\n{line}")


def test_packs_for_other_languages_are_passed_over_and_unknown_ones_refused():
    assert not book_of("language: ja\nrule: unfinished").rules
    with pytest.raises(UsageError, match="no pack lodgings"):
        RuleBook("xx", None, ALPHABET, packs=[Pack("lodgings")])


def test_it_agrees_with_trying_each_pattern_at_each_place(monkeypatch):
    monkeypatch.setattr(automaton, "_MOST_STATES", 3)
    chance = random.Random(1)
    for _ in range(200):
        rules = [(chance.choices("abc", k=size), chance.choices("abc", k=size - 1)) for size in (2, 2, 3, 4)]
        symbols = chance.choices("abc", k=12)
        line = rewritten("\n".join(f"{' '.join(old)} -> {' '.join(new)}" for old, new in rules), " ".join(symbols))
        while found := [
            (start, -len(old), number)
            for number, (old, _) in enumerate(rules)
            for start in range(len(symbols))
            if symbols[start : start + len(old)] == old
        ]:
            start, minus_length, number = min(found)
            symbols[start : start - minus_length] = rules[number][1]
        assert line.symbols == symbols
