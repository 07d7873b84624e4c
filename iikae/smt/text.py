"""Text to words and back."""

import re
import threading
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple

from sudachipy import Dictionary, SplitMode

from iikae.errors import needs_extra
from iikae.language.placeholders import PLACEHOLDER

TAG_MARK = "|"

_UNSPACED = ("ja", "zh")
_UNSEEN = re.compile("[\0-\x1f\x7f-\x9f\u200b\ufeff\ud800-\udfff]")
# A word that a tokeniser would break: a placeholder, a markup tag, an address on the web or a mail address.
_WHOLE = re.compile(
    rf"""({PLACEHOLDER.pattern}
        | </?[A-Za-z][\w:-]*(?:\ [\w:-]+=(?:"[^"<>]*"|'[^'<>]*'))*\ ?/?>
        | https?://[!#-;=?-~]*[0-9A-Za-z/]
        | (?a:(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+))""",
    re.VERBOSE,
)
_INNER_SPACE = "\x1a"  # Stands for a space inside such a word. Like every control character, no text keeps it.
_SPACE_BY_WIDE = re.compile(r"(?<=[^\0-\u1fff]) | (?=[^\0-\u1fff]|[.,!?:;%)])")
_SPACE_INSIDE_TAGS = re.compile(r"(<[A-Za-z][^<>]*(?<!/)>) | (</[A-Za-z])")
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F) if chr(code).isalnum()}
_STRAIGHT_APOSTROPHE = re.compile(r"(?<=\w)’(?=\w)")


class Source(NamedTuple):
    """A sentence to translate or to learn from."""

    text: str
    words: list[str]  # As written. Each is found in `text`.
    tags: list[str] | None = None  # The user's own supertags.


class Tokenizer:
    """Sudachi for Japanese, jieba for Chinese, and Moses's rules for the rest. With no language, white space."""

    def __init__(self, language: str | None) -> None:
        self._language = language and language.partition("-")[0]

    def source(self, text: str, tagged: bool = False) -> Source:
        text = self._cleaned(text)
        if not tagged:
            return Source(text, self._split(text))
        parts = [token.rpartition(TAG_MARK) for token in text.split()]
        # A word without a tag is whole in the last part.
        words = [word or mark + tag for word, mark, tag in parts]
        return Source(" ".join(words), words, [tag if word else "" for word, _, tag in parts])

    def words(self, text: str) -> list[str]:
        return self._split(self._cleaned(text))

    def join(self, words: Sequence[str]) -> str:
        if not self._language:
            return " ".join(words)
        if self._language in _UNSPACED:
            text = _SPACE_BY_WIDE.sub("", " ".join(words))
        else:
            text = _detokenizer(self._language).detokenize(words, unescape=False)
        if "<" in text:
            text = _SPACE_INSIDE_TAGS.sub(r"\1\2", text)
        return text.replace(_INNER_SPACE, " ")

    def _cleaned(self, text: str) -> str:
        text = _UNSEEN.sub(" ", text)
        if not self._language or text.isascii():
            return text
        return _STRAIGHT_APOSTROPHE.sub("'", unicodedata.normalize("NFC", text).translate(_FULL_WIDTH))

    def _split(self, text: str) -> list[str]:
        if not self._language:
            return text.split()
        split = _splitter(self._language)
        words: list[str] = []
        for number, part in enumerate(_WHOLE.split(text)):
            if number % 2:
                words.append(part.replace(" ", _INNER_SPACE))
            elif part.strip():
                words += " ".join(split(part)).split()
        return words


def is_literal(word: str) -> bool:
    """Whether a translation must carry the word over as it is."""
    return not word.isalpha() and _WHOLE.fullmatch(word.replace(_INNER_SPACE, " ")) is not None


def folded(words: Iterable[str]) -> list[str]:
    return [word.lower() for word in words]


def truecased(sentences: Sequence[list[str]], evidence: Sequence[list[str]]) -> list[list[str]]:
    """Each first word in lower case, unless `evidence` mostly has its capital inside a sentence too."""
    inside = Counter(word for words in evidence for word in words[1:])
    return [
        [words[0].lower(), *words[1:]] if words and inside[words[0].lower()] > inside[words[0]] else words
        for words in sentences
    ]


def capitalised(words: list[str]) -> list[str]:
    return (
        [words[0][0].upper() + words[0][1:], *words[1:]]
        if words and words[0].islower() and not is_literal(words[0])
        else words
    )


@cache
def _splitter(language: str) -> Callable[[str], Iterable[str]]:
    if language == "ja":
        return _sudachi()
    if language == "zh":
        return _jieba()
    with needs_extra("smt"):
        from sacremoses import MosesTokenizer

    tokenizer = MosesTokenizer(language)
    return lambda text: tokenizer.tokenize(text, escape=False)


@cache
def _detokenizer(language: str) -> Any:
    with needs_extra("smt"):
        from sacremoses import MosesDetokenizer

    return MosesDetokenizer(language)


def _sudachi() -> Callable[[str], Iterable[str]]:
    dictionary, local = Dictionary(), threading.local()

    def split(text: str) -> list[str]:
        if not hasattr(local, "tokenizer"):
            local.tokenizer = dictionary.tokenizer(SplitMode.A)  # Short units recur, and so align better.
        return [morpheme.surface() for morpheme in local.tokenizer.tokenize(text)]

    return split


def _jieba() -> Callable[[str], Iterable[str]]:
    with needs_extra("smt"):
        import jieba

    # Left to itself, jieba logs to standard error and trusts a cache in the shared temporary folder.
    tokenizer = jieba.Tokenizer()
    tokenizer.FREQ, tokenizer.total = tokenizer.gen_pfdict(tokenizer.get_dict_file())
    tokenizer.initialized = True
    # Its guesses at new words (the HMM) differ from one sentence to the next.
    return lambda text: tokenizer.cut(text, HMM=False)
