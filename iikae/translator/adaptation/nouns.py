"""Carries over a name or a noun phrase, where the stored pairs leave no doubt about how it is translated here."""

import re
from collections import Counter
from collections.abc import Hashable
from typing import NamedTuple, Self

from iikae.language import CONTENT_MARK, Language, Sentence, Slot
from iikae.language.grammar import grammar_of
from iikae.language.grammar.base import Patch, end_of, opens_sentence
from iikae.translator.adaptation.amounts import only
from iikae.translator.adaptation.evidence import Evidence, Pair, Rendering, Terms, copies_of, places

# Of a word's pairs, the share that must translate it in one way...
_TO_BE_WRITTEN = 0.75
_TO_BE_FOUND = 0.4
_TO_HAVE_ONE_SENSE = 0.5
_TO_GO_TOGETHER = 0.3
_FEW_PAIRS = 3  # Fewer than this tell nothing about a word's senses.
_MANY_USES = 10  # Among this many, a single use may be a slip.
_LATIN_NAME = re.compile(r"(?=.*[A-Z])[A-Za-z][\dA-Za-zÀ-ɏ .&'’-]*")


class Swap(NamedTuple):
    """One noun for another in a stored pair, without the words that both phrases begin with."""

    example: Pair
    language: Language
    new: Terms
    old: Terms
    new_text: str
    old_text: str
    is_name: bool
    opens: bool  # The new one opens its sentence.

    @classmethod
    def of(cls, example: Pair, stored: Sentence, new: Slot, old: Slot, language: Language) -> Self | None:
        alone = language.analyze(new.text)
        ours = list(zip(alone.terms, alone.words, strict=True))
        theirs = [pair for pair in zip(stored.terms, stored.words, strict=True) if old.start <= pair[1].start < old.end]
        shared = 0
        for at, ((our, _), (their, word)) in enumerate(zip(ours[:-1], theirs[:-1], strict=False), 1):
            if our != their or old.kind == "name":
                break
            shared = shared if word.content and word.number is None else at
        ours, theirs = ours[shared:], theirs[shared:]
        new_terms, old_terms = tuple(term for term, _ in ours), tuple(term for term, _ in theirs)
        if not ours or not theirs or len(places(example.terms, old_terms)) != 1:
            return None
        if old.kind != "name" and not all(word.content and word.number is None for _, word in (*ours, *theirs)):
            return None
        new_text, old_text = new.text[ours[0][1].start if shared else 0 :], stored.text[theirs[0][1].start : old.end]
        return cls(example, language, new_terms, old_terms, new_text, old_text, old.kind == "name", not new.start)

    @property
    def others(self) -> list[str]:
        """The sentence's other content words."""
        source, terms = grammar_of(self.language.code), dict.fromkeys(self.example.terms)
        return [
            term
            for term in terms
            if term[-1] == CONTENT_MARK and term not in self.old and not source.is_pronoun(term[:-1])
        ]

    @property
    def company(self) -> list[Terms]:
        """Each of those, alone and with the new noun."""
        return [terms for term in self.others for terms in ((term,), (*self.new, term))]

    def new_rendering(self, evidence: Evidence) -> Rendering | None:
        return evidence.rendering(self.new, self.new_text, _TO_BE_WRITTEN)


def copied(swap: Swap, evidence: Evidence) -> list[Patch] | None:
    """For a name that the stored pair copies, if the new one is copied too."""
    translation, target, name = swap.example.translation, swap.example.target, swap.new_text
    span = copy_of(swap.old_text, translation)
    if not swap.is_name or span is None:
        return None
    pairs = evidence.with_phrase(swap.new, name)
    copies = [(pair.translation, found) for pair in pairs if (found := copy_of(name, pair.translation))]
    if len(copies) < _TO_BE_WRITTEN * len(pairs) or not (copies or _is_never_translated(swap, evidence)):
        return None
    if not target.takes_any_name(translation, span[0]):
        article = _word_before(translation, span[0])
        copies = [(text, found) for text, found in copies if _word_before(text, found[0]) == article]
        if not copies:
            return None
    if name.islower():  # Typed in haste, it takes the capitals that the translations give it.
        name = Counter(text[start:end] for text, (start, end) in copies).most_common(1)[0][0]
    return target.reword(translation, *span, name)


