"""What is known about each word on its own: its lemma, its inflection and its classes."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from simplemma.strategies.dictionaries import LOW_MEMORY_DICTIONARY_FACTORY

from iikae.language.literals import LITERAL
from iikae.language.placeholders import PLACEHOLDER
from iikae.language.sentence import CONTENT_MARK
from iikae.language.wordlists import WordLists

LISTS = WordLists(Path(__file__).parent / "data")
CACHE_SIZE = 1 << 16

# The form of the dictionary that is quickest to load. Its look-ups are slow, and a new word needs a few alike.
_look_up = lru_cache(maxsize=64)(LOW_MEMORY_DICTIONARY_FACTORY.get_dictionary("en").get)
_LEMMAS = {word: row[0] for row in LISTS.rows("lemmas") for word in row}
_SPELLINGS = LISTS.heads("spellings")
_BRITISH = re.compile(r"(?<=...)our|(?<=....)(?<!pr|rt|rc|om|ch)is(?=e[drs]?$|ing$|ations?$)")
_NUMERAL = re.compile(r"(-?\d+(?:\.\d+)?)(?:st|nd|rd|th|:\d\d)?(?:_([a-z]+))?")
_INFLECTION_CLASSES = {"": "BARE", "s": "S_FORM", "ed": "ED", "ing": "ING"}
_INFLECTED = re.compile(r"(.+)\+(s|ed|ing)")
# The letter by which slots.py knows a token: that of the first of these tags that it has.
_SHAPES = dict(
    pair.rsplit(":", 1)
    for pair in """PLACEHOLDER:P CLOCK:t ONE:1 ORDINAL:o COUNT:n NUMBER:u MONTH:M WEEKDAY:W TODAY:T DAYPART:D month:m
        week:k next:x this:x last:x the:h DETERMINER:d of:f in:i at:@ to:2 PREPOSITION:p 's:g BE:b MARK:. NAME:N
        TAKES_OBJECT:v ADVERB:_ NOT_NOUN:_ ED:a ING:a WORD:w""".split()  # noqa: SIM905
)
_NUMBER_WORDS = frozenset(word for _, *words in LISTS.rows("numerals") for word in words)


def _read_classes() -> dict[str, set[str]]:
    classes = defaultdict(set)
    for names, *words in LISTS.rows("classes"):
        for word in " ".join(words).split():
            classes[word].update(names.split())
    return dict(classes)


_CLASSES = _read_classes()
# All that rules may call a symbol in capitals: the listed classes, and those that Token works out.
CLASS_NAMES = frozenset().union(
    *_CLASSES.values(),
    ("WORD", "NAME", "BARE", "S_FORM", "ED", "ING", "SYMBOL", "PLACEHOLDER", "NUMERAL", "DIGITS"),
    ("NUMBER", "ONE", "COUNT", "ORDINAL", "CLOCK", "EARLY_CLOCK", "MONEY", "MEASURE"),
)


def words_of(*names: str) -> frozenset[str]:
    return frozenset(word for word, classes in _CLASSES.items() if not classes.isdisjoint(names))


_GERUNDS = {f"{verb.removesuffix('e')}ing": verb for verb in words_of("HAS_GERUND")}


class Token:
    """A word or a mark. Its form keeps its inflection, so two sentences with equal forms say the same.

    Its tags are what rules match: the form, "~" and the lemma, and the names of its classes.
    """

    __slots__ = ("form", "inflection", "lemma", "number", "shape", "tags", "term", "topic")

    def __init__(self, form: str) -> None:
        self.form = self.lemma = form
        self.inflection = ""
        self.number: str | None = None
        tags = set(_CLASSES.get(form, ()))
        if form.startswith(LITERAL) and form != LITERAL:
            self.lemma = form[1:].rstrip(CONTENT_MARK) or "_"
            tags = {"WORD", "NAME", "PLACEHOLDER"} if PLACEHOLDER.match(form, 1) else {"WORD", "NAME"}
        elif numeral := _NUMERAL.fullmatch(form):
            self.number = numeral[1]
            tags = {"NUMBER", "NUMERAL", "DIGITS", *_numeral_classes(form, numeral[1], numeral[2])}
        elif "MARK" in tags or not any(map(str.isalnum, form)):
            tags |= {form, "SYMBOL" if unicodedata.category(form[0])[0] == "S" and "MARK" not in tags else "MARK"}
        else:
            tags |= self._word_tags("CLOSED" in tags)
        self.tags = frozenset(tags)
        self.shape = next((shape for tag, shape in _SHAPES.items() if tag in tags), "_")
        self.term = "" if "MARK" in tags else self.lemma + CONTENT_MARK * tags.isdisjoint(("FUNCTION", "SYMBOL"))
        self.topic = "" if tags.isdisjoint(("WORD", "PRONOUN")) else self.lemma.lower()

    def _word_tags(self, closed: bool) -> set[str]:
        word = self.form.lower()
        if word != self.form:
            self.lemma = word if self.form.istitle() else self.form
            return {"WORD", "NAME"}
        self.lemma, self.inflection = (_LEMMAS.get(word, word), "") if closed else _lemma_and_inflection(word)
        tags = {word, f"~{self.lemma}", *_CLASSES.get(f"~{self.lemma}", ())}
        if not closed:
            tags |= {"WORD", _INFLECTION_CLASSES[self.inflection]}
            if not is_common_word(self.lemma.rpartition("_")[2]):
                tags.add("NAME")
            if word.partition("-")[0] in _NUMBER_WORDS or word[0].isdigit():
                tags.add("NUMERAL")
        return tags

    def __repr__(self) -> str:
        return f"Token({self.form!r})"


token = lru_cache(maxsize=CACHE_SIZE)(Token)


def has_any(words: Iterable[Token], *tags: str) -> bool:
    return any(not word.tags.isdisjoint(tags) for word in words)


def _numeral_classes(form: str, value: str, unit: str | None) -> list[str]:
    if ":" in form:
        return ["CLOCK", "EARLY_CLOCK"] if not unit and 1 <= float(value) < 12 else ["CLOCK"]
    if form[-1].isalpha() and not unit:
        return ["ORDINAL"]
    kind = "COUNT" if not unit else "MONEY" if "CURRENCY" in _CLASSES.get(unit, ()) else "MEASURE"
    return [kind, "ONE"] if value == "1" else [kind]


def _lemma_and_inflection(word: str) -> tuple[str, str]:
    if inflected := _INFLECTED.fullmatch(word):
        return inflected[1], inflected[2]
    modifiers, joint, head = word.rpartition("_")
    lemma = _LEMMAS.get(head) or _GERUNDS.get(head) or (_look_up(head) or head).lower()
    # The dictionary also leads from "cheaper" to "cheap" and from one spelling to another; those are not inflections.
    if lemma == head or not (lemma.isalpha() and head.isalpha()) or head.endswith(("er", "est")):
        return word, ""
    if head.endswith("s") or "PLURAL" in _CLASSES.get(head, ()):
        return modifiers + joint + lemma, "s"
    if head.endswith("ing"):
        return modifiers + joint + lemma, "ing"
    if head.endswith("ed") or not _CLASSES.get(head, set()).isdisjoint(("PAST", "PARTICIPLE")):
        return modifiers + joint + lemma, "ed"
    return word, ""


def is_common_word(word: str) -> bool:
    """Whether the dictionary has it without a capital."""
    return (_look_up(word) or "").islower()


def is_proper_name(word: str) -> bool:
    """Whether the dictionary has it with a capital only."""
    return not is_common_word(word) and bool(_look_up(word) or _look_up(word.capitalize()))


def normal_form(written: str, opens_sentence: bool) -> str:
    """One spelling, in lower case unless the capitals may tell two words apart (Turkey, US, mW)."""
    written = unicodedata.normalize("NFC", written)
    word = written.lower()
    classes = _CLASSES.get(word, ())
    if word != written and "CASELESS" not in classes and word not in _SPELLINGS:
        if written[1:] != word[1:]:
            if not written.isupper() or len(word) <= 4 or is_common_word(word):
                return written
        elif not opens_sentence:
            ordinary = "CLOSED" in classes and "ALSO_NAME" not in classes
            if not ordinary and (len(word) <= 2 or is_common_word(word)):
                return written
    american = _BRITISH.sub(lambda found: "or" if found[0] == "our" else "iz", word)
    return _SPELLINGS.get(word) or (american if american != word and is_common_word(american) else word)
