"""Changes who an English sentence speaks of, with its verb: "He washes his car" to "I wash my car"."""

import re

from iikae.language.english.vocabulary import is_common_word
from iikae.language.grammar.base import Patch, opens_sentence, word_classes
from iikae.language.sentence import Word

_CLASSES = word_classes("english")
_SUBJECT, _OBJECT, _DETERMINER, _POSSESSIVE = range(4)
_FORMS = {person: _CLASSES[f"forms-{person}"] for person in ("i", "he", "she", "we", "they")}
_AGREEMENT = {"i": 0, "he": 1, "she": 1, "we": 2, "they": 2}
_CONJUGATIONS = [forms.split("/") for forms in _CLASSES["conjugations"]]
_TOKEN = re.compile(r"n't|'\w+|\w+?(?=n't)|\w+|\S")


def change_person(text: str, words: list[Word], old: str, new: str) -> list[Patch] | None:
    found = list(_TOKEN.finditer(text.replace("’", "'")))
    tokens = [token[0].lower() for token in found] + [""]
    places = [at for at, token in enumerate(tokens) if token in _FORMS[old]]
    # Between one person and several, nouns would change too. "A nice man" may translate a word with no gender.
    if (_AGREEMENT[old] == 2) != (_AGREEMENT[new] == 2) or not {*_FORMS[new], *_CLASSES["gendered"]}.isdisjoint(tokens):
        return None
    cases = [_case(tokens, at, old) for at in places]
    # Pronouns after the subject are its own; without it, they may be anybody's.
    if not places or None in cases or (len(places) > 1 and cases[0] != _SUBJECT):
        return None
    changes = {at: _FORMS[new][case] for at, case in zip(places, cases, strict=True) if case is not None}
    for subject in (at for at, case in zip(places, cases, strict=True) if case == _SUBJECT):
        if _AGREEMENT[old] != _AGREEMENT[new]:
            lemmas = {word.start: word.form.partition("_")[0] for word in words}
            at = _verb_of(tokens, subject)
            verb = at is not None and _agreeing(tokens, at, lemmas.get(found[at].start(), ""), old, new)
            if at is None or not verb:
                return None
            changes[at] = verb
    return [
        Patch(*found[at].span(), word.capitalize() if word == "i" or opens_sentence(text, found[at].start()) else word)
        for at, word in changes.items()
    ]


def _case(tokens: list[str], at: int, person: str) -> int | None:
    """Which of a pronoun's forms stands here; "her" and "his" are each two."""
    first, *others = [case for case, form in enumerate(_FORMS[person]) if form == tokens[at]]
    if not others:
        return first
    if not tokens[at + 1].isalpha() or tokens[at + 1] in (*_CLASSES["prepositions"], "a", "an", "the"):
        return _OBJECT if person == "she" else _POSSESSIVE
    # "I gave her money" may be either, but a subject does not act on "her".
    return _DETERMINER if person == "he" or not at or "she" in tokens[:at] else None


def _verb_of(tokens: list[str], subject: int) -> int | None:
    if not {"and", "but", "or", "nor"}.isdisjoint(tokens):
        return None  # There may be a second verb, or a second subject.
    verb = subject - 1 - (tokens[subject - 1] == "n't")
    if verb >= 0 and (tokens[verb] in _CLASSES["modals"] or any(tokens[verb] in forms for forms in _CONJUGATIONS)):
        return verb if tokens[-2] == "?" else None
    verb = subject + 1
    while tokens[verb] in _CLASSES["before-verb"] or tokens[verb].endswith("ly"):
        verb += 1
    return verb if tokens[verb] else None


def _agreeing(tokens: list[str], at: int, lemma: str, old: str, new: str) -> str | None:
    verb = tokens[at]
    if verb in _CLASSES["modals"] or verb in _CLASSES["past"]:
        return verb
    if forms := next((forms for forms in _CONJUGATIONS if forms[_AGREEMENT[old]] == verb), None):
        agreeing = forms[_AGREEMENT[new]]
        return None if verb == "'s" or (agreeing, tokens[at + 1]) == ("am", "n't") else agreeing
    if not lemma.isalpha() or lemma in _CLASSES["past-alike"]:
        return None
    third = re.sub("(?<=[^aeiou])y$", "ie", lemma) + ("es" if lemma.endswith(("s", "x", "ch", "sh", "o")) else "s")
    if verb not in (lemma, third):
        return verb  # A past tense.
    if not is_common_word(third):
        return None
    return (third if verb == lemma else lemma) if (verb == third) == (_AGREEMENT[old] == 1) else None
