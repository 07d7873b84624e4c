"""Text to tokens. All that iikae needs of a morpheme is worked out once for each dictionary word, then looked up."""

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
        self._protected: dict[str, list[str]] = {}  # By first character.
        for term in filter(None, map(str.strip, lexicon.protected)):
            self._protected.setdefault(term[0], []).append(term)
        self._local = threading.local()
        self._known: dict[int | tuple[int, str], Token] = {}

    def tokens(self, text: str) -> list[Token]:
        if (self._protected or "%" in text or "{" in text) and self._literals(text):
            return [token for token, _ in self.placed_tokens(text)]
        morphemes = self._morphemes(text)
        tokens: list[Any] = list(map(self._known.get, map(Morpheme.word_id, morphemes)))
        if all(tokens):
            return tokens
        return [token or self._token(morphemes[place]) for place, token in enumerate(tokens)]

    def placed_tokens(self, text: str) -> list[tuple[Token, Place]]:
        """The same tokens, each with its place in the text."""
        literals = self._literals(text)
        masked = text
        for start, end in literals:
            masked = masked[:start] + _STAND_IN * (end - start) + masked[end:]
        literals.reverse()
        placed = []
        done = 0
        for morpheme in self._morphemes(masked):
            start, end = morpheme.begin(), morpheme.end()
            if start >= done and not (literals and literals[-1][0] < end):
                token = self._known.get(morpheme.word_id()) or self._token(morpheme)
                placed.append((token, Place(start, end, tuple(morpheme.synonym_group_ids()))))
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
        found = [match.span() for match in PLACEHOLDER.finditer(text)]
        if self._protected:
            found += [
                (start, start + len(term))
                for start, character in enumerate(text)
                for term in self._protected.get(character, ())
                if text.startswith(term, start)
                and not (_is_inside_latin_word(text, start) or _is_inside_latin_word(text, start + len(term)))
            ]
        spans: list[tuple[int, int]] = []
        for start, end in sorted(found):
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


def _is_inside_latin_word(text: str, place: int) -> bool:
    pair = text[max(place - 1, 0) : place + 1]
    return len(pair) == 2 and pair.isascii() and pair.isalnum()
