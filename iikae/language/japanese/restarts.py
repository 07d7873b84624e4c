"""Where a speaker started again: a phrase said twice, a word broken off, or a number put right."""

import re
from collections.abc import Iterator

from iikae.language.japanese.tokenizer import Tokenizer
from iikae.language.japanese.tokens import Token, begins_phrase, starts_of
from iikae.language.line import Span
from iikae.language.wordlists import WordLists

_PAUSE = "[、,， 　…-]"
_CORRECTION = rf"{_PAUSE}+(?:(?:いや|いえ|違う|違った|じゃなくて|もとい|間違え(?:まし)?た|失礼){_PAUSE}*)+"
_NUMERAL = "[0-9０-９〇一二三四五六七八九十百千万]"
# The reach of a repair is certain when the same counter comes again: 3人、いや、4人.
_REPAIR = re.compile(
    rf"""(?<!{_NUMERAL})(?<![.,．〜~、-])
         (?: {_NUMERAL}+(?P<counter>[^\Wぁ-ん\d]{{1,2}}|つ)(?P<particle>[にで]?) {_CORRECTION}
             (?={_NUMERAL}+(?P=counter)(?P=particle)[ぁ-ん。])
           | [月火水木金土日]曜日? {_CORRECTION} (?=[月火水木金土日]曜) )""",
    re.VERBOSE,
)
_SAID_TWICE = re.compile(rf"(?=(\w{{1,30}}?)([っッー]?{_PAUSE}*)\1)")
_SOUNDED_OUT = re.compile(rf"(?:\b|(?<=[はがをにで]))([ぁ-ん]{{1,3}}?)[っー]?{_PAUSE}+(?=[一-鿿ァ-ヶ])")
MAY_RESTART = re.compile(
    rf"""(\w\w)(?:\w{{0,28}}{_PAUSE}*)\1 | ([一-鿿を])\2 | (\w)[っッー]?{_PAUSE}+\3
       | (?:\b[ぁ-ん]{{1,2}}|[はがをにで][ぁ-ん])[っー]?{_PAUSE}+[一-鿿ァ-ヶ]
       | {_PAUSE}(?:いや|いえ|違|じゃな|もとい|間違え|失礼)
    """,
    re.VERBOSE,
)
_KATAKANA = {code: code + 0x60 for code in range(ord("ぁ"), ord("ゖ") + 1)}
_NOMINAL = ("名詞", "接頭辞", "接尾辞")
# These chain, so that a repeat means something: 母の母の, 犬と犬と.
_CHAINING = frozenset(("の", "と", "や", "か", "たり"))
_MOST_TRIALS = 12  # Each costs a pass of Sudachi.


class Restarts:
    def __init__(self, tokenizer: Tokenizer, lists: WordLists) -> None:
        self._tokenizer = tokenizer
        self._non_words = lists.words("non-words")

    def find(self, text: str, tokens: list[Token]) -> list[tuple[Span, str]]:
        """The first attempts, in order, each with its kind."""
        if repairs := [(found.span(), "self-repair") for found in _REPAIR.finditer(text)]:
            return repairs
        places = {start: place for place, start in enumerate(starts_of(tokens))}
        return list(self._said_twice(text, tokens, places)) or list(_sounded_out(text, tokens, places))

    def _said_twice(self, text: str, tokens: list[Token], places: dict[int, int]) -> Iterator[tuple[Span, str]]:
        done, trials = 0, _MOST_TRIALS
        for found in _SAID_TWICE.finditer(text):
            start, resume, said, pause = found.start(), found.end(2), found[1], found[2]
            if start < done or start not in places or not trials:
                continue
            place = places[start]
            first = tokens[place]
            is_one_word = first.reading and start + len(first.surface) > resume  # いろいろ
            if is_one_word or said.isascii() or not (begins_phrase(first) or said == "を" or not place):
                continue
            in_compound = place and tokens[place - 1].tag[0] in _NOMINAL and tokens[place - 1].tag[2] != "副詞可能"
            if in_compound and first.tag[0] in _NOMINAL and len(said) < 3:
                continue  # The end of one compound may be the start of the next: 株式会社会社概要.
            trials -= 1
            rest = self._tokenizer.tokens(text[resume : resume + len(said) + 12])
            ends = starts_of(rest)
            if len(said) in ends:
                count = ends.index(len(said))
                kind = "repeat" if _is_repeat(rest[:count], rest[count:], bool(pause)) else ""
            else:
                kind = "fragment" if self._is_fragment(said, pause, rest[0]) else ""
            if kind:
                done = resume
                yield (start, resume), kind

    def _is_fragment(self, said: str, pause: str, word: Token) -> bool:
        """パン、パンケーキ is a list, and 水、水筒に入れて has lost only a particle."""
        if not word.reading or len(said) >= len(word.surface) or word.kind == "#":
            return False
        if said in self._non_words or pause[:1] in ("っ", "ッ", "ー", "-"):
            return True
        is_kana = "ぁ" <= said[0] <= "ヶ"
        if word.tag[0] != "名詞":
            return bool(pause)
        if is_kana and len(said) == 1:
            return bool(pause)
        alone = self._tokenizer.tokens(said)
        is_word = len(alone) == 1 and alone[0].reading and alone[0].tag[0] in (*_NOMINAL, "代名詞")
        return not is_word and (bool(pause) or said[0] >= "ァ")


def _is_repeat(phrase: list[Token], after: list[Token], paused: bool) -> bool:
    last, following = phrase[-1], after[0] if after else None
    if last.surface == "を":
        return True
    if last.tag[0] == "助詞":
        if last.form in _CHAINING and last.tag[1] != "終助詞":
            return last.form == "の" and phrase[0].form in ("私", "僕", "彼", "貴方")
        return len(phrase) > 1
    if last.tag[0] in (*_NOMINAL, "代名詞"):
        # Numbers are dictated in repeats, 右、右、左 is a sequence, and 場面場面で is "in each scene".
        if any(token.kind in "#u" or token.surface[0] in "一二" for token in phrase) or last.tag[0] == "接頭辞":
            return False
        if following is None or following.tag[0] in (*_NOMINAL, "補助記号", "空白"):
            return False
        return paused or following.surface not in ("で", "に", "の") or last.tag[0] == "代名詞"
    if last.tag[0] in ("動詞", "形容詞") and last.tag[5].startswith("連用形"):  # 休み休み
        return paused and following is not None and following.tag[0] in ("助動詞", "助詞")
    return paused or len("".join(token.surface for token in phrase)) > 1


def _sounded_out(text: str, tokens: list[Token], places: dict[int, int]) -> Iterator[tuple[Span, str]]:
    """The first sounds of a word, as transcripts give them: よ、予約."""
    for found in _SOUNDED_OUT.finditer(text):
        if found.start() not in places or found.end() not in places:
            continue
        first, word = places[found.start()], places[found.end()]
        sounds, reading = found[1].translate(_KATAKANA), tokens[word].reading
        own = tokens[first]
        is_word = len(found[1]) > 1 and own.surface == found[1] and own.tag[0] != "感動詞"
        is_particle = (
            found[1] in "はがをにでともやかのねよなさへし" and found.start() and text[found.start() - 1].isalnum()
        )
        is_answer = own.symbols[:1] in (("i:はい",), ("i:いいえ",), ("i:いや",), ("i:ええ",))
        is_ending = first and not begins_phrase(own) and own.tag[0] == "助動詞" and text[found.start() - 1].isalnum()
        if reading.startswith(sounds) and reading != sounds and not (is_word or is_particle or is_answer or is_ending):
            yield found.span(), "fragment"
