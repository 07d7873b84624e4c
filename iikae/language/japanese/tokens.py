"""Text to tokens. All that iikae needs of a morpheme is worked out once for each dictionary word, then looked up."""

import re
import threading
from typing import Any, NamedTuple

from sudachipy import Morpheme
from sudachipy.errors import SudachiError

from iikae.errors import SentenceError
from iikae.language.base import CONTENT_MARK, Lexicon
from iikae.language.japanese.dictionary import open_dictionary
from iikae.language.japanese.symbols import Speller
from iikae.language.japanese.terms import FUNCTION_KINDS, KEPT, SILENT_KINDS, form_and_kind
from iikae.language.placeholders import PLACEHOLDER

_MOST_REMEMBERED = 60_000
# Sudachi takes a run of this letter for one unknown noun, so the words around a literal are read as they should be.
_STAND_IN = "ѯ"


class Token(NamedTuple):
    form: str
    kind: str  # One character; see `terms`.
    term: str  # Empty for punctuation and fillers.
    symbols: tuple[str, ...]  # The last three are a `symbols.Spelling`.
    ending: str
    shows: tuple[str, ...]


class Place(NamedTuple):
    start: int
    end: int
    senses: tuple[int, ...]


class Tokenizer:
    """Safe to share between threads: each gets a Sudachi tokenizer of its own."""

    def __init__(self, lexicon: Lexicon, speller: Speller) -> None:
        self._dictionary = open_dictionary(lexicon.user_dictionary)
        self._speller = speller
        self._protected = _protected_pattern(lexicon.protected)
        self._local = threading.local()
        self._known: dict[int | tuple[int, str], Token] = {}

    def tokens(self, text: str) -> list[Token]:
        if (self._protected or "%" in text or "{" in text) and self._literals(text):
            return [token for token, _ in self.placed_tokens(text)]
        known = self._known.get
        return [known(morpheme.word_id()) or self._token(morpheme) for morpheme in self._morphemes(text)]

    def placed_tokens(self, text: str) -> list[tuple[Token, Place]]:
        """The same tokens, each with its place in the text."""
        literals = self._literals(text)
        masked = list(text)
        for start, end in literals:
            masked[start:end] = _STAND_IN * (end - start)
        literals.reverse()
        placed = []
        done = 0
        for morpheme in self._morphemes("".join(masked)):
            start, end = morpheme.begin(), morpheme.end()
            if start >= done and not (literals and literals[-1][0] < end):
                placed.append((self._token(morpheme), Place(start, end, tuple(morpheme.synonym_group_ids()))))
                continue
            # Literals may touch each other, or letters that Sudachi groups with the stand-in.
            done = max(done, start)
            while done < end:
                if literals and literals[-1][0] == done:
                    stop = literals.pop()[1]
                else:
                    stop = min(end, literals[-1][0]) if literals else end
                placed.append((_literal(text[done:stop]), Place(done, stop, ())))
                done = stop
        return placed

    def _literals(self, text: str) -> list[tuple[int, int]]:
        """Where the placeholders and protected terms are, in order and without overlap."""
        patterns = (PLACEHOLDER, self._protected) if self._protected else (PLACEHOLDER,)
        spans: list[tuple[int, int]] = []
        for start, end in sorted(match.span() for pattern in patterns for match in pattern.finditer(text)):
            if spans and start < spans[-1][1]:
                spans[-1] = (spans[-1][0], max(end, spans[-1][1]))
            else:
                spans.append((start, end))
        return spans

    def _morphemes(self, text: str) -> Any:
        """Valid until this thread's next call, which reuses the list."""
        try:
            tokenize, morphemes = self._local.sudachi
        except AttributeError:
            tokenize = self._dictionary.tokenizer().tokenize
            morphemes = tokenize("")
            self._local.sudachi = tokenize, morphemes
        try:
            return tokenize(text, out=morphemes)
        except SudachiError as error:
            del self._local.sudachi
            raise SentenceError(f"Sudachi cannot analyse the text: {error}") from error

    def _token(self, morpheme: Morpheme) -> Token:
        # Unknown words and joined numerals share one id for each part of speech.
        key = (morpheme.word_id(), morpheme.surface()) if morpheme.is_oov() else morpheme.word_id()
        token = self._known.get(key)
        if token is None:
            if len(self._known) >= _MOST_REMEMBERED:
                self._known.clear()
            form, kind = form_and_kind(morpheme)
            term = "" if kind in SILENT_KINDS else form if kind in FUNCTION_KINDS else form + CONTENT_MARK
            token = self._known[key] = Token(form, kind, term, *self._speller.spell(morpheme, form))
        return token


def _literal(text: str) -> Token:
    form = "_".join(text.split()) or "_"
    return Token(form, KEPT, form + CONTENT_MARK, (f"l:{form}",), "", ("連用",))


def _protected_pattern(terms: tuple[str, ...]) -> re.Pattern[str] | None:
    """The longest term wins, and none begins or ends inside a Latin word or a number."""
    escaped = "|".join(re.escape(term) for term in sorted(filter(str.strip, terms), key=len, reverse=True))
    edge = "(?:(?<![A-Za-z0-9])|(?![A-Za-z0-9]))"
    return re.compile(f"{edge}(?:{escaped}){edge}") if escaped else None
