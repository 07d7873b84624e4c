"""Which of a sentence's stored translations to use."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from iikae.entries import Entry
from iikae.errors import IikaeError
from iikae.language import load_language
from iikae.language.codes import covers

_FINAL_MARKS = re.compile(r"[\s.!。．！]+$")
_ENDINGS = tuple(".!?。．！？")


class Rival(NamedTuple):
    """A stored translation, as the latest import or edit that gave it left it."""

    text: str
    language: str | None
    context: str
    rank: int
    repeats: int


class Preference(NamedTuple):
    text: str | None  # None where there is no translation, or where rivals leave no choice.
    why: str
    rivals: list[Rival]  # Every distinct translation, the preferred one first.

    def to_json(self) -> dict[str, Any]:
        """Without ranks, which would tell one customer how often the others write."""
        rivals = [{key: value for key, value in each._asdict().items() if key != "rank"} for each in self.rivals]
        return {"text": self.text, "why": self.why, "rivals": rivals}


def prefer(entries: Iterable[Entry], target: str | None, context: str = "") -> Preference:
    """Of the entries of texts that say the same. A `target` of None is for translations in an unnamed language.

    Entries with the context come first, then those with none, then the others. Among them the latest import or edit
    wins, and within it the most frequent translation. What is still tied must say the same, or none is preferred.
    """
    entries = list(entries)
    offers = _offers(entries, target)
    if len(offers) < 2:
        return Preference(offers[0].text, "the only translation", offers) if offers else Preference(None, "none", [])
    offers.sort(key=lambda offer: (offer.context != context, offer.context != "", -offer.rank, -offer.repeats, offer))
    best = offers[0]
    contexts = [best.context] if best.context in (context, "") else dict.fromkeys(each.context for each in offers)
    is_sentence = any(entry.text.endswith(_ENDINGS) for entry in entries)
    # One context's translation does not outrank another's, however late it came.
    groups = [[offer for offer in offers if offer.context == each] for each in contexts]
    leaders = [leader for group in groups for leader in _leaders(group, is_sentence)]
    rivals = _distinct(offers)
    if len(leaders) > 1 and not _say_the_same(frozenset(leader.text for leader in leaders), best.language):
        why = "its translations are for different contexts" if len(contexts) > 1 else "its translations tie"
        return Preference(None, why, rivals)
    chosen = min(leaders, key=lambda leader: (len(leader.text), leader.text))
    others = [rival for rival in rivals if rival.text != chosen.text]
    return Preference(chosen.text, _why(chosen, others, len(leaders) > 1), [chosen, *others])


def _offers(entries: Iterable[Entry], target: str | None) -> list[Rival]:
    """In that very language or, failing that, in a variety of it."""
    exact: dict[tuple[str, str | None, str, int], int] = {}
    related: dict[tuple[str, str | None, str, int], int] = {}
    for entry in entries:
        for text, language in entry.translations:
            if (language == target or (language and target and covers(language, target))) and text.strip():
                rank = max(entry.rank, dict(entry.preferred).get(text, 0)) if entry.preferred else entry.rank
                own, key = exact if language == target else related, (text, language, entry.context, rank)
                own[key] = own.get(key, 0) + entry.repeats
    return [Rival(*key, repeats) for key, repeats in (exact or related).items()]


def _leaders(offers: Sequence[Rival], is_sentence: bool) -> list[Rival]:
    """The most frequent of the first one's rank. Spellings of one translation count together, as the best formed."""

    def flaws(offer: Rival) -> tuple[bool, bool]:
        return is_sentence and offer.text[0].islower(), offer.text.endswith(_ENDINGS) != is_sentence

    spellings: dict[str, list[Rival]] = {}
    for offer in offers:
        if offer.rank == offers[0].rank:
            spellings.setdefault(_FINAL_MARKS.sub("", offer.text.strip()).casefold(), []).append(offer)
    counts = [(sum(offer.repeats for offer in own), min(own, key=flaws)) for own in spellings.values()]
    most = max(count for count, _ in counts)
    return [offer for count, offer in counts if count == most]


def _distinct(offers: Sequence[Rival]) -> list[Rival]:
    first: dict[str, Rival] = {}
    for offer in offers:
        first.setdefault(offer.text, offer)
    return list(first.values())


@lru_cache(maxsize=4096)
def _say_the_same(texts: frozenset[str], code: str | None) -> bool:
    if len(texts) == 1 or code is None:
        return len(texts) == 1
    try:
        language = load_language(code)
        shortest, *others = sorted(texts, key=lambda text: (len(text), text))
        meaning = language.analyze(shortest).meaning
        return not any(language.difference(language.analyze(other).meaning, meaning) for other in others)
    except IikaeError:
        return False


def _why(chosen: Rival, others: Sequence[Rival], tied: bool) -> str:
    if not others:
        return "the only translation"
    if tied:
        return "the plainest of those that tie, which say the same"
    alike = [other for other in others if other.context == chosen.context]
    if not alike:
        return "it is the one for this context" if chosen.context else "the others are for particular contexts"
    if all(other.rank < chosen.rank for other in alike):
        return "it came from a later import or edit"
    return "the most frequent in its import"
