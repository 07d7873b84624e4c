"""What binds sentences and clauses into running text: marks, capitals and pronouns."""

import re
import unicodedata
from functools import cache
from pathlib import Path

from iikae.language.codes import is_spaced, primary
from iikae.language.wordlists import WordLists

COMMAS = (",", "、", "，")

_WORD = re.compile(r"\w+")
_PLAIN_WORD = re.compile(r"[^\W\d]+[.,!?]?(?:\s|$)")  # Not an address, or a name in code.
_WIDE_COMMAS = {"ja": "、", "zh": "，"}


def closing_marks(text: str) -> str:
    end = len(text)
    while end and unicodedata.category(text[end - 1]) == "Po" and text[end - 1] not in "%\"'#&*":
        end -= 1
    return text[end:]


def first_word(text: str) -> str:
    found = _WORD.match(text)
    return found[0] if found else ""


def in_case_of(model: str, text: str) -> str:
    """The text without a capital that it has only for beginning a sentence, if the model begins with none."""
    word = first_word(text)
    return text[0].lower() + text[1:] if model[:1].islower() and word[1:].islower() and word not in model else text


def capitalised(text: str) -> str:
    return text[0].upper() + text[1:] if _PLAIN_WORD.match(text) and first_word(text).islower() else text


def stopped(text: str, code: str) -> str:
    """With a full stop if it has no final mark, so that it does not run on into the next sentence."""
    text = text[:-1] if text[1:].endswith(COMMAS) else text
    if not text[-1].isalnum():
        return text
    return text + ("。" if primary(code) in _WIDE_COMMAS else "." if is_spaced(code) else " ")


def continued(first: str, second: str, code: str) -> str | None:
    """Two clauses with a comma between them. None if the first asks, or the second's capital may have to stay."""
    marks, language = closing_marks(first), primary(code)
    if marks not in ("", ".", "!", "。", "！", *COMMAS):
        return None
    if language in _WIDE_COMMAS:
        return first.removesuffix(marks) + _WIDE_COMMAS[language] + second
    for start in (second[0], second[0].lower()):
        if start + first_word(second)[1:] in _listed("continuations").get(language, ()):
            return f"{first.removesuffix(marks)}, {start}{second[1:]}"
    return None


def refers_back(text: str, code: str) -> bool:
    """Whether it has a pronoun of the third person."""
    pronouns = _listed("pronouns").get(primary(code), frozenset())
    if is_spaced(code):
        return not pronouns.isdisjoint(_WORD.findall(text[:1].lower() + text[1:]))
    return any(pronoun in text for pronoun in pronouns)


@cache
def _listed(name: str) -> dict[str, frozenset[str]]:
    rows = WordLists(Path(__file__).with_name("data")).rows(name)
    return {language: frozenset(words) for language, *words in rows}
