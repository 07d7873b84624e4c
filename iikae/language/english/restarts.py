"""Words that a speaker says again or breaks off. Each goes only where it can be nothing else."""

from collections.abc import Sequence
from itertools import pairwise

from iikae.language.english.tokens import BROKEN_OFF, FINAL_MARKS
from iikae.language.english.vocabulary import Token, has_any, is_common_word, token
from iikae.language.line import Line
from iikae.language.repeats import fragments, repeats

_EDGE = token(".")
_PAUSES = frozenset({",", "…", "<um>", BROKEN_OFF})
_LOOK_BACK = 12
_ANSWERS = ("thanks", "okay", "yes", "yeah", "hi", "sure", "great")
_NEVER_DOUBLED = ("NOMINATIVE", "ARTICLE", "POSSESSIVE", "MODAL", "and", "but", "or", "if", "am", "are", "does", "did")
_SELDOM_DOUBLED = ("CLOSED", "well", "TODAY", "WEEKDAY", "thank", "all", "many", "just", "also")
# "Give her her pills", "check in in May": words that may end one phrase and open the next.
_DOUBLED_AFTER_VERB = frozenset({"her", "in", "on", "over", "by", "through", "you", "it", "that", "this", "is"})
_DOUBLED_ON_PURPOSE = frozenset({"not", "had", "like", "order", "show", "name", "time", "day"})
_CLIPPED = frozenset({"epi", "chemo", "neuro", "cardio", "ortho", "uro", "onco", "meth", "amox", "config", "repo"})
# "The mother of the mother of the bride", "step by step by step": what makes a phrase recur on purpose.
_LINKS = ("of", "'s", "after", "before", "by", "upon", "within", "times", "plus", "minus")


def drop_repeats(line: Line) -> None:
    symbols, words = line.symbols, list(map(str.lower, line.symbols))
    if BROKEN_OFF in symbols or any(map(str.startswith, words[1:], words)):
        for start, stop, resume in fragments(words, _PAUSES):
            if symbols[stop] == BROKEN_OFF or _is_fragment(symbols, start, symbols[resume]):
                _drop_fragment(line, words, start, resume)
    elif len(set(words)) == len(words) or (_PAUSES.isdisjoint(words) and len(set(pairwise(words))) == len(words) - 1):
        return
    for start, stop, resume in repeats(words, _PAUSES):
        earlier = [_EDGE, _EDGE, *map(token, symbols[max(start - _LOOK_BACK, 0) : start])]
        end = resume + stop - start
        following = token(symbols[end]) if end < len(symbols) else _EDGE
        if stop - start == 1:
            is_noise = _is_stutter(earlier, token(symbols[start]), words[stop], following)
        else:
            is_noise = _is_restart(earlier[-1], list(map(token, symbols[start:stop])), following)
        if is_noise:
            symbols[resume] = symbols[start]  # "Find me Find me": the second capital makes no name.
            line.drop_noise(start, resume, "repeat")
            del words[start:resume]


def _drop_fragment(line: Line, words: list[str], start: int, resume: int) -> None:
    symbols = line.symbols
    if symbols[start].isalpha() and words[start] != "non":
        if (not start or symbols[start - 1] in FINAL_MARKS) and symbols[resume].istitle():
            symbols[resume] = words[resume]
        line.drop_noise(start, resume, "fragment")
        del words[start:resume]


def _is_fragment(symbols: Sequence[str], place: int, word: str) -> bool:
    """With no hyphen, it must be no word, letter or unit."""
    begun = symbols[place]
    if (
        begun in _CLIPPED
        or len(begun) < 2
        or len(word) < len(begun) + 2
        or "NAME" not in token(begun).tags
        or not begun.islower()
    ):
        return False
    return is_common_word(word) and not (place and "NUMERAL" in token(symbols[place - 1]).tags)


