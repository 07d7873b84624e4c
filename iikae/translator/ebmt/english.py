"""The English grammar that keeps an adapted translation whole: articles, plurals, pronouns and agreement."""

import re
from collections.abc import Sequence
from functools import lru_cache

from iikae.translator.ebmt import english_words as words
from iikae.translator.ebmt.numerals import Mention, english_mentions, in_english
from iikae.translator.ebmt.target import MODIFIED, Patch, Target, Text, Unadaptable, Use, only_mention, raw_tokens

_AMPLE_USES = 5  # A rendering seen this often, but never in some kind of place, does not belong there.
_CLOCK = re.compile(r" ?(?:o['’]clock|[ap]\.?m\b|in the (?:morning|afternoon|evening))", re.IGNORECASE)
_TAKES_AN = re.compile(r"(?!uni|us[eu]|eu|one\b|once)[aeiou]|hour|honest|hono|heir|8|1[18]\b", re.IGNORECASE)
_SUBJECT, _OBJECT, _DETERMINER, _POSSESSIVE, _REFLEXIVE = range(5)


class English(Target):
    def __init__(self) -> None:
        super().__init__("en")

    def stems(self, text: str) -> list[str]:
        return list(map(_stem, raw_tokens(text)))

    def slot(self, text: Text, first: int, end: int) -> str:
        before = text.token(first - 1)
        slot = words.SLOTS.get(before) or ("word" if before.isalnum() else "open")
        if slot == "to" and text.token(first - 2) in words.BEFORE_INFINITIVE:
            slot = "verb"
        if slot == "verb" or (slot in ("open", "to") and text.token(end) in words.AFTER_VERB):
            return f"verb {text.token(end)}" if text.token(end) in words.PARTICLES else "verb"
        if slot in words.OPENS_NOUN_PHRASE and _stem(after := text.token(end)) and after not in words.AFTER_NOUN:
            return "modifier"
        return (
            MODIFIED if slot == "word" and words.SLOTS.get(text.token(first - 2)) in words.OPENS_NOUN_PHRASE else slot
        )

    def reword(self, text: Text, first: int, end: int, uses: Sequence[Use]) -> list[Patch] | None:
        slot, ending = self.slot(text, first, end), _ending(text.token(end - 1))
        fits = words.ALSO_FITS.get(slot, ()) + (words.MAY_FIT.get(slot, ()) if len(uses) < _AMPLE_USES else ())
        alike = [use for use in uses if _ending(use.text) == ending]
        if ending == "s" and not alike and any(use.slot == "a" for use in uses):
            alike = [Use(_plural(use.text), use.slot) for use in uses if not _ending(use.text)]
        fitting = [use.text for use in alike if use.slot == slot or use.slot in fits]
        wording = max(fitting, key=fitting.count, default="")
        if fitting.count(wording) < (1 if len(uses) < _AMPLE_USES else 2):
            return None
        return [text.patch(first, end, wording), *_article(text, first, wording)]

    def renumber(self, text: Text, old: str, new: str) -> list[Patch]:
        mention = only_mention(english_mentions(text.text), old)
        wording = in_english(new, mention, text.text)
        on_clock = _CLOCK.match(text.text, mention.end)
        if wording is None or (on_clock and not (new.isdecimal() and len(new) < 3 and int(new) <= 12)):
            raise Unadaptable(
                f"{new} cannot stand where the translation has “{text.text[mention.start : mention.end]}”"
            )
        first, end = _tokens_of(text, mention)
        patch = text.patch(first, end, wording)._replace(start=mention.start, end=mention.end)
        counted = "1" in (old, new) and mention.style in ("digits", "words") and not on_clock
        return [patch, *_article(text, first, wording), *(_recount(text, first, end, new != "1") if counted else ())]

    def person(self, form: str) -> str | None:
        return words.PERSONS.get(form)

    def subject(self, text: Text) -> str | None:
        opening = next((token for token in text.tokens if token not in words.BEFORE_SUBJECT), "")
        return opening if opening in words.PRONOUNS else None

    def closed_class(self, form: str) -> str | None:
        if form in words.PERSONS:
            return "person"
        return "this one" if form in words.POINTING_PRONOUNS else "this" if form in words.POINTING_WORDS else None

    def change_closed(self, text: Text, old: str, new: str) -> list[Patch]:
        if old in words.PERSONS:
            return self.change_person(text, words.PERSONS[old], words.PERSONS[new])
        forms = words.POINTING_WORDS if old in words.POINTING_WORDS else words.POINTING_PRONOUNS
        places = [at for at, token in enumerate(text.tokens) if token in forms[old]]
        following = text.tokens[places[0] + 1 : places[0] + 3] if len(places) == 1 else ["'s"]
        # "This" has no short form with "is", and goes with no plural.
        if "'s" in following[:1] or any(_stem(token) and _ending(token) == "s" for token in following):
            raise Unadaptable(f"it is not clear which word translates “{old}”")
        return [text.patch(places[0], places[0] + 1, forms[new][0])]

    def change_person(self, text: Text, old: str, new: str) -> list[Patch]:
        places = [at for at, token in enumerate(text.tokens) if token in words.PRONOUNS[old]]
        if not places:
            raise Unadaptable(f"the translation has no “{old}” to change")
        if old == new:
            return []
        if (old in words.PLURAL_PERSONS) != (new in words.PLURAL_PERSONS):
            raise Unadaptable("a change between one person and several would change the grammar of the translation")
        if any(token in words.PRONOUNS[new] for token in text.tokens) and not {old, new} <= {"he", "she"}:
            raise Unadaptable(f"the translation already speaks of “{new}”")
        patches = []
        for at in places:
            case = _case(text, at, old)
            wording = words.PRONOUNS[new][case]
            patches.append(text.patch(at, at + 1, "I" if wording == "i" else wording))
            if case == _SUBJECT and words.AGREEMENT[old] != words.AGREEMENT[new]:
                patches += _agree(text, at, words.AGREEMENT[old], words.AGREEMENT[new])
        return patches


