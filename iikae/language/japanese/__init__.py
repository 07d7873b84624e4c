"""Japanese, on SudachiPy."""

import re
import threading
from typing import Any

from sudachipy import Dictionary
from sudachipy.errors import SudachiError

from iikae.errors import SentenceError
from iikae.language.base import CONTENT_MARK, Difference, Language, Lexicon, Meaning, Sentence, Word
from iikae.language.differences import differ, unshared

_SENTENCE = re.compile(r".*?[。！？!?]+\s*|.+", re.DOTALL)
_FUNCTION = {"助詞", "助動詞", "接続詞"}


class JapaneseSentence(Sentence):
    __slots__ = ("_words",)

    def __init__(self, text: str, words: list[Word]) -> None:
        self.text, self._words = text, words
        self.terms = [word.form + CONTENT_MARK * word.content for word in words]

    @property
    def words(self) -> list[Word]:
        return self._words

    @property
    def meaning(self) -> Meaning:
        topic = " ".join(sorted(word.form for word in self._words if word.content))
        return Meaning(topic, " ".join(self.terms), "?" * ("?" in self.text or "？" in self.text))


class Japanese(Language):
    code = "ja"
    joiner = ""

    def __init__(self, lexicon: Lexicon) -> None:
        super().__init__(lexicon)
        self._dictionary = Dictionary()
        self._local = threading.local()

    @property
    def dictionary(self) -> str:
        return "sudachidict-core 20261015"

    @property
    def rules(self) -> str:
        return "1"

    def _analyze(self, text: str) -> Sentence:
        if not hasattr(self._local, "tokenizer"):
            self._local.tokenizer = self._dictionary.tokenizer()
        try:
            morphemes: Any = self._local.tokenizer.tokenize(text)
        except SudachiError as error:
            raise SentenceError(f"Sudachi cannot analyse the text: {error}") from error
        words = [
            Word(m.surface(), "_".join(m.normalized_form().split()).replace("*", "＊"), pos not in _FUNCTION, m.begin())
            for m in morphemes
            if (pos := m.part_of_speech()[0]) not in ("補助記号", "空白")
        ]
        return JapaneseSentence(text, words)

    def split(self, text: str) -> list[str]:
        return _SENTENCE.findall(text) or [text]

    def difference(self, original: Meaning, candidate: Meaning) -> Difference | None:
        if original == candidate:
            return None
        return unshared("content", original.topic.split(), candidate.topic.split()) or differ("construction")
