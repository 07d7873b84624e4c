"""English: numbers in words, the clock of twelve hours, articles and plurals."""

import re
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from iikae.language import load_language
from iikae.language.english.vocabulary import LISTS, is_common_word
from iikae.language.grammar.base import (
    Clock,
    Grammar,
    Mention,
    Patch,
    Time,
    end_of,
    opens_sentence,
    plain,
    read_time,
    word_classes,
)
from iikae.language.grammar.english_persons import change_person
from iikae.language.sentence import Sentence, Word

_CARDINALS, _ORDINALS = ({row[0]: row[at] for row in LISTS.rows("numerals") if int(row[0]) <= 20} for at in (1, 2))
_TIMES = {"1": "once", "2": "twice"}
_VALUES = {word: int(value) for value, *words in LISTS.rows("numerals") for word in words} | {"once": 1, "twice": 2}
_NUMBER_WORD = re.compile(rf"\b(?:{'|'.join(_VALUES)})\b")
_OTHER_WORDS = {
    1: re.compile(r"\b(?:an?|single)\b"),
    2: re.compile(r"\b(?:both|couple|pair|double|n?either|each other)\b"),
    12: re.compile(r"\b(?:dozen|noon|midnight)\b"),
    15: re.compile(r"\bquarter\b"),
    30: re.compile(r"\bhalf\b"),
}
_FRACTION = re.compile(rf"[ -](?:half|halves|quarter|{'|'.join(list(_ORDINALS.values())[3:])})s?\b|/")
_OWNED = re.compile(r"(?:\bis|\bare|\bwas|'s) (?:my|your|his|her|our|their) $")
_HALF = re.compile(r"( ?)([ap])(\.?m\.?)$", re.IGNORECASE)
_BEFORE_HOUR = re.compile(r"\b(?:at|by|until|till|before|after|around|about|from|to|is|'s) $", re.IGNORECASE)
_ARTICLE = re.compile(r"\b(an?) $", re.IGNORECASE)
_TAKES_AN = re.compile(r"(?i:(?!uni|us[eu]|ut[ei]|eu|one\b|once)[aeiou]|hour|honest|hono|heir)|8|1[18]\b(?!,)")

_CLASSES = word_classes("english")
_PREPOSITIONS = frozenset(_CLASSES["prepositions"])
_BEFORE_BARE_NOUN = _PREPOSITIONS.union(_CLASSES["before-bare-noun"])
_DETERMINERS = {word: word for word in _CLASSES["determiners"]}
_DETERMINERS |= {word: like for like in ("a", "your", "many", "much") for word in _CLASSES[f"as-{like}"]}
_PHRASE_END = re.compile(rf"$|[,.?!]| (?:{'|'.join(_CLASSES['after-noun'] + _CLASSES['prepositions'])})\b")
_TRANSLATED = re.compile(rf"\b(?:{'|'.join(_CLASSES['translated'])})\b|^\w+(?:ian|ican|ean|ese|ish)$")
_GENDERED = frozenset(_CLASSES["gendered"] + _CLASSES["forms-he"] + _CLASSES["forms-she"] + _CLASSES["titles"])
# After a preposition, as in "in Tulsa, Oklahoma", or as the name of something.
_IN_PASSING = re.compile(r"\b(?:(?:in|at|from|to|for|near|on) (?:[A-Z][\w ]*, )?|name is |name's |called |named )$")
_REFERS_BACK = re.compile(r"\b(?:s?he|him|his|hers?|its?|who|which|one)(?:self)?\b")
# A counted noun that ends its phrase, after a word that does not show number, and that is the subject of no verb.
_COUNTED = re.compile(rf" (?:more )?(?P<noun>[a-z]+)(?! of\b)(?={_PHRASE_END.pattern})")
_SHOWS_NUMBER = re.compile(r"\b(?:the|this|that|these|those|no|another|all|there|is|are|was|were|them)\b|'s", re.I)
_PLURALS = {"person": "people", "child": "children", "man": "men", "woman": "women", "foot": "feet"}


class _Place(NamedTuple):
    preposition: str
    determiner: str
    is_plural: bool


