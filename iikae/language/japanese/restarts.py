"""Where a speaker started again: a phrase said twice, a word broken off, or a number put right."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise, takewhile

from iikae.language.japanese.tokenizer import Tokenizer
from iikae.language.japanese.tokens import Token, begins_phrase, starts_of
from iikae.language.line import Span
from iikae.language.wordlists import WordLists

_PAUSE = "[、,， 　…-]"
_CORRECTION = rf"{_PAUSE}+(?:(?:いや|いえ|違う|違った|じゃなくて|もとい|間違え(?:まし)?た|失礼){_PAUSE}*)+"
_DIGIT = "[0-9０-９〇一二三四五六七八九十]"
_NUMERAL = f"{_DIGIT[:-1]}百千万]"
_THEN = "(?:[でに](?![もは])|を|から|まで|。|くだ|お願|の)"
# The reach of a repair is certain when the same counter comes again, and nothing compares the two: 3人、いや、4人です.
# After 1万2千円, a 3千円 may put right only the thousands.
_REPAIR = re.compile(
    rf"""(?<!{_NUMERAL})(?<![.,．〜~、-])
         (?: {_DIGIT}{{1,3}} (?P<counter>[^\Wぁ-ん\d百千万]{{1,2}}|つ) [にで]? {_CORRECTION}
             (?={_DIGIT}{{1,3}}(?P=counter){_THEN})
           | [月火水木金土日]曜日? {_CORRECTION} (?=[月火水木金土日]曜日?{_THEN}) )""",
    re.VERBOSE,
)
_SAID_TWICE = re.compile(rf"(?=(\w{{1,30}}?)([っッー]?{_PAUSE}*)\1)")
_SAID_TWICE_LONGEST = re.compile(rf"(\w{{1,30}})([っッー]?{_PAUSE}*)\1")
_SOUNDED_OUT = re.compile(rf"(?:\b|(?<=[はがをにで]))([ぁ-ん]{{1,3}}?)[っー]?{_PAUSE}+(?=[一-鿿ァ-ヶ])")
_KANA_TWICE = re.compile(rf"(?:\b|(?<=[はがをにでもとのて]))([ぁ-んァ-ヶ])[っッ]?{_PAUSE}+(?=\1)")
_SINO_SYLLABLE = re.compile("[ぁ-ん](?:[ゃゅょ]?ん|[ゅょ][うく]?)")
# Quick tests that nearly every text fails. The last opens with a pause, which the search can skip to.
_ECHO = re.compile(r"(..).{0,32}\1")
_PHRASE_TWICE = re.compile(rf"(\w{{2,30}}?)(?<!\d)[っッー]?{_PAUSE}*\1")
_KANJI_TWICE = re.compile(r"([一-鿿を])\1")
_AT_A_PAUSE = re.compile(
    rf"""{_PAUSE} (?: (?<=(\w).){_PAUSE}*\1 | (?<=[っッー].) | いや|いえ|違|じゃな|もとい|間違え|失礼
                   | (?<=\b[ぁ-ん].) | (?<=\b[ぁ-ん]{{2}}.)(?<!はい.|いえ.|あと.|では.)
                   | (?<=[はがをにで][ぁ-ん].)(?<![すはもい].) )""",
    re.VERBOSE,
)
_KATAKANA = {code: code + 0x60 for code in range(ord("ぁ"), ord("ゖ") + 1)}
_NOMINAL = ("名詞", "接頭辞", "接尾辞")
_PARTICLES = "はがをにともやかのへ"
_PHRASE_HEADS = ("名詞", "接尾辞", "代名詞", "助詞")
# These chain, so that a repeat means something: 母の母の, 犬と犬と.
_CHAINING = frozenset(("の", "と", "や", "か", "たり"))
# Nouns whose の chains are common: people, places in an order, and things made from their like.
_RELATION = re.compile(
    "[人者員父母親子孫兄姉弟妹妻夫娘友司輩僚生先隣次前後裏奥横上下右左半倍]|知|コピー|フォルダ|ディレクトリ"
)
_DISTRIBUTING = frozenset(("で", "に", "の", "が", "じゃ", "と"))
_EMPHATIC = re.compile("[次前先後上下右左奥外](?:へ|に|から)|[こそ]れは")
# Signs and keys, which are read out one by one.
_DICTATED = re.compile("ドット|スラッシュ|ハイフン|コロン|シャープ|アンダーバー|スペース|タブ|エンター|点|丸")
# Nobody lists a word beside itself with one of these: 駐車、駐車場.
_BOUND_ENDINGS = frozenset(("的", "さん", "様", "ちゃん", "用", "場", "所", "館", "地", "線"))
_ANSWERS = (("i:はい",), ("i:いいえ",), ("i:いや",), ("i:ええ",))
_BREAKS = ("っ", "ッ", "ー", "-")
_LONGEST_CLAUSE = 40  # In tokens.
_MOST_TRIALS = 12  # Each costs a pass of Sudachi.


def may_restart(text: str) -> bool:
    return bool(
        _AT_A_PAUSE.search(text) or _KANJI_TWICE.search(text) or (_ECHO.search(text) and _PHRASE_TWICE.search(text))
    )


class Restarts:
    def __init__(self, tokenizer: Tokenizer, lists: WordLists) -> None:
        self._tokenizer = tokenizer
        self._non_words = lists.words("non-words")

    def find(self, text: str, tokens: list[Token]) -> list[tuple[Span, str]]:
        """The first attempts, in order, each with its kind."""
        # After another amount of its kind, a repair may be of that one, or of their sum.
        repairs = [found for found in _REPAIR.finditer(text) if (found["counter"] or "曜") not in text[: found.start()]]
        if repairs:
            return [(found.span(), "self-repair") for found in repairs]
        places = {start: place for place, start in enumerate(starts_of(tokens))}
        said_twice = list(self._said_twice(text, tokens, places))
        return said_twice or list(_sounded_out(text, tokens, places)) or list(self._misread(text))

    def _misread(self, text: str) -> Iterator[tuple[Span, str]]:
        """Kana that Sudachi takes for an ending, as in 紙をナ、ナイフで, are judged by the text without them."""
        for found in islice(_KANA_TWICE.finditer(text), _MOST_TRIALS):
            before = text[max(found.start() - 12, 0) : found.start()]
            tokens = self._tokenizer.tokens(before + text[found.end() : found.end() + 12])
            starts = starts_of(tokens)
            if len(before) not in starts:
                continue
            place = starts.index(len(before))
            word = tokens[place]
            is_whole = begins_phrase(word) and (len(word.surface) > 1 or word.tag[0] == "動詞")
            if is_whole and _cannot_end(found[1], tokens[:place]):
                yield found.span(), "fragment"

    def _said_twice(self, text: str, tokens: list[Token], places: dict[int, int]) -> Iterator[tuple[Span, str]]:
        done, trials = 0, _MOST_TRIALS
        for shortest in _SAID_TWICE.finditer(text):
            start = shortest.start()
            if start < done or start not in places:
                continue
            is_non_word = shortest[1] in self._non_words and tokens[places[start] - 1].tag[0] in ("助詞", "補助記号")
            if not (is_non_word or _may_begin(tokens, places[start], shortest[1])):
                continue
            first, longest = tokens[places[start]], _SAID_TWICE_LONGEST.match(text, start) or shortest
            for said, pause in dict.fromkeys((shortest.groups(), longest.groups())):
                resume = start + len(said + pause)
                is_one_word = first.reading and start + len(first.surface) > resume  # いろいろ
                if (
                    is_one_word
                    or said.isascii()
                    or not trials
                    or _may_serve_two_verbs(said, tokens, places.get(resume))
                ):
                    continue
                trials -= 1
                if kind := self._kind(said, pause, self._tokenizer.tokens(text[resume : resume + len(said) + 12])):
                    done = resume
                    yield (start, resume), kind
                    break

    def _kind(self, said: str, pause: str, rest: list[Token]) -> str:
        """What `said` is, if noise, given the tokens of the text from its second start."""
        ends = starts_of(rest)
        if len(said) in ends:
            count = ends.index(len(said))
            return "repeat" if pause[:1] not in _BREAKS and _is_repeat(rest[:count], rest[count:], bool(pause)) else ""
        if len(said) > ends[1]:  # Several words, the last of them broken off.
            whole = [token for token, end in zip(rest, ends[1:], strict=True) if end < len(said)]
            return "fragment" if any(token.surface in ("は", "が", "を") for token in whole[1:]) else ""
        return "fragment" if self._is_fragment(said, pause, rest[0]) else ""

    def _is_fragment(self, said: str, pause: str, word: Token) -> bool:
        """パン、パンケーキ is a list, and 水、水筒に入れて has lost only a particle."""
        if not word.reading or word.kind == "#":
            return False
        if pause and word.surface.startswith(said + pause[0]):
            return said + pause[0] in self._non_words and len(pause) > 1
        if said in self._non_words or pause[:1] in _BREAKS or pause[:1] == "…":
            return True
        if pause and len(said) > 1 and word.surface[len(said) :] in _BOUND_ENDINGS:
            return True
        if len(said) == 1 and "ぁ" <= said <= "ヶ":
            return bool(pause)
        if word.tag[0] not in ("名詞", "代名詞", "接続詞"):
            return True
        alone = self._tokenizer.tokens(said)
        is_word = len(alone) == 1 and alone[0].reading and alone[0].tag[0] in (*_NOMINAL, "代名詞")
        begins_a_verb = word.kind == "s" and is_word and word.reading.startswith(alone[0].reading)
        return (not is_word or bool(begins_a_verb)) and (bool(pause) or said[0] >= "ァ")


def _may_begin(tokens: list[Token], place: int, said: str) -> bool:
    first = tokens[place]
    if not place or said == "を":
        return True
    before = tokens[place - 1]
    if before.kind == "T" and first.kind == "x":  # つけておいておいて
        return False
    # The end of one compound may be the start of the next: 株式会社会社概要.
    in_compound = before.tag[0] in _NOMINAL and before.tag[2] != "副詞可能" and first.tag[0] in _NOMINAL
    return begins_phrase(first) and not (in_compound and len(said) < 3)


def _cannot_end(kana: str, before: list[Token]) -> bool:
    """Whether these words are a whole phrase, to which the kana could add no particle or ending that matters."""
    if kana in "しでてただ":
        return False
    if not before or not before[-1].surface.isalnum():
        return kana not in _PARTICLES
    if len(before) < 2 or before[-1].tag[1] not in ("格助詞", "係助詞") or before[-2].tag[0] not in _PHRASE_HEADS:
        return False
    return kana not in _PARTICLES or before[-1].surface in ("を", "が")


def _may_serve_two_verbs(said: str, tokens: list[Token], second: int | None) -> bool:
    """In 薬を薬を飲む人に渡す, the second 薬を is drunk and the first is handed over."""
    if second is None or len(said) < 2 or said[-1] not in "をがに":
        return False
    rest = list(takewhile(lambda token: token.surface != "。", tokens[second : second + _LONGEST_CLAUSE]))
    for place, (word, noun) in enumerate(pairwise(rest), 2):
        if word.tag[5].startswith("連体形") and noun.tag[0] == "名詞":
            outer = rest[place:]
            return any(token.tag[0] == "動詞" for token in outer) and all(token.surface != said[-1] for token in outer)
    return False


def _is_repeat(phrase: list[Token], after: list[Token], paused: bool) -> bool:
    last, following = phrase[-1], after[0] if after else None
    if last.surface == "を":
        return True
    if paused and following is not None and _is_broken_off(phrase, following):
        return True
    if len(phrase) == 1 and last.symbols[:1] in _ANSWERS:  # はい、はい、いいえ answers three questions.
        return paused and not any(token.tag[0] == "感動詞" for token in after)
    if paused and following is not None and following.surface == "、":  # 戻る、戻る、進む
        return len(phrase) > 1 and last.kind != "T"
    if last.kind == "T":  # 吸って吸って吐いて counts the breaths.
        return following is None or following.kind in "x,"
    if last.tag[0] == "助詞":
        if last.form in _CHAINING and last.tag[1] != "終助詞":
            is_companion = last.form == "と" and following is not None and following.tag[0] == "動詞"
            return len(phrase) > 1 and (is_companion or _cannot_chain(phrase, paused))
        after_a_noun = phrase[-2:][0].tag[0] in (*_NOMINAL, "代名詞")
        is_plain = all(token.tag[2] in ("一般", "サ変可能") and "何" not in token.surface for token in phrase[:-1])
        is_emphatic = (last.form == "も" and not is_plain) or (
            last.form in ("よ", "か") and after_a_noun
        )  # 何度も何度も, 今か今かと
        is_emphatic = is_emphatic or _EMPHATIC.fullmatch("".join(token.surface for token in phrase)) is not None
        return len(phrase) > 1 and (paused or not is_emphatic)
    if last.tag[0] in (*_NOMINAL, "代名詞"):
        # Numbers are dictated in repeats, 右、右、左 is a sequence, and 場面場面で is "in each scene".
        if any(token.kind in "#u" or token.surface[:1] in "一二" for token in phrase) or last.tag[0] == "接頭辞":
            return False
        if _DICTATED.fullmatch(last.surface):
            return False
        if "".join(last.symbols).startswith("t:") and following is not None:
            return "毎" not in last.surface
        if following is None or following.tag[0] in (*_NOMINAL, "補助記号", "空白"):
            ends_the_sentence = following is None or following.surface in "。？?"
            return ends_the_sentence and any(token.tag[5].startswith("連体形") for token in phrase)
        if following.surface == "の" and len(last.surface) == 1 and last.tag[0] == "名詞":  # 目、目の周り
            return False
        return paused or last.tag[0] == "代名詞" or (bool(last.reading) and following.surface not in _DISTRIBUTING)
    if last.tag[0] in ("動詞", "形容詞") and last.tag[5].startswith("連用形"):  # 休み休み
        return paused and following is not None and following.tag[0] in ("助動詞", "助詞")
    # One word is often doubled for its own sake: やれやれ, もっともっと, 欲しい欲しいと.
    ends_the_sentence = last.tag[0] in ("動詞", "形容詞") and (following is None or following.surface in "。？?")
    return paused or len(phrase) > 1 or last.tag[0] == "連体詞" or ends_the_sentence


def _is_broken_off(phrase: list[Token], following: Token) -> bool:
    """Whether the second attempt goes on where the first could not have ended: お、お茶, 立ち、立ちそう."""
    last = phrase[-1]
    if last.tag[0] == "接頭辞":
        return last.form == "御"
    if last.tag[0] == "動詞":
        return following.tag[1] == "助動詞語幹"
    return last.tag[0] in ("名詞", "形状詞") and last.kind != "#" and following.surface in _BOUND_ENDINGS


def _cannot_chain(phrase: list[Token], paused: bool) -> bool:
    """Whether a phrase that ends in の or と is unlike 母の母の and 次の次の, which mean what they say."""
    head = phrase[-2]
    if head.tag[0] not in _NOMINAL or head.tag[1] == "固有名詞" or phrase[0].tag[0] in ("連体詞", "形容詞", "代名詞"):
        return head.form != "彼女" and phrase[-1].form in ("の", "と")
    is_relation = head.tag[2] == "副詞可能" or head.kind in "u#>" or _RELATION.search(head.surface)
    is_compound = len(phrase) > 2 or len(head.surface) > 2  # Only a short word is chained to itself.
    return (paused or is_compound) and phrase[-1].form == "の" and not is_relation


def _sounded_out(text: str, tokens: list[Token], places: dict[int, int]) -> Iterator[tuple[Span, str]]:
    """The first sounds of a word, as transcripts give them: よ、予約."""
    for found in _SOUNDED_OUT.finditer(text):
        if found.start() not in places or found.end() not in places:
            continue
        first, word = places[found.start()], places[found.end()]
        sounds, reading = found[1].translate(_KATAKANA), tokens[word].reading
        own = tokens[first]
        is_word = len(found[1]) > 1 and own.surface == found[1] and own.tag[0] != "感動詞"
        if is_word and own.tag[2] != "副詞可能" and _SINO_SYLLABLE.fullmatch(found[1]):  # でん、電話
            is_word = text[found.end()] < "一"
        is_particle = (
            found[1] in "はがをにでともやかのねよなさへし" and found.start() and text[found.start() - 1].isalnum()
        )
        is_answer = own.symbols[:1] in _ANSWERS
        is_ending = first and not begins_phrase(own) and own.tag[0] == "助動詞" and text[found.start() - 1].isalnum()
        if reading.startswith(sounds) and reading != sounds and not (is_word or is_particle or is_answer or is_ending):
            yield found.span(), "fragment"
