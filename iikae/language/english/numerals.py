"""Joins a numeral with its unit into one token that is named by its value: "200_dollar", "7:30_pm", "21st"."""

import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise

from iikae.language.english.vocabulary import CACHE_SIZE, LISTS, Token, token
from iikae.language.line import Line

_CARDINALS = {row[1]: int(row[0]) for row in LISTS.rows("numerals")}
_ORDINALS = {row[2]: int(row[0]) for row in LISTS.rows("numerals")}
_UNITS = {word: row[0] for row in LISTS.rows("units") for word in row}
_SIGNS = frozenset("$€£¥")
_SIGN_UNITS = {"£": "sterling", "¥": "yensign"}  # "Pounds" may be a weight, and ¥ yuan.
_EDGE = token(".")
_DIGITS = re.compile(r"-?(?:[1-9]\d{0,2}(?:,\d{3}){1,6}|0|[1-9]\d{0,20}|(?=\.))(?:\.\d{1,6})?")
_CLOCK = re.compile(r"0?(\d\d?:[0-5]\d)")
_PAST_THE_HOUR = {"half": 30, "quarter": 15}
_OPENERS = frozenset({*_CARDINALS, *_ORDINALS, *_SIGNS, *_PAST_THE_HOUR, "minus"})
_NO_OPENERS: set[str] = set()  # Symbols seen so far that open no numeral. Most lines have no others.


def join_numerals(line: Line, exact: bool) -> None:
    """Unless it is to be exact, "at six" is taken for a time, and "£6" for "six pounds"."""
    if _NO_OPENERS.issuperset(line.symbols):
        return
    openers = [place for place, form in enumerate(line.symbols, 1) if form not in _NO_OPENERS and _may_open(form)]
    tokens = [_EDGE, *map(token, line.symbols), _EDGE] if openers else []
    joined = done = 0
    for place in openers:
        start = place - joined
        if place >= done and (found := _read(tokens, start, exact)):
            form, end = found
            start -= tokens[start - 1].form == "a" and _CARDINALS.get(tokens[start].form.lower(), 0) >= 100
            tokens[start:end] = [token(form)]
            line.replace(start - 1, end - 1, [form])
            joined, done = joined + end - start - 1, end + joined


def _may_open(form: str) -> bool:
    if form.partition("-")[0] in _OPENERS or form.lstrip("-.")[:1].isdigit():
        return True
    if len(_NO_OPENERS) < CACHE_SIZE:
        _NO_OPENERS.add(form)
    return False


def _read(tokens: Sequence[Token], start: int, exact: bool) -> tuple[str, int] | None:
    """The form of the numeral that starts here, and where it ends."""
    first = tokens[start].form
    if first == "second" and _is_moment(tokens[start - 1], tokens[start + 1]):
        return None
    if clock := ":" in first and _CLOCK.fullmatch(first):
        return _time(clock[1], tokens, start + 1)
    if first in _PAST_THE_HOUR:
        hour = _amount(tokens, start + 2) if tokens[start + 1].form == "past" else None
        return _time(f"{hour[0]}:{_PAST_THE_HOUR[first]}", tokens, hour[1]) if hour and hour[0].isdigit() else None
    if exact and tokens[start - 1].form == "between":  # Its "and" is no part of a number.
        end = next((place for place in range(start, min(start + 8, len(tokens))) if tokens[place].form == "and"), None)
        tokens = tokens if end is None else [*tokens[:end], _EDGE, _EDGE]
    negative = first == "minus" and "NUMBER" not in tokens[start - 1].tags
    amount = _amount(tokens, start + (negative or first in _SIGNS))
    if amount is None:
        return _modifier(first, start)
    value, end = amount
    value = "-" * negative + value
    if first in _SIGNS:
        return _measure(value, (exact and _SIGN_UNITS.get(first)) or _UNITS[first]), end
    following = tokens[end].form
    if value.isdigit() and 1 <= int(value) <= 12:
        if following in ("am", "pm", "o'clock") or (not exact and _is_hour(tokens, start, end)):
            return _time(f"{value}:00", tokens, end + (following == "o'clock"))
        minutes = _spelled(tokens, end)
        if minutes and minutes[0].isdigit() and 10 <= int(minutes[0]) < 60:
            after = tokens[minutes[1]]
            likely = tokens[start - 1].form == "at" and "WORD" not in after.tags
            if after.form in ("am", "pm") or (likely and not exact):
                return _time(f"{value}:{minutes[0]}", tokens, minutes[1])
    unit = _UNITS.get(following)
    # "Five dollar bills" may be five bills.
    modifies = following == unit and value != "1" and f"{unit}s" in _UNITS
    if exact and modifies and end - start > 1:  # "Twenty one dollar bills" may be twenty.
        return None
    if unit and following not in _SIGNS and not modifies and value[-1].isdigit():
        return _measure(value, unit), end + 1
    return value, end


