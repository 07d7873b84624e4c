"""Whether a text with no marks at all can be read only as a candidate punctuates it."""

from collections.abc import Sequence
from itertools import pairwise

from iikae.language.english.clauses import is_whole, may_belong, takes_no_verb, waits
from iikae.language.english.vocabulary import Token, has_any, token

UNMARKED = "~unmarked"  # The note on a text with no commas and no final marks.
ACTS = frozenset({"<statement>", "<question>", "<request>"})
BREAKS = ACTS | {","}

_REPLIES = {"yes", "yeah", "okay", "hello", "goodbye", "great", "perfect", "awesome", "thanks", "got it", "no problem"}
_REPLIES |= {"done", "found it", "will do", "also", "you too", "let's see"}
_THINGS = ("HOMELY", "HEAD", "EVERYDAY", "NAME", "NUMBER", "MONTH", "OBJECT", "that", "this", "too")
_LAST_WORDS = ("yes", "thanks", "goodbye", "no problem", "thanks again", "got it")


def without_breaks(symbols: Sequence[str]) -> list[str]:
    """The first act stays, and so does a break after "no", which is never idle."""
    return [symbol for before, symbol in pairwise(["no", *symbols]) if symbol not in BREAKS or before == "no"]


def as_marked(ours: Sequence[str], theirs: Sequence[str]) -> list[str]:
    """Our symbols, with each break of theirs that can stand nowhere else. Both are the same without their breaks."""
    marked: list[str] = []
    rest = list(reversed(ours))
    for place, symbol in enumerate(theirs):
        if symbol in BREAKS and rest and rest[-1] not in BREAKS:
            if _is_only_reading(theirs, place):
                marked.append(symbol)
        elif rest:
            marked.append(rest.pop())
    return [*marked, *reversed(rest)]


def _is_only_reading(symbols: Sequence[str], place: int) -> bool:
    start = next((at for at in range(place - 1, -1, -1) if symbols[at] in ACTS), 0)
    end = next((at for at in range(place + 1, len(symbols)) if symbols[at] in BREAKS), len(symbols))
    before, after = list(map(token, symbols[start + 1 : place])), list(map(token, symbols[place + 1 : end]))
    if not before or not after:
        return False
    if " ".join(word.form for word in before) in _REPLIES:
        return _follows_reply(before[0], after, symbols[place])
    if symbols[place] != "," and not _may_end(before):
        return False
    if _is_reply(after) and symbols[place] != "<question>":
        return (
            _is_closed(before)
            and not has_any(before, "REPORTS", "DICTATES", "NEGATIVE", "~give", "~send")
            and _is_done(before)
        )
    if symbols[place] == "<question>" or (symbols[place] == "," and _asks(after)):
        return _asks(after) and _may_ask_after(before, after)
    if [word.form for word in after[:2]] == ["let", "me"] and symbols[place] != "<statement>":  # Not "they let me".
        return _is_closed(before) and _is_done(before) and not has_any(before[-3:], "that", "WH")
    if symbols[place] == "<request>":
        return "VERB" in after[0].tags and _is_closed(before) and is_whole(before) and takes_no_verb(before)
    if _states(after):
        return _is_closed(before) and _ends_before(before, after, symbols[place] == ",")
    return symbols[place] == "," and _is_idle_comma(before, after)


def _follows_reply(reply: Token, after: Sequence[Token], mark: str) -> bool:
    """Not "thanks to you", "okay the payment" or "yes means delete"."""
    if mark == "<question>":
        return _asks(after)
    if _states(after) or _is_reply(after) or (mark == "," and _asks(after)):
        return True
    goes_on = has_any(after[:1], "at", "on", "for", "in", "just", "all", "both", "ARTICLE", "CLOCK", "WEEKDAY", "TODAY")
    return reply.form in ("yes", "yeah") and goes_on


def _may_end(words: Sequence[Token]) -> bool:
    """Only after words that are known to take no clause, unlike "appears", "scared" or "a rumor"."""
    if has_any(words[-1:], "PREPOSITION"):
        return has_any(words[:1], "WH")
    is_state = has_any(words[-1:], "available", "ready", "open", "closed", "booked", "confirmed", "set", "full", "else")
    is_listener = has_any(words[-1:], "OBJECT") and has_any(words[-2:-1], "to")  # "It is news to me."
    return is_state or (has_any(words[-1:], *_THINGS) and not is_listener and not has_any(words[-1:], "good", "nice"))


def _without_link(words: Sequence[Token]) -> Sequence[Token]:
    return words[1:] if len(words) > 1 and words[0].form in ("and", "but", "also") else words


def _is_reply(words: Sequence[Token]) -> bool:
    return " ".join(word.form for word in words) in _LAST_WORDS


def _is_done(words: Sequence[Token]) -> bool:
    """Whether a last "yes" or "thanks" cannot be their object, as it is in "vote yes"."""
    return is_whole(words) and has_any(words[-1:], "HOMELY", "HEAD", "NUMBER", "ADJECTIVE", "STATE", "TODAY", "now")


