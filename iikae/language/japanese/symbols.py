"""A morpheme to the symbols in which meanings are written.

A content word is a class letter, a colon and its form (`n:部屋`). Any other symbol is grammar, and is not ASCII.
"""

import re
import unicodedata
from typing import NamedTuple

from sudachipy import Dictionary, Morpheme, SplitMode

from iikae.language.literals import narrow
from iikae.language.wordlists import WordLists

GRAMMAR = "{"  # Content words sort before this, and all other symbols after it.
STOP = "。"
PAUSE = "、"
STEM = "連用"
POLITE = "ます"
_MISREAD = "不明"  # No auxiliary follows a real imperative.
# 十分 is also "enough", and 一月 "a month": before these counters, the kanji leaves a mark.
_IDIOM_MARKS = {"十": "十の字", "一": "一の字"}
_IDIOM_COUNTERS = {"分": "十の字", **dict.fromkeys(("月", "時", "部", "番", "通り", "体", "種", "味", "端"), "一の字")}

_COPULAS = ("だ", "です")
_CLASSES = {
    "代名詞": "r",
    "動詞": "v",
    "形容詞": "a",
    "形状詞": "j",
    "副詞": "d",
    "連体詞": "m",
    "感動詞": "i",
    "接続詞": "c",
    "接頭辞": "w",
    "接尾辞": "x",
}
_INFLECTIONS: dict[str, tuple[str, ...]] = {"命令形": ("依頼",), "意志推量形": ("う",), "仮定形-融合": ("ば",)}
# 二三 is "two or three", 一二三 a name, 10² not 102, and 3.10 a version or a date.
_NOT_A_VALUE = re.compile(r".*[一二三四五六七八九]{2}(?<!〇..)(?!〇).*|.+[⁰¹²³⁴-⁹₀-₉¼½¾].*|\d*\.\d*0")
_LATIN = re.compile("[A-Za-z]")
_KANA = re.compile("[ぁ-んァ-ヶ]+")
_COUNT = re.compile(r"(\d+|[一二三四五六七八九])(人|度|杯|日|回|泊|個|枚|本|冊|名|匹|台|階|部屋|時間|週間|年|歳)")
_DIGITS = {kanji: str(value) for value, kanji in enumerate("一二三四五六七八九十", 1)}
_POTENTIAL_ENDINGS = dict(zip("うくぐすつぬぶむる", "えけげせてねべめれ", strict=True))
_HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}


class Spelling(NamedTuple):
    symbols: tuple[str, ...]
    ending: str  # A symbol that is left out unless the next token shows them.
    shows: tuple[str, ...]


