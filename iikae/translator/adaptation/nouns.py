"""Carries over a name or a noun phrase, where the stored pairs leave no doubt about how it is translated here."""

import re
from collections import Counter
from collections.abc import Hashable
from typing import NamedTuple, Self

from iikae.language import CONTENT_MARK, Language, Sentence, Slot, Word
from iikae.language.codes import is_spaced
from iikae.language.grammar import Grammar, grammar_of
from iikae.language.grammar.base import Patch, end_of, opens_sentence
from iikae.translator.adaptation.evidence import Evidence, Pair, Rendering, Terms, copies_of, places
from iikae.translator.adaptation.values import only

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
    source: Grammar
    new: Terms
    old: Terms
    new_text: str
    old_text: str
    is_name: bool
    opens: bool  # The new one opens its sentence.
    in_passing: bool
    needs_the: bool
    shares_words: bool  # Both phrases begin alike, as with 私の.

    @classmethod
    def of(cls, example: Pair, stored: Sentence, new: Slot, old: Slot, language: Language) -> Self | None:
        source = grammar_of(language.code)
        ours = language.analyze(new.text).words
        theirs = [word for word in stored.words if old.start <= word.start < old.end]
        is_name, shared = old.kind == "name", 0
        for at, (our, their) in enumerate(zip(ours[:-1], theirs[:-1], strict=False), 1):
            if our.form != their.form or is_name:
                break
            shared = shared if _is_noun_like(their, source) else at
        ours, theirs = ours[shared:], theirs[shared:]
        # Japanese may say or leave out what English must say as "the".
        definite = [side for side in (ours, theirs) if side[1:] and side[0].form in source.classes.get("optional", ())]
        if theirs in definite and ours not in definite:
            return None  # Without it, the new noun may be meant in general.
        for side in definite:
            del side[0]
        if not ours or not theirs or not (is_name or all(_is_noun_like(word, source) for word in ours + theirs)):
            return None
        new_terms, old_terms = (
            tuple(word.form + CONTENT_MARK * word.content for word in side) for side in (ours, theirs)
        )
        if len(places(example.terms, old_terms)) != 1:
            return None
        if is_name and any(word.content and word.start == old.end for word in stored.words):
            return None  # Part of a longer name.
        in_passing = source.mentions_in_passing(stored.text, old.start)
        texts = new.text[ours[0].start :], stored.text[theirs[0].start : old.end]
        return cls(
            example,
            source,
            new_terms,
            old_terms,
            *texts,
            is_name,
            not new.start,
            in_passing,
            bool(definite),
            bool(shared),
        )

    @property
    def others(self) -> list[str]:
        """The sentence's other content words."""
        source, terms = self.source, dict.fromkeys(self.example.terms)
        return [
            term
            for term in terms
            if term[-1] == CONTENT_MARK and term not in self.old and not source.is_pronoun(term[:-1])
        ]

    @property
    def company(self) -> list[Terms]:
        """Each of those, alone and with the new noun."""
        return [terms for term in self.others for terms in ((term,), (*self.new, term))]

    def may_change_gender(self, start: int, end: int) -> bool:
        """For a name at this place in the translation: "Lieber John" must not become "Lieber Mary"."""
        shows = self.is_name and self.example.target.shows_gender(self.example.translation, start, end)
        return shows and not self.in_passing

    def new_rendering(self, evidence: Evidence) -> Rendering | None:
        rendering = self._of_noun(self.new, self.new_text, _TO_BE_WRITTEN, evidence)
        # With fewer words than the phrase, it may have lost one such as "very".
        is_whole = rendering and len("_".join(rendering.forms).split("_")) >= len(self.new)
        return rendering if is_whole or self.is_name else None

    def old_rendering(self, evidence: Evidence) -> Rendering | None:
        return self._of_noun(self.old, self.old_text, _TO_BE_FOUND, evidence)

    def _of_noun(self, terms: Terms, text: str, least_share: float, evidence: Evidence) -> Rendering | None:
        """An adverb can fill a slot too."""
        rendering = evidence.rendering(terms, text, least_share)
        pairs = rendering.pairs if rendering else []
        after = [pair.terms[at + len(terms) :] for pair in pairs for at in places(pair.terms, terms)]
        return rendering if self.is_name or any(map(self.source.may_follow_noun, after)) else None


def copied(swap: Swap, evidence: Evidence) -> list[Patch] | None:
    """For a name that the stored pair copies, if the new one is copied too."""
    translation, target, name = swap.example.translation, swap.example.target, swap.new_text
    span = copy_of(swap.old_text, translation)
    if not swap.is_name or span is None or swap.may_change_gender(*span):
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
    old = swap.old_rendering(evidence)
    first = only(example.places(old.forms)) if old else None
    if old is None or first is None or example.places(new.forms):
        return None
    words, end = example.words, first + len(old.forms)
    place = target.place(example.translation, words, first, end)
    if place is None or target.refers_back(example.translation, end_of(words[end - 1])):
        return None
    if swap.may_change_gender(words[first].start, end_of(words[end - 1])):
        return None
    if swap.needs_the and _word_before(example.translation, words[first].start) != ["the"]:
        return None
    if not swap.shares_words and target.implies_owner(example.translation, words[first].start):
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


def _is_noun_like(word: Word, source: Grammar) -> bool:
    return word.content and word.number is None and not source.is_pronoun(word.form)


def _wording(rendering: Rendering, place: Hashable) -> str | None:
    """The rendering as it is written in places of that kind."""
    fitting, kinds, inside = [], [], Counter[str]()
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
            kinds += [kind] * (kind is not None)
            fitting += [written] * (kind == place)
    if len(fitting) < (2 if len(kinds) >= _MANY_USES else 1) or not rendering.pairs[0].target.is_usual(place, kinds):
        return None
    chosen = Counter(fitting).most_common(1)[0][0]
    return next((written for written, _ in inside.most_common() if written.lower() == chosen.lower()), chosen)


def _is_never_translated(swap: Swap, evidence: Evidence) -> bool:
    """For a name that the store has not seen."""
    name, source = swap.new_text, swap.source
    # "The" may be an article, and a word that opens a sentence has a capital even if it is a slip of the finger.
    if (
        swap.new[0][-1] != CONTENT_MARK
        or not _LATIN_NAME.fullmatch(name)
        or (swap.opens and name[1:].islower() and is_spaced(source.code))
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