def _is_stutter(earlier: Sequence[Token], word: Token, between: str, following: Token) -> bool:
    before = earlier[-1]
    opens = "MARK" in before.tags or has_any([before], *_ANSWERS, "and", "but", "so")
    if between == BROKEN_OFF:
        return "NUMERAL" not in word.tags
    if (has_any(earlier[-3:], "DICTATES") and "DETERMINER" not in word.tags) or (
        has_any([before], "DICTATES") and has_any([following], "CLOSED")
    ):
        return False  # "Type yes yes", "replace the the with a".
    if word.form in ("i", "a", "am") and has_any([before], "WORD", "NUMERAL"):  # "Phase I I", "plan a a".
        return opens or has_any([before], "VERB", "ADVERB", "actually", "no")
    if has_any([word], *_NEVER_DOUBLED):
        return True
    if word.form == "like" and before.form in ("would", "'d", "you") and has_any(earlier[-2:], "would", "'d"):
        return True
    if word.form == "time" and before.form == "what":
        return True
    if word.form in _DOUBLED_ON_PURPOSE or (
        between == "," and not opens and "WORD" not in word.tags
    ):  # "I like it, it is good."
        return False
    if has_any([word], "VERB", "ED", "have", "do") and "EVERYDAY" not in word.tags:
        # Not "the pills I take take an hour", "press enter enter" or "open open tickets".
        is_main_verb = "SUBJECT" in before.tags and not has_any(earlier[-2:-1], "WORD", "WH", "that")
        is_plain = has_any([word], "ING") or (
            opens and has_any([following], "DETERMINER", "OBJECT", "ADJECTIVE", "great")
        )
        is_plain |= has_any([word], "ONLY_VERB") and not has_any(earlier[-2:], "SUBJECT") and word.form != "take"
        after_helper = has_any([before], "AUXILIARY", "to", "please", "me", "let's", "not", "ADVERB")
        return is_main_verb or is_plain or after_helper or "SUBJECT" in following.tags
    if word.form == "so":  # Not "it was so so".
        return has_any([following], "SUBJECT", "ARTICLE", "WH")
    if "NUMERAL" in word.tags:  # "Two two dollar stamps" and "four four two" say it twice.
        counts = has_any([following], "minutes", "hours", "days", "nights", "people", "tickets", "seats", "moment")
        return (counts or has_any([word], "ORDINAL", "CLOCK")) and not has_any([before, following], "NUMERAL")
    if word.form in ("you", "it") and has_any([before], "AUXILIARY") and has_any([following], "VERB"):
        return True
    if word.form in ("you", "it") and has_any([following], "PREPOSITION", "DETERMINER", "up", "off", "very"):
        return True
    if word.form in _DOUBLED_AFTER_VERB and not opens:
        if "PREPOSITION" in before.tags and has_any([following], "FINITE", "'s"):
            return False  # "Thanks for that that is all."
        if word.form in ("in", "on"):  # A particle needs a verb that takes it.
            is_state = has_any(earlier[-5:], "BE") and not has_any([before], "ED", "ING", "STATE")  # "Is it on?"
            return not (is_state or has_any(earlier[-5:], "TAKES_PARTICLE") or has_any([before], "ADVERB", "OBJECT"))
        if word.form == "is":  # "What it is is a rash."
            return not has_any(earlier[:-1], "WH")
        if word.form == "it" and not has_any([following], "FINITE", "S_FORM", "ED", "PAST", "ADVERB", "VERB", "'s"):
            return True
        if word.form == "this" and not has_any([following], "FINITE", "PERIOD", "time", "S_FORM", "'s"):
            return True
        return not has_any([before], "WORD", "OBJECT") or before.form == "thank"
    if "PREPOSITION" in word.tags and (has_any(earlier, "WH") or before.form == "have") and before.form != "going":
        return False  # "Who do I talk to to cancel?"
    if "OBJECT" in word.tags and has_any([before], "~give", "~send", "~show"):  # "I gave them them."
        return word.form in ("me", "us", "him")
    if word.form in _ANSWERS:
        return word.form != "great" or not has_any([following], "WORD")
    return has_any([word], *_SELDOM_DOUBLED) or _is_doubled_in_vain(earlier, word, following)


