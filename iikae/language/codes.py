"""Language codes: their normal form, which cover which, their scripts and their names.

langcodes and regex each take as long to import as the rest of a look-up, so they wait until a code needs them.
"""

import re
import unicodedata
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from iikae.language.wordlists import WordLists

_CODE = re.compile(r"([a-z]{2,3})(?:-([a-z]{4}))?(?:-([a-z]{2}|\d{3}))?")
_TAG = re.compile(rf"{_CODE.pattern}((?:-[a-z\d]{{1,8}})*)")
_USED_AS_CODES = {"jp": "ja", "cn": "zh", "kr": "ko", "iw": "he"}
_OTHER_SPELLINGS = {"@latin": "-latn", "@cyrillic": "-cyrl", "-cht": "-hant", "-chs": "-hans", "_": "-", "@": "-"}
_UNSPACED = frozenset(("Jpan", "Hans", "Hant", "Hani", "Thai", "Laoo", "Khmr", "Mymr", "Tibt"))
_LETTERS = {"Jpan": ("Hira", "Kana", "Hani"), "Hans": ("Hani",), "Hant": ("Hani",), "Kore": ("Hang",)}
_LISTS = WordLists(Path(__file__).with_name("data"))


class _Parts(NamedTuple):
    language: str
    script: str = ""
    region: str = ""
    variant: str = ""  # With its hyphen.


@lru_cache(maxsize=1024)
def _parts(code: str) -> _Parts:
    code = code.strip().lower()
    for written, usual in _OTHER_SPELLINGS.items():
        code = code.replace(written, usual)
    if (found := _TAG.fullmatch(code)) is None:
        return _Parts(code)
    language, script, region, variant = found.groups("")
    if len(language) == 3:
        from langcodes.data_dicts import LANGUAGE_REPLACEMENTS

        language = LANGUAGE_REPLACEMENTS.get(language, language).partition("-")[0]
    return _Parts(_USED_AS_CODES.get(language, language), script, region, variant)


def _likely(language: str, region: str = "") -> _Parts:
    from langcodes.data_dicts import LIKELY_SUBTAGS

    return _parts(LIKELY_SUBTAGS.get(f"{language}-{region.upper()}") or LIKELY_SUBTAGS.get(language, language))


def is_code(code: str) -> bool:
    """Whether it has the shape of a language code."""
    return bool(re.fullmatch("[a-z]{2,3}", primary(code)))


def primary(code: str) -> str:
    return _parts(code).language


@lru_cache(maxsize=1024)
def normalise(code: str) -> str:
    """`JA`, `ja_JP` and `jpn` are all `ja`. A region or script stays where it tells something: `en-gb`, `zh-hant`."""
    language, written, region, variant = _parts(code)
    if written or region:
        # Plain `pt` means Portugal to some and Brazil to others.
        region = "" if region == _likely(language).region and language != "pt" else region
        written = "" if written == _likely(language, region).script else written
    return "-".join(filter(None, (language, written, region))) + variant


def script(code: str) -> str:
    """The ISO 15924 code of the script that it names or implies, such as `Hant` for `zh-TW`. Empty if unknown."""
    language, written, region, _ = _parts(code)
    return (written or _likely(language, region).script).title()


@lru_cache(maxsize=1024)
def covers(first: str, second: str) -> bool:
    """`en` and `en-gb` cover each other, as do `zh-tw` and `zh-hant`. Two regions or two scripts never do."""
    one, other = _parts(first), _parts(second)
    if one == other or one.language != other.language:
        return one == other
    if (one.region and other.region and one.region != other.region) or (one.variant and other.variant):
        return False
    return script(first) == script(second)


def is_spaced(code: str) -> bool:
    """Whether spaces stand between its words."""
    return script(code) not in _UNSPACED


def could_be(code: str, text: str) -> bool:
    """Whether the text has a letter of the code's script, and none of Japanese or Chinese where those are foreign."""
    import regex

    if not (own := _LETTERS.get(script(code), (script(code),)))[0]:
        return True
    foreign = [name for name in _LETTERS["Jpan"] if name not in own and (name, own) != ("Hani", ("Hang",))]
    try:
        return _has(own, text) and not _has(foreign, text)
    except regex.error:
        return True  # Unicode has no such script.


def _has(scripts: tuple[str, ...] | list[str], text: str) -> bool:
    import regex

    return any(regex.search(rf"\p{{Script={name}}}", text) for name in scripts)


def coded_language(label: str) -> str | None:
    """The language, if the label is the code of a known one."""
    if not _CODE.fullmatch(label.lower().replace("_", "-")):
        return None
    # Too many three-letter codes are words ("new", "man"): take only those that stand for a two-letter one.
    return normalise(label) if primary(label) in _english_names() else None


def named_language(label: str) -> str | None:
    """The language that a label such as `ja-JP`, `English (US)`, `Chinese (Traditional)` or `英語` names."""
    label = unicodedata.normalize("NFKC", label).strip().casefold()
    if code := coded_language(label) or _codes_by_name().get(label):
        return code
    name, _, remark = label.removesuffix(")").partition("(")
    if (code := _codes_by_name().get(name.strip())) is None:
        return None
    variety = _LISTS.heads("varieties").get(remark.partition(",")[0].strip())
    return normalise(f"{primary(code)}-{variety}") if variety else code


def english_name(code: str) -> str:
    """Such as `German` or `Chinese (Hant)`; the code itself where the language has no two-letter one."""
    language, _, variety = normalise(code).partition("-")
    name = _english_names().get(language)
    if name and variety:
        return f"{name} ({variety.upper() if len(variety) == 2 else variety.title()})"
    return name or code


@cache
def _english_names() -> dict[str, str]:
    from langcodes.registry_parser import parse_registry

    names = {}
    for entry in parse_registry():  # type: ignore[no-untyped-call]
        if len(entry.get("Subtag", "")) > 2:
            break  # The two-letter codes come first.
        if entry.get("Type") == "language" and "Deprecated" not in entry:
            names[entry["Subtag"]] = entry["Description"][0].partition(" (")[0].removeprefix("Modern ")
    return names


@cache
def _codes_by_name() -> dict[str, str]:
    codes = {name.casefold(): code for code, name in _english_names().items()}
    for remark, variety in _LISTS.heads("varieties").items():
        for name in ("chinese", "english", "portuguese", "spanish", "french"):
            codes[f"{remark} {name}"] = normalise(f"{codes[name]}-{variety}")
    return codes | {name.casefold(): code for name, code in _LISTS.heads("names").items()}
