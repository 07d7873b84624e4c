"""All that iikae needs of a morpheme."""

from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple


class Token(NamedTuple):
    surface: str
    form: str
    kind: str  # One character; see `terms`.
    term: str  # Empty for punctuation and fillers.
    senses: tuple[int, ...]
    tag: tuple[str, ...]  # Sudachi's part of speech.
    reading: str  # In katakana; empty for a word that the dictionary lacks.
    symbols: tuple[str, ...]  # The last three are a `symbols.Spelling`.
    ending: str
    shows: tuple[str, ...]


def starts_of(tokens: Iterable[Token]) -> list[int]:
    """Where each token begins in its text, and then where the last one ends."""
    return list(accumulate([len(token.surface) for token in tokens], initial=0))


def begins_phrase(token: Token) -> bool:
    return token.tag[0] not in ("助詞", "助動詞", "接尾辞", "補助記号", "空白") and token.tag[1] != "助動詞語幹"