def _is_doubled_in_vain(earlier: Sequence[Token], word: Token, following: Token) -> bool:
    """Whether the two cannot play two parts, as they do in "give the baby baby aspirin" and "the test tests it"."""
    if word.form == "right" and following.form in ("now", "away") and not has_any(earlier, "~turn", "~go"):
        return True
    if has_any(earlier[-1:], "that", "who", "which") or (
        has_any(earlier[-1:], "SUBJECT") and "WORD" in earlier[-2].tags
    ):
        return False  # "Apps that crash crash often."
    if "MARK" in earlier[-1].tags and has_any([following], "NUMERAL", "WORD") and "BARE" in word.tags:
        return has_any([word], "ADVERB", "ADJECTIVE", "HEDGE", "actually")  # "Copy copy two."
    if "WORD" not in word.tags or has_any([token(word.form.lower())], "NUMERAL", "ADDS_UP", "NEGATIVE"):
        return False
    if "NAME" in word.tags or len(word.form) < 3:  # "Bora Bora" is whole, but "San Jose Jose" is not.
        return word.form[0] != "=" and len(word.form) > 2 and has_any([earlier[-1], following], "NAME")
    may_open_phrase = "WORD" in following.tags and not has_any([following], "TODAY", "available", "now")
    may_be_verb = has_any([following], "DETERMINER", "OBJECT", "NUMERAL")
    takes_two = has_any(earlier[-4:], "TWO_OBJECTS", "SUBORDINATOR") or (
        has_any(earlier[-3:-1], "BE") and not has_any(earlier, "WH")
    )
    may_close_phrase = (has_any(earlier[-2:], "DETERMINER") or "S_FORM" in word.tags) and (takes_two or may_be_verb)
    if "MARK" in following.tags and has_any(earlier[-2:], "BE") and not may_close_phrase:  # "Is it decaf decaf?"
        return has_any([word], "ADJECTIVE", "STATE")
    return has_any([word], "ADJECTIVE", "ADVERB") or not (may_close_phrase and (may_open_phrase or may_be_verb))


def _is_restart(before: Token, words: Sequence[Token], following: Token) -> bool:
    first = words[0]
    if any(word.form[0] == "=" or not (word.term or word.form == ",") for word in words) or has_any(words, "SYMBOL"):
        return False
    if "SUBJECT" in first.tags and has_any(words, "WORD"):
        # "When it fails it fails silently", "I know I know the way".
        reports = len(words) == 2 and "REPORTS" in words[1].tags and first.form != "you"
        is_reported = reports and not has_any([following], "SUBJECT", "MARK", "that", "there")
        opens = has_any([before], "MARK", "CLOSED", "ADVERB", "REPORTS", *_ANSWERS)
        in_first_half = not opens or has_any([before], "SUBORDINATOR", "WH")
        return not is_reported and not in_first_half
    if has_any([first], "SUBJECT", "AUXILIARY", "WH", "thank", "there", "let's"):
        return not ("WH" in before.tags and has_any(words[-1:], "PARTICIPLE", "ED"))  # "What is done is done."
    plain = [word for word in words if word.term and len(word.form) > 1 and not has_any([word], "NAME", "NUMERAL")]
    counts = any("NUMERAL" in word.tags and not has_any([word], "ORDINAL", "CLOCK") for word in words)
    if all("NAME" in word.tags for word in words) and len(words[-1].form) > 2:  # But for a city and its state.
        return words[-1].form.lower() not in ("york", "city")
    if len(words) == 2 and counts and has_any(words, "S_FORM", "person", "people", "with", "me", "need"):
        return has_any(words, "HOMELY", "person", "with", "me", "need") and not has_any([before, following], "NUMERAL")
    if not plain or (counts and (len(plain) < 2 or has_any(words, ","))):  # "New York, New York", "for two for two".
        return False
    is_step = first.tags >= {"VERB", "BARE"} and not has_any([before], "SUBJECT", "AUXILIARY", "to", "ADVERB")
    if is_step and (not has_any(words[1:2], "CLOSED") or has_any([following], "MARK", "then", first.form)):
        return False  # "Turn left turn left" may be two turns.
    nouns = any("WORD" in word.tags and not has_any([word], "VERB", "ADVERB", "type", "kind") for word in words)
    # "The interest on the interest on the loan", but not "in the morning in the morning".
    nests = len(words) == 3 and has_any(words, "ARTICLE") and has_any(words[1:], "on", "in", "to", "for", "about")
    nests |= (
        len(words) == 2 and words[1].form == "on" and has_any([first], "~tax", "interest", "~fee")
    )  # "Tax on tax on the fee".
    goes_on = (
        len(words) == 2 and has_any(words, "and", "or") and not has_any(words, "HEAD", "VERB", "thanks")
    )  # "On and on and on".
    return not goes_on and not (nouns and (nests or has_any(words, *_LINKS)))