def translated(swap: Swap, new: Rendering, evidence: Evidence) -> tuple[list[Patch], Rendering] | None:
    """The change from the old noun's rendering, which is given too, to the new one's."""
    example, target = swap.example, swap.example.target
    old = evidence.rendering(swap.old, swap.old_text, _TO_BE_FOUND)
    first = only(example.places(old.forms)) if old else None
    if old is None or first is None or example.places(new.forms):
        return None
    words, end = example.words, first + len(old.forms)
    place = target.place(example.translation, words, first, end)
    if place is None or target.refers_back(example.translation, end_of(words[end - 1])):
        return None
    # Words beyond those of the sentence come from its context, or belong to the old noun.
    if len(example.content - set(old.forms)) > len(swap.others):
        return None
    wording = _wording(new, place)
    if wording is None:
        return None
    return target.reword(example.translation, words[first].start, end_of(words[end - 1]), wording), old


def suits(swap: Swap, old: Rendering, evidence: Evidence) -> bool:
    """Whether the other words keep their translations beside the new noun, as 飲む, "drink", does not beside 薬."""
    rest = swap.example.content - set(old.forms)
    for term in swap.others:
        alone = [pair for pair in evidence[term,] if pair.text != swap.example.text]
        counts = Counter(form for pair in alone for form in pair.content & rest)
        word, count = max(counts.items(), key=lambda item: (item[1], item[0]), default=("", 0))
        if together := evidence[(*swap.new, term)]:
            if rest and sum(word in pair.content for pair in together) < _TO_GO_TOGETHER * len(together):
                return False
        elif len(alone) >= _FEW_PAIRS and count < _TO_HAVE_ONE_SENSE * len(alone):
            return False
    return True


def copy_of(words: str, text: str) -> tuple[int, int] | None:
    """Where the text has these words, if it has them once."""
    return only(copies_of(words, text))


def _wording(rendering: Rendering, place: Hashable) -> str | None:
    """The rendering as it is written in places of that kind."""
    fitting, uses, inside = [], 0, Counter[str]()
    for pair in rendering.pairs:
        for first in pair.places(rendering.forms):
            end = first + len(rendering.forms)
            start, kind = pair.words[first].start, pair.target.place(pair.translation, pair.words, first, end)
            written = pair.translation[start : end_of(pair.words[end - 1])]
            # Only inside a sentence does a capital show that a word always has one.
            if not opens_sentence(pair.translation, start):
                inside[written] += 1
            elif pair.target.is_common_word(written):
                written = written.lower()
            uses += kind is not None
            fitting += [written] * (kind == place)
    if len(fitting) < (2 if uses >= _MANY_USES else 1):
        return None
    chosen = Counter(fitting).most_common(1)[0][0]
    return next((written for written, _ in inside.most_common() if written.lower() == chosen.lower()), chosen)


def _is_never_translated(swap: Swap, evidence: Evidence) -> bool:
    """For a name that the store has not seen."""
    name, source = swap.new_text, grammar_of(swap.language.code)
    # "The" may be an article, and a word that opens a sentence has a capital even if it is a slip of the finger.
    if (
        swap.new[0][-1] != CONTENT_MARK
        or not _LATIN_NAME.fullmatch(name)
        or (swap.opens and name[1:].islower() and swap.language.joiner)
    ):
        return False
    if source.may_be_translated(name):
        return False
    if not all(map(source.is_common_word, name.split())):
        return True
    # "Main Street" is a name where the store copies "Street"; "Extra Cheese" is not.
    head = name.split()[-1]
    pairs = evidence.with_phrase(swap.new[-1:], head)
    return sum(bool(copies_of(head, pair.translation)) for pair in pairs) > _TO_BE_WRITTEN * len(pairs)


def _word_before(text: str, start: int) -> list[str]:
    return text[:start].lower().split()[-1:]
