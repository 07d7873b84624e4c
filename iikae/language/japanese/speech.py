"""A text as it would have been written: without hesitations and false starts, and with its marks.

This comes before the rules, and works on the text itself, because Sudachi misreads the words around such noise. A
meaning is that of the written text, so `tidy`, which gives that text, always says the same as its input.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from iikae.language.base import MAX_SENTENCE_LENGTH
from iikae.language.japanese.restarts import Restarts, may_restart
from iikae.language.japanese.tokenizer import Tokenizer
from iikae.language.japanese.tokens import Token, begins_phrase, starts_of
from iikae.language.line import Span
from iikae.language.literals import Literal
from iikae.language.wordlists import WordLists

_MOST_ROUNDS = 8  # One edit can uncover another, as when a filler stands between a phrase and its repeat.

_SOUND = r"""
    え(?:[ー〜～]+っ?|っ)と(?!ても|ころ|なり|もだち|にかく|りあえず|思(?:っ|い[ま、])|驚|言[わっ])[ー〜～]*(?:ですね|ね(?=、))?
  | (?<!れで)ええっ?と(?!こ[ろやにでへ]|き[にはも]|[思言]|おも|いう|して)[ー〜～]*(?:ですね)?
  | (?<!いい)(?<!\bい)(?<!\bへ)(?<!\bね)(?<![げえ])(?!(?<=[ァ-ヶ])えー[をには])
    え[ー〜～]+(?![ー〜～っ型]|、?と(?:思[っい]|[驚言声])|[!?！？])
  | [あそ]の[ー〜～ぉ]+(?:ですね)? | あのう(?![ぁ-ん]) | あの(?:ですね|ね(?=、)|さ(?=、))
  | うー+ん(?:と(?![ぁ-ん思唸]|[一-鿿]{1,2}[いくしき])|(?!と)) | \bんー+(?:と(?![ぁ-ん]))? | \bう[〜～]ん
  | (?<![ゃまなさわやあ])あー+(?![ーっゆだしやなで]|、?と|い[うっ]|[!?！？])
  | (?:\b|(?<=[はがをにで]))あの(?=[、,， 　]|す[みい]ま|[こそど][れこの]|実は|えー|えっと)
  | \b(?:あっ?|えと|ま[あぁー])(?=[、,， 　](?![はと]))
  | (?:(?<![ぁ-ん])|(?<=[はがをにでのも]))まあ(?=[一-鿿ァ-ヶ]|いい|[こそ][れのこ])
