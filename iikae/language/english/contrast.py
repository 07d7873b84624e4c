"""Names the way in which two meanings differ. That they differ is already settled by their keys."""

from collections.abc import Callable, Sequence
from itertools import pairwise

from iikae.language.base import Difference
from iikae.language.differences import differ, unshared
from iikae.language.english.vocabulary import VERBATIM, Token, token

_ACTS = {"<question>": "a question", "<request>": "a request", "<please>": "a request"}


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
    text = str(form)
    return (text.removeprefix(VERBATIM) or text).replace("_", " ")


def _acts(words: Sequence[Token]) -> str:
    return " and ".join(_ACTS[word.form] for word in words if word.form in _ACTS) or "a statement"


def _is_passive(words: Sequence[Token]) -> bool:
    return any(
        "~be" in verb.tags and not participle.tags.isdisjoint(("ED", "PARTICIPLE"))
        for verb, participle in pairwise(words)
    )


def _plurals(ours: Sequence[Token], theirs: Sequence[Token]) -> Difference | None:
    if sorted(word.lemma for word in ours if "S" in word.tags) == sorted(w.lemma for w in theirs if "S" in w.tags):
        return None
    return unshared("number", *([_shown(word.form) for word in side if "WORD" in word.tags] for side in (ours, theirs)))


def _frame(words: Sequence[Token]) -> list[str]:
    """The sentence with gaps for what can fill a role."""
    return [word.form if "FUNCTION" in word.tags and "PREPOSITION" not in word.tags else "" for word in words]
