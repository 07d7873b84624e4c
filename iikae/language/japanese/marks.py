"""The marks that a speech recogniser leaves out."""

import re
from collections.abc import Iterator

from iikae.language.japanese.tokens import Token, begins_phrase, starts_of
from iikae.language.line import Span

_POLITE_END = r"(?:ま(?:す|せん|した|しょう)|で(?:す|した|しょう)|(?:くだ|下)さい)"
_RUN_ON = re.compile(
    rf"""(?P<comma> ^(?:(?:はい|いいえ)(?![か-げさ-ぜた-づな-ぽや-ろ])|す[みい]ません)
                  | {_POLITE_END}(?:が|け(?:れ)?ども?) )(?=\w)
       | (?: {_POLITE_END}(?:かね|よね|[かねよ])? | (?<=[だたいる])(?:よね|[ねよ]) )(?=\w)""",
    re.VERBOSE,
)
_HAS_A_PHRASE = re.compile("[^ぁ-ん][はがをに]|で(?:した|しょう)$|願い|ありがとう|[分わ]かりました")
_STANDS_ALONE = re.compile("[はがをも]|(?:か|ください|願いします)[。？]?$")
_HUMBLE = re.compile(
    r"(?:[おご御](?!願)\w{1,4}し|(?<!願い)いたし|いただ[きけ]|頂[きけ]|(?<!う)ござい|おり|申し上げ)ま\w\w?$"
)
_GOES_ON = re.compile(
    r"""こと|事[がをはもで]|ため|為|際|場合|とき|時[にはの]|方[はがにも]|もの|通り|旨|故|ところ(?!で)|次第|限り|どうか
      | .$ | [こそあ]れ。$ | (?<=か)(?:心配|不安|[分わ]か|知[らり]|教え|確認|聞|調べ)""",
    re.VERBOSE,
)
_UNFINISHED = re.compile(r"(?:[ぁ-ん]ー?|(?:^(?:はい|いいえ|いえ|ええ|うん|ううん)|ので)(?P<comma>[、,，]))(?=\s*$)")
_ASKS = re.compile(r"(?:どこ|いくら|いつ|どれ|どっち|だれ|なぜ)\s*$")


def final_mark(text: str) -> list[tuple[Span, str]]:
    """A text that ends in a kanji or in katakana is more likely a label than a sentence."""
    if not (found := _UNFINISHED.search(text, max(len(text.rstrip()) - 4, 0))):
        return []
    start = found.start("comma") if found["comma"] else found.end()
    return [((start, found.end()), "？" if _ASKS.search(text, max(start - 3, 0)) else "。")]


def may_run_on(text: str) -> bool:
    return _RUN_ON.search(text) is not None


def inner_marks(text: str, tokens: list[Token]) -> Iterator[tuple[Span, str]]:
    places = {start: place for place, start in enumerate(starts_of(tokens)[:-1])}
    start = 0
    for found in _RUN_ON.finditer(text):
        end = found.end()
        place = places.get(end)
        if not place or not begins_phrase(tokens[place]) or _GOES_ON.match(text, end):
            continue
        last, following = tokens[place - 1 : place + 1]
        if found["comma"] and last.tag[0] in ("助動詞", "助詞", "感動詞"):
            yield (end, end), "、"
        elif not found["comma"] and _ends_a_sentence(text[start:end], last, following, text[end : end + 60]):
            yield (end, end), "。"
            start = end


def _ends_a_sentence(sentence: str, last: Token, following: Token, rest: str) -> bool:
    if last.surface == "か":  # 効きますか疑問です holds its question.
        return last.tag[1] == "終助詞" and _STANDS_ALONE.search(rest) is not None
    if last.tag[1] == "終助詞" or last.form in ("下さる", "です"):
        return True
    # A ます form may describe the noun after it, as in お送りしました資料. Such a clause is short, or humble.
    may_be_described = following.tag[0] in ("名詞", "接頭辞", "連体詞")
    is_whole = _HAS_A_PHRASE.search(sentence) and not _HUMBLE.search(sentence[-12:])
    return last.tag[0] == "助動詞" and bool(is_whole or not may_be_described)
