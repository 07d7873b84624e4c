"""Text to analysed sentence. All that is particular to a language lives in that language's package."""

from iikae.errors import UsageError
from iikae.language import codes
from iikae.language.base import Language, shared
from iikae.language.rules import Pack
from iikae.language.sentence import CONTENT_MARK, Difference, Lexicon, Meaning, Sentence, Slot, Word, content_terms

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
    "tidy",
]

DEFAULT_LANGUAGE = "ja"


def load_language(code: str, lexicon: Lexicon = Lexicon()) -> Language:  # noqa: B008 (frozen)
    """Japanese and English each load a dictionary, so neither is imported until it is asked for."""
    if not codes.is_code(code):
        raise UsageError(f"unknown language {code!r}; give a code such as ja, en, de or zh-Hant")
    if codes.covers(code, "ja"):
        from iikae.language.japanese import Japanese

        return shared(Japanese, "ja", lexicon)
    if codes.covers(code, "en"):
        from iikae.language.english import English

        return shared(English, "en", lexicon)
    return shared(Language, codes.normalise(code), lexicon)


def tidy(text: str, lang: str | Language = DEFAULT_LANGUAGE) -> str:
    """The text without its noise, with capitals and final marks. To use a lexicon, pass a Language."""
    return (load_language(lang) if isinstance(lang, str) else lang).tidy(text)
