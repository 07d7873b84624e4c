"""Text to a line of words and marks, and text to sentences."""

import re
import sys

from iikae.language.english.vocabulary import CACHE_SIZE, LISTS, normal_form
from iikae.language.line import Line, Span
from iikae.language.literals import LITERAL
from iikae.language.placeholders import PLACEHOLDER

FINAL_MARKS = frozenset(".?!")
BROKEN_OFF = "<->"  # The hyphen of "res- reservation".

# One character for one, so that offsets hold.
_PLAIN = {
    **{wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)},
    **str.maketrans("‘’ʼ´“”„‐‑−–。、￥￡\u200b\ufeff", "''''\"\"\"----.,¥£  "),
}
_ABBREVIATIONS = "|".join(sorted(LISTS.words("abbreviations")))
_ABBREVIATION = rf"(?:(?i:{_ABBREVIATIONS})\.|(?:[A-Za-z]\.){{2,}}|[A-HJ-Z]\.)"
_LETTER = r"[\w\u00ad\u0300-\u036f\u0900-\u0dff\u0e31-\u0e3a\u0e47-\u0e4e]"  # \w leaves out combining marks.
_PIECE = re.compile(
    rf"""(?P<verbatim> {PLACEHOLDER.pattern}
           | (?:https?://|www\.)\S*[\w/] | \w[\w.+-]{{0,63}}@\w[\w.-]*\w | \w*_\w* | (?<!\w)--?[A-Za-z][\w-]* )
      | (?P<abbreviation> {_ABBREVIATION}(?!\w) )
      | (?P<number> (?:(?<![\w.,)%-])-)?(?:[0-9]+(?:[.,:/][0-9]+)*|(?<![\w.])\.[0-9]+)(?:st|nd|rd|th)?(?![\w]|-[^\W\d])
           | [0-9]+(?:[.,:][0-9]+)*(?=(?i:[ap]\.?m|k[mg]|[cm]m|m[gl]|g|lbs?|oz|yen)\b) )
      | (?P<word> {_LETTER}+(?:[-'.]{_LETTER}+)* )
      | (?P<pause> (?:\.{{3,}}|…)(?!\d) )
      | (?P<end> (?:[.?!]{{0,20}}[?!]|(?<!\.)\.)(?=["')\]]*$) )
      | .""",
    re.VERBOSE,
)
_CLITIC = re.compile(r"(?i)(.+?)(n't|'(?:s|d|ll|re|ve|m))")
_CONTRACTIONS = {written: full.split() for written, full in LISTS.rows("contractions")}
_HESITATION = re.compile(r"(?!(?:um|ah|er|err)$)(?:u+[hm]+|e+r+m*|e+h+m+|a+h+|h+m+|mmm+)")
_ACCESS_KEY = re.compile(r"(?:_[A-Z]|[A-Za-z]+(?P<mark>&)(?!amp;))[a-z]{2,}[.…:]*$")  # "_Print", "E&xit"; not "R&D".
_NOT_CASELESS = frozenset({"ER", "UM", "Ms", "MS", "MR", "DR", "mum"})
_NEVER_NAMES = frozenset({"Thank", "Thanks", "Hello", "Bye", "Goodbye"})
_SENTENCE_END = re.compile(r"""(?<![.?!])(?:[.?!]*[?!]|\.)["”'’)\]]*\s+(?=\S)""")
_MARK_INSIDE = re.compile(r"[.?!].", re.DOTALL)
_ENDS_IN_ABBREVIATION = re.compile(rf"(?:(?<![\w']){_ABBREVIATION}|^\s*\d+\.)$")
_NUMBER_SIGN = re.compile(r"\b[Nn]o\.(?= ?\d)")


def tokenize(text: str, exact: bool, with_spans: bool = False) -> Line:
    """An exact line, for meanings, keeps apart some things that the similarity measures take for one: "ER" and "er"."""
    if not text.isascii():
        text = text.translate(_PLAIN)
    if "{" in text:
        text = PLACEHOLDER.sub(lambda found: found[0].replace(" ", "."), text)
    if "o." in text:
        text = _NUMBER_SIGN.sub("№  ", text)
    chunks = text.split()
    known = _KNOWN[exact][len(chunks) > 2 and text.isupper()]
    symbols: list[str] = []
    if not with_spans:
        for chunk in chunks:
            found, _, known = known[chunk]
            symbols += found
        return Line(symbols)
    spans: list[Span] = []
    end = 0
    for chunk in chunks:
        found, places, known = known[chunk]
        symbols += found
        start = text.index(chunk, end)
        end = start + len(chunk)
        for first, last in places:
            spans.append((start + first, start + last))
    return Line(symbols, spans)