def _may_ask_after(before: Sequence[Token], after: Sequence[Token]) -> bool:
    """Not "what size do you need" or "the trouble is it leaks"."""
    if has_any(before[-3:], "REPORTS"):
        return False
    if has_any(before[:1], "WH") and has_any(before[-1:], "PREPOSITION"):  # "Where does it leave from?"
        return is_whole(before)
    if not _may_end(before):
        return False
    is_afresh = has_any(_without_link(after)[:1], "MODAL", "WH", "do") and not has_any(before, "WH", "SUBORDINATOR")
    return _is_closed(before) and (is_whole(before) or (is_afresh and not has_any(before, "PREPOSITION", "PERIOD")))


def _has_no_gap(words: Sequence[Token]) -> bool:
    """Whether a statement has all its parts, so that it cannot describe a noun before it."""
    if has_any(words, "TWO_OBJECTS", "EMBEDS", "~book", "~order", "~find", "~reserve", "PERIOD", "~day", "~time"):
        return False
    has_object = any(
        has_any([verb], "VERB", "have", "has") and has_any([word], "ARTICLE", "POSSESSIVE", "OBJECT")
        for verb, word in pairwise(words)
    )
    is_described = has_any(words[:1], "it", "that", "there") and has_any(words[1:3], "BE") and not has_any(words, "ING")
    return (has_object or is_described) and not has_any(words[-2:], "PREPOSITION")


def _asks(words: Sequence[Token]) -> bool:
    words = _without_link(words)
    if "WH" in words[0].tags:
        is_picking = words[0].form == "which" and has_any(words[1:2], "HOMELY", "HEAD", "1")
        return has_any(words[1:4], "FINITE", "do", "about") and (words[0].form not in ("who", "which") or is_picking)
    inverted = has_any(words[:1], "FINITE", "do") and has_any(words[1:2], "SUBJECT", "there", "that", "this")
    return (inverted and len(words) > 2) or [word.form for word in words] == ["anything", "else"]


def _states(words: Sequence[Token]) -> bool:
    """Whether they open with their subject, so that no word of theirs could belong to the clause before."""
    words = _without_link(words)
    if has_any(words[:1], "SUBJECT", "there", "that", "let's"):
        return len(words) > 2 and has_any(words[1:3], "FINITE", "VERB", "have", "do")
    return has_any(words[:1], "ARTICLE", "POSSESSIVE") and has_any(words[2:5], "FINITE")


def _is_closed(words: Sequence[Token]) -> bool:
    """Whether nothing in them waits for more, and no condition in them could belong to what follows."""
    ends_open = has_any(words[-1:], "PREPOSITION", "CONJUNCTION", "ARTICLE", "POSSESSIVE", "AUXILIARY", "WH", "ADVERB")
    return not (ends_open or has_any(words[-1:], "NEGATIVE") or waits(words) or has_any(words[1:], "SUBORDINATOR"))


def _ends_before(before: Sequence[Token], after: Sequence[Token], at_comma: bool) -> bool:
    if after[0].form in ("and", "but"):  # "Pay and I will go" is a condition.
        return has_any(before[:1], "SUBJECT", "DETERMINER", "there") and not has_any(before, "NEGATIVE", "EMBEDS")
    if has_any(before[-1:], "TAKES_CLAUSE", "TODAY", "PERIOD", "now") or (
        after[0].form == "that" and "WORD" in before[-1].tags
    ):
        return False
    if has_any(before[-1:], "VERB", "ED", "PAST") and not has_any(before[-4:-1], "BE"):  # It may take a clause.
        return False
    if not _may_end(before) or (has_any(after[1:3], "REPORTS") and len(after) < 4) or has_any(after, "ago"):
        return False
    if not at_comma and has_any(before[:1], "SUBORDINATOR", "PREPOSITION"):
        return False
    ends_in_thing = has_any(before[-1:], "HOMELY", "HEAD") and not has_any(before, "NEGATIVE")
    if ends_in_thing and _has_no_gap(after):
        return True
    is_noun = "WORD" in before[-1].tags and not has_any(before[-1:], "STATE", "ADJECTIVE", "NOT_NOUN", "ED", "MONTH")
    may_describe = is_noun and has_any(before[-5:], "DETERMINER", "COUNT") and has_any(after[:1], "SUBJECT")
    return (not may_describe or _has_no_gap(after)) and not may_belong(before, after)  # "A form I can sign online".


def _is_idle_comma(before: Sequence[Token], after: Sequence[Token]) -> bool:
    """Not one that may part the items of a list, call someone, or end the reach of a "not"."""
    last, first = before[-1], after[0]
    if has_any([token(first.form.lower())], "REGION_NAME") and not has_any(after[1:2], "and", "or"):
        return "WORD" in last.tags and has_any(before[-4:-1], "in", "to", "from", "near", "~visit")
    if has_any(before, "NEGATIVE", "only", "all") or not has_any([last], "WORD", "NUMBER", "OBJECT", "that"):
        return False
    if first.form in ("and", "or"):
        other = "or" if first.form == "and" else "and"
        return last.form != "yes" and not has_any([*before, *after], other, "SUBORDINATOR")
    if has_any([first], "NUMBER", "ARTICLE"):
        return "CLOCK" in last.tags and "CLOCK" in first.tags  # Not "buy the kids a pizza".
    return has_any([first], "please", "<please>", "preferably", "but") or (
        has_any([first], "at", "on", "for", "in", "MONTH", "TODAY") and has_any([last], "NUMBER", "TODAY", "WEEKDAY")
    )
