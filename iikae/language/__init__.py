"""Text to analysed sentence. All that is particular to a language lives in that language's package."""

from functools import lru_cache
from importlib import import_module

from iikae.errors import UsageError
from iikae.language.base import (
    CONTENT_MARK,
    Difference,
    Language,
    Lexicon,
    Meaning,
    Sentence,
    Slot,
    Word,
    content_terms,
)
from iikae.language.rules import Pack

__all__ = [
    "CONTENT_MARK",
    "Difference",
    "Language",
    "Lexicon",
    "Meaning",
    "Pack",
    "Sentence",
    "Slot",
    "Word",
    "content_terms",
    "load_language",
]

DEFAULT_LANGUAGE = "ja"
LANGUAGES = {"ja": "Japanese", "en": "English"}  # Each is the class of that name in the package of that name.


@lru_cache(maxsize=8)
def load_language(code: str, lexicon: Lexicon = Lexicon()) -> Language:  # noqa: B008 (frozen)
    name = LANGUAGES.get(code.lower())
    if name is None:
        raise UsageError(f"unknown language {code!r}; choose from {', '.join(LANGUAGES)}")
    language: Language = getattr(import_module(f"{__name__}.{name.lower()}"), name)(lexicon)
    return language
