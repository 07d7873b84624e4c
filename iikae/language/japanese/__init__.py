"""Japanese, on SudachiPy."""

import re
from functools import cached_property
from pathlib import Path

from iikae.language.base import Difference, Language, Lexicon, Meaning, Sentence, Word
from iikae.language.japanese.comparison import Comparer
from iikae.language.japanese.dictionary import compile_user_dictionary, dictionary_version
from iikae.language.japanese.meaning import Interpreter
from iikae.language.japanese.symbols import Speller
from iikae.language.japanese.terms import terms_by_token, words_of
from iikae.language.japanese.tokens import Token, Tokenizer
from iikae.language.wordlists import WordLists

__all__ = ["Japanese", "compile_user_dictionary"]

_CODE_VERSION = 1  # Raise it when a change of code alters any text's terms or meaning. Word lists are checksummed.
_LISTS = WordLists(Path(__file__).with_name("data"))
_STOP_INSIDE = re.compile(r"[。｡！？!?\n][^。｡！？!?\s]|[。｡！？!?\n]\s+\S")
_BOUNDARY = re.compile(r"[「『（(]|[」』）)]|[。｡！？!?\n][。｡！？!?\s]*")
_ANSWER = re.compile(r"\s*(?:はい|いいえ|いえ|いや|うん|ううん|ええ)[、,，]\s*(?=\S)")
_CONTINUES = re.compile(r"って|と(?:言|い[うっいわ]|思|おも|聞|書|尋)|[A-Za-z0-9_]+=")


class JapaneseSentence(Sentence):
    __slots__ = ("_language", "_meaning", "_terms", "_tokens", "_words")

    def __init__(self, text: str, language: "Japanese") -> None:
        self.text = text
        self._language = language
        self._tokens: list[Token] = language.tokenizer.tokens(text)
        self._terms: list[str] | None = None
        self._meaning: Meaning | None = None
        self._words: list[Word] | None = None

    @property
    def terms(self) -> list[str]:  # type: ignore[override]
        """Left until it is asked for: most look-ups by meaning never do."""
        if self._terms is None:
            self._terms = list(filter(None, terms_by_token(self._tokens)))
        return self._terms

    @property
    def words(self) -> list[Word]:
        if self._words is None:
            self._words = words_of(self.text, self._language.tokenizer.placed_tokens(self.text))
        return self._words

    @property
    def meaning(self) -> Meaning:
        if self._meaning is None:
            self._meaning = self._language.interpreter.meaning(self._tokens)
        return self._meaning


class Japanese(Language):
    code = "ja"
    joiner = ""

    def __init__(self, lexicon: Lexicon) -> None:
        super().__init__(lexicon)
        self.tokenizer = Tokenizer(lexicon, Speller(_LISTS))

    @cached_property
    def interpreter(self) -> Interpreter:
        return Interpreter(_LISTS, self.tokenizer, self.lexicon.synonyms)

    @cached_property
    def _comparer(self) -> Comparer:
        return Comparer(_LISTS)

    @cached_property
    def dictionary(self) -> str:
        return dictionary_version()

    @cached_property
    def rules(self) -> str:
        return _LISTS.fingerprint(_CODE_VERSION)

    def _analyze(self, text: str) -> Sentence:
        return JapaneseSentence(text, self)

    def split(self, text: str) -> list[str]:
        """After a leading yes or no, and at stops outside brackets and quotations."""
        if answer := _ANSWER.match(text):
            return [answer[0], *self._split_at_stops(text[answer.end() :])]
        return self._split_at_stops(text)

    def _split_at_stops(self, text: str) -> list[str]:
        if not _STOP_INSIDE.search(text):
            return [text]
        pieces = []
        start = depth = 0
        for match in _BOUNDARY.finditer(text):
            mark, end = match[0][0], match.end()
            if mark in "「『（(":
                depth += 1
            elif mark in "」』）)":
                depth = max(depth - 1, 0)
            elif (
                not depth
                and end < len(text)
                and text[start : match.start()].strip()
                and not _CONTINUES.match(text, end)
            ):
                pieces.append(text[start:end])
                start = end
        return [*pieces, text[start:]]

    def difference(self, original: Meaning, candidate: Meaning) -> Difference | None:
        return None if original.detail == candidate.detail else self._comparer.difference(original, candidate)
