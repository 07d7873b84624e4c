"""German: numbers in words, the clock of 24 hours, and the words that agree with a noun's gender and case."""

import re
from collections.abc import Hashable, Iterator

from iikae.language.grammar.base import (
    NUMBER_END,
    NUMBER_START,
    Clock,
    Grammar,
    Mention,
    Patch,
    Time,
    read_time,
    word_classes,
)
from iikae.language.sentence import Word

_CLASSES = word_classes("german")
_CARDINALS, _ORDINALS, _TENS = _CLASSES["cardinals"][:13], _CLASSES["ordinals"], _CLASSES["tens"]
_UNITS = ["ein", *_CARDINALS[2:10]]
_VALUES = (
    {name: value for value, name in enumerate(_CLASSES["cardinals"])}
    | {name: 10 * tens for tens, name in enumerate(_TENS, 2)}
    | {f"{unit}und{name}": 10 * tens + at for tens, name in enumerate(_TENS, 2) for at, unit in enumerate(_UNITS, 1)}
    | {f"{unit}hundert": 100 * at for at, unit in enumerate(_UNITS, 1)}
    | {"hundert": 100, "tausend": 1000, "eintausend": 1000}
)
_CARDINAL = "|".join(sorted(_VALUES, key=len, reverse=True))
_SPELT = re.compile(
    rf"\b(?:(?P<company>(?<=\bzu )(?:{'|'.join(_ORDINALS[2:])}))\b|(?P<words>{_CARDINAL})(?=(?:mal)?\b)"
    rf"|(?P<ordinal>{'|'.join(_ORDINALS[1:])})(?=e[mnrs]?\b))",
    re.IGNORECASE,
)
_IN_COMPOUND = re.compile(rf"\b({_CARDINAL})")
_OTHER_WORDS = {1: re.compile(r"\bein(?:e[mnrs]?|mal|zel\w+|zig\w+)?\b"), 2: re.compile(r"\b(?:beide|doppel|paar)")}
_CLOCK = re.compile(
    rf"""{NUMBER_START}(?P<hour>\d\d?|(?:{"|".join(_CARDINALS[1:])})\b)(?:(?P<mark>[:.])(?P<minute>[0-5]\d))?{NUMBER_END}
         (?:\ ?(?P<half>[ap])\.?m\b)?(?P<uhr>\ Uhr\b)?(?!\ Uhr|\ \d)""",
    re.VERBOSE | re.IGNORECASE,
)
_BEFORE_HOUR = re.compile(r"\b(?:[Uu]m|gegen) $")
_ARTICLE = re.compile(
    r"d(?:e[mnrs]|ie|as)|(?:[dkms]?ein|ihr|unser|eur|dies|jed|welch)(?:e[mnrs]?)?|[aiu]ns|(?:a|i|bei|vo|zu)m|zur"
)
_PREPOSITIONS = frozenset(_CLASSES["prepositions"])
_FUNCTION_WORDS = _PREPOSITIONS.union(_CLASSES["pronouns"], _CLASSES["auxiliaries"], _CLASSES["particles"])
_GENDERED = re.compile(
    r"\b(?:(?i:er|ihn|ihm|seine?[mnrs]?|liebe[mnr]?|geehrte[mnr]?|herrn?|frau)|sie|ihre?[mnrs]?)\b"
    r"|\w [A-ZÄÖÜ]\w+,? _|_, (?:\w+ )?(?:d|[mds]?ein|unser|Ihr)"  # A noun or a clause that describes the person.
)
_EQUATES = re.compile(r"\b(?:(?i:ist|war|bin|bist|sind|wird|wurde|wäre|bleibt)|sein|werden|als|zu[mr])\b")
_NOUN = re.compile(r"[\w,] (?!Sie|Ihnen)[A-ZÄÖÜ]|^\w+in\b")
_REFERS_BACK = re.compile(r"\b(?:er|ihn|ihm|sie|es|seine?[mnrs]?|ihre?[mnrs]?)\b|, (?:\w+ )?d(?:e[mnr]|ie|as)\b")


