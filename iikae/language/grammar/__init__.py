"""What it takes to change a number, a time or a noun in a text, and leave the text well written."""

import re
from functools import lru_cache

from iikae.language.codes import primary
from iikae.language.grammar.base import Grammar
from iikae.language.grammar.english import EnglishGrammar
from iikae.language.grammar.german import GermanGrammar
from iikae.language.grammar.han import HanGrammar, JapaneseGrammar
from iikae.language.grammar.romance import RomanceGrammar

__all__ = ["Grammar", "grammar_of", "grammar_shown_by", "spelt_numbers"]

_GRAMMARS: dict[str, type[Grammar]] = {
    "de": GermanGrammar,
    "en": EnglishGrammar,
    "es": RomanceGrammar,
    "fr": RomanceGrammar,
    "ja": JapaneseGrammar,
    "zh": HanGrammar,
}


@lru_cache(maxsize=32)
def grammar_of(code: str | None) -> Grammar:
    """None is a language that nobody named."""
    return _GRAMMARS.get(primary(code or ""), Grammar)(code or "")


def grammar_shown_by(text: str) -> Grammar:
    """For a text whose language nobody named: English if it plainly is, or else what holds for any language."""
    english, words = grammar_of("en"), re.findall(r"[^\W\d]{3,}", text)
    is_english = text.isascii() and sum(map(english.is_common_word, words)) > 0.6 * len(words)
    return english if is_english else grammar_of(None)


def spelt_numbers(text: str, code: str | None) -> set[int] | None:
    """The whole numbers that the text writes in words, or None for a language whose words for them are not known."""
    return grammar_of(code).spelt_numbers(text)