class Speller:
    def __init__(self, lists: WordLists, dictionary: Dictionary) -> None:
        self._dictionary = dictionary
        self._grammar = {key: tuple(row[0].split()) for row in lists.rows("morphemes") for key in row[1:]}
        self._synonyms = lists.heads("synonyms")
        self._variants = lists.words("variant-kanji")
        self._homophones = lists.words("homophones")
        self._settled = lists.words("settled-kana")
        self._times = lists.words("times")
        self._whole = lists.words("whole-words") | lists.words("synonyms") | self._times | self._homophones

    def spell(self, morpheme: Morpheme, form: str) -> Spelling:
        major, minor, *_, conjugation, inflection = morpheme.part_of_speech()
        written, surface = morpheme.dictionary_form(), morpheme.surface()
        if form == "." and surface in ("…", "‥", ""):  # Sudachi reads … as three dots, two of them with no surface.
            return Spelling(("余韻", STOP) if surface else (), "", (STEM,))
        base, _, variety = inflection.partition("-")
        ending = STEM if base == "連用形" and variety != "ニ" and form not in _COPULAS else ""
        symbols = self._listed(f"{written}/{minor}", f"{form}/{minor}", f"{form}/{inflection}", f"{form}/{base}")
        if symbols is None:
            symbols = self._listed(f"{written}/{conjugation}", f"{written}/{major}", f"{form}/{major}")
            if symbols is None:
                symbols = self._unlisted(morpheme, form)
            symbols += _INFLECTIONS.get(base) or _INFLECTIONS.get(inflection, ())
        if major == "助動詞" and form == POLITE:
            ending = POLITE
        if major == "動詞" and base == "命令形":
            ending = _MISREAD
        if major == "助動詞":
            return Spelling(symbols, ending, (STEM,) if form in _COPULAS else () if base == "命令形" else (_MISREAD,))
        if minor == "接続助詞" or symbols in (("たり",), ("a:無い",)):
            return Spelling(symbols, ending, (POLITE,) if symbols == ("て",) else ())
        if surface in _IDIOM_COUNTERS:
            return Spelling(symbols, ending, (STEM, _IDIOM_COUNTERS[surface]))
        return Spelling(symbols, _IDIOM_MARKS.get(surface, ending), (STEM, POLITE) if symbols == ("な",) else (STEM,))

    def _listed(self, *keys: str) -> tuple[str, ...] | None:
        for key in keys:
            if (symbols := self._grammar.get(key)) is not None:
                return () if symbols == ("-",) else symbols
        return None

    def _unlisted(self, morpheme: Morpheme, form: str) -> tuple[str, ...]:
        major, minor, detail = morpheme.part_of_speech()[:3]
        if not form or major == "空白":
            return (STOP if "\n" in morpheme.surface() else PAUSE,)
        if major == "補助記号" or not any(map(str.isalnum, form)):
            return tuple(symbol for mark in form for symbol in self._mark(mark))
        if major in ("助詞", "助動詞"):
            return (form,) if form >= "、" else (f"y:{form}",)
        surface = "_".join(narrow(morpheme.surface()).split())
        if minor == "数詞":
            return (f"q:{surface if _NOT_A_VALUE.fullmatch(surface) else _DIGITS.get(form, form)}",)
        if _LATIN.search(surface) and major == "名詞":  # Letter case may matter, and VISA is not ビザ.
            return (f"n:{self._synonyms[surface]}" if surface in self._synonyms else f"l:{surface}",)
        form, potential = self._lemma(morpheme, form)
        if major == "名詞" and form not in self._whole and (parts := self._parts(morpheme, form)):
            return parts
        form = self._synonyms.get(form, form)
        if form in self._times:
            letter = "t"
        elif detail.startswith("助数詞") and major == "接尾辞":
            letter = "u"
        elif major == "名詞":
            letter = "p" if minor == "固有名詞" else "s" if detail.startswith("サ変") else "n"
            letter = "h" if detail == "人名" else letter
        else:
            letter = {"形容詞的": "a", "動詞的": "v"}.get(minor) or _CLASSES.get(major, "p")
        return (f"{letter}:{form}", *potential)

    def _parts(self, morpheme: Morpheme, form: str) -> tuple[str, ...]:
        """A compound that the dictionary happens to hold, written as it would be if it did not."""
        if count := _COUNT.fullmatch(form):
            return f"q:{_DIGITS.get(count[1], count[1])}", f"n:{count[2]}"
        if morpheme.part_of_speech()[1] != "普通名詞" or morpheme.is_oov():
            return ()
        parts = list(morpheme.split(SplitMode.A, add_single=False))
        forms = ["_".join(part.normalized_form().split()) for part in parts]
        # Where the dictionary holds a word with お, the prefix may be more than polite: お釣り is not 釣り.
        if "御" in forms or any(part.part_of_speech()[0] not in ("名詞", "接頭辞", "接尾辞") for part in parts):
            return ()
        return tuple(symbol for part, own in zip(parts, forms, strict=True) for symbol in self.spell(part, own).symbols)

    def _mark(self, mark: str) -> tuple[str, ...]:
        """One character of punctuation, or of a script that Sudachi takes for it. What is not listed is content."""
        listed = self._listed(f"{mark}/記号")
        if listed is not None:
            return listed
        return () if unicodedata.category(mark) == "Cf" or mark == "\ufe0f" else (f"y:{mark}",)

    def _lemma(self, morpheme: Morpheme, form: str) -> tuple[str, tuple[str, ...]]:
        """The word without what Sudachi's normalising hides: ability, and the choice between like-sounding words."""
        written = "_".join(morpheme.dictionary_form().split())
        potential: tuple[str, ...] = ()
        if morpheme.part_of_speech()[4].startswith("下一段") and written != form and form[-1] in _POTENTIAL_ENDINGS:
            plain = morpheme.normalized_form_morpheme()
            reading = morpheme.dictionary_form_morpheme().reading_form()
            if written[-2:-1] == _POTENTIAL_ENDINGS[form[-1]] and reading != plain.reading_form():
                potential = ("可能",)
                written = written[:-2] + form[-1]
        kana = written.translate(_HIRAGANA)
        if kana in self._homophones or (_kanji(form) and self._has_rivals(morpheme, written, form)):
            return kana, potential
        if _kanji(form) and _kanji(written) - _kanji(form) and written not in self._variants:
            return written, potential
        return form, potential

    def _has_rivals(self, morpheme: Morpheme, written: str, form: str) -> bool:
        """Whether the dictionary has another word of this kind for these kana, so that `form` is only a guess."""
        major, minor = morpheme.part_of_speech()[:2]
        if major not in ("名詞", "動詞", "形容詞") or form in self._settled or not _KANA.fullmatch(written):
            return False
        kind = (major, minor) if major == "名詞" else (major,)
        return any(
            entry.part_of_speech()[: len(kind)] == kind and entry.normalized_form() != form
            for entry in self._dictionary.lookup(written)
        )


def _kanji(word: str) -> set[str]:
    return {character for character in word if "㐀" <= character <= "鿿" or character >= "\U00020000"}
