"""Decides whether an example can serve for an input, and carries their differences over into its translation."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from iikae.errors import SentenceError
from iikae.language import CONTENT_MARK, Language, Sentence, Word
from iikae.retriever.results import ACCEPTED
from iikae.retriever.settings import Settings
from iikae.retriever.verdict import judge
from iikae.stores.base import Candidate
from iikae.translator.ebmt.correspondences import Rendering
from iikae.translator.ebmt.distance import Alignment, counts_the_same
from iikae.translator.ebmt.target import Patch, Target, Text, Unadaptable

_SAME_MEANING = Settings()
_UNSAID_SUBJECTS = ("i", "you")  # Those that a speaker leaves out without a context.
_LATIN_NAME = re.compile(r"[A-Z][A-Za-z0-9]*")


class Plan(NamedTuple):
    """How an input differs from an example that otherwise says the same."""

    example: Sentence
    substitutions: list[tuple[Word, Word]]  # Each is the input's word, then the example's.
    subject: str | None = None  # A pronoun that only one of them spells out, which the translation must have.

    def terms_to_learn(self, target: Target) -> list[str]:
        words = [word for pair in self.substitutions for word in pair]
        return [word.form + CONTENT_MARK for word in words if word.number is None and not target.person(word.form)]


def plan(
    sentence: Sentence, example: Sentence, stored: Candidate, alignment: Alignment, language: Language, target: Target
) -> Plan:
    """With the example's words put in, the input must pass the same check of meaning as a substitute."""
    substitutions = alignment.substitutions
    verdict = judge(sentence, stored, language, _SAME_MEANING)
    if verdict.kind == ACCEPTED:
        return Plan(example, [])
    patches = [Patch(new.start, new.start + len(new.surface), old.surface) for new, old in substitutions]
    ours, theirs = _subject(sentence, target), _subject(example, target)
    subject = None
    if ours and not theirs and all(new is not sentence.words[0] for new, _ in substitutions):
        subject = ours
        patches.append(Patch(0, sentence.words[2].start, ""))
    elif theirs in _UNSAID_SUBJECTS and not ours and all(old is not example.words[0] for _, old in substitutions):
        subject = theirs
        patches.append(Patch(0, 0, example.text[: example.words[2].start]))
    if not patches:
        raise Unadaptable(verdict.reason)
    for new, old in substitutions:
        _check_substitution(new, old, example, substitutions, language)
    try:
        verdict = judge(language.analyze(_patched(sentence.text, patches)), stored, language, _SAME_MEANING)
    except SentenceError as error:
        raise Unadaptable(str(error)) from error
    if verdict.kind != ACCEPTED:
        raise Unadaptable(verdict.reason)
    return Plan(example, substitutions, subject)


def adapt(translation: str, plan: Plan, renderings: Mapping[str, list[Rendering]], target: Target) -> str:
    if not plan.substitutions and not plan.subject:
        return translation
    text, patches = Text(translation), []
    if plan.subject and target.subject(text) != plan.subject:
        raise Unadaptable("only one of them names its subject")
    for new, old in plan.substitutions:
        if new.number is not None and old.number is not None:
            patches += target.renumber(text, old.number, new.number)
        elif (was := target.person(old.form)) and (now := target.person(new.form)):
            patches += target.change_person(text, was, now)
        else:
            patches += _reword(text, new, old, renderings, target)
    return text.patched(patches)


def _subject(sentence: Sentence, target: Target) -> str | None:
    """The person of a pronoun that opens the sentence as its topic."""
    terms = sentence.terms
    return target.person(terms[0][:-1]) if len(terms) > 2 and terms[1] == "は" else None


def _check_substitution(
    new: Word, old: Word, example: Sentence, substitutions: Sequence[tuple[Word, Word]], language: Language
) -> None:
    if new.number is not None or old.number is not None:
        fits = counts_the_same(new, old)
        copies = [word for word in example.words if word.number == old.number]
    else:
        fits = _is_plain(new.surface, new.form, language) and _is_plain(old.surface, old.form, language)
        copies = [word for word in example.words if word.form == old.form]
    if not fits:
        raise Unadaptable(f"“{new.surface}” cannot take the place of “{old.surface}”")
    if len(copies) != sum(ours.form == new.form and theirs.form == old.form for ours, theirs in substitutions):
        raise Unadaptable(f"“{old.surface}” occurs in it more than once")


@lru_cache(maxsize=4096)
def _is_plain(surface: str, form: str, language: Language) -> bool:
    """An inflected word may say more than its form does, as 泳げ does of ability, and that would be lost."""
    return surface == form or not language.difference(language.analyze(surface).meaning, language.analyze(form).meaning)


def _patched(text: str, patches: list[Patch]) -> str:
    for start, end, wording in sorted(patches, reverse=True):
        text = text[:start] + wording + text[end:]
    return text


def _reword(text: Text, new: Word, old: Word, renderings: Mapping[str, list[Rendering]], target: Target) -> list[Patch]:
    if _LATIN_NAME.fullmatch(new.surface) and _LATIN_NAME.fullmatch(old.surface):
        copies = [span for span in text.spans if text.text[slice(*span)] == old.surface]
        if len(copies) == 1 and len(old.surface) > 1:
            return [Patch(*copies[0], new.surface)]
    wanted = renderings.get(new.form + CONTENT_MARK, [])
    if not wanted:
        raise Unadaptable(f"no translation of “{new.surface}” is known", new.surface)
    stems = target.stems(text.text)
    found = [
        (rendering, at) for rendering in renderings.get(old.form + CONTENT_MARK, []) for at in rendering.places(stems)
    ]
    if len(found) != 1:
        raise Unadaptable(f"it is not clear which words translate “{old.surface}”")
    rendering, at = found[0]
    if any(other.stems == rendering.stems for other in wanted):
        return []
    patches = target.reword(text, at, at + len(rendering.stems), wanted[0].uses) if wanted[0].reliable else None
    if patches is None:
        raise Unadaptable(f"no known translation of “{new.surface}” fits in the place of “{old.surface}”")
    return patches
