"""A segment's text with its inline codes: the sentence to look up, and a translation with the codes put back."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple

from iikae.indexer.readers.markup import BREAK, joined
from iikae.language.placeholders import PLACEHOLDER

_TAG_IN_TEXT = re.compile(r"</?[A-Za-z]\w*(?=[\s/>])")
_POSITION = re.compile(r"(?<=%)\d+\$")
# After a mark, at a space, and where Japanese begins a new word; each with how much it is worth going out of the way.
_BREAK_POINTS = (
    (re.compile(r"(?<=[.!?,;:]) +|(?<=[。！？、，])(?=\w)"), 0.25),
    (re.compile(r" +|(?<=[ぁ-ん])(?=[ァ-ヺ㐀-鿿])"), 0.0),
    (re.compile(r"(?<=[㐀-鿿])(?=[㐀-鿿])"), -0.5),
)


class Code(NamedTuple):
    markup: str
    stand_in: str = ""  # In the sentence: a placeholder, BREAK, or nothing for formatting.
    opens: str = ""  # A code is paired with the next one that closes what it opens.
    closes: str = ""


Piece = str | Code


class Fill(NamedTuple):
    pieces: list[Piece]
    finished: bool


class _Placed(NamedTuple):
    start: int
    order: tuple[int, int, int]  # Among codes at one place, so that pairs nest.
    end: int  # Of the text that it replaces.
    code: Code


class Inline:
    def __init__(self, pieces: Sequence[Piece], is_format: bool = False) -> None:
        self.text, self._is_format = _text_of(pieces), is_format
        self._pieces = [part for piece in pieces for part in _split_edges(piece)]
        self._pairs = _pairs_in(self._pieces)
        indexes = range(len(self._pieces))
        before, after = (list(takewhile(self._is_blank, order)) for order in (indexes, reversed(indexes)))
        # A pair that reaches into the text is placed by its words, not by the edge.
        edges = {*before, *after}
        inner = {index for pair in self._pairs for index in pair if not edges.issuperset(pair)}
        self._start = next((index for index in before if index in inner), len(before))
        self._end = next((index for index in after if index in inner), len(indexes) - len(after) - 1) + 1
        self._pairs = [(first, last) for first, last in self._pairs if self._start <= first and last < self._end]

    @property
    def phrases(self) -> list[str]:
        """The words that pairs of codes enclose. Their translations show where those codes belong."""
        return [_text_of(self._pieces[first:last]) for first, last in self._pairs]

    def fill(self, translation: str, identical: bool, phrases: Mapping[str, str]) -> Fill | None:
        """None if the translation has lost or gained a placeholder or a tag, unless someone wrote it so."""
        translation = translation.strip()
        if not identical and self.text[-1:].isalnum():  # A label, or half a sentence, gains no full stop.
            translation = re.sub(r"(?<=\w)[.。]$", "", translation)
        inside = range(self._start, self._end)
        codes = {index: piece for index in inside if isinstance(piece := self._pieces[index], Code)}
        is_whole = _marks_in(translation) == _marks_in(self.text)
        placed = _at_stand_ins(codes, translation)
        if placed is None or not (is_whole or identical):
            return None
        is_certain = all(index in placed or not code.markup.strip() for index, code in codes.items())
        is_certain &= not self._is_format or _directives(translation) == _directives(self.text)
        self._place_pairs(codes, placed, translation, phrases)
        _place_breaks(codes, placed, translation)
        pieces, done = self._pieces[: self._start], 0
        for start, _, end, code in sorted(placed.values()):
            pieces += translation[done:start], code
            done = max(done, end)
        pieces += translation[done:], *(code for index, code in codes.items() if index not in placed)
        return Fill(pieces + self._pieces[self._end :], identical and is_whole and is_certain)

    def _is_blank(self, index: int) -> bool:
        return not _text_of([self._pieces[index]])

    def _place_pairs(
        self, codes: dict[int, Code], placed: dict[int, _Placed], translation: str, phrases: Mapping[str, str]
    ) -> None:
        """Round the one place where the enclosed words, or their translation, stand."""
        pairs: list[tuple[int, int]] = []
        whole = [found.span() for found in PLACEHOLDER.finditer(translation)]
        for (first, last), phrase in zip(self._pairs, self.phrases, strict=True):
            wordings = [re.escape(each) for each in (phrases.get(phrase, "").rstrip(".。"), phrase) if each]
            found = [*re.finditer(rf"(?i)(?<![a-z])(?:{'|'.join(wordings)})(?![a-z])", translation)] if wordings else []
            start, end = found[0].span() if len(found) == 1 else (0, 0)
            crosses = any(left < start < right < end or start < left < end < right for left, right in pairs)
            if (
                start < end
                and not crosses
                and not any(left < at < right for left, right in whole for at in (start, end))
            ):
                pairs.append((start, end))
                placed[first] = _Placed(start, (2, -end, first), start, codes[first])
                placed[last] = _Placed(end, (0, -start, -first), end, codes[last])


def _text_of(pieces: Sequence[Piece]) -> str:
    return joined(piece if isinstance(piece, str) else piece.stand_in for piece in pieces)


def _split_edges(piece: Piece) -> list[Piece]:
    return [piece] if isinstance(piece, Code) else [part for part in piece.partition(piece.strip() or " ") if part]


def _pairs_in(pieces: Sequence[Piece]) -> list[tuple[int, int]]:
    pairs, opened = [], defaultdict[str, list[int]](list)
    for index, piece in enumerate(pieces):
        if isinstance(piece, Code) and piece.opens:
            opened[piece.opens].append(index)
        elif isinstance(piece, Code) and opened[piece.closes]:
            pairs.append((opened[piece.closes].pop(), index))
    return sorted(pairs)


def _marks_in(text: str) -> Counter[str]:
    """A translation may number its placeholders, to turn their order round."""
    return Counter([*(_POSITION.sub("", each) for each in PLACEHOLDER.findall(text)), *_TAG_IN_TEXT.findall(text)])


def _directives(text: str) -> tuple[list[str], int, int]:
    """What must agree for a program to format the text: its unnamed placeholders in order, and any stray marks."""
    rest = PLACEHOLDER.sub("", text.replace("%%", ""))
    unnamed = [each for each in PLACEHOLDER.findall(text) if each[0] == "%" and each[1] != "("]
    numbered = sorted(unnamed, key=lambda each: _POSITION.findall(each))
    return [_POSITION.sub("", each) for each in numbered], rest.count("%"), rest.count("{") + rest.count("}")


def _at_stand_ins(codes: dict[int, Code], translation: str) -> dict[int, _Placed] | None:
    placed, searched_to = {}, dict[str, int]()
    for index, code in codes.items():
        if code.stand_in not in ("", BREAK):
            if (start := translation.find(code.stand_in, searched_to.get(code.stand_in, 0))) < 0:
                return None
            searched_to[code.stand_in] = start + len(code.stand_in)
            placed[index] = _Placed(start, (3, 0, index), start + len(code.stand_in), code)
    return placed


def _place_breaks(codes: dict[int, Code], placed: dict[int, _Placed], translation: str) -> None:
    """So that the lines come out about as long as each other."""
    breaks = [index for index, code in codes.items() if code.stand_in == BREAK]
    masked = PLACEHOLDER.sub(lambda found: "x" * len(found[0]), translation) if breaks else ""
    points = [(found.span(), worth) for pattern, worth in _BREAK_POINTS for found in pattern.finditer(masked)]
    width = len(translation) / (len(breaks) + 1)
    for number, index in enumerate(breaks, 1):
        if points:
            _, (start, end) = min((abs(span[0] / width - number) - 2 * worth, span) for span, worth in points)
            placed[index] = _Placed(start, (1, 0, index), end, codes[index])
            points = [point for point in points if point[0][0] > end]
