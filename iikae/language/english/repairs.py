"""Words that a speaker takes back. They go only where it is certain how far back the repair reaches."""

from collections.abc import Sequence

from iikae.language.english.tokens import FINAL_MARKS
from iikae.language.english.vocabulary import Token, has_any, token
from iikae.language.line import Line

_PAUSES = (",", "…")
_EDITS = [
    tuple(phrase.split())
    for phrase in ("i mean", "i meant", "make that", "scratch that", "or rather", "my bad", "oops", "no no", "or no")
]
_WEAK_EDITS = frozenset({"no", "sorry", "wait", "rather", "actually"})
_EDIT_SIGNS = frozenset({"mean", "meant", "make", "scratch", "bad", "oops", *_WEAK_EDITS})
_KINDS = ("MONEY", "MEASURE", "CLOCK", "ORDINAL", "COUNT", "WEEKDAY", "MONTH", "TODAY")
_POINTS_BACK = frozenset({"it", "they", "he", "she", "him", "her", "them", "his", "its", "their", "this", "that"})


def drop_repairs(line: Line) -> None:
    """ "On Monday, I mean, on Friday", and a question that is asked afresh."""
    symbols = line.symbols
    if _EDIT_SIGNS.isdisjoint(symbols[1:]):
        return
    opening = place = 0
    while place < len(symbols):
        if symbols[place] in FINAL_MARKS:
            opening = place + 1
        end = _end_of_edit(symbols, place) if place > opening else None
        if end is not None:
            closing = next((at for at in range(end, len(symbols)) if symbols[at] in FINAL_MARKS), len(symbols))
            said, repair = list(map(token, symbols[opening:place])), list(map(token, symbols[end:closing]))
            only_sorry = {*symbols[place:end]} <= {"sorry", *_PAUSES}
            if reach := _reach_of_restart(said, repair, only_sorry) or _reach_of_swap(said, repair):
                if repair[-1].form == "rather":
                    line.drop_noise(closing - 1 - (symbols[closing - 2] == ","), closing, "repair")
                line.drop_noise(place - reach, end, "repair")
                place -= reach
            else:
                place = end
        place += 1


def _end_of_edit(symbols: Sequence[str], start: int) -> int | None:
    """Of words such as "no, sorry, I mean", if they begin here and can only take something back."""
    end, weak, strong = start, set[str](), False
    while end < min(len(symbols), start + 12):
        edit = next((edit for edit in _EDITS if tuple(symbols[end : end + len(edit)]) == edit), ())
        if not edit and symbols[end] not in (",", "…", "-", "or", "oh", *_WEAK_EDITS):
            break
        weak |= {symbols[end]} & _WEAK_EDITS
        strong, end = strong or bool(edit), end + (len(edit) or 1)
    set_off = "no" in weak and symbols[start] in _PAUSES and symbols[end - 1] in _PAUSES
    return end if strong or set_off or "sorry" in weak or len(weak) > 1 else None


def _reach_of_restart(said: Sequence[Token], repair: Sequence[Token], only_sorry: bool) -> int:
    """All that was said, if that began a question and the repair is a whole question that does not lean on it."""
    said_asks = [place for place, word in enumerate(said) if "WH" in word.tags]
    if said_asks != [int("PREPOSITION" in said[0].tags)] or len(repair) < 4:
        return 0
    question = repair["PREPOSITION" in repair[0].tags :]
    if "WH" not in question[0].tags or ("PREPOSITION" in said[0].tags and question is repair):
        return 0
    verb = next((at for at, word in enumerate(question[:5]) if not word.tags.isdisjoint(("FINITE", "do"))), 0)
    if not verb or any(not word.tags.isdisjoint(("SUBJECT", "ARTICLE", "MARK")) for word in question[1:verb]):
        return 0
    rest = question[verb + 1 :]
    if sum("WORD" in word.tags for word in rest) < 2:
        return 0
    # "Where does it hurt, sorry, when did it start?" may be two questions.
    shares_words = any("WORD" in word.tags and word.form in {each.form for each in repair} for word in said)
    if only_sorry and len(said) > 3 and "WORD" in said[-1].tags and not shares_words:
        return 0
    named = any("WORD" in word.tags for word in said[2:])
    return 0 if named and any(word.form in _POINTS_BACK for word in rest) else len(said)


def _reach_of_swap(said: Sequence[Token], repair: Sequence[Token]) -> int:
    """The last number or day, with any words before it that the repair says again, if nothing else could be meant."""
    kind = next((kind for kind in _KINDS if kind in said[-1].tags), "NAME")
    lead = next((place for place, word in enumerate(repair[:4]) if kind in word.tags), None)
    if lead is None or kind not in said[-1].tags or lead >= len(said) or (kind == "NAME" and not lead):
        return 0
    old, new, earlier, later = said[-1], repair[lead], said[: -lead - 1], repair[lead + 1 :]
    if [word.form for word in said[-lead - 1 : -1]] != [word.form for word in repair[:lead]]:
        return 0
    # "Two hundred, I mean three" and "twenty-five, I mean six" may repair only a part.
    if kind in ("COUNT", "ORDINAL", "MONEY", "MEASURE") and len(old.number or "") > len(new.number or ""):
        return 0
    if old.number and old.form.partition("_")[2] != new.form.partition("_")[2]:
        return 0
    # "Not Monday, sorry, Tuesday", "when I wrote 3 I meant 4".
    if has_any(earlier, "NEGATIVE", "SUBORDINATOR", "~say", "~write") or has_any(said[:1], "by"):
        return 0
    if has_any(later, "yes") or (not lead and has_any(earlier, kind)):
        return 0
    # "We are shut on Monday, sorry, on Friday we are open."
    if later and later[0].form in ("more", "less", "fewer", "only", ","):
        return 0
    if has_any(earlier, "AUXILIARY", "VERB") and any(
        not word.tags.isdisjoint(("FINITE", "SUBJECT", "VERB", "ED", "NEGATIVE", "too", "also", "well"))
        for word in later
    ):
        return 0
    return lead + 1