"""
_PAUSE = r"(?!ちゃん|くん|君(?![がはのも]))[、,， 　…]*"
# その、 may point at something, so it goes only beside another hesitation.
_HESITATION = re.compile(rf"(?:\bその、)?(?:(?:{_SOUND}){_PAUSE}(?:その、)?)+", re.VERBOSE)
_MAY_HESITATE = re.compile(r"[えあうのん][ー〜～ぉ]|え[えっ]?と|あ[のっ、,， 　]|ま[あぁー]")
# Between two numbers or two bare nouns, a hesitation may mark a repair. Without it they would be one number, or a list.
_TWO_OF_A_KIND = re.compile(
    r"[\dA-Za-z〇一二三四五六七八九十百千万]、?\|[\dA-Za-z〇一二三四五六七八九十百千万]|\d\w、\|\d|曜日?、?\|.曜"
    r"|(?<![今明昨毎来先])[一-鿿ァ-ヶー](?<!今)、\|[一-鿿ァ-ヶ]"
)
_STOPS = "。｡！？!?\n"
_MARK = re.compile(r"[、，,。｡！？!?\n]")
_POLITE_END = r"(?:ま(?:す|せん|した|しょう)|で(?:す|した|しょう)|(?:くだ|下)さい)"
_RUN_ON = re.compile(
    rf"""(?P<comma> ^(?:(?:はい|いいえ)(?![か-げさ-ぜた-づな-ぽや-ろ])|す[みい]ません) | {_POLITE_END}(?:が|け(?:れ)?ども?) )(?=\w)
       | (?: {_POLITE_END}(?P<particle>かね|よね|[かねよ])? | (?<=[だたいる])(?:よね|[ねよ]) )(?=\w)""",
    re.VERBOSE,
)
# In very polite speech a ます form describes the noun after it: お送りしました資料. Such a clause is short, or humble.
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


class Edit(NamedTuple):
    start: int
    end: int
    new: str
    why: str


class Written(NamedTuple):
    text: str
    literals: list[Literal]
    tokens: list[Token] | None  # If they had to be worked out.
    rounds: Sequence[Sequence[Edit]]  # The edits of each round, with their places in the text of that round.
    original: str

    @property
    def is_settled(self) -> bool:
        """Whether the text would stay as it is if it were read again."""
        return len(self.rounds) < _MOST_ROUNDS and len(self.text) <= MAX_SENTENCE_LENGTH

    def noise(self) -> Iterator[tuple[str, str, Span]]:
        """Why each stretch went, its words, and its place in the original."""
        for number, edits in enumerate(self.rounds):
            for edit in edits:
                if edit.why != "mark":
                    start, end = self.in_original((edit.start, edit.end), number)
                    yield edit.why, self.original[start:end], (start, end)

    def in_original(self, span: Span, before_round: int | None = None) -> Span:
        start, end = span
        for edits in reversed(self.rounds[:before_round]):
            for edit in edits:
                grown = edit.end - edit.start - len(edit.new)
                start = start if start < edit.start else max(start + grown, edit.end)
                end = end if end <= edit.start else max(end + grown, edit.start)
        return start, max(start, end)


class Transcriber:
    def __init__(self, tokenizer: Tokenizer, lists: WordLists) -> None:
        self._tokenizer = tokenizer
        self._restarts = Restarts(tokenizer, lists)

    def written(self, text: str) -> Written:
        rounds: list[list[Edit]] = []
        original, is_unmarked = text, False
        while True:
            literals, tokens = self._tokenizer.literals(text), None
            edits = _outside(literals, list(_hesitations(text))) if _MAY_HESITATE.search(text) else []
            if not edits:
                # Whoever writes one mark writes the others too. A recogniser writes none.
                is_unmarked = is_unmarked or not _MARK.search(text)
                edits = [] if text[-1:] in _STOPS else _outside(literals, _final_mark(text))
            if not edits and may_restart(text):
                tokens = self._tokenizer.tokens(text, literals)
                edits = _outside(literals, [Edit(*span, "", why) for span, why in self._restarts.find(text, tokens)])
            if not edits and is_unmarked and _RUN_ON.search(text):
                tokens = tokens or self._tokenizer.tokens(text, literals)
                edits = list(_missing_marks(text, tokens))
            if not edits or len(rounds) == _MOST_ROUNDS:
                return Written(text, literals, tokens, rounds, original)
            rounds.append(edits)
            for start, end, new, _ in reversed(edits):
                text = text[:start] + new + text[end:]


def _outside(literals: list[Literal], edits: list[Edit]) -> list[Edit]:
    if not literals:
        return edits
    covered = {place for literal in literals for place in range(literal.start, literal.end)}
    return [edit for edit in edits if covered.isdisjoint(range(edit.start - (edit.why == "mark"), edit.end))]


def _hesitations(text: str) -> Iterator[Edit]:
    for found in _HESITATION.finditer(text):
        start, end = found.span()
        opens = not start or text[start - 1] in _STOPS
        closes = end == len(text) or text[end] in _STOPS
        if opens and closes:
            if text[end : end + 1] in "。":  # With ？ or ！ it is a reaction.
                yield Edit(start, min(end + 1, len(text)), "", "hesitation")
        elif closes:
            yield Edit(start - (text[start - 1] in "、,，"), end, "", "hesitation")
        elif not _TWO_OF_A_KIND.search(f"{text[max(start - 3, 0) : start]}|{text[end : end + 2]}"):
            yield Edit(start, end, "", "hesitation")


def _final_mark(text: str) -> list[Edit]:
    """A text that ends in a kanji or in katakana is more likely a label than a sentence."""
    if not (found := _UNFINISHED.search(text, max(len(text.rstrip()) - 4, 0))):
        return []
    start = found.start("comma") if found["comma"] else found.end()
    return [Edit(start, found.end(), "？" if _ASKS.match(text, start - 2) else "。", "mark")]


def _missing_marks(text: str, tokens: list[Token]) -> Iterator[Edit]:
    places = {start: place for place, start in enumerate(starts_of(tokens)[:-1])}
    start = 0
    for found in _RUN_ON.finditer(text):
        end = found.end()
        place = places.get(end)
        if not place or not begins_phrase(tokens[place]) or _GOES_ON.match(text, end):
            continue
        last, following = tokens[place - 1 : place + 1]
        if found["comma"] and last.tag[0] in ("助動詞", "助詞", "感動詞"):
            yield Edit(end, end, "、", "mark")
        elif not found["comma"] and _ends_a_sentence(text[start:end], last, following, text[end : end + 60]):
            yield Edit(end, end, "。", "mark")
            start = end


def _ends_a_sentence(sentence: str, last: Token, following: Token, rest: str) -> bool:
    if last.surface == "か":  # 効きますか疑問です holds its question.
        return last.tag[1] == "終助詞" and _STANDS_ALONE.search(rest) is not None
    if last.tag[1] == "終助詞" or last.form in ("下さる", "です"):
        return True
    may_be_described = (
        following.tag[0] in ("名詞", "接頭辞") and following.kind != "#" and following.tag[2] != "副詞可能"
    )
    is_whole = _HAS_A_PHRASE.search(sentence) and not _HUMBLE.search(sentence[-12:])
    return last.tag[0] == "助動詞" and bool(is_whole or not may_be_described)
