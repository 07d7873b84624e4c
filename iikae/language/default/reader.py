"""Symbols to a sentence. All but noise, final marks and harmless capitals must match as written."""

import re
from functools import cache
from pathlib import Path

from iikae.language.codes import primary
from iikae.language.default.tokens import LISTS, STOPS, Tokenizer, split_sentences
from iikae.language.differences import differ, unshared
from iikae.language.frames import Gap, masked_forms
from iikae.language.line import Line
from iikae.language.literals import LITERAL
from iikae.language.placeholders import PLACEHOLDER
from iikae.language.rules import MAIN_PHASE, Alphabet, RuleBook
from iikae.language.sentence import CONTENT_MARK, Difference, Lexicon, Meaning, Sentence, Slot, Word
from iikae.language.synonyms import Synonyms
from iikae.language.tidying import capitalized, edited

_VERSION = 1  # Raise it when a change to the code analyses some text differently.
_FOLDER = Path(__file__).parent
_CASELESS = "~caseless"
_WHOLE_NUMBER = re.compile(r"0|[1-9][0-9]*")
_CLOCK = re.compile(r"([01]?[0-9]|2[0-3]):([0-5][0-9])")
# With a capital these are the polite "you", and without one "she" or "they".
_POLITE = {"de": re.compile("sie|ihnen|ihr(?:e[mnrs]?)?"), "it": re.compile("lei|loro|l[ae]|su[oae]|suoi")}


@cache
def fingerprint() -> str:
    return LISTS.fingerprint(_VERSION)


def _is_word(symbol: str) -> bool:
    return symbol[0].isalnum() or any(map(str.isalnum, symbol))


def _classes_of(symbol: str) -> list[str]:
    if symbol[0] == LITERAL or not _is_word(symbol):
        return []
    return ["NUMBER"] if symbol[-1].isdigit() else ["WORD", symbol.lower()]


class Reader:
    def __init__(self, code: str, lexicon: Lexicon) -> None:
        self.book = RuleBook(code, _FOLDER, Alphabet(_classes_of, frozenset(("WORD", "NUMBER"))), packs=lexicon.packs)
        self.tokenizer = Tokenizer(lexicon.protected)
        self._polite = _POLITE.get(primary(code))
        self._has_dotless_i = primary(code) in ("tr", "az")
        self._question_mark = {"zh": "？", "fr": " ?"}.get(primary(code), "?")
        self._synonyms = Synonyms(
            [tuple(self.tokenizer.read(each).symbols) for word in group for each in (word, *_cases(word))]
            for group in lexicon.synonyms
        )

    def sentence(self, text: str) -> Sentence:
        return DefaultSentence(text, self)

    def trace(self, text: str) -> Line:
        line = self.tokenizer.read(text)
        self._synonyms.apply(line)
        self.book.phases[MAIN_PHASE].apply(line)
        if line.symbols[-1:] == ["."]:
            line.replace(len(line.symbols) - 1, len(line.symbols), (), "final-mark")
        return line

    def folded(self, symbol: str, shouted: bool) -> str:
        """Without a first capital. Others may tell two words apart, unless the whole text is in capitals."""
        if symbol[0] == LITERAL or symbol.islower() or not (shouted or symbol[1:] == symbol[1:].lower()):
            return symbol
        return (symbol.replace("I", "ı") if self._has_dotless_i else symbol).replace("İ", "i").lower()

    def meaning(self, text: str, line: Line) -> Meaning:
        """The key has no harmless capitals. The form has those inside sentences, for texts that both use capitals."""
        shouted = _is_shouted(text)
        key, form, opens = [], [], True
        for symbol in line.symbols:
            folded = self.folded(symbol, shouted)
            form.append(folded if opens else symbol)
            key.append(form[-1] if self._polite and self._polite.fullmatch(folded) else folded)
            opens = symbol in STOPS or (opens and not _is_word(symbol))
        notes = [note.lower() for note in line.notes] + [_CASELESS] * (shouted or text.islower())
        topic = " ".join(sorted({symbol for symbol in key if _is_word(symbol)}))
        return Meaning.of(topic, " ".join(key), " ".join(form) if form != key else "", notes)

    def tidied(self, text: str) -> str:
        """No period is added: only the language's rules can tell that a text without a mark asks nothing."""
        line = self.trace(text)
        marks = [(step.span, self._question_mark) for step in line.steps if (step.before, step.after) == ((), ("?",))]
        text = edited(text, line.noise, marks)
        return "".join(map(self._capitalized, split_sentences(text)))

    def _capitalized(self, sentence: str) -> str:
        return f"İ{sentence[1:]}" if self._has_dotless_i and re.match(r"i\w", sentence) else capitalized(sentence)


