"""Text to symbols, and text to sentences."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from iikae.language.line import Line, Span
from iikae.language.literals import Literal, find_literals, literal_symbol, narrow
from iikae.language.wordlists import WordLists

LISTS = WordLists(Path(__file__).with_name("data"))
STOPS = (".", "?")

_PLAIN = str.maketrans("。｡।॥۔።։؟،‘’ʼ‐‑−\u200b\ufeff", ".......?,'''---  ")
# Thai, Lao, Tibetan, Myanmar, Khmer, kana and Han.
_UNSPACED = (
    (0xE00, 0x109F),
    (0x1780, 0x17FF),
    (0x3005, 0x30FF),
    (0x3400, 0x9FFF),
    (0xF900, 0xFAFF),
    (0x20000, 0x323AF),
)
# Matched against one letter for each character: see `_kind`.
_SHAPES = re.compile(
    r"""(?: (?<![a9u,.:)])- )? (?: 9+ | (?<![a9u.])(?=\.9) ) (?:[.,:]9+)*
      | a [am9]* (?:[-']a[am9]*)*
      | u m*
      | \.{2,} | !*\?[?!]* | !+ | .
    """,
    re.VERBOSE,
)
_SENTENCE_END = re.compile(r"""(?<![.?!])[.?!؟।۔]++["”“»’)\]]*+\s+(?=\S)|[。｡？！]++[」』”）]*+\s*+(?=\S)""")
_VOWEL = re.compile("[aeiouyà-žа-ӿά-ώ]")
_ABBREVIATIONS = LISTS.words("abbreviations")


class Tokenizer:
    def __init__(self, protected: Iterable[str]) -> None:
        terms = sorted(filter(None, (narrow(term).strip() for term in protected)), key=len, reverse=True)
        self._protected = re.compile("|".join(map(_whole_term, terms))) if terms else None

    def read(self, text: str) -> Line:
        """Always with spans, which cost little here."""
        symbols: list[str] = []
        spans: list[Span] = []
        plain = text if text.isascii() else narrow(text).translate(_PLAIN)
        done = 0
        for _, start, end, symbol in [*self._literals(text), Literal("", len(text), len(text), "")]:
            if start < done:
                continue
            for chunk in plain[done:start].split():
                done = plain.index(chunk, done)
                for found, first, last in _read_chunk(chunk):
                    symbols.append(found)
                    spans.append((done + first, done + last))
                done += len(chunk)
            if symbol:
                symbols.append(symbol)
                spans.append((start, end))
            done = end
        return Line(symbols, spans)

    def _literals(self, text: str) -> list[Literal]:
        if self._protected is None:
            return find_literals(text)
        found = self._protected.finditer(narrow(text))
        terms = [Literal("term", *term.span(), literal_symbol(term[0])) for term in found]
        return sorted(find_literals(text) + terms, key=lambda literal: (literal.start, -literal.end))


def _whole_term(term: str) -> str:
    return re.escape(term) if "u" in map(_kind, term) else rf"(?<![A-Za-z0-9À-ӿ]){re.escape(term)}(?![A-Za-z0-9À-ӿ])"


@lru_cache(maxsize=1 << 15)
def _read_chunk(chunk: str) -> tuple[tuple[str, int, int], ...]:
    """The symbols of a stretch without spaces. In a script without spaces, each letter is one."""
    symbols = []
    for shape in _SHAPES.finditer("".join(map(_kind, chunk))):
        start, end = shape.span()
        symbol = unicodedata.normalize("NFC", chunk[start:end]).replace("\u00ad", "")
        if symbol[:1] in ("?", "!") and not (chunk[end : end + 1] > " " and chunk[end].isascii()):
            symbol = "?" if "?" in symbol else "."
        if symbol:
            symbols.append((symbol, start, end))
    return tuple(symbols)


@lru_cache(maxsize=1 << 14)
def _kind(character: str) -> str:
    """a: a letter; u: one of a script without spaces; m: what combines with a letter; 9: a digit; or a mark."""
    category = unicodedata.category(character)
    if category[0] == "M" or category == "Cf":
        return "m"
    if category[0] == "L":
        return "u" if any(first <= ord(character) <= last for first, last in _UNSPACED) else "a"
    return "9" if category == "Nd" else character


def split_sentences(text: str) -> list[str]:
    """Where a stop is sure to end a sentence: not in "z. B.", "5. Mai" or a quotation."""
    pieces, start = [], 0
    ends = list(_SENTENCE_END.finditer(text))
    quoted = {place for _, first, last, _ in (find_literals(text) if ends else ()) for place in range(first, last - 1)}
    for found in ends:
        before = text[max(start, found.start() - 12) : found.start()].split()
        if not before or text[found.end()].islower() or found.end() - 1 in quoted:
            continue
        if found[0][0] != "." or not _may_be_short(before[-1].lstrip("(").lower()):
            pieces.append(text[start : found.end()])
            start = found.end()
    return [*pieces, text[start:]]


def _may_be_short(word: str) -> bool:
    """Whether the period after it may mark an abbreviation or an ordinal."""
    if word[-1:].isdigit():
        return word.isdigit() and len(word) < 3
    is_cased = word != word.upper()
    return word in _ABBREVIATIONS or (is_cased and (len(word) == 1 or "." in word or not _VOWEL.search(word)))