class EnglishGrammar(Grammar):
    day_parts = re.compile(r"morning|noon|evening|night", re.IGNORECASE)
    classes = _CLASSES
    knows_nouns = True

    def numbers(self, text: str) -> list[Mention]:
        words = self._analysed(text).words if _NUMBER_WORD.search(text.lower()) else []
        spelt = [mention for word in words if (mention := _spelt(word))]
        taken = {mention.start for mention in spelt}
        return [*(mention for mention in super().numbers(text) if mention.start not in taken), *spelt]

    def spelt_numbers(self, text: str) -> set[int]:
        lower = text.lower()
        values = {_VALUES[word] for word in _NUMBER_WORD.findall(lower)}
        values |= {
            int(mention.value)
            for mention in self.numbers(text)
            if mention.style != "digits" and mention.value.isdecimal()
        }
        values |= {at for at, name in enumerate(_CLASSES["month"], 1) if name in text}
        return values | {value for value, words in _OTHER_WORDS.items() if words.search(lower)}

    def renumber(self, text: str, old: Mention, value: str, counts: bool) -> list[Patch] | None:
        end, wording = old.end, self.in_digits(value, text[old.start : old.end] if old.style == "digits" else "0")
        if wording is None or (old.value == "2" and _OTHER_WORDS[2].search(text.lower())):
            return None
        if _FRACTION.match(text, end):
            return None
        if old.style == "ordinal" or text[end : end + 2] in ("st", "nd", "rd", "th"):
            if not value.isdecimal():
                return None
            ending = "th" if value[-2:-1] == "1" else {"1": "st", "2": "nd", "3": "rd"}.get(value[-1], "th")
            spelt = old.style == "ordinal" and _ORDINALS.get(value)
            return self.reword(text, old.start, end + 2 * (old.style == "digits"), spelt or value + ending)
        if old.style == "times" or text.startswith(" times", end):
            end += len(" times") * (old.style != "times")
            return self.reword(text, old.start, end, _TIMES.get(value) or f"{_CARDINALS.get(value, wording)} times")
        patches = self.reword(text, old.start, end, _CARDINALS.get(value, wording) if old.style == "words" else wording)
        if counts and "1" in (old.value, value) and not text.startswith("-", end) and text[old.start - 1] not in "$€£¥":
            recounted = self._recount(text, old, value != "1")
            return None if recounted is None else patches + recounted
        return patches

    def clocks(self, text: str) -> Iterator[Clock]:
        for slot in self._analysed(text).slots:
            if time := Time.of(slot.value):
                yield Clock(slot.start, slot.end, time)
            elif (
                slot.value in _CARDINALS
                and _BEFORE_HOUR.search(text, 0, slot.start)
                and _PHRASE_END.match(text, slot.end)
            ):
                is_bare = slot.text.lower() in (slot.value, _CARDINALS[slot.value])
                yield from [Clock(slot.start, slot.end, read_time(int(slot.value), 0), sure=False)] * is_bare

    def retime(self, text: str, old: Clock, time: Time) -> list[Patch] | None:
        model, hour, minutes = text[old.start : old.end], str((time.hour - 1) % 12 + 1), f":{time.minute:02}"
        shown, rest = _HALF.search(model), text[: old.start] + text[old.end :]
        if re.fullmatch(r"(?:1[3-9]|2\d|0\d):\d\d", model):
            wording = f"{time.hour}{minutes}"
        elif time.settled and (shown or not self.day_parts.search(rest)):
            space, letter, tail = shown.groups() if shown else (" ", "a", ".m.")
            half = "p" if time.hour >= 12 else "a"
            digits = hour + minutes if time.minute or ":" in model else hour
            wording = f"{digits}{space}{half.upper() if letter.isupper() else half}{tail}"
        elif time.minute:
            wording = hour + minutes
        else:
            is_bare = model.isalnum() and not shown
            wording = (hour if model[0].isdigit() else _CARDINALS[hour]) + ("" if is_bare else " o'clock")
        # The full stop of "p.m." may also end the sentence.
        if wording[-1] != "." and model[-1] == "." and re.match(r"$| [A-Z]", text[old.end :]):
            wording += "."
        return self.reword(text, old.start, old.end + (wording[-1] == "." and text.startswith(".", old.end)), wording)

    def is_ordinal(self, word: Word) -> bool:
        return bool(re.fullmatch(r"\d+(?:st|nd|rd|th)", word.form))

    def may_be_translated(self, name: str) -> bool:
        return bool(_TRANSLATED.search(name))

    def is_common_word(self, text: str) -> bool:
        return " " not in text and is_common_word(text.lower())

    def change_person(self, text: str, old: str, new: str) -> list[Patch] | None:
        return change_person(text, self.words(text), old, new)

    def words(self, text: str) -> list[Word]:
        words = self._analysed(text).words
        return [word._replace(content=False) if self.is_pronoun(word.form) else word for word in words]

    def place(self, text: str, words: list[Word], first: int, end: int) -> Hashable | None:
        """The noun's determiner and preposition, and whether it is plural."""
        head = words[end - 1]
        if any(word.form in _CLASSES["after-noun"] for word in words[first:end]) and words[first - 1].form != "the":
            return None  # Such as "tomorrow" or "last night", which go with a tense.
        if end < len(words) and words[end].content and not _PHRASE_END.match(text, end_of(head)):
            return None
        before = ["", "", *re.findall(r"'s|\w+|[^\w\s]", text[: words[first].start].lower().replace("’", "'"))]
        determiner = "many" if first and words[first - 1].number else _DETERMINERS.get(before[-1], "")
        if not determiner and before[-1].isalpha() and words[first - 1].content and before[-2] in _DETERMINERS:
            return None  # It may follow an adjective.
        preposition = before[-1 - bool(determiner)]
        written, lemma = head.surface.lower().rpartition(" ")[2], head.form.rpartition("_")[2]
        is_plural = written != lemma
        follows_verb = first and words[first - 1].content
        opens = determiner or follows_verb or not before[-1].isalpha() or before[-1] in _BEFORE_BARE_NOUN
        if not (opens or (is_plural and before[-1] in ("are", "were"))) or written not in (
            lemma,
            _plural(lemma),
            f"{lemma}s",
        ):
            return None  # It may be a verb or an adjective.
        if (before[-1] == "to" and head.surface.islower() and not is_plural) or self.day_parts.search(head.form):
            return None  # It may be an infinitive, or say when.
        return _Place(preposition if preposition in _PREPOSITIONS else "", determiner, is_plural)

    def is_usual(self, place: Hashable, seen: list[Hashable]) -> bool:
        """One may "play guitar", but a noun that is counted needs an article elsewhere."""
        counted = sum(isinstance(kind, _Place) and (kind.determiner == "a" or kind.is_plural) for kind in seen)
        return place != _Place("", "", False) or 4 * counted < seen.count(place)

    def implies_owner(self, text: str, start: int) -> bool:
        return bool(_OWNED.search(text, 0, start))

    def mentions_in_passing(self, text: str, start: int) -> bool:
        return bool(_IN_PASSING.search(text, 0, start))

    def shows_gender(self, text: str, start: int, end: int) -> bool:
        return not _GENDERED.isdisjoint(re.findall(r"\w+", f"{text[:start]} {text[end:]}".lower()))

    def takes_any_name(self, text: str, start: int) -> bool:
        return not re.search(r"\bthe $", text[:start], re.IGNORECASE)

    def refers_back(self, text: str, end: int) -> bool:
        return bool(_REFERS_BACK.search(text, end))

    def reword(self, text: str, start: int, end: int, wording: str) -> list[Patch]:
        patches = super().reword(text, start, end, wording)
        if article := _ARTICLE.search(text, 0, start):
            patches.append(Patch(*article.span(1), article[1][0] + "n" * bool(_TAKES_AN.match(wording))))
        return patches

    def _recount(self, text: str, number: Mention, plural: bool) -> list[Patch] | None:
        """Makes what the number counts singular or plural."""
        counted, before = _COUNTED.match(text, number.end), " ".join(text[: number.start].split()[-3:])
        is_fragment = "please" in text.lower() or (counted and text[counted.end() :] in ("", ".", "?", "!"))
        may_be_subject = opens_sentence(text, number.start) and not is_fragment
        if (
            not counted
            or may_be_subject
            or _SHOWS_NUMBER.search(before)
            or re.search(r"\b(?:it|them|they)\b", text[number.end :])
        ):
            return None
        if (noun := counted["noun"]) in _CLASSES["unchanging"]:
            return []
        singular = next((one for one, many in _PLURALS.items() if many == noun), self._lemma(noun))
        if (
            noun != (singular if plural else _plural(singular))
            or not _plural(singular)
            or not self.words(noun)[0].content
        ):
            return None
        return [Patch(*counted.span("noun"), _plural(singular) if plural else singular)]

    def _lemma(self, noun: str) -> str:
        return next((word.form for word in self._analysed(f"the {noun}").words[1:]), noun)

    def _analysed(self, text: str) -> Sentence:
        return load_language("en").analyze(text)


