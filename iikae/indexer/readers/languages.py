"""Which language a label names, which one a column is in, and which side of a unit to index."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache

from babel import Locale
from babel.core import get_global

from iikae.entries import Entry, Skipped, Translation
from iikae.errors import CorpusError

_CODE = re.compile(r"([a-z]{2,3})((?:-(?:[a-z]{4}|[a-z]{2}|\d{3})){0,2})")
_COUNTRIES_USED_AS_CODES = {"jp": "ja", "cn": "zh", "kr": "ko"}
_SHORT_NAMES = {"和文": "ja", "和訳": "ja", "日文": "ja", "英文": "en", "英訳": "en", "中文": "zh", "한국어": "ko"}
_NAMING_LOCALES = ("en", "ja", "de", "fr", "es", "zh")

_KANA = re.compile("[ぁ-ヺｦ-ﾝ]")
_JAPANESE = re.compile("[ぁ-ヺｦ-ﾝ㐀-鿿]")
_LATIN = re.compile("[A-Za-z]")
_ONLY_ENGLISH = re.compile(
    r"\b(?:the|you|your|she|they|this|that|it|and|with|what|where|when|how|there|please|thanks?|hello|good|"
    r"have|are|not|cannot|can't|don't|i'm|i'd|would|could|my|his)\b",
    re.IGNORECASE,
)


def primary(code: str) -> str:
    return code.partition("-")[0]


@lru_cache(maxsize=1024)
def normal_code(code: str) -> str:
    """`JA`, `ja_JP` and `jpn` are all `ja`. A region stays where it tells something: `en-gb`, `zh-tw`."""
    language, *rest = code.strip().lower().replace("_", "-").split("-")
    language = _COUNTRIES_USED_AS_CODES.get(language, language)
    if len(language) == 3:
        language = get_global("language_aliases").get(language, language).partition("_")[0]
    # Plain `pt` means Portugal to some and Brazil to others.
    usual = get_global("likely_subtags").get(language, "").lower().split("_") if language != "pt" else []
    return "-".join([language, *(part for part in rest if part not in usual)])


def coded_language(label: str) -> str | None:
    """The language, if the label is the code of a known one."""
    found = _CODE.fullmatch(label.lower().replace("_", "-"))
    if not found:
        return None
    # Too many three-letter codes are words ("new", "man"): take only those that stand for a two-letter one.
    code = normal_code(found[0])
    return code if len(primary(code)) == 2 and primary(code) in Locale("en").languages else None


def named_language(label: str) -> str | None:
    """The language that a label such as `ja-JP`, `English (US)` or `英語` names."""
    label = unicodedata.normalize("NFKC", label).strip().casefold()
    if code := coded_language(label) or _names().get(label):
        return code
    name, _, remark = label.removesuffix(")").partition("(")
    code = _names().get(name.strip())
    return _names().get(f"{remark} {name.strip()}", code) if code else None


@cache
def _names() -> dict[str, str]:
    names = dict(_SHORT_NAMES)
    for locale in _NAMING_LOCALES:
        for code, name in Locale(locale).languages.items():
            if len(code.partition("_")[0]) == 2:
                names.setdefault(unicodedata.normalize("NFKC", name).casefold(), normal_code(code))
    return names


def could_be(language: str, text: str) -> bool:
    """Whether the script allows it. Only Japanese and English are ever ruled out."""
    if language == "ja":
        return bool(_JAPANESE.search(text))
    return language != "en" or (bool(_LATIN.search(text)) and not _JAPANESE.search(text))


def evident_language(texts: Sequence[str]) -> str | None:
    """Japanese or English where a fifth of the texts show it; otherwise unknown."""
    for code, sign in (("ja", _KANA), ("en", _ONLY_ENGLISH)):
        if texts and 5 * sum(bool(sign.search(text[:500])) for text in texts) >= len(texts):
            return code
    return None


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
    """Turns a file's multilingual units into entries, and notices a file that lacks the language altogether."""

    def __init__(self, name: str, language: str) -> None:
        self._name, self._language = name, language
        self._is_source: dict[str | None, bool] = {None: False}

    def entries(self, sides: list[Translation], line: int, tags: tuple[str, ...] = ()) -> Iterator[Entry | Skipped]:
        texts, translations = [], []
        for side in sides:
            if side.language not in self._is_source:
                self._is_source[side.language] = primary(side.language or "") == primary(self._language)
            if side.text:
                if self._is_source[side.language]:
                    texts.append(side.text)
                else:
                    translations.append(side)
        if not texts:
            yield Skipped(self._name, line, f"no {self._language} text")
        for text in texts:
            yield Entry(text, tuple(dict.fromkeys(translations)), tags, self._name, line)

    def finish(self) -> None:
        if len(self._is_source) > 1 and not any(self._is_source.values()):
            raise wrong_languages(self._name, self._language, filter(None, self._is_source))
