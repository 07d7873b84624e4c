"""Carries over a name or a noun phrase, where the stored pairs leave no doubt about how it is translated here."""

import re
from collections import Counter
from collections.abc import Hashable

from iikae.language import CONTENT_MARK
from iikae.language.codes import is_spaced
from iikae.language.grammar.base import Patch, end_of, opens_sentence
from iikae.translator.adaptation.evidence import Evidence, Phrase, Rendering, copies_of, places
from iikae.translator.adaptation.swaps import Swap
from iikae.translator.adaptation.values import only

# Of a word's pairs, the share that must translate it in one way...
_TO_BE_WRITTEN = 0.75
_TO_BE_FOUND = 0.4
_TO_HAVE_ONE_SENSE = 0.5
_TO_GO_TOGETHER = 0.3
_FEW_PAIRS = 3  # Fewer than this tell nothing about a word's senses.
_MANY_USES = 10  # Among this many, a single use may be a slip.
_LATIN_NAME = re.compile(r"(?=.*[A-Z])[A-Za-z][\dA-Za-zÀ-ɏ .&'’-]*")


def copied(swap: Swap, evidence: Evidence) -> list[Patch] | None:
    """For a name that the stored pair copies, if the new one is copied too."""
    translation, target, name = swap.example.translation, swap.example.target, swap.new.text
    span = copy_of(swap.old.text, translation)
    if not swap.is_name or span is None or swap.may_change_gender(*span):
        return None
    if name.isupper() != swap.old.text.isupper() and swap.old.terms != swap.example.terms and not swap.in_passing:
        return None  # "OK" and "PDF" are not names as "John" is.
    pairs = evidence.with_phrase(swap.new)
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


def new_rendering(swap: Swap, evidence: Evidence) -> Rendering | None:
    rendering = _noun_rendering(swap, swap.new, _TO_BE_WRITTEN, evidence)
    # With fewer words than the phrase, it may have lost one such as "very".
    is_whole = rendering and len("_".join(rendering.forms).split("_")) >= len(swap.new.terms)
    return rendering if is_whole or swap.is_name else None


def translated(swap: Swap, new: Rendering, evidence: Evidence) -> tuple[list[Patch], Rendering] | None:
    """The change from the old noun's rendering, which is given too, to the new one's."""
    example, target = swap.example, swap.example.target
    old = _noun_rendering(swap, swap.old, _TO_BE_FOUND, evidence)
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
    wording = _wording(new, place, swap.is_name)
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
        if together := evidence[(*swap.new.terms, term)]:
            if rest and sum(word in pair.content for pair in together) < _TO_GO_TOGETHER * len(together):
                return False
            if not rest and all(len(pair.content) > len(swap.new.terms) for pair in together):
                return False  # The example needs no verb, but beside the new noun the others all have one.
        elif len(alone) >= _FEW_PAIRS and count < _TO_HAVE_ONE_SENSE * len(alone):
            return False
    return True


def copy_of(words: str, text: str) -> tuple[int, int] | None:
    """Where the text has these words, if it has them once."""
    return only(copies_of(words, text))


def _noun_rendering(swap: Swap, phrase: Phrase, least_share: float, evidence: Evidence) -> Rendering | None:
    """An adverb can fill a slot too."""
    rendering = evidence.rendering(phrase, least_share)
    pairs = rendering.pairs if rendering else []
    after = [pair.terms[at + len(phrase.terms) :] for pair in pairs for at in places(pair.terms, phrase.terms)]
    return rendering if swap.is_name or any(map(swap.source.may_follow_noun, after)) else None


def _wording(rendering: Rendering, place: Hashable, is_name: bool) -> str | None:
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
            elif not is_name and pair.target.is_common_word(written):
                written = written.lower()
            kinds += [kind] * (kind is not None)
            fitting += [written] * (kind == place)
    if 2 * len(kinds) <= len(rendering.pairs):
        return None  # Mostly it is a verb, or only the first word of the translation, as "French" is of "French food".
    if len(fitting) < (2 if len(kinds) >= _MANY_USES else 1) or not rendering.pairs[0].target.is_usual(place, kinds):
        return None
    chosen = Counter(fitting).most_common(1)[0][0]
    return next((written for written, _ in inside.most_common() if written.lower() == chosen.lower()), chosen)


def _is_never_translated(swap: Swap, evidence: Evidence) -> bool:
    """For a name that the store has not seen."""
    name, source = swap.new.text, swap.source
    # "The" may be an article, and a word that opens a sentence has a capital even if it is a slip of the finger.
    if (
        swap.new.terms[0][-1] != CONTENT_MARK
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
    pairs = evidence.with_phrase(Phrase(swap.new.terms[-1:], head))
    return sum(bool(copies_of(head, pair.translation)) for pair in pairs) > _TO_BE_WRITTEN * len(pairs)


def _word_before(text: str, start: int) -> list[str]:
    return text[:start].lower().split()[-1:]
