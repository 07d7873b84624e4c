"""Words that a speaker says again, breaks off or takes back. Each goes only where it can be nothing else."""

from collections.abc import Sequence
from itertools import pairwise

from iikae.language.english.tokens import BROKEN_OFF, FINAL_MARKS
from iikae.language.english.vocabulary import Token, is_common_word, token
from iikae.language.line import Line
from iikae.language.repeats import fragments, repeats

_ANSWERS = frozenset({"thanks", "okay", "yes", "yeah", "hi", "sure"})
_PAUSES = frozenset({",", "…", BROKEN_OFF})
_NEVER_DOUBLED = frozenset(
    {"NOMINATIVE", "ARTICLE", "POSSESSIVE", "MODAL", "and", "but", "or", "if", "am", "are", "does", "did", "let's"}
)
_SELDOM_DOUBLED = frozenset(
    {
        "CLOSED",
        "VERB",
        "EVERYDAY",
        "ADVERB",
        "ADJECTIVE",
        "ED",
        "TODAY",
        "WEEKDAY",
        "thank",
        "all",
        "welcome",
        *_ANSWERS,
    }
)
# "Give her her pills", "check in in May", "had had": words that double on purpose after a verb.
_DOUBLED_AFTER_VERB = frozenset({"her", "in", "on", "over", "by", "through", "you", "it", "that", "this", "is"})
_DOUBLED_ON_PURPOSE = frozenset({"not", "had", "so", "never", "really", "order", "print", "test", "time", "day"})
_DEGREES = frozenset({"very", "extra", "next", "last", "more", "much", "little", "second"})
# "The mother of the mother of the bride", "on and on and on": what makes a phrase recur on purpose.
_LINKS = frozenset({"of", "'s", "after", "before", "and", "or", "by", "upon", "within", "times", "plus", "minus"})

_EDITS = [
    tuple(phrase.split())
    for phrase in ("i mean", "i meant", "make that", "scratch that", "or rather", "my bad", "oops", "correction")
]
_WEAK_EDITS = frozenset({"no", "sorry", "wait", "rather", "actually"})
_EDIT_SIGNS = frozenset({"mean", "meant", "make", "scratch", "bad", "oops", "correction", *_WEAK_EDITS})
_KINDS = ("MONEY", "MEASURE", "CLOCK", "ORDINAL", "COUNT", "WEEKDAY", "MONTH", "TODAY")
_POINTS_BACK = frozenset({"it", "they", "he", "she", "him", "her", "them", "his", "its", "their", "this", "that"})


def drop_repeats(line: Line) -> None:
    symbols, words = line.symbols, list(map(str.lower, line.symbols))
    if BROKEN_OFF in symbols or any(map(str.startswith, words[1:], words)):
        for start, stop, resume in fragments(words, _PAUSES):
            if _is_fragment(symbols, start, symbols[stop] == BROKEN_OFF, symbols[resume]):
                if not start or symbols[start - 1] in FINAL_MARKS:
                    symbols[resume] = words[resume] if symbols[resume].istitle() else symbols[resume]
                line.drop_noise(start, resume, "fragment")
                del words[start:resume]
    elif len(set(words)) == len(words) or (_PAUSES.isdisjoint(words) and len(set(pairwise(words))) == len(words) - 1):
        return
    for start, stop, resume in repeats(words, _PAUSES):
        before = token(symbols[start - 1] if start else ".")
        end = resume + stop - start
        following = token(symbols[end] if end < len(symbols) else ".")
        if stop - start == 1:
            is_noise = _is_stutter(before, token(symbols[start]), words[stop], following)
        else:
            is_noise = _is_restart(list(map(token, symbols[start:stop])), following)
        if is_noise:
            symbols[resume] = symbols[start]  # "Find me Find me": the second capital makes no name.
            line.drop_noise(start, resume, "repeat")
            del words[start:resume]


def _is_fragment(symbols: Sequence[str], place: int, broken_off: bool, word: str) -> bool:
    begun = symbols[place]
    if not begun.isalpha() or begun == "non":
        return False
    if broken_off:
        return True
    # With no hyphen, it must be no word, letter or unit.
    if len(begun) < 2 or len(word) < len(begun) + 2 or "NAME" not in token(begun).tags or not begun.islower():
        return False
    return is_common_word(word) and not (place and "NUMERAL" in token(symbols[place - 1]).tags)


def _is_stutter(before: Token, word: Token, between: str, following: Token) -> bool:
    if between == BROKEN_OFF:
        return "NUMERAL" not in word.tags
    if not _NEVER_DOUBLED.isdisjoint(word.tags):
        return word.form != "a" or before.tags.isdisjoint(("NAME", "NUMERAL"))  # "J a a n" is spelled out.
    if word.form in _DOUBLED_ON_PURPOSE or word.form in _DEGREES or _SELDOM_DOUBLED.isdisjoint(word.tags):
        return False
    opens = before.form in FINAL_MARKS or before.form == ","
    if between != word.form:  # "I like it, it is good."
        return opens and "VERB" not in word.tags
    if word.form in ("you", "it") and not following.tags.isdisjoint(("PREPOSITION", "DETERMINER", "up", "very")):
        return True
    if word.form in _DOUBLED_AFTER_VERB and before.form not in _ANSWERS:
        return before.tags.isdisjoint(("WORD", "OBJECT")) or (word.form in ("in", "on") and "EVERYDAY" in before.tags)
    return True


def _is_restart(words: Sequence[Token], following: Token) -> bool:
    tags = frozenset().union(*(word.tags for word in words))
    if any(word.form[0] == "=" or not (word.term or word.form == ",") for word in words) or "SYMBOL" in tags:
        return False
    if "SUBJECT" in words[0].tags or not words[0].tags.isdisjoint(("AUXILIARY", "WH", "thank", "there", "let's")):
        reports = words[0].form in ("he", "she", "they") and "EMBEDS" in words[1].tags  # "He said he said no."
        return len(words) > 2 or not reports
    plain = [word for word in words if word.term and len(word.form) > 1 and word.tags.isdisjoint(("NAME", "NUMERAL"))]
    # "New York, New York", "for two for two nights", "press one press one".
    counts = any("NUMERAL" in word.tags and word.tags.isdisjoint(("ORDINAL", "CLOCK")) for word in words)
    if not plain or (counts and (len(plain) < 2 or "," in tags)):
        return False
    if "VERB" in words[0].tags and (following.form == words[0].form or "MARK" in following.tags):
        return False  # "Go left go left" may be two moves.
    nouns = any("WORD" in word.tags and word.tags.isdisjoint(("VERB", "ADVERB")) for word in words)
    return not (nouns and not _LINKS.isdisjoint(tags))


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
            if reach := _reach_of_restart(said, repair) or _reach_of_swap(said, repair):
                line.drop_noise(place - reach, end, "repair")
                place -= reach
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


def _reach_of_restart(said: Sequence[Token], repair: Sequence[Token]) -> int:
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
    if any("NEGATIVE" in word.tags or (kind in word.tags and not lead) for word in earlier):
        return 0
    # "We are shut on Monday, sorry, on Friday we are open."
    if any("FINITE" in word.tags or "VERB" in word.tags for word in earlier) and any(
        not word.tags.isdisjoint(("FINITE", "SUBJECT", "VERB", "NEGATIVE", "too", "also", "well")) for word in later
    ):
        return 0
    return lead + 1
