"""Names the way in which two plain forms differ, and decides whether capitals alone make a difference."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from iikae.language.differences import differ, unshared
from iikae.language.english.vocabulary import Token, has_any, is_common_word, token, words_of
from iikae.language.literals import LITERAL
from iikae.language.sentence import Difference

UNCASED = "~uncased"  # The note on a text with no capitals at all.

_PEOPLES = words_of("PEOPLE")
_GENRES = ("~movie", "~film", "~event", "~song", "~concert", "~game", "music", "food", "type", "class", "related")
_ACTS = {"<question>": "a question", "<request>": "a request", "<please>": "a request", "<unsettled>": "no final mark"}


def case_difference(ours: list[str], theirs: list[str], we_uncased: bool, they_uncased: bool) -> Difference | None:
    """For meanings with one key. "Turkey" is not "turkey", but "san francisco bay" can only be the name."""
    for place, (our, their) in enumerate(zip(ours, theirs, strict=True)):
        if our != their:
            cased, uncased = (theirs, we_uncased) if our.islower() else (ours, they_uncased)
            if not (our.islower() or their.islower()) or not _is_harmless(cased, place, uncased):
                return differ("content", f"“{_shown(our)}”", f"“{_shown(their)}”")
    return None


def _is_harmless(cased: Sequence[str], place: int, other_is_uncased: bool) -> bool:
    word, before = cased[place], token(cased[place - 1])
    if word.startswith(LITERAL) or ("NUMBER" in before.tags and not word.istitle()):
        return False
    if not word.istitle():
        known = not token(word.lower()).tags.isdisjoint(("CLOSED", "CASELESS", "VERB", "no", "oh", "hi", "up", "ad"))
        return other_is_uncased and not (known if len(word) == 2 else is_common_word(word.lower()))
    if len(word) > 2 and (before.form.startswith("<") or word.lower() in _PEOPLES):
        return True
    start, end = place, place + 1
    while "NAME" in token(cased[start - 1]).tags or cased[start - 1] == "'s":
        start -= 1
    while end < len(cased) and "NAME" in token(cased[end]).tags:
        end += 1
    if any(
        name[0] not in (LITERAL, "'") and not is_common_word(name.lower().rpartition("_")[2])
        for name in cased[start:end]
    ):
        return len(word) > 2 or other_is_uncased
    # "At olive garden" lacks the article that common nouns would have, and "the white house" does not.
    is_bare = cased[start - 1] in ("at", "to", "from", "in", "near", "see", "watch", "play", "is")
    if not other_is_uncased:
        return False
    if cased[start - 1] in ("called", "named") or (end - start > 1 and is_bare):
        return True
    if has_any([token(name.lower()) for name in cased[start:end]], "TWO_CASES"):
        return False
    # A lone word may be a person or a firm, unless it names a kind of thing: "Comedy movies".
    names_kind = has_any([token(word.lower())], "HEAD", "HOMELY") or has_any(map(token, cased[end : end + 1]), *_GENRES)
    return end - start > 1 or names_kind


def contrast(original: str, candidate: str) -> Difference:
    ours, theirs = ([token(form) for form in key.split()] for key in (original, candidate))

    def by(kind: str, name: Callable[[Token], str | bool | None]) -> Difference | None:
        return unshared(kind, *([_shown(text) for word in side if (text := name(word))] for side in (ours, theirs)))

    return (
        by("content", lambda word: "WORD" in word.tags and word.tags.isdisjoint(("NEGATIVE", "HEDGE")) and word.lemma)
        or by("number", lambda word: "NUMBER" in word.tags and word.form)
        or by("polarity", lambda word: "NEGATIVE" in word.tags and word.form)
        or (differ("act", _acts(ours), _acts(theirs)) if _acts(ours) != _acts(theirs) else None)
        or (differ("voice") if _is_passive(ours) != _is_passive(theirs) else None)
        or by(
            "modality", lambda word: not word.tags.isdisjoint(("MODAL", "HEDGE")) and word.form != "will" and word.form
        )
        or by("tense", lambda word: not word.tags.isdisjoint(("ED", "ING", "will", "PAST", "PARTICIPLE")) and word.form)
        or _plurals(ours, theirs)
        or by("content", lambda word: "PRONOUN" in word.tags and word.lemma)
        or by("role", lambda word: not word.tags.isdisjoint(("PREPOSITION", "PRONOUN", "and", "or")) and word.form)
        or by("construction", lambda word: word.form)
        or differ("role" if _frame(ours) == _frame(theirs) else "order")
    )


def _shown(form: str | bool) -> str:
    text = re.sub(r"(?<=[^=])_(?=.)", " ", str(form))
    return (text.removeprefix(LITERAL) or text).replace("␣", " ")


def _acts(words: Sequence[Token]) -> str:
    return " and ".join(_ACTS[word.form] for word in words if word.form in _ACTS) or "a statement"


def _is_passive(words: Sequence[Token]) -> bool:
    return any(
        "~be" in verb.tags and not participle.tags.isdisjoint(("ED", "PARTICIPLE"))
        for verb, participle in pairwise(words)
    )


def _plurals(ours: Sequence[Token], theirs: Sequence[Token]) -> Difference | None:
    our, their = (sorted(word.lemma for word in side if "S_FORM" in word.tags) for side in (ours, theirs))
    if our == their:
        return None
    return unshared("number", *([_shown(word.form) for word in side if "WORD" in word.tags] for side in (ours, theirs)))


def _frame(words: Sequence[Token]) -> list[str]:
    """The sentence with gaps for what can fill a role."""
    return [word.form if "FUNCTION" in word.tags and "PREPOSITION" not in word.tags else "" for word in words]
