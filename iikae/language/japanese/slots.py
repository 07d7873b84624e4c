"""The numbers, times, names and noun phrases of a plain form."""

import re
from functools import lru_cache
from itertools import filterfalse

from iikae.language.frames import Gap, masked_forms
from iikae.language.japanese.meaning import SOFT
from iikae.language.japanese.symbols import GRAMMAR
from iikae.language.placeholders import PLACEHOLDER

# Each symbol is one letter, so that regular expressions find the slots. A content word has its class letter, but:
#   P placeholder   F formal noun   K question word   H 時   M 分   D 午前 and the like   : colon
# and grammar is: N の   A な   & a list's particle   C case particle   S する   T other verb ending   + て   . the rest
_LETTERS = {
    symbol: letter
    for letter, symbols in {
        "F": "n:こと n:方 x:方 n:為 n:とき n:場合 n:筈 n:訳 n:積もり s:予定 n:限り n:際",
        "K": "r:何 r:どこ r:誰 r:いつ r:どれ r:どちら r:幾ら r:幾つ r:何時 q:何 q:幾 m:どの m:どんな j:どんな",
        "H": "n:時",
        "M": "n:分 u:分",
        "D": "n:午前 n:午後",
        ":": "y::",
        "N": "の",
        "A": "な",
        "&": "と や か とか",
        "C": "が を に で から まで も より だけ など くらい 連用 よう",
        "S": "する",
        "T": "た ない ている てある てくれる てもらう 可能 れる られる せる 様態 である",
        "+": "て",
    }.items()
    for symbol in symbols.split()
}
_VALUES = re.compile(r"(?P<time>D?q(?:H(?:qM)?|:q(?!:)))|(?P<number>q)|(?P<name>[phl]+)|(?P<placeholder>P)")
_NOUN = r"(?:[wy]*[nsphlqPD](?!S)(?:[nsphlqPDHMuxwy:](?!S))*|[tr]x?)"
_PHRASE = re.compile(rf"(?:{_NOUN}C?[N&]|d?(?:a|jA|jN)|m)*{_NOUN}")
# A clause that describes a noun reaches back to a は, a pause or a conjunction.
_ENDS_A_CLAUSE = re.compile("(?<=[vST])|(?<=[CN+])[daj]")
_DESCRIBING = re.compile(r"[a-zPDHM][a-zA-JL-Z&+:]*$")
_BARE_NOUN = re.compile("(?<!q)[nsphlrx](?:[vaK]|sS)")
_FUSING_COUNTERS = ("u:人", "u:つ")  # These change with the number: ふたり, 三つ, 10個.
_MOST_PHRASES = 3


@lru_cache(maxsize=50_000)
def _letter(symbol: str) -> str:
    if symbol.startswith("l:") and PLACEHOLDER.match(symbol, 2):
        return "P"
    if symbol.startswith("q:") and not symbol[2].isdecimal():
        return _LETTERS.get(symbol, "n")
    return _LETTERS.get(symbol) or (symbol[0] if symbol < GRAMMAR else ".")


def gaps_of(symbols: list[str]) -> list[Gap]:
    """The values, and then the phrases, the inner ones first."""
    letters = "".join(map(_letter, symbols))
    gaps = [Gap(found.lastgroup or "", *found.span()) for found in _VALUES.finditer(letters)]
    values = [gap[1:] for gap in gaps]
    inner, outer = [], []
    for found in _PHRASE.finditer(letters):
        start, end = found.span()
        if _ENDS_A_CLAUSE.match(letters, start) and (clause := _DESCRIBING.search(letters, max(start - 40, 0), start)):
            outer = [(clause.start(), end)]
        if (start, end) not in values:
            inner.append((start, end))
    whole = (0, len(symbols) - 1)  # Any phrase could fill that, and no wording would be left.
    phrases = [span for span in inner[len(outer) - _MOST_PHRASES :] + outer if span != whole]
    return gaps + [Gap("phrase", *span) for span in phrases]


def frames_of(symbols: list[str]) -> list[str]:
    return [" ".join(sorted(filterfalse(SOFT.__contains__, form))) for form in masked_forms(symbols, gaps_of(symbols))]


def lacks_a_particle(symbols: list[str]) -> bool:
    return _BARE_NOUN.search("".join(map(_letter, symbols))) is not None


def written_end(symbols: list[str], gap: Gap) -> int:
    """Where the symbols end that must be replaced along with the gap."""
    return gap.end + (gap.kind == "number" and symbols[gap.end] in _FUSING_COUNTERS)


def value_of(symbols: list[str], gap: Gap) -> str:
    own = symbols[gap.start : gap.end]
    if gap.kind != "time":
        return "".join(symbol[2:] if symbol < GRAMMAR else symbol for symbol in own)
    hour, minute, *_ = [symbol[2:] for symbol in own if symbol[0] == "q"] + ["0"]
    is_open = hour.isdecimal() and len(hour) < 3 and 0 < int(hour) <= 12
    if is_open and own[0] == "n:午後":
        hour = str(int(hour) % 12 + 12)
    elif own[0] == "n:午後" and hour == "0":
        hour = "12"
    is_said = own[0][0] == "n" and hour + own[0] != "12n:午前"
    return f"{hour.lstrip('0') or 0}:{minute.zfill(2)}{'?' * (is_open and not is_said and hour[0] != '0')}"
