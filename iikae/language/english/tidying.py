"""A text without its noise, and with the capitals and marks that its words settle."""

import re
from collections.abc import Iterator

from iikae.language.english.clauses import Clause, clauses_of
from iikae.language.english.reader import Reader
from iikae.language.english.tokens import FINAL_MARKS, split_sentences
from iikae.language.english.vocabulary import is_proper_name, token
from iikae.language.line import Line, Span
from iikae.language.tidying import capitalized, edited

# What a text that needs capitals or marks has, and a clean one has not.
UNFINISHED = re.compile(r"^[a-z]|[.?!] +[a-z]|\bi\b|[\w,]\s*$")
_ENDS_IN_CODE = re.compile(r"[/@\\_%]\S{0,60}$|[a-z]\.[a-z]+$")


def tidied(text: str, reader: Reader) -> str:
    line = reader.located(text)
    changes = list(_capitals(text, line))
    sentence: list[Clause] = []
    start = 0
    for clause in clauses_of(line.symbols):
        sentence.append(clause)
        if clause.closer in FINAL_MARKS or clause.end >= len(line.symbols) - 1:
            changes += _marks(text, start, line, sentence, reader)
            sentence, start = [], line.span(clause.end, clause.end + 1)[1]
    result = edited(text, line.noise, changes)
    return "".join(map(capitalized, split_sentences(result)))


def _capitals(text: str, line: Line) -> Iterator[tuple[Span, str]]:
    """ "I", and names in a text that has no capitals of its own."""
    uncased = text.islower()
    for symbol, (start, _) in zip(line.symbols, line.spans or (), strict=True):
        if symbol == "i" and text[start] == "i":
            if text[start + 1 : start + 2] not in (")", "=") and text[start - 1 : start] in ("", " "):
                yield (start, start + 1), "I"
        elif uncased and len(symbol) > 3 and text.startswith(symbol, start) and _is_name(symbol):
            yield (start, start + 1), symbol[0].upper()


def _is_name(symbol: str) -> bool:
    tags = token(symbol).tags
    return "WEEKDAY" in tags or "MONTH" in tags or ("NAME" in tags and is_proper_name(symbol))


def _marks(text: str, start: int, line: Line, sentence: list[Clause], reader: Reader) -> Iterator[tuple[Span, str]]:
    """For the sentence that was typed from `start`. One with a capital and a final mark stays as it is cut."""
    last = sentence[-1]
    has_capital = not any(word.islower() for word in text[start:].split(maxsplit=1)[:1])
    if has_capital and last.closer in FINAL_MARKS:
        return
    is_punctuated = last.closer in FINAL_MARKS and "," in text[start : line.span(last.end, last.end + 1)[0]]
    for clause in [] if is_punctuated else sentence[:-1]:
        begin, end = line.span(clause.end, clause.end + 1)
        if begin == end and not (last.closer in FINAL_MARKS and line.symbols[clause.end + 1] in ("and", "but")):
            mark = "," if clause.closer == "<comma>" else _final_mark(line, clause, reader)
            yield (begin, end), "," if mark == "." and _is_abbreviation(text, begin) else mark
    if last.closer not in FINAL_MARKS:
        body = text.rstrip().removesuffix(",").rstrip()
        first, final = token(line.symbols[last.start]), line.symbols[last.end - 1]
        mark = _final_mark(line, last, reader)
        # "Save as" is a label, and a full stop after an address could be taken for part of it.
        is_label = has_capital and len(sentence) == 1 and not line.noise and "SUBJECT" not in first.tags
        if body.endswith(".") and mark == ".":
            return
        ends_in_word = "MARK" not in token(final).tags or final == "<please>"
        if ends_in_word and (
            mark == "?" or text.rstrip().endswith(",") or not (is_label or _ENDS_IN_CODE.search(body))
        ):
            yield (_end_of_words(len(body), line), len(text.rstrip())), mark


def _end_of_words(end: int, line: Line) -> int:
    """Before any noise that closes the text."""
    last = line.span(len(line.symbols) - 1, len(line.symbols))[1]
    return last if any(start >= last for start, _ in line.noise) and max(line.noise)[1] >= end else end


def _is_abbreviation(text: str, end: int) -> bool:
    return len(split_sentences(f"{text[max(end - 12, 0) : end]}. A")) == 1 or text[end - 1] == "."


def _final_mark(line: Line, clause: Clause, reader: Reader) -> str:
    act = reader.plain(line, clause).symbols[0]
    words = [symbol for symbol in line.symbols[clause.start : clause.end][:3] if symbol not in ("and", "please")]
    # "Can you please wait" is a request in the shape of a question.
    inverted = words[1:2] in (["you"], ["i"], ["we"]) and words[0] in ("can", "could", "would", "will", "may", "do")
    return "" if act == "<unsettled>" else "?" if act == "<question>" or inverted else "."
