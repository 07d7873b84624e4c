"""A text as it would have been written: without hesitations and false starts, and with its marks.

This comes before the rules, and works on the text itself, because Sudachi misreads the words around such noise. A
meaning is that of the written text, so `tidy`, which gives that text, always says the same as its input.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from iikae.language.base import MAX_SENTENCE_LENGTH
from iikae.language.japanese.marks import final_mark, inner_marks, may_run_on
from iikae.language.japanese.restarts import Restarts, may_restart
from iikae.language.japanese.tokenizer import Tokenizer
from iikae.language.japanese.tokens import Token, starts_of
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
  | (?:(?<![ぁ-ん])|(?<=[はがをにでのも]))まあ(?=[一-鿿ァ-ヶ]|[こそ][れのこ])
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
_PHRASE = re.compile("[^\\Wぁ-ん]+[はがをにの]")
_ENDS_IN_A_PARTICLE = re.compile("[^ぁ-ん][はがをにでのもとて]$")
_STOPS = "。｡！？!?\n"
_MARK = re.compile(r"[、，,。｡！？!?\n]")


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
            edits = _outside(literals, list(self._hesitations(text))) if _MAY_HESITATE.search(text) else []
            if not edits:
                # Whoever writes one mark writes the others too. A recogniser writes none.
                is_unmarked = is_unmarked or not _MARK.search(text)
                edits = [] if text[-1:] in _STOPS else _outside(literals, _as_edits(final_mark(text)))
            if not edits and may_restart(text):
                tokens = self._tokenizer.tokens(text, literals)
                edits = _outside(literals, [Edit(*span, "", why) for span, why in self._restarts.find(text, tokens)])
            if not edits and is_unmarked and may_run_on(text):
                tokens = tokens or self._tokenizer.tokens(text, literals)
                edits = _as_edits(inner_marks(text, tokens))
            if not edits or len(rounds) == _MOST_ROUNDS:
                return Written(text, literals, tokens, rounds, original)
            rounds.append(edits)
            for start, end, new, _ in reversed(edits):
                text = text[:start] + new + text[end:]

    def _hesitations(self, text: str) -> Iterator[Edit]:
        for found in _HESITATION.finditer(text):
            start, end = found.span()
            opens = not start or text[start - 1] in _STOPS
            closes = end == len(text) or text[end] in _STOPS
            before, after = text[max(start - 8, 0) : start], text[end : end + 6]
            if opens and closes:
                if text[end : end + 1] in "。":  # With ？ or ！ it is a reaction.
                    yield Edit(start, min(end + 1, len(text)), "", "hesitation")
            elif closes:
                yield Edit(start - (text[start - 1] in "、,，"), end, "", "hesitation")
            elif opens or not (_may_mark_a_repair(before, after) or self._parts_two_nouns(before, after)):
                yield Edit(start, end, "", "hesitation")

    def _parts_two_nouns(self, before: str, after: str) -> bool:
        """The second may put the first right: 振り込み、えー、引き落としです."""
        said = before.rstrip("、,， 　…")
        if not said or _ENDS_IN_A_PARTICLE.search(said):
            return False
        last, following = self._tokenizer.tokens(said)[-1], self._tokenizer.tokens(after)[0]
        if after.startswith(last.surface) or not (_may_be_a_rival(last) and _may_be_a_rival(following)):
            return False
        return said != before or len(said) in starts_of(self._tokenizer.tokens(said + after))


def _may_be_a_rival(word: Token) -> bool:
    """Out of its context, a noun such as 引き出し may be read as a verb's stem."""
    if word.tag[0] == "動詞":
        return word.tag[5] == "連用形-一般" and len(word.surface) > 2
    return word.tag[0] == "名詞" and word.tag[1] != "数詞" and word.tag[2] != "副詞可能"


def _as_edits(marks: Iterable[tuple[Span, str]]) -> list[Edit]:
    return [Edit(*span, mark, "mark") for span, mark in marks]


def _outside(literals: list[Literal], edits: list[Edit]) -> list[Edit]:
    if not literals:
        return edits
    covered = {place for literal in literals for place in range(literal.start, literal.end)}
    return [edit for edit in edits if covered.isdisjoint(range(edit.start - (edit.why == "mark"), edit.end))]


def _may_mark_a_repair(before: str, after: str) -> bool:
    phrase = _PHRASE.match(after)  # 父に、あ、母に, but not 駅は、あ、駅は
    if phrase and before.endswith(f"{phrase[0][-1]}、") and not before.endswith(f"{phrase[0]}、"):
        return True
    return _TWO_OF_A_KIND.search(f"{before}|{after}") is not None