class GermanGrammar(Grammar):
    day_parts = re.compile(r"\b[Mm]orgens|\w+morgen\b|(?<=\w )Morgen\b|(?i:früh\b|mittag|abend|nacht)")
    classes = _CLASSES
    knows_nouns = True

    def numbers(self, text: str) -> list[Mention]:
        spelt = [
            Mention(*found.span(), str(_VALUES[name] if found["words"] else _ORDINALS.index(name)), found.lastgroup)
            for found in _SPELT.finditer(text)
            if (name := found[0].lower().replace("ss", "ß")) and found.lastgroup
        ]
        return [*super().numbers(text), *spelt]

    def spelt_numbers(self, text: str) -> set[int]:
        text = text.lower()
        spelt = {int(mention.value) for mention in self.numbers(text) if mention.style != "digits"}
        others = {value for value, words in _OTHER_WORDS.items() if words.search(text)}
        return spelt | others | {_VALUES[name] for name in _IN_COMPOUND.findall(text)}

    def renumber(self, text: str, old: Mention, value: str, counts: bool) -> list[Patch] | None:
        if (counts and "1" in (old.value, value)) or (old.value == "2" and _OTHER_WORDS[2].search(text.lower())):
            return None  # "One" takes the gender and case of its noun, and "both" goes only with two.
        names = _CARDINALS if old.style == "words" else _ORDINALS
        if old.style != "digits" and value.isdecimal() and 0 < int(value) < len(names):
            return self.reword(text, old.start, old.end, names[int(value)])
        if old.style != "digits" and (old.style != "words" or text[old.end : old.end + 1].isalpha()):
            return None
        digits = self.in_digits(value, text[old.start : old.end] if old.style == "digits" else "0")
        return [Patch(old.start, old.end, digits)] if digits else None

    def clocks(self, text: str) -> Iterator[Clock]:
        for found in _CLOCK.finditer(text):
            if found["mark"] == ":" or found["uhr"] or found["half"] or _BEFORE_HOUR.search(text, 0, found.start()):
                hour = int(_VALUES.get(found["hour"].lower(), found["hour"]))
                half = f"{found['half'].lower()}m" if found["half"] else ""
                yield Clock(*found.span(), read_time(hour, int(found["minute"] or 0), half))

    def retime(self, text: str, old: Clock, time: Time) -> list[Patch] | None:
        found = _CLOCK.match(text, old.start)
        if found is None:
            return None
        # "7 Uhr abends" already says which half of the day it is.
        hour = (time.hour - 1) % 12 + 1 if not old.time.settled and self.day_parts.search(text) else time.hour
        minutes = f"{found['mark'] or ':'}{time.minute:02}" if time.minute or found["mark"] else ""
        return [Patch(old.start, old.end, f"{hour}{minutes}{' Uhr' if found['uhr'] or not found['mark'] else ''}")]

    def find_day(self, text: str, key: tuple[str, int]) -> tuple[int, int] | None:
        span = super().find_day(text, key)
        # The morning is "heute Morgen" but "morgen früh".
        return None if span and text.startswith((" Morgen", " früh"), span[1]) else span

    def words(self, text: str) -> list[Word]:
        forms = [(found, found[0].lower()) for found in re.finditer(r"\w+(?:[-'’]\w+)*", text)]
        return [
            Word(
                found[0],
                form,
                not (form in _FUNCTION_WORDS or form.isdecimal() or _ARTICLE.fullmatch(form)),
                found.start(),
            )
            for found, form in forms
        ]

    def place(self, text: str, words: list[Word], first: int, end: int) -> Hashable | None:
        """The article or adjective before a noun shows its gender and case, and a preposition goes with the noun."""
        follows = end < len(words) and words[end].surface[0].isupper() and words[end].content
        if not words[end - 1].surface[0].isupper() or (follows and text[words[end].start - 2].isalnum()):
            return None
        before = re.findall(r"\w+|[^\w\s]", text[: words[first].start].lower())[-2:]
        if not before or not before[-1].isalnum() or before[-1] in _FUNCTION_WORDS - _PREPOSITIONS:
            return ()
        return tuple(before if before[0] in _PREPOSITIONS or _ARTICLE.fullmatch(before[0]) else before[-1:])

    def shows_gender(self, text: str, start: int, end: int) -> bool:
        rest = f"{text[:start]}_{text[end:]}"
        return bool(_GENDERED.search(rest) or (_EQUATES.search(rest) and _NOUN.search(rest)))

    def takes_any_name(self, text: str, start: int) -> bool:
        # An article may stand before an adjective, or before the noun that the name is a part of.
        before = re.split(r"[.,;:?!]", text[:start])[-1].lower().split()[-2:]
        return not before or before[-1] in _FUNCTION_WORDS or not any(map(_ARTICLE.fullmatch, before))

    def refers_back(self, text: str, end: int) -> bool:
        return bool(_REFERS_BACK.search(text, end))