class _Chunks(dict[str, tuple[list[str], list[Span], "_Chunks"]]):
    """For each stretch without spaces: its symbols, their places in it, and the table in which to look up the next.

    There is one table for the start of a sentence, where a capital tells nothing, and one for the rest.
    """

    def __init__(self, exact: bool, shouted: bool, opening: "_Chunks | None" = None) -> None:
        self._exact, self._shouted = exact, shouted
        self._opening: _Chunks = self if opening is None else opening
        self._further: _Chunks = _Chunks(exact, shouted, self) if opening is None else self

    def __missing__(self, chunk: str) -> tuple[list[str], list[Span], "_Chunks"]:
        symbols, spans = _read_chunk(chunk, self is self._opening, self._shouted, self._exact)
        if len(self) > CACHE_SIZE:
            self.clear()
        hesitates = self._exact and self is self._opening and symbols[0] in ("uh", "um", "er")
        opens = symbols[-1] in FINAL_MARKS or hesitates
        return self.setdefault(chunk, (symbols, spans, self._opening if opens else self._further))


_KNOWN = [[_Chunks(exact, shouted) for shouted in (False, True)] for exact in (False, True)]


def _read_chunk(chunk: str, opens: bool, shouted: bool, exact: bool) -> tuple[list[str], list[Span]]:
    if exact and chunk.endswith("..") and chunk[:-2].isalpha():  # Two dots are a pause too.
        symbols, spans = _read_chunk(chunk[:-2], opens, shouted, exact)
        return [*symbols, "…"], [*spans, (len(chunk) - 2, len(chunk))]
    if key := _ACCESS_KEY.match(chunk):
        at = key.start("mark") if key["mark"] else 0
        symbols, spans = _read_chunk(chunk[:at] + chunk[at + 1 :], opens, shouted, exact)
        moved = [(first + (first >= at), last + 1) for first, last in spans]
        return [chunk[at], *symbols], [(0, at + 1), *moved]
    symbols, spans = [], []
    for piece in _PIECE.finditer(chunk):
        start = piece.start()
        for forms, written in _read_piece(piece[0], piece.lastgroup, opens, shouted):
            if exact and len(forms) == 1:
                forms = [_exact(forms[0], written, chunk, start, opens)]
            symbols += map(sys.intern, forms)  # Every later look-up then compares by identity.
            spans += [(start, start + len(written))] * len(forms)
            start += len(written)
        opens = opens and not piece.lastgroup
    return symbols, spans


def _exact(form: str, written: str, chunk: str, start: int, opens: bool) -> str:
    if form == "<um>":
        return "uh"
    if form == "," and written != ",":
        return "…"
    if written == "-" and start == len(chunk) - 1 and chunk[:start].isalpha():
        return BROKEN_OFF
    if chunk.rstrip(".,?!") in ("2g", "3g", "4g", "5g") and written == "g":  # Grams, or a network.
        return LITERAL + written
    if written == "&" and chunk != "&":  # An access key, as in "&Open", is no "and".
        return written
    if written.rstrip(".") in _NOT_CASELESS:
        return written.rstrip(".")
    if not opens and written.istitle() and written.isalpha() and len(written) > 3 and form.lower() != written.lower():
        return written  # A name has one spelling: Dr. Grey is not Dr. Gray.
    return form.lower() if form in _NEVER_NAMES else form


def _read_piece(written: str, kind: str | None, opens_sentence: bool, shouted: bool) -> list[tuple[list[str], str]]:
    """Its parts, each as forms and the text that they stand for."""
    if kind == "verbatim":
        return [([LITERAL + written], written)]
    if kind == "pause":
        return [([","], written)]
    if kind == "end":
        return [(["?" if "?" in written else written[-1]], written)]
    if kind in (None, "number"):
        # In the middle of a chunk ("!=", "a?b") these marks end no sentence.
        return [([f"<{written}>" if written in ".?!" else _CONTRACTIONS.get(written, [written])[0]], written)]
    word = (written.lower() if shouted else written).replace("\u00ad", "")
    if kind == "abbreviation":
        word = word.replace(".", "").upper() if word.count(".") > 1 else word[:-1]
    if (word.islower() or word[1:].islower()) and (full := _CONTRACTIONS.get(word.lower())):
        return [(full, written)]
    if clitic := _CLITIC.fullmatch(word):
        ending = clitic[2].lower()
        stem = _read_piece(written[: -len(ending)], "word", opens_sentence, shouted) if word.count("'") < 4 else None
        if stem:
            return [*stem, (_CONTRACTIONS.get(ending, [ending]), written[-len(ending) :])]
    if _HESITATION.fullmatch(word[0].lower() + word[1:] if word else ""):
        return [(["<um>"], written)]
    return [([normal_form(word or written, opens_sentence)], written)]


def split_sentences(text: str) -> list[str]:
    if not _MARK_INSIDE.search(text):
        return [text]
    pieces = []
    start = counted = quotes = 0
    for found in _SENTENCE_END.finditer(text):
        end, stop = found.end(), found.start() + 1
        quotes += sum(text.count(mark, counted, end) for mark in '"“”')
        counted = end
        abbreviated = _ENDS_IN_ABBREVIATION.search(text[max(start, stop - 12) : stop])
        quotation_goes_on = text[end].islower() and found[0].rstrip()[-1] not in ".?!"
        if not (quotes % 2 or abbreviated or quotation_goes_on or _NUMBER_SIGN.match(text, max(stop - 3, 0))):
            pieces.append(text[start:end])
            start = end
    return [*pieces, text[start:]]
