"""The pieces of a text, and the keys under which a stored text offers its pieces and its wording to other inputs."""

from hashlib import blake2b
from typing import NamedTuple

from iikae.language.base import Language, Sentence


class Wording(NamedTuple):
    key: int  # 63 bits.
    start: int  # The span of the stored text that has the key.
    end: int


class Piece(NamedTuple):
    sentence: Sentence
    start: int
    end: int


def wording_key(frame_or_key: str) -> int:
    return int.from_bytes(blake2b(frame_or_key.encode(), digest_size=8).digest()) >> 1


def sentences_of(whole: Sentence, language: Language) -> list[Piece]:
    """Empty for a text of one sentence."""
    spans, start = [], 0
    for text in language.split(whole.text):
        spans.append((start, start + len(text)))
        start += len(text)
    return _pieces(whole.text, spans, language)


def clauses_of(sentence: Sentence, language: Language) -> list[Piece]:
    """Empty for a sentence that cannot be cut."""
    return _pieces(sentence.text, sentence.clauses, language)


def wordings_of(whole: Sentence, language: Language) -> list[Wording]:
    """The text's frames, and the meaning and frames of each of its sentences and clauses."""
    spans = dict.fromkeys(whole.frames, (0, len(whole.text)))
    pieces = sentences_of(whole, language)
    for sentence, offset, _ in pieces.copy() or [Piece(whole, 0, len(whole.text))]:
        pieces += [Piece(clause, offset + start, offset + end) for clause, start, end in clauses_of(sentence, language)]
    for piece, start, end in pieces:
        for key in (piece.meaning.key, *piece.frames):
            spans.setdefault(key, (start, end))
    return [Wording(wording_key(key), *span) for key, span in spans.items()]


def _pieces(text: str, spans: list[tuple[int, int]], language: Language) -> list[Piece]:
    if len(spans) < 2:
        return []
    pieces = []
    for start, end in spans:
        if stripped := text[start:end].strip():
            first = text.index(stripped, start)
            pieces.append(Piece(language.analyze(stripped), first, first + len(stripped)))
    return pieces
