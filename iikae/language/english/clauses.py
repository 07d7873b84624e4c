"""Cuts a line into clauses that can each stand alone, at its final marks and at the cuts that the rules put in."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from iikae.language.english.tokens import FINAL_MARKS
from iikae.language.english.vocabulary import Token, has_any, token
from iikae.language.line import Line
from iikae.language.rules import Phase

_DOUBTFUL = frozenset({"<maybe>", "<maybe,>"})
_CUTS = frozenset({*FINAL_MARKS, "<stop>", "<comma>"})
_LONGEST_CLAUSE = 60  # Beyond this, no doubtful cut is weighed, so that time stays linear.


class Clause(NamedTuple):
    start: int
    end: int  # The place of its closing symbol.
    closer: str  # A final mark, a cut, or nothing at the end of the line.


def clauses_of(symbols: Sequence[str]) -> list[Clause]:
    if _CUTS.isdisjoint(symbols[:-1]):
        closed = bool(symbols) and symbols[-1] in _CUTS
        end = len(symbols) - closed
        return [Clause(0, end, symbols[-1] if closed else "")] if end else []
    clauses, start = [], 0
    for place, symbol in enumerate(symbols):
        if symbol in _CUTS:
            if place > start:
                clauses.append(Clause(start, place, symbol))
            start = place + 1
    return [*clauses, Clause(start, len(symbols), "")] if start < len(symbols) else clauses


def cut_places(symbols: Sequence[str]) -> list[int]:
    """The closers after which a translation can be cut too. Alone, "Right" may be a side, and "thanks" no refusal."""
    places = []
    for clause, following in pairwise(clauses_of(symbols)):
        alone = symbols[clause.start] if clause.end - clause.start == 1 else ""
        declines = alone == "no" and symbols[following.start] in ("thanks", "thanks_a_lot")
        if not declines and alone not in ("right", "fine", "cool"):
            places.append(clause.end)
    return places


def put_in_cuts(line: Line, speech: Phase) -> None:
    """The rules see only a few words at a time, so a cut that they doubt is weighed here against all before it."""
    symbols = line.symbols
    speech.apply(line)
    if _DOUBTFUL.isdisjoint(symbols):
        return
    if _settle(symbols):
        speech.apply(line)  # Other rules apply to words that open a clause.
        _settle(symbols)
    for place in reversed([place for place, symbol in enumerate(symbols) if symbol in _DOUBTFUL]):
        line.replace(place, place + 1, [","] if symbols[place] == "<maybe,>" else [])


def _settle(symbols: list[str]) -> bool:
    """Makes each doubtful cut that holds a certain one, and tells whether there was any."""
    start, settled = 0, False
    for place, symbol in enumerate(symbols):
        if symbol in _DOUBTFUL and _holds(symbols, start, place):
            symbols[place], settled = "<stop>", True
        if symbols[place] in _CUTS:
            start = place + 1
    return settled


def _holds(symbols: Sequence[str], start: int, place: int) -> bool:
    if not 0 < place - start < _LONGEST_CLAUSE or place + 2 > len(symbols):
        return False
    before = [token(symbol) for symbol in symbols[start:place] if symbol not in _DOUBTFUL]
    if not before:
        return False
    if before[0].form in ("and", "but") and len(before) > 1:
        del before[0]
    if "BE" in before[-1].tags and not has_any(before[-2:-1], "SUBJECT"):  # "The point is, it is late."
        return False
    if symbols[place] == "<maybe>" and "VERB" in token(symbols[place + 1]).tags:
        return takes_no_verb(before) and is_whole(before) and not waits(before)
    linked = symbols[place + 1] in ("and", "but") and place + 2 < len(symbols)
    if token(symbols[place + 1 + linked]).tags.isdisjoint(("SUBJECT", "there", "that")):
        asks_afresh = "MODAL" in token(symbols[place + 1]).tags and _is_fragment(before)
        return (asks_afresh or is_whole(before)) and not has_any(before[-3:], "REPORTS")
    following = symbols[place + 1 : place + _LONGEST_CLAUSE]
    end = next((at for at, symbol in enumerate(following) if symbol in _CUTS or symbol in _DOUBTFUL), len(following))
    closer = following[end] if end < len(following) else ""
    if closer == "?" or not end or waits(before) or not is_whole(before):  # A question mark may cover both halves.
        return False
    if linked:  # "Pay and I will go" is a condition.
        has_subject = has_any(before[:1], "NOMINATIVE", "it", "DETERMINER", "there")
        return has_subject and not has_any(before, "EMBEDS", "SUBORDINATOR", "NEGATIVE")
    if symbols[place] == "<maybe,>":  # Not "It is, I am told, benign".
        return not has_any(map(token, following[:end][:3]), "REPORTS")
    # A writer who marked the end would have marked this too.
    return closer not in FINAL_MARKS and not may_belong(before, list(map(token, following[:end])))


def may_belong(before: Sequence[Token], after: Sequence[Token]) -> bool:
    """Whether a statement may be part of the words before it, as in "the drug I have a reaction to"."""
    words = [word for word in after if not has_any([word], "TODAY", "<please>", "ADVERB")] or after
    has_gap = "PREPOSITION" in words[-1].tags or (has_any(words[-2:-1], "to") and "VERB" in words[-1].tags)
    if has_gap or has_any(before, "NEGATIVE") or has_any(after, "ago"):
        return True
    if [word.form for word in before[-3:-1]] in (["it", "is"], ["is", "it"]):  # "It is good it is benign."
        return True
    if "OBJECT" in before[-1].tags and len(before) > 1:
        return "WORD" in before[-2].tags and "VERB" not in before[-2].tags  # "We persuaded them it is safe."
    opener = next((word for word in reversed(before) if "WORD" not in word.tags), before[0])
    names = len(after) > 2 and after[2].form in ("called", "located")
    return opener.form in ("the", "any") and not names and before[-1].tags.isdisjoint(("NUMBER", "NAME"))


def waits(words: Sequence[Token]) -> bool:
    """Whether a verb such as "say" still lacks its clause."""
    waiting = False
    for before, word in pairwise([token("."), *words]):
        if word.form == "for" or "FINITE" in word.tags:
            waiting = False
        elif "EMBEDS" in word.tags and (word.form != "like" or before.tags.isdisjoint(("would", "SUBJECT"))):
            waiting = True
    return waiting


def takes_no_verb(words: Sequence[Token]) -> bool:
    """Whether a verb after these words is a command, as it is not in "will this pill help me"."""
    has_main_verb = has_any(words, "VERB", "BE") and not ("AUXILIARY" in words[0].tags and has_any(words[-1:], "VERB"))
    return has_main_verb and not has_any(
        words, "~let", "~make", "~help", "~have", "~see", "~watch", "~hear", "WH", "that"
    )


def _is_fragment(words: Sequence[Token]) -> bool:
    """Whether these are words that no question after them could begin with, as it could with "next Monday"."""
    opens_question = has_any(words[:1], "PREPOSITION", "only", "never", "not", "no")
    return (
        len(words) > 2
        and not opens_question
        and not has_any(words, "WH", "FINITE", "SUBORDINATOR", "TODAY", "PERIOD", "CLOCK")
    )


def _opens_clause(before: Token, word: Token) -> bool:
    after_time = has_any([before], "PERIOD", "~day", "~time", "~moment")  # "The day it is due".
    is_subject = "NOMINATIVE" in word.tags or (after_time and "SUBJECT" in word.tags)
    return has_any([word], "SUBORDINATOR", "WH") or (is_subject and "WORD" in before.tags)


def is_whole(words: Sequence[Token]) -> bool:
    """Whether each clause that opens in these words has its verb."""
    first, second = words[0], words[1] if len(words) > 1 else token(".")
    if (
        has_any([first], "PREPOSITION", "given", "even", "each", "every", "next", "whichever")
        and "WH" not in second.tags
    ):
        return False  # "In case it is lost", "next time you pay".
    if (first.form, second.form) in (("now", "that"), ("so", "that"), ("so", "it")):
        return False
    if first.form in ("had", "were") or (first.form == "should" and second.form not in ("i", "we")):
        return False
    opens_with_verb = first.form in ("do", "have", "please", "let's", "sounds", "thanks", "thanks_a_lot", "let", "got")
    opens_with_verb |= first.tags >= {"VERB", "BARE"} and not second.tags.isdisjoint(("DETERMINER", "OBJECT"))
    verbs = opens_with_verb + ("FINITE" in first.tags) + ("WH" in first.tags and second.form == "about")
    needed = 1 + ("SUBORDINATOR" in first.tags and "FINITE" not in second.tags)
    needed += "WH" in first.tags and "SUBJECT" in second.tags and "SUBORDINATOR" not in first.tags
    after_subject = "SUBJECT" in first.tags or first.form in ("that", "this")
    for before, word in pairwise(words):
        tags = word.tags
        if (
            "FINITE" in tags
            or word.form in ("sounds", "seems")
            or (after_subject and not tags.isdisjoint(("VERB", "ED", "PAST", "have", "do")))
        ):
            verbs += 1
            needed += before.form == "that" and before is not first
        elif word.form == "do" and "WH" in first.tags and not verbs:
            verbs += 1
        elif _opens_clause(before, word):
            needed += 1
        if "ADVERB" not in tags:
            after_subject = "SUBJECT" in tags and before.tags.isdisjoint(("AUXILIARY", "PREPOSITION", "VERB"))
    return verbs >= needed