def _spelt(word: Word) -> Mention | None:
    """A number that is not all in digits, without its unit."""
    if word.form in _TIMES.values():
        return Mention(word.start, end_of(word), "1" if word.form == "once" else "2", "times")
    found = re.fullmatch(r"([\d.]+)(st|nd|rd|th)?(_[a-z_]+|-[a-z-]+)?", word.form)
    if found is None:
        return None
    numeral, unit = word.surface, found[3] or ""
    if unit and numeral[0] not in "$€£¥":
        numeral = numeral[: -len(unit)] if unit[0] == "-" else numeral.rpartition(" ")[0]
    if not re.search("[A-Za-z]{3}", numeral):
        return None
    start = word.start + (numeral[0] in "$€£¥")
    style = "ordinal" if found[2] else "words" if numeral[0].isalpha() else "scaled"
    return Mention(start, word.start + len(numeral), plain(found[1]), style)


def _plural(noun: str) -> str:
    """Empty where the spelling does not tell."""
    if noun in _PLURALS or re.search("(?:o|fe?|is|us|um|ed|ly)$", noun):
        return _PLURALS.get(noun, "")
    if re.search("[^aeiou]y$", noun):
        return noun[:-1] + "ies"
    return noun + ("es" if noun.endswith(("s", "x", "ch", "sh")) else "s")