@lru_cache(maxsize=1 << 16)
def _stem(token: str) -> str:
    token = token.lower()
    if token in words.FUNCTION_WORDS or not token.isalpha():
        return ""
    ending = _ending(token)
    return _singular(token) if ending == "s" else token.removesuffix(ending)


def _ending(word: str) -> str:
    if word.lower() in words.SINGULARS or word.endswith("children"):
        return "s"
    found = re.search(r"(?<=\w\w\w)(?:(?<![sui])s|(?<!e)ed|(?<!th)ing|ly)$", word)
    return found[0] if found else ""


def _article(text: Text, first: int, wording: str) -> list[Patch]:
    if text.token(first - 1) not in ("a", "an"):
        return []
    return [text.patch(first - 1, first, "an" if _TAKES_AN.match(wording) else "a")]


def _tokens_of(text: Text, mention: Mention) -> tuple[int, int]:
    inside = [at for at, (start, end) in enumerate(text.spans) if start < mention.end and end > mention.start]
    return inside[0], inside[-1] + 1


def _recount(text: Text, first: int, end: int, plural: bool) -> list[Patch]:
    """Makes what the number at these tokens counts singular or plural."""
    start = end + (text.token(end) == "more")
    stop = start
    while _stem(text.token(stop)) and text.token(stop) not in words.AFTER_NOUN:
        stop += 1
    doubt = Unadaptable("a change to or from one would change the grammar of the translation")
    patches = []
    verb = next((at for at in (first - 1, first - 2) if text.token(at) in words.OTHER_NUMBER), None)
    if verb is not None and "there" in (text.token(verb - 1), text.token(verb + 1)):
        patches.append(text.patch(verb, verb + 1, words.OTHER_NUMBER[text.token(verb)]))
    elif text.token(first - 1) in words.SHOWS_NUMBER or stop - start > 2 or _may_be_subject(text, first, stop):
        raise doubt
    if start == stop:
        if text.token(first) == "one" and "the" in (text.token(first - 1), text.token(first - 2)):
            raise doubt
        return patches
    noun = text.between(stop - 1, stop)
    if noun.lower() in words.UNCHANGING:
        return patches
    if plural == (_ending(noun) == "s") or _ending(noun) in ("ed", "ly"):
        raise doubt
    return [*patches, text.patch(stop - 1, stop, _plural(noun) if plural else _singular(noun))]


