"""How much one request may ask for, and the steps in which a large one is done."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from fastapi import Response
from pydantic_core import to_json

from iikae.errors import UsageError
from iikae.language import Language
from iikae.language.base import MAX_SENTENCE_LENGTH
from iikae.retriever import Settings
from iikae.retriever.pieces import Pieces

MAX_PIECES = 20_000
MAX_MATCHES = 100_000
MAX_MATCHES_OF_ONE_INPUT = 10_000
MAX_COMPARED_CHARACTERS = 10_000_000
MAX_REPLY_BYTES = 64 * 1024 * 1024

_SMALL_CHARACTERS, _SMALL_MATCHES = 500, 1000
_STEP_INPUTS, _STEP_SEARCHES, _STEP_MATCHES, _STEP_CHARACTERS = 256, 16, 2500, 50_000


class TooLargeError(UsageError):
    def __init__(self, what: str, limit: int) -> None:
        super().__init__(f"{what} is over {limit:,}; send smaller batches")


class Cost(NamedTuple):
    """What makes each sentence of a request dearer."""

    top: int = 1
    settings: Settings = Settings()

    def is_small(self, texts: Sequence[str]) -> bool:
        """Whether the request is cheap enough to share a batch with others. Each character could be a sentence."""
        characters = len(texts) + sum(map(len, texts))
        is_plain = self.settings.search != "open" and self.settings.measure == "ngram"
        return is_plain and characters <= _SMALL_CHARACTERS and characters * self.top <= 2 * _SMALL_MATCHES


class Reply:
    """Results become bytes one by one: as objects they take ten times the memory, and long entries any amount."""

    def __init__(self) -> None:
        self._results: list[bytes] = []
        self._size = 0

    def add(self, results: Iterable[object]) -> "Reply":
        for result in results:
            self._results.append(to_json(result))
            self._size += len(self._results[-1])
            if self._size > MAX_REPLY_BYTES:
                raise TooLargeError("the size of the reply in bytes", MAX_REPLY_BYTES)
        return self

    def response(self, **others: object) -> Response:
        rest = b"," + to_json(others)[1:] if others else b"}"
        return Response(b'{"results":[%b]%b' % (b",".join(self._results), rest), media_type="application/json")


def steps(texts: Sequence[str], language: Language, cost: Cost) -> list[slice]:
    """Stretches of the texts that each take little time and memory. Raises before any work if there is too much."""
    if sum(min(len(text), MAX_SENTENCE_LENGTH) for text in texts) * cost.top > MAX_COMPARED_CHARACTERS:
        raise TooLargeError("characters times top", MAX_COMPARED_CHARACTERS)
    per_step = _STEP_INPUTS if cost.settings.search == "same" else _STEP_SEARCHES
    starts, total, filled = [], 0, 1.0
    for place, text in enumerate(texts):
        text = text if len(text) <= MAX_SENTENCE_LENGTH else ""  # It will be refused at no cost.
        sentences = len(language.split(text)) or 1
        total += sentences
        if total > MAX_PIECES:
            raise TooLargeError("the number of sentences within the inputs", MAX_PIECES)
        if total * cost.top > MAX_MATCHES:
            raise TooLargeError("sentences times top", MAX_MATCHES)
        # Finding the clauses takes an analysis, so it waits until pieces of two characters would be too many.
        is_doubtful = len(text) // 2 * cost.top > MAX_MATCHES_OF_ONE_INPUT and cost.settings.keeps_meaning
        pieces = _count_pieces(text, language) if is_doubtful else sentences
        if is_doubtful and pieces * cost.top > MAX_MATCHES_OF_ONE_INPUT:
            raise TooLargeError("one input's sentences and clauses times top", MAX_MATCHES_OF_ONE_INPUT)
        share = max(sentences / per_step, pieces * cost.top / _STEP_MATCHES, len(text) * cost.top / _STEP_CHARACTERS)
        if filled + share > 1:
            starts.append(place)
            filled = 0
        filled += share
    return [slice(start, end) for start, end in zip(starts, [*starts[1:], len(texts)], strict=False)]


def _count_pieces(text: str, language: Language) -> int:
    """The text, its sentences and their clauses, each of which gets matches of its own."""
    pieces = Pieces([text], language)
    list(pieces.levels(()))
    found = [text]
    for piece in found:
        found += pieces.cuts[piece].texts if piece in pieces.cuts else []
    return len(found)
