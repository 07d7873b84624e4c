"""The change of one name or noun phrase for another, cut down to the words that differ."""

from typing import NamedTuple

from iikae.language import CONTENT_MARK, Language, Sentence, Slot, Word, content_terms
from iikae.language.grammar import Grammar, grammar_of
from iikae.translator.adaptation.evidence import Pair, Phrase, Terms, places


class Swap(NamedTuple):
    example: Pair
    source: Grammar
    new: Phrase
    old: Phrase
    is_name: bool
    opens: bool  # The new one opens its sentence.
    in_passing: bool  # No word of a translation would agree with the name.
    needs_the: bool  # A その was left out, which only "the" can stand for.
    shares_words: bool  # Both phrases begin alike, as with 私の.

    @property
    def others(self) -> list[str]:
        """The sentence's other content words."""
        terms = [term for term in content_terms(self.example.terms) if term not in self.old.terms]
        return [term for term in terms if not self.source.is_pronoun(term.removesuffix(CONTENT_MARK))]

    @property
    def company(self) -> list[Terms]:
        """Each of those, alone and with the new noun."""
        return [terms for term in self.others for terms in ((term,), (*self.new.terms, term))]

    def may_change_gender(self, start: int, end: int) -> bool:
        """For a name at this place in the translation: "Lieber John" must not become "Lieber Mary"."""
        shows = self.is_name and self.example.target.shows_gender(self.example.translation, start, end)
        return shows and not self.in_passing


def swap_of(example: Pair, stored: Sentence, new: Slot, old: Slot, language: Language) -> Swap | None:
    """None where more differs than a name, or a noun with its adjectives."""
    source, is_name = grammar_of(language.code), old.kind == "name"
    ours = language.analyze(new.text).words
    theirs = [word for word in stored.words if old.start <= word.start < old.end]
    shared = 0 if is_name else _shared_opening(ours, theirs, source)
    our_article, their_article = (_has_optional_article(side[shared:], source) for side in (ours, theirs))
    ours, theirs = ours[shared + our_article :], theirs[shared + their_article :]
    # Without the article, the new noun may be meant in general.
    if not ours or not theirs or (their_article and not our_article):
        return None
    if is_name and any(word.content and word.start == old.end for word in stored.words):
        return None  # It is part of a longer name.
    if not is_name and not all(_is_noun_like(word, source) for word in ours + theirs):
        return None
    swap = Swap(
        example,
        source,
        new=_phrase(ours, new.text[ours[0].start :]),
        old=_phrase(theirs, stored.text[theirs[0].start : old.end]),
        is_name=is_name,
        opens=new.start == 0,
        in_passing=source.mentions_in_passing(stored.text, old.start),
        needs_the=our_article,
        shares_words=shared > 0,
    )
    return swap if len(places(example.terms, swap.old.terms)) == 1 else None


def _shared_opening(ours: list[Word], theirs: list[Word], source: Grammar) -> int:
    """How many words both begin with, up to the last that is no part of the noun."""
    shared = 0
    for count, (our, their) in enumerate(zip(ours[:-1], theirs[:-1], strict=False), 1):
        if our.form != their.form:
            break
        if not _is_noun_like(their, source):
            shared = count
    return shared


def _has_optional_article(words: list[Word], source: Grammar) -> bool:
    return len(words) > 1 and words[0].form in source.classes.get("optional", ())


def _is_noun_like(word: Word, source: Grammar) -> bool:
    return word.content and word.number is None and not source.is_pronoun(word.form)


def _phrase(words: list[Word], text: str) -> Phrase:
    return Phrase(tuple(word.form + CONTENT_MARK * word.content for word in words), text)