def _may_be_subject(text: Text, first: int, end: int) -> bool:
    following = text.token(end)
    if following in words.VERBS:
        return True
    if not text.opens_sentence(first):
        return False
    if following in words.PREPOSITIONS or following in words.AFTER_NOUN:
        return following != "ago" and not words.VERBS.isdisjoint(text.tokens)
    return following.isalpha()


def _plural(noun: str) -> str:
    if irregular := words.PLURALS.get(noun):
        return irregular
    if re.search("[^aeiou]y$", noun):
        return noun[:-1] + "ies"
    return noun + ("es" if noun.endswith(("s", "x", "ch", "sh")) else "s")


def _singular(noun: str) -> str:
    """Also takes the third person's -s off a verb."""
    if irregular := words.SINGULARS.get(noun):
        return irregular
    if noun.endswith("children"):
        return noun.removesuffix("ren")
    if len(noun) > 4 and noun.endswith("ies"):
        return noun[:-3] + "y"
    return noun[:-2] if noun.endswith(("sses", "xes", "ches", "shes", "goes")) else noun[:-1]


def _case(text: Text, at: int, person: str) -> int:
    """Which of a pronoun's five forms stands here; "her", "his" and "you" are each two."""
    cases = [case for case, form in enumerate(words.PRONOUNS[person]) if form == text.tokens[at]]
    before, after = text.token(at - 1), text.token(at + 1)
    if len(cases) == 1:
        return cases[0]
    if person == "you":
        if text.opens_sentence(at) or before in words.BEFORE_SUBJECT:
            return _SUBJECT
        if before in words.PREPOSITIONS or not after.isalpha():
            return _OBJECT
    elif not (_stem(after) or after in ("own", "very")) or after in words.AFTER_NOUN:
        return _OBJECT if person == "she" else _POSSESSIVE
    elif person == "he" or text.opens_sentence(at) or before in words.PREPOSITIONS or "she" in text.tokens[:at]:
        return _DETERMINER
    raise Unadaptable(f"it is not clear what part “{text.tokens[at]}” plays in the translation")


def _agree(text: Text, subject: int, old: int, new: int) -> list[Patch]:
    """Makes the verb agree with another subject."""
    doubt = Unadaptable("the verb of the translation cannot be made to agree with another person")
    verb = subject - 1 - (text.token(subject - 1) == "n't")
    if text.token(verb) not in words.VERBS:
        verb = subject + 1
        while text.token(verb) in words.BEFORE_VERB or _ending(text.token(verb)) == "ly":
            verb += 1
    token = text.token(verb)
    if token in words.MODALS or token in words.PAST_FORMS or _ending(token) == "ed":
        return []
    if token == "'s" or not {"and", "but", "or"}.isdisjoint(text.tokens):
        raise doubt
    if forms := next((forms for forms in words.CONJUGATIONS if forms[old] == token), None):
        if forms[new] == "am" and text.token(verb + 1) == "n't":
            raise doubt
        return [text.patch(verb, verb + 1, forms[new])]
    if words.THIRD_PERSON not in (old, new):
        return []
    if not _stem(token) or (old == words.THIRD_PERSON) != token.endswith("s"):
        raise doubt
    third = "goes" if token == "go" else _plural(token)
    return [text.patch(verb, verb + 1, third if new == words.THIRD_PERSON else _singular(token))]
