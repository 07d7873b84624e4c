"""A morpheme to the symbols in which meanings are written.

A content word is a class letter, a colon and its form (`n:部屋`). Any other symbol is grammar, and is not ASCII.
"""

import re
import unicodedata
from typing import NamedTuple

from sudachipy import Morpheme

from iikae.language.wordlists import WordLists

STOP = "。"
PAUSE = "、"
STEM = "連用"
POLITE = "ます"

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
_INFLECTIONS = {"命令形": ("依頼",), "意志推量形": ("う",), "仮定形-融合": ("ば",)}
_KANJI = re.compile("[㐀-鿿\U00020000-\U0003ffff]")
_ROUGH_NUMBER = re.compile("一二|二三|三四|四五|五六|六七|七八|八九")
_POTENTIAL_ENDINGS = dict(zip("うくぐすつぬぶむる", "えけげせてねべめれ", strict=True))
_HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}


class Spelling(NamedTuple):
    symbols: tuple[str, ...]
    ending: str  # STEM or POLITE, which mean nothing unless the next token shows them.
    shows: tuple[str, ...]


class Speller:
    def __init__(self, lists: WordLists) -> None:
        self._grammar = {key: tuple(row[0].split()) for row in lists.rows("morphemes") for key in row[1:]}
        self._synonyms = lists.heads("synonyms")
        self._variants = lists.words("variant-kanji")
        self._homophones = lists.words("homophones")
        self._times = lists.words("times")

    def spell(self, morpheme: Morpheme, form: str) -> Spelling:
        major, minor, *_, inflection = morpheme.part_of_speech()
        written = morpheme.dictionary_form()
        base, _, variety = inflection.partition("-")
        ending = STEM if base == "連用形" and variety != "ニ" and form not in ("だ", "です") else ""
        symbols = self._listed(f"{written}/{minor}", f"{form}/{minor}", f"{form}/{inflection}", f"{form}/{base}")
        if symbols is None:
            symbols = self._listed(f"{written}/{major}", f"{form}/{major}")
            if symbols is None:
                symbols = self._unlisted(morpheme, form)
            symbols += _INFLECTIONS.get(base) or _INFLECTIONS.get(inflection, ())
        if major == "助動詞" and form == POLITE:
            ending = POLITE
        if major == "助動詞" or minor == "接続助詞" or symbols[:1] in (("たり",), ("a:無い",)):
            return Spelling(symbols, ending, (POLITE,) if symbols == ("て",) else ())
        return Spelling(symbols, ending, (STEM, POLITE) if symbols == ("な",) else (STEM,))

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
        if minor == "数詞":
            surface = morpheme.surface()
            return (f"q:{surface if _ROUGH_NUMBER.match(surface) and len(surface) < 4 else form}",)
        if minor == "フィラー":
            return ()
        form, potential = self._lemma(morpheme, form)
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
                # 食べれる is short for 食べられる.
                potential = ("可能",) if plain.part_of_speech()[4].startswith("五段") else ("られる",)
                written = written[:-2] + form[-1]
        if (kana := written.translate(_HIRAGANA)) in self._homophones:
            return kana, potential
        kanji = set(_KANJI.findall(form))
        if kanji and not kanji.issuperset(_KANJI.findall(written)) and written not in self._variants:
            return written, potential
        return form, potential
