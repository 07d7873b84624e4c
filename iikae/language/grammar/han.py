"""Chinese and Japanese, which share their numerals and have no plural."""

import re
from collections.abc import Hashable, Iterator, Sequence

from iikae.language import load_language
from iikae.language.grammar.base import Clock, Grammar, Mention, Patch, Time, end_of, read_time, word_classes
from iikae.language.sentence import Word

_NAMES = "〇一二三四五六七八九"
_DIGITS = {name: value for value, name in enumerate(_NAMES)} | {"零": 0, "两": 2, "兩": 2}
_SCALES = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "萬": 10**4, "亿": 10**8, "億": 10**8}
_NUMERAL = rf"[\d{''.join([*_DIGITS, *_SCALES])}]{{1,24}}"
_NUMERALS = re.compile(rf"(?<![\d.,]){_NUMERAL}")
# Only before a counter is a numeral sure to be a number: 一緒 and 一样 hold none.
_COUNTER = re.compile(
    "[つ人名枚本個个個台冊杯匹泊室回階歳才岁歲円元年月日週周時点分秒件軒只張张条位次天ヶかカ箱足着部]"
)
_CLOCK = re.compile(
    rf"(?P<half>午前|午後)?(?P<hour>{_NUMERAL})(?:時(?!間)(?:(?P<minute>{_NUMERAL})分|(?P<thirty>半))?|[:：](?P<digits>\d\d))"
)
_HALVES = {"午前": "am", "午後": "pm", None: ""}
_GENDERED = re.compile("彼|君|くん|ちゃん|嬢|夫人|[他她]|先生|女士|小姐")
_PRONOUNS = re.compile("(?:私|僕|俺|貴方|君|彼|彼女|我々)(?:達|等|たち|ら)?|[此其彼][のれ]|あの|下さる")
# The verb for "to be" depends on whether the noun is alive, and a counter on its shape.
_AGREES = re.compile(rf"[がはもに](?:い|あり?|あっ)[るまなた]|{_NUMERAL}{_COUNTER.pattern}")


class HanGrammar(Grammar):
    def numbers(self, text: str) -> list[Mention]:
        spelt = [mention for mention in _spelt(text) if _COUNTER.match(text, mention.end)]
        taken = {at for mention in _spelt(text) for at in range(mention.start, mention.end)}
        return [*spelt, *(mention for mention in super().numbers(text) if mention.end - 1 not in taken)]

    def spelt_numbers(self, text: str) -> set[int]:
        return {int(mention.value) for mention in _spelt(text)}

    def renumber(self, text: str, old: Mention, value: str, counts: bool) -> list[Patch] | None:
        if text[old.end : old.end + 1] == "つ" and value not in list("123456789"):
            return None
        written = self._written(value, text[old.start : old.end])
        return [Patch(old.start, old.end, written)] if written else None

    def shows_gender(self, text: str, start: int, end: int) -> bool:
        return bool(_GENDERED.search(text))

    def _written(self, value: str, model: str) -> str | None:
        if model[-1] in "万萬" and value.endswith("0000") and value.isdecimal() and len(value) < 9:
            return f"{self._written(value[:-4], model[:-1] or '一')}{model[-1]}"
        return self.in_digits(value, model if model[-1].isdecimal() else "0")


class JapaneseGrammar(HanGrammar):
    day_parts = re.compile("朝|昼|夕|晩|夜|午前|午後")
    classes = word_classes("japanese")
    knows_nouns = True

    def clocks(self, text: str) -> Iterator[Clock]:
        for found in _CLOCK.finditer(text):
            minute = 30 if found["thirty"] else _value(found["minute"] or found["digits"] or "0")
            yield Clock(*found.span(), read_time(_value(found["hour"]), minute, _HALVES[found["half"]]))

    def retime(self, text: str, old: Clock, time: Time) -> list[Patch] | None:
        found = _CLOCK.match(text, old.start)
        if found is None:
            return None
        hour, half = time.hour, ""
        if time.settled and (_value(found["hour"]) <= 12 or hour <= 12):
            # 夜7時 already says which half of the day it is.
            said = not found["half"] and self.day_parts.search(text)
            hour, half = hour % 12 or 12 * bool(said), "" if said else "午後" if hour >= 12 else "午前"
        written = f"{half}{self._written(str(hour), found['hour'])}"
        if found["digits"]:
            return [Patch(old.start, old.end, f"{written}:{time.minute:02}")]
        minute = "半" if time.minute == 30 else f"{self._written(str(time.minute), found['hour'])}分"
        return [Patch(old.start, old.end, f"{written}時{minute if time.minute else ''}")]

    def is_pronoun(self, form: str) -> bool:
        return bool(_PRONOUNS.fullmatch(form))

    def words(self, text: str) -> list[Word]:
        words = load_language("ja").analyze(text).words
        return [word._replace(content=False) if self.is_pronoun(word.form) else word for word in words]

    def place(self, text: str, words: list[Word], first: int, end: int) -> Hashable | None:
        """A noun stands before a particle, and is no part of a compound."""
        if first and words[first - 1].content and end_of(words[first - 1]) == words[first].start:
            return None
        return (
            "noun" if end < len(words) and words[end].form in (*"をがはもにでとのへ", "から", "まで", "より") else None
        )

    def counts_alike(self, first: Word, second: Word) -> bool:
        """1990年 is a year, but 5年 is five years."""
        years = {bool(re.fullmatch(r"[12]\d{3}年", word.form)) for word in (first, second)}
        return len(years) == 1 and super().counts_alike(first, second)

    def may_be_translated(self, name: str) -> bool:
        return not name.isascii()

    def may_follow_noun(self, terms: Sequence[str]) -> bool:
        return not terms or terms[0] in ("が", "を", "は")

    def takes_any_name(self, text: str, start: int) -> bool:
        return True

    def refers_back(self, text: str, end: int) -> bool:
        return bool(_AGREES.search(text))

    def _written(self, value: str, model: str) -> str | None:
        if model[-1] in (*_DIGITS, "十") and value.isdecimal() and 0 < int(value) < 100:
            tens, units = divmod(int(value), 10)
            return (_NAMES[tens] if tens > 1 else "") + "十" * bool(tens) + (_NAMES[units] if units else "")
        return super()._written(value, model)


def _spelt(text: str) -> list[Mention]:
    runs = [found for found in _NUMERALS.finditer(text) if not found[0].isdecimal()]
    return [Mention(*found.span(), str(_value(found[0])), "words") for found in runs]


def _value(numeral: str) -> int:
    total = section = digits = 0
    for character in numeral:
        if (scale := _SCALES.get(character)) is None:
            digits = 10 * digits + (int(character) if character.isdecimal() else _DIGITS[character])
        elif scale < 10**4:
            section, digits = section + (digits or 1) * scale, 0
        else:
            total, section, digits = total + (section + digits or 1) * scale, 0, 0
    return total + section + digits
