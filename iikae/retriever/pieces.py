"""Cuts the texts that have no answer into sentences and then clauses, and puts their substitutes back together."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from iikae.language import Language, Sentence
from iikae.language.joining import COMMAS, closing_marks, in_case_of
from iikae.language.line import Span
from iikae.language.wordings import clause_spans, sentence_spans


class Cut(NamedTuple):
    texts: list[str]
    gaps: list[str]  # The white space after each.
    into_clauses: bool


class Pieces:
    """A batch of texts and their pieces. Each distinct one is analysed once, wherever it occurs."""

    def __init__(self, texts: Iterable[str], language: Language, may_cut: bool = True) -> None:
        self.language, self.may_cut = language, may_cut
        self.sentences, self.refusals = language.analyze_all(texts)
        self.cuts: dict[str, Cut] = {}
        self._tidied: dict[str, str] = {}

    def levels(self, answered: Container[str]) -> Iterator[list[Sentence]]:
        """The texts; then the pieces of those that the caller has not meanwhile put in `answered`; and so on."""
        level = list(self.sentences.values())
        while level:
            yield level
            new: dict[str, None] = {}
            for sentence in level if self.may_cut else ():
                if sentence.text not in answered and (cut := self._cut(sentence)):
                    self.cuts[sentence.text] = cut
                    new.update((text, None) for text in cut.texts if text not in self.sentences)
            analysed = self.language.analyze_all(new)[0]
            self.sentences |= analysed
            level = list(analysed.values())

    def tidied(self, text: str) -> str:
        if text not in self._tidied:
            self._tidied[text] = self.language.tidy(text)
        return self._tidied[text]

    def is_noise(self, text: str) -> bool:
        """Whether a piece says nothing, as a filler alone does."""
        sentence = self.sentences[text]
        return not sentence.meaning.topic and not sentence.terms and any(map(str.isalpha, text))

    def substitute(self, text: str, found: Mapping[str, str]) -> str | None:
        """The text's own among those found, or else the text with each piece replaced where it can be.

        None if no piece can, or if the whole would say something else.
        """
        if text in found or not (cut := self.cuts.get(text)):
            return found.get(text)
        substitutes = [self.substitute(piece, found) for piece in cut.texts]
        if not any(substitutes):
            return None
        joined = _joined(cut, substitutes, as_clauses=cut.into_clauses)
        if cut.into_clauses and not all(substitutes) and joined == _joined(cut, cut.texts, as_clauses=True):
            return None  # A stored "Yes," in front of an unknown rest is no substitute.
        sentence = self.sentences[text]
        if self.language.says_the_same(sentence, joined):
            return joined
        if not cut.into_clauses:
            return None
        joined = _joined(cut, substitutes, as_clauses=False)
        return joined if self.language.says_the_same(sentence, joined) else None

    def _cut(self, sentence: Sentence) -> Cut | None:
        text = original = sentence.text
        spans = sentence_spans(text, self.language)
        # A recogniser gives no marks to cut at, so they are put in first.
        if len(spans) == 1 and (text[-1:].isalnum() or text.islower()) and not self.tidied(text).startswith(text):
            text = self.tidied(original)
            spans = sentence_spans(text, self.language)
        if len(spans) > 1:
            cut = _cut_at(text, spans, into_clauses=False)
        else:
            cut = _cut_at(text, clause_spans(sentence if text is original else self.language.analyze(text)), True)
        return cut if len(cut.texts) > 1 and max(map(len, cut.texts)) < len(original) else None


def _cut_at(text: str, spans: list[Span], into_clauses: bool) -> Cut:
    starts = [start for start, _ in spans[1:]]
    gaps = [text[end:start] for (_, end), start in zip(spans, starts, strict=False)]
    return Cut([text[start:end] for start, end in spans], [*gaps, ""], into_clauses)


def _joined(cut: Cut, substitutes: Sequence[str | None], as_clauses: bool) -> str:
    placed = []
    for number, (piece, gap, substitute) in enumerate(zip(cut.texts, cut.gaps, substitutes, strict=True), 1):
        text = substitute or piece
        marks = closing_marks(text)
        # A wording that was stored as a clause, or without a full stop, would run on into the next sentence.
        if number < len(cut.texts) and (as_clauses or marks in ("", *COMMAS)):
            text = text.removesuffix(marks) + closing_marks(piece)
        placed.append((in_case_of(piece, text) if as_clauses and number > 1 else text) + gap)
    return "".join(placed)
