"""The pieces of a text, and the keys under which a stored text offers its pieces and its wording to other inputs."""

from collections.abc import Iterable, Iterator
from hashlib import blake2b
from itertools import accumulate, pairwise
from typing import NamedTuple

from iikae.language.base import Language
from iikae.language.line import Span
from iikae.language.sentence import Sentence


class Wording(NamedTuple):
    key: int  # 63 bits.
    start: int  # The span of the stored text that has the key.
    end: int


def wording_key(frame_or_key: str) -> int:
    return int.from_bytes(blake2b(frame_or_key.encode(), digest_size=8).digest()) >> 1


def rough(frame: str) -> str:
    """Rough wordings are short, and under the same key would crowd out the plain ones."""
    return f"{frame}\trough"


def sentence_spans(text: str, language: Language) -> list[Span]:
    sentences = language.split(text)
    if len(sentences) < 2:
        return [(0, len(text))]
    return _trimmed(text, pairwise(accumulate(map(len, sentences), initial=0)))


def clause_spans(sentence: Sentence) -> list[Span]:
    spans = sentence.clauses
    return _trimmed(sentence.text, spans) if len(spans) > 1 else spans


def wordings_of(whole: Sentence, language: Language) -> list[Wording]:
    """The meaning and frames of each of a text's sentences and clauses. The meaning of the whole has its own key."""
    spans: dict[str, Span] = {}
    for piece, start in _pieces(whole, language):
        frames = piece.frames
        if frames and piece.is_rough:
            frames = list(map(rough, frames))
        for key in frames if piece is whole else (piece.meaning.key, *frames):
            spans.setdefault(key, (start, start + len(piece.text)))
    return [Wording(wording_key(key), *span) for key, span in spans.items()]


def _pieces(whole: Sentence, language: Language) -> Iterator[tuple[Sentence, int]]:
    """Each sentence and each clause, with where it starts."""
    spans = sentence_spans(whole.text, language)
    for offset, end in spans:
        sentence = language.analyze(whole.text[offset:end]) if len(spans) > 1 else whole
        yield sentence, offset
        if len(clauses := clause_spans(sentence)) > 1:
            for first, last in clauses:
                yield language.analyze(sentence.text[first:last]), offset + first


def _trimmed(text: str, spans: Iterable[Span]) -> list[Span]:
    """Without the white space around each."""
    stretches = ((start, text[start:end]) for start, end in spans)
    trimmed = [
        (start + len(stretch) - len(stretch.lstrip()), start + len(stretch.rstrip()))
        for start, stretch in stretches
        if stretch.strip()
    ]
    return trimmed if len(trimmed) > 1 else [(0, len(text))]
