"""Decides whether an example can serve for an input, and carries their differences over into its translation."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from iikae.errors import SentenceError
from iikae.language import CONTENT_MARK, Language, Sentence, Word
from iikae.retriever.results import ACCEPTED
from iikae.retriever.settings import Settings
from iikae.retriever.verdict import judge
from iikae.stores.base import Candidate
from iikae.translator.ebmt.correspondences import Rendering
from iikae.translator.ebmt.distance import Alignment, Thesaurus, counts_the_same
from iikae.translator.ebmt.target import Patch, Target, Text, Unadaptable

_SAME_MEANING = Settings()
_TOPIC_MARKER = "は"
_UNSAID_SUBJECTS = ("i", "you")  # Those that a speaker leaves out without a context.
_LATIN_NAME = re.compile(r"(?<![A-Za-z])[A-Z][A-Za-z0-9-]+")


class Plan(NamedTuple):
    """How an input differs from an example that otherwise says the same."""

    example: Candidate
    substitutions: list[tuple[Word, Word]]  # Each is the input's word, then the example's.
    subject: str | None = None  # A pronoun that only one of them spells out, which the translation must have.

    def terms_to_learn(self, target: Target) -> list[tuple[str, str]]:
        return [
            (new.form + CONTENT_MARK, old.form + CONTENT_MARK)
            for new, old in self.substitutions
            if new.number is None and not target.closed_class(new.form)
        ]


class Planner:
    def __init__(self, language: Language, thesaurus: Thesaurus, target: Target) -> None:
        self._language, self._thesaurus, self._target = language, thesaurus, target

    def is_worth_aligning(
        self, sentence: Sentence, added: set[str], example: Candidate, terms: list[str], lost: set[str]
    ) -> bool:
        """Whether the content words that only one of them has could be paired off, and stand for each other."""
        spare = (self._subject(sentence.terms) is not None) - (self._subject(terms) is not None)
        if len(added) - len(lost) not in (0, spare):
            return False
        if not spare and self._closed(added) != self._closed(lost):
            return False
        return not (_any_inflected(added, sentence.text) or _any_inflected(lost, example.text))

    def plan(self, sentence: Sentence, example: Candidate, alignment: Alignment) -> Plan:
        """With the example's words put in, the input must pass the same check of meaning as a substitute."""
        terms, places = example.terms.split(), alignment.substitutions
        substitutions = [self._substitution(sentence, terms, place, places) for place in places]
        patches = [Patch(new.start, new.start + len(new.surface), old.surface) for new, old in substitutions]
        ours, theirs, subject = self._subject(sentence.terms), self._subject(terms), None
        if ours and not theirs and all(at for at, _ in places):
            subject = ours
            patches.append(Patch(0, sentence.text.find(_TOPIC_MARKER) + 1, ""))
        elif theirs in _UNSAID_SUBJECTS and not ours and all(at for _, at in places):
            subject = theirs
            patches.append(Patch(0, 0, example.text[: example.text.find(_TOPIC_MARKER) + 1]))
        try:
            rewritten = self._language.analyze(_patched(sentence.text, patches)) if patches else sentence
        except SentenceError as error:
            raise Unadaptable(str(error)) from error
        verdict = judge(rewritten, example, self._language, _SAME_MEANING)
        if verdict.kind != ACCEPTED:
            raise Unadaptable(verdict.reason)
        return Plan(example, substitutions, subject)

    def says_the_same(self, sentence: Sentence, example: Candidate) -> bool:
        if example.meaning.split("\t", 2)[1] != sentence.meaning.key:
            return False
        return judge(sentence, example, self._language, _SAME_MEANING).kind == ACCEPTED

    def _closed(self, terms: set[str]) -> list[str]:
        return sorted(self._target.closed_class(term[:-1]) or "" for term in terms)

    def _subject(self, terms: list[str]) -> str | None:
        """The person of a pronoun that opens the sentence as its topic."""
        return self._target.person(terms[0][:-1]) if len(terms) > 2 and terms[1] == _TOPIC_MARKER else None

    def _substitution(
        self, sentence: Sentence, terms: list[str], place: tuple[int, int], places: list[tuple[int, int]]
    ) -> tuple[Word, Word]:
        ours, theirs = sentence.terms[place[0]], terms[place[1]]
        new, old = self._thesaurus.word(ours), self._thesaurus.word(theirs)
        if new.number is None and sentence.text.count(new.surface) == 1:
            new = new._replace(start=sentence.text.index(new.surface))  # Spares a second analysis.
        else:
            new = sentence.words[place[0]]
        changed = sum((sentence.terms[first], terms[second]) == (ours, theirs) for first, second in places)
        if new.number is None and old.number is None:
            alike = self._target.closed_class(new.form) == self._target.closed_class(old.form)
            fits, copies = alike and _is_plain(new.surface, new.form, self._language), terms.count(theirs)
        else:
            numbers = [self._thesaurus.word(term).number for term in terms if (old.number or "") in term]
            fits, copies = counts_the_same(new, old), numbers.count(old.number)
        if not fits:
            raise Unadaptable(f"“{new.surface}” cannot take the place of “{old.surface}”")
        if copies > changed:
            raise Unadaptable(f"“{old.number or old.surface}” occurs in it more than once")
        return new, old