class DefaultSentence(Sentence):
    __slots__ = ("_line", "_meaning", "_reader", "_terms")

    def __init__(self, text: str, reader: Reader) -> None:
        self.text, self._reader = text, reader
        self._line = reader.trace(text)
        self._meaning: Meaning | None = None
        self._terms: list[str] | None = None

    @property
    def terms(self) -> list[str]:
        if self._terms is None:
            self._terms = [self._form(symbol) + CONTENT_MARK for symbol in self._line.symbols if _is_term(symbol)]
        return self._terms

    def _form(self, symbol: str) -> str:
        return symbol[1:] if symbol[0] == LITERAL else self._reader.folded(symbol, True)

    @property
    def words(self) -> list[Word]:
        return [
            Word(self.text[start:end], self._form(symbol), True, start, (), symbol if symbol.isdecimal() else None)
            for symbol, (start, end) in zip(self._line.symbols, self._line.spans or (), strict=True)
            if _is_term(symbol)
        ]

    @property
    def meaning(self) -> Meaning:
        if self._meaning is None:
            self._meaning = self._reader.meaning(self.text, self._line)
        return self._meaning

    @property
    def slots(self) -> list[Slot]:
        return [slot for _, slot in self._placed_slots()]

    @property
    def frames(self) -> list[str]:
        gaps = [Gap(slot.kind, place, place + 1) for place, slot in self._placed_slots()]
        return [" ".join(form) for form in masked_forms(self.meaning.key.split(), gaps)]

    def _placed_slots(self) -> list[tuple[int, Slot]]:
        """Not 1,500 or 1.500, whose value depends on the language."""
        slots = []
        for place, symbol in enumerate(self._line.symbols):
            if symbol[0] == LITERAL or symbol[0].isdigit():
                start, end = self._line.span(place, place + 1)
                text = self.text[start:end]
                if _WHOLE_NUMBER.fullmatch(symbol):
                    slots.append((place, Slot("number", text, start, end, symbol)))
                elif clock := _CLOCK.fullmatch(symbol):
                    unsure = "?" if 1 <= int(clock[1]) <= 12 else ""
                    slots.append((place, Slot("time", text, start, end, f"{int(clock[1])}:{clock[2]}{unsure}")))
                elif PLACEHOLDER.fullmatch(text):
                    slots.append((place, Slot("placeholder", text, start, end, text)))
        return slots


def _is_term(symbol: str) -> bool:
    return _is_word(symbol) or (symbol[0] == LITERAL and symbol != LITERAL)


def _is_shouted(text: str) -> bool:
    """Not an acronym or two, on their own or in a script without case."""
    return text.isupper() and len(text.split()) > 2 and all(letter.isupper() for letter in text if letter.isalpha())


def _cases(word: str) -> tuple[str, str]:
    return word.lower(), capitalized(word)


def case_or_key_difference(original: Meaning, candidate: Meaning) -> Difference | None:
    ours, theirs = original.key.split(), candidate.key.split()
    if ours == theirs:
        if _CASELESS in original.notes or _CASELESS in candidate.notes:
            return None
        ours, theirs = original.form.split() or ours, candidate.form.split() or theirs
        if ours == theirs:
            return None
    our_words, their_words = (
        [each.removeprefix(LITERAL) for each in side if _is_term(each)] for side in (ours, theirs)
    )
    return (
        unshared("content", *([word for word in side if word[-1:].isalpha()] for side in (our_words, their_words)))
        or unshared("number", *([word for word in side if word[-1:].isdigit()] for side in (our_words, their_words)))
        or unshared("content", our_words, their_words)
        or (differ("act") if ours.count("?") != theirs.count("?") else None)
        or unshared("construction", ours, theirs)
        or differ("order")
    )
