"""Which language a file's texts are in where it does not say, and which side of a unit to index."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from iikae.entries import Entry, Skipped, Translation
from iikae.errors import CorpusError
from iikae.language.codes import could_be, covers, named_language, normalise

_KANA = re.compile("[ぁ-ヺｦ-ﾝ]")
_WORD = re.compile(r"(?<![\w-])(?![A-Z]+\b)[^\W\d_]{2,}(?![\w-])")  # But no abbreviation or part number.
_ONLY_ENGLISH = re.compile(
    r"\b(?:the|you|your|she|they|this|that|it|and|with|what|where|when|how|there|please|thanks?|hello|good|"
    r"have|are|not|cannot|can't|don't|i'm|i'd|would|could|my|his)\b",
    re.IGNORECASE,
)


@lru_cache(maxsize=1024)
def language_of_label(label: str | None) -> str | None:
    """From a field that is known to name a language, by code or in words."""
    if not label or label == "und":
        return None
    return normalise(label) if len(label) < 3 else named_language(label) or normalise(label)


def serves(code: str | None, side: str) -> bool:
    return code is not None and covers(code, side)


def evident_language(texts: Sequence[str]) -> str | None:
    """Japanese or English where a fifth of the texts show it; otherwise unknown."""
    for code, sign in (("ja", _KANA), ("en", _ONLY_ENGLISH)):
        if texts and 5 * sum(bool(sign.search(text[:500])) for text in texts) >= len(texts):
            return code
    return None


def unnamed_language(cause: str, texts: Sequence[str], ours: str, given: str | None) -> str | None:
    """The language of translations from `ours` that their file leaves unnamed. Bare numbers and codes have none."""
    if given:
        return language_of_label(given)
    texts = texts[1:] or texts  # The first may be a heading.
    words = [word for text in texts[:50] for word in _WORD.findall(text[:200])]
    if (code := evident_language(texts)) or not words:
        return code if code != ours else None
    from simplemma import is_known  # It takes a while to load, and only a list of terms needs it.

    if ours != "en" and 4 * sum(is_known(word, "en") for word in words) >= 3 * len(words):
        return "en"
    raise CorpusError(f"{cause} name the translations' language with --target-lang (`und` leaves it unnamed)")


def side_in(language: str, sides: Sequence[Sequence[str]]) -> int | None:
    """Which of several unnamed columns or files is in the language: the first, unless their text says otherwise."""
    evident = [evident_language(texts) for texts in sides]
    if language in evident:
        return evident.index(language)
    for index, texts in enumerate(sides):
        if evident[index] is None and 2 * sum(could_be(language, text) for text in texts) >= max(len(texts), 1):
            return index
    return None


def wrong_languages(name: str, language: str, found: Iterable[str]) -> CorpusError:
    listed = ", ".join(sorted(found)[:20])
    return CorpusError(
        f"{name} has no {language} text, only {listed}; the store's language (--lang) must be one of them"
    )


class Units:
    """Turns a file's multilingual units into entries, and notices a file that lacks the store's languages."""

    def __init__(self, name: str, sides: Sequence[str]) -> None:
        self.name, self.sides = name, sides
        self._side_of: dict[str | None, str | None] = {None: None}

    def entries(self, texts: list[Translation], unit: Entry) -> Iterator[Entry | Skipped]:
        """`unit` has all but the texts. Each entry's own text is on the earliest side that has one."""
        for _, code in texts:
            if code not in self._side_of:
                serving = sorted((side for side in self.sides if serves(code, side)), key=lambda side: side != code)
                self._side_of[code] = next(iter(serving), None)
        # A variety stands for its side, except beside a translation in that very language: en-gb beside en.
        present = {code for text, code in texts if text and code != self.sides[0]}
        named = [(text, code if (side := self._side_of[code]) in present else side or code) for text, code in texts]
        filled = dict.fromkeys([Translation(text, code) for text, code in named if text])
        for wanted in self.sides:
            if ours := [text for text, code in filled if code == wanted]:
                others = tuple([each for each in filled if each.language != wanted])
                language = "" if wanted == self.sides[0] else wanted
                yield from (unit._replace(text=text, translations=others, language=language) for text in ours)
                return
        yield Skipped(self.name, unit.line, f"no {' or '.join(self.sides)} text")

    def finish(self) -> None:
        if len(self._side_of) > 1 and not any(self._side_of.values()):
            raise wrong_languages(self.name, " or ".join(self.sides), filter(None, self._side_of))