def _is_moment(before: Token, after: Token) -> bool:
    return "NUMBER" in before.tags or (before.form in ("a", "per") and "WORD" not in after.tags)


def _is_hour(tokens: Sequence[Token], start: int, end: int) -> bool:
    """Whether a bare number is a time. In the past it may be an age: "she could read at five"."""
    near = tokens[max(start - 15, 0) : end]
    return (
        tokens[start - 1].form == "at"
        and not tokens[end].tags.isdisjoint(("EDGE", "TODAY", "please", ","))
        and all(word.tags.isdisjoint(("PAST", "ED", "age", "~look", "~set", "~keep")) for word in near)
        and all(word.form != "could" or after.form == "you" for word, after in pairwise(near))
    )


def _ordinal(value: int) -> str:
    return f"{value}{'th' if value % 100 in (11, 12, 13) else {1: 'st', 2: 'nd', 3: 'rd'}.get(value % 10, 'th')}"


def _time(time: str, tokens: Sequence[Token], end: int) -> tuple[str, int]:
    return (f"{time}_{tokens[end].form}", end + 1) if tokens[end].form in ("am", "pm") else (time, end)


def _measure(value: str, unit: str) -> str:
    # Only with a unit is 1.10 sure to be 1.1, and 1.000 may be a thousand.
    return f"{value.rstrip('0').rstrip('.') if '.' in value[-3:] else value}_{unit}"


def _modifier(form: str, start: int) -> tuple[str, int] | None:
    """ "Two-day" as "2-day"."""
    number, _, rest = form.rpartition("-")
    value = _spelled([token(number), _EDGE], 0) if number and rest not in _ORDINALS else None
    return (f"{value[0]}-{rest}", start + 1) if value and rest not in _CARDINALS else None


def _amount(tokens: Sequence[Token], start: int) -> tuple[str, int] | None:
    form = tokens[start].form
    if _DIGITS.fullmatch(form):
        value, end = form.replace(",", "").replace("-.", "-0."), start + 1
        value = "0" * value.startswith(".") + value
    elif spelled := _spelled(tokens, start):
        value, end = spelled
        if tokens[end].form == "point" and value.isdigit():
            digits = ""
            while _CARDINALS.get(tokens[end + 1 + len(digits)].form, 10) < 10:
                digits += str(_CARDINALS[tokens[end + 1 + len(digits)].form])
            if digits:
                value, end = f"{value}.{digits}", end + 1 + len(digits)
        if "." not in value:
            return value, end
    else:
        return None
    if (scale := _CARDINALS.get(tokens[end].form, 0)) >= 100 and len(value) < 16:
        return f"{(Decimal(value) * scale).normalize():f}", end + 1
    return value, end


def _spelled(tokens: Sequence[Token], start: int) -> tuple[str, int] | None:
    """The longest well-formed number in words. "Two three" and "twenty twenty" are two numbers each."""
    if "NUMERAL" not in tokens[start].tags:
        return None
    words: list[str] = []
    best = None
    for end in range(start, min(start + 20, len(tokens))):
        words += tokens[end].form.split("-")
        if words[-1] == "and" and len(words) > 1 and _CARDINALS.get(words[-2], 0) >= 100:
            continue
        # "A twenty second wait" is not the 22nd.
        ordinal = words[-1] in _ORDINALS and not (tokens[end].form == "second" and end > start)
        value = _value([_CARDINALS.get(word) for word in words[:-1] if word != "and"], words[-1], ordinal)
        if value is None:
            if best and "and" in words and _CARDINALS.get(words[-1], 0) >= 100:
                # "Between one hundred and two hundred": the "and" was not part of the number.
                cut = max(place for place in range(start, end + 1) if "and" in tokens[place].form.split("-"))
                return _spelled(tokens[:cut], start)
            break
        best = (_ordinal(value) if ordinal else str(value)), end + 1
        if ordinal:
            break
    return best


def _value(earlier: list[int | None], last: str, ordinal: bool) -> int | None:
    total = group = 0
    ceiling = 10**15  # Scales must fall: "million" before "thousand".
    for place, number in enumerate([*earlier, (_ORDINALS if ordinal else _CARDINALS).get(last)]):
        if number is None or (place and not (number and total + group)):
            return None
        if number < 100:
            if group % 100 and not (group % 100 >= 20 and group % 10 == 0 and number < 10):
                return None
            group += number
        elif number >= ceiling or (place and not group) or (number == 100 and group >= (10 if total else 100)):
            return None
        elif number == 100:
            group = (group or 1) * 100
        else:
            total, group, ceiling = total + (group or 1) * number, 0, number
    return total + group
