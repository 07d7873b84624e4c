"""Text to tokens. Each is worked out once for each spelling of a dictionary word, and then looked up."""

import re
import threading
from collections.abc import Sequence
from operator import attrgetter
from typing import Any

from sudachipy import Morpheme
from sudachipy.errors import SudachiError

from iikae.errors import SentenceError
from iikae.language.japanese.dictionary import open_dictionary
from iikae.language.japanese.symbols import STEM, Speller
from iikae.language.japanese.terms import FUNCTION_KINDS, KEPT, SILENT_KINDS, form_and_kind
from iikae.language.japanese.tokens import Token
from iikae.language.literals import Literal, find_literals, literal_symbol
from iikae.language.placeholders import PLACEHOLDER
from iikae.language.sentence import CONTENT_MARK, Lexicon
from iikae.language.wordlists import WordLists

_MOST_REMEMBERED = 60_000
# Sudachi takes a run of this letter for one unknown noun, so the words around a literal are read as they should be.
_STAND_IN = "ѯ"
# What is to be written or typed is quoted, even with no brackets: 子どもと入力してください.
_TYPED = "と(?:入力|記入|表示|検索|書[いかきくけ]|打[たちっつて])"
_SPELLING_MATTERS = re.compile(f"{_TYPED}|ドは|[名葉語]は")
_MENTION = re.compile(
    rf"""[^\Wはをにでと]{{1,12}}(?<![っんり])(?<!え[ーえ])(?={_TYPED})
       | (?: (?<=パスワードは) | (?<=(?:ユーザー|ファイル)名は) | (?<=(?:合言葉|検索語)は) )
         (?!何|なん|どれ)[^\Wで]{{1,12}}(?=です)""",
    re.VERBOSE,
)
_SURFACE = attrgetter("surface")
_LITERAL_TAG = ("名詞", "固有名詞", "一般", "*", "*", "*")


class Tokenizer:
    """Safe to share between threads: each gets a Sudachi tokenizer of its own."""

    def __init__(self, lexicon: Lexicon, lists: WordLists) -> None:
        self._dictionary = open_dictionary(lexicon.user_dictionary)
        self._speller = Speller(lists, self._dictionary)
        self._protected: dict[str, list[str]] = {}  # By first character.
        for term in filter(None, map(str.strip, lexicon.protected)):
            self._protected.setdefault(term[0], []).append(term)
        self._local = threading.local()
        self._known: dict[tuple[int, str], Token] = {}
        self._usual: dict[int, Token] = {}  # By id alone, which is quicker and nearly always right.

    def literals(self, text: str) -> list[Literal]:
        """What a meaning keeps as it is written."""
        literals = find_literals(text)
        if _SPELLING_MATTERS.search(text):
            literals = _merged(literals + [Literal("quote", *found.span(), "") for found in _MENTION.finditer(text)])
        return self._with_protected(text, literals)

    def fixed_terms(self, text: str) -> list[Literal]:
        """What is one term, whatever it holds: placeholders and protected terms."""
        found = [Literal("placeholder", *match.span(), "") for match in PLACEHOLDER.finditer(text)]
        return self._with_protected(text, found)

    def tokens(self, text: str, literals: Sequence[Literal] = ()) -> list[Token]:
        """Their surfaces join up to the text."""
        if literals:
            return self._tokens_around(text, literals)
        morphemes = self._morphemes(text)
        tokens: list[Any] = list(map(self._usual.get, map(Morpheme.word_id, morphemes)))
        if all(tokens) and "".join(map(_SURFACE, tokens)) == text:
            return tokens
        return [
            self._known.get(key := (morpheme.word_id(), morpheme.surface())) or self._token(morpheme, key)
            for morpheme in morphemes
        ]

    def _tokens_around(self, text: str, literals: Sequence[Literal]) -> list[Token]:
        letters = list(text)
        for literal in literals:
            letters[literal.start : literal.end] = _STAND_IN * (literal.end - literal.start)
        ahead = list(reversed(literals))
        tokens = []
        end = done = 0
        for token in self.tokens("".join(letters)):
            start, end = end, end + len(token.surface)
            if start >= done and not (ahead and ahead[-1].start < end):
                tokens.append(token)
                continue
            # Literals may touch each other, or letters that Sudachi groups with the stand-in.
            done = max(done, start)
            while done < end:
                if ahead and ahead[-1].start == done:
                    _, _, stop, symbol = ahead.pop()
                else:
                    stop, symbol = min(end, ahead[-1].start) if ahead else end, ""
                tokens.append(_literal(text[done:stop], symbol))
                done = stop
        return tokens

    def _with_protected(self, text: str, literals: list[Literal]) -> list[Literal]:
        if not self._protected:
            return literals
        protected = [
            Literal("code", start, start + len(term), "")
            for start, character in enumerate(text)
            for term in self._protected.get(character, ())
            if text.startswith(term, start)
            and not (_is_inside_latin_word(text, start) or _is_inside_latin_word(text, start + len(term)))
        ]
        return _merged(literals + protected)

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

    def _token(self, morpheme: Morpheme, key: tuple[int, str]) -> Token:
        word_id, surface = key
        form, kind = form_and_kind(morpheme)
        term = "" if kind in SILENT_KINDS else form if kind in FUNCTION_KINDS else form + CONTENT_MARK
        senses, tag = tuple(morpheme.synonym_group_ids()), morpheme.part_of_speech()
        reading = "" if morpheme.is_oov() else morpheme.reading_form()
        token = Token(surface, form, kind, term, senses, tag, reading, *self._speller.spell(morpheme, form))
        if len(self._known) >= _MOST_REMEMBERED:
            self._known.clear()
            self._usual.clear()
        if surface:  # Unknown words share an id, so only the surface tells them apart.
            self._known[key] = token
            self._usual.setdefault(word_id, token)
        return token


def _merged(literals: list[Literal]) -> list[Literal]:
    """In order and without overlap."""
    merged: list[Literal] = []
    for literal in sorted(literals, key=lambda literal: literal.start):
        if not merged or literal.start >= merged[-1].end:
            merged.append(literal)
        elif literal.end > merged[-1].end:
            merged[-1] = Literal("code", merged[-1].start, literal.end, "")
    return merged


def _literal(text: str, symbol: str) -> Token:
    form = "_".join(text.split()) or "_"
    symbols = (f"l:{(symbol or literal_symbol(text))[1:]}",)
    return Token(text, form, KEPT, form + CONTENT_MARK, (), _LITERAL_TAG, "", symbols, "", (STEM,))


def _is_inside_latin_word(text: str, place: int) -> bool:
    pair = text[max(place - 1, 0) : place + 1]
    return len(pair) == 2 and pair.isascii() and pair.isalnum()