def adapt(translation: str, plan: Plan, renderings: Mapping[str, list[Rendering]], target: Target) -> str:
    if not plan.substitutions and not plan.subject:
        return translation
    text, patches = Text(translation), []
    if plan.subject and target.subject(text) != plan.subject:
        raise Unadaptable("only one of them names its subject")
    for new, old in plan.substitutions:
        if new.number is not None and old.number is not None:
            patches += target.renumber(text, old.number, new.number)
        elif target.closed_class(new.form):
            patches += target.change_closed(text, old.form, new.form)
        else:
            patches += _reword(text, new, old, renderings, target)
            if plan.example.terms.count(CONTENT_MARK) == 1 and _says_more(text, patches, target):
                raise Unadaptable(f"its translation says more than “{old.surface}”")
    return text.patched(patches)


def _says_more(text: Text, patches: list[Patch], target: Target) -> bool:
    """Whether content is left once the changed words are gone. It would have come from the example's context."""
    return bool(patches) and any(target.stems(text.patched([patch._replace(text=" ") for patch in patches])))


def _any_inflected(terms: set[str], text: str) -> bool:
    """A quick guess, from a form that the text has but for its last letter."""
    return any(len(term) > 2 and term[:-1] not in text and term[:-2] in text for term in terms)


@lru_cache(maxsize=4096)
def _is_plain(surface: str, form: str, language: Language) -> bool:
    """An inflected word may say more than its form does, as 泳げ does of ability, and that would be lost."""
    return surface == form or not language.difference(language.analyze(surface).meaning, language.analyze(form).meaning)


def _patched(text: str, patches: list[Patch]) -> str:
    for start, end, wording in sorted(patches, reverse=True):
        text = text[:start] + wording + text[end:]
    return text


def _reword(text: Text, new: Word, old: Word, renderings: Mapping[str, list[Rendering]], target: Target) -> list[Patch]:
    if _LATIN_NAME.fullmatch(new.surface):  # Copied, if the example's translation copies its own.
        name = old.form.replace("-", "").lower()
        copies = [found for found in _LATIN_NAME.finditer(text.text) if found[0].replace("-", "").lower() == name]
        if len(copies) == 1:
            return [Patch(*copies[0].span(), new.surface)]
    stems = target.stems(text.text)
    found = [(known, at) for known in renderings[old.form + CONTENT_MARK] for at in known.places(stems)]
    if len(found) != 1 or found[0][0].is_part_of_more(text, stems, found[0][1]):
        raise Unadaptable(f"it is not clear which words translate “{old.surface}”")
    rendering, at = found[0]
    wanted = renderings[new.form + CONTENT_MARK]
    if not wanted:
        raise Unadaptable(f"no translation of “{new.surface}” is known", new.surface)
    if any(other.stems == rendering.stems for other in wanted):
        return []
    patches = target.reword(text, at, at + len(rendering.stems), wanted[0].uses) if wanted[0].reliable else None
    if patches is None:
        raise Unadaptable(f"no known translation of “{new.surface}” fits in the place of “{old.surface}”")
    return patches
