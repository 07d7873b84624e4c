"""Whether two meanings are the same, and if not, why.

Equal keys mean the same words and grammar. What is left to decide is whether each is in the same place.
"""

from collections import Counter

from iikae.language.differences import KINDS, differ, unshared
from iikae.language.japanese.clauses import Clause, Part
from iikae.language.japanese.roles import Roles
from iikae.language.japanese.symbols import PAUSE, STOP
from iikae.language.line import HINT
from iikae.language.sentence import Difference, Meaning
from iikae.language.wordlists import WordLists

_ACTS = frozenset(("疑問", "依頼", "のか", "選択", "たい", "v:お願い", "a:欲しい", "a:嬉しい"))
_TO_THE_HEARER = frozenset(("疑問", "依頼", "v:お願い", "確認", "ね", "i:有り難う"))


class Comparer:
    def __init__(self, lists: WordLists) -> None:
        self._roles = Roles(lists)
        self._glosses = {symbol: (kind, gloss) for symbol, kind, gloss in lists.rows("glosses")}

    def difference(self, original: Meaning, candidate: Meaning) -> Difference | None:
        (ours, our_hints), (theirs, their_hints) = _read(original), _read(candidate)
        if original.topic != candidate.topic:
            return _content_difference(ours, theirs)
        if original.key != candidate.key:
            return self._grammar_difference(ours, theirs)
        is_rearranged = ours != theirs and _without_classes(ours) != _without_classes(theirs)
        if is_rearranged and (found := self._misplacement(self._roles.clauses(ours), self._roles.clauses(theirs))):
            return found
        if our_hints == their_hints:
            return None
        our_clauses, their_clauses = self._roles.clauses(ours), self._roles.clauses(theirs)
        ours_only, theirs_only = _surplus(our_hints, their_hints), _surplus(their_hints, our_hints)
        for one, other in ((ours_only, theirs_only), (theirs_only, ours_only)):
            if "~humble" in one and "~honorific" in other:
                return differ("role", *(["a humble form", "an honorific one"][:: 1 if one is ours_only else -1]))
        unshared_hints = ours_only + theirs_only
        if "~indirect" in unshared_hints and any(map(self._roles.may_ask_another, our_clauses + their_clauses)):
            return Difference("role", "the two may ask different people to act")
        if "~asks" in unshared_hints and any(map(self._roles.may_inquire, (our_clauses, their_clauses))):
            return Difference("act", "one may ask what is possible where the other requests it")
        if "~bare" in unshared_hints and self._roles.may_recount(our_clauses):
            return Difference("act", "one may be an unfinished account where the other is a request")
        if _hides_who_acts(unshared_hints, our_clauses):
            return Difference("role", "only one shows, by a humble or an honorific form, who acts")
        if "~if-possible" in ours_only and not _is_preference(our_clauses):
            return differ("modality", "“if possible”", "")
        if "~apology" in unshared_hints and _ACTS.isdisjoint(ours):
            return Difference("content", "one apologises or agrees where the other does not")
        if "~yours" in unshared_hints and (_TO_THE_HEARER.isdisjoint(ours) or "可能" in ours or "r:どこ" in ours):
            return Difference("role", "only one says, with お or ご, that the thing is the hearer's")
        return None

    def _grammar_difference(self, ours: list[str], theirs: list[str]) -> Difference:
        """Names the most serious kind of grammar that only one side has."""
        our_grammar, their_grammar = ([s for s in side if s[1:2] != ":" and s != PAUSE] for side in (ours, theirs))
        sides = [
            [self._glosses.get(symbol, ("construction", f"“{symbol}”")) for symbol in surplus]
            for surplus in (_surplus(our_grammar, their_grammar), _surplus(their_grammar, our_grammar))
        ]
        kind = min((kind for side in sides for kind, _ in side), key=list(KINDS).index, default="construction")
        return differ(kind, *(" and ".join(gloss for own, gloss in side if own == kind) for side in sides))

    def _misplacement(self, ours: list[Clause], theirs: list[Clause]) -> Difference | None:
        if len(ours) != len(theirs):
            return differ("role")
        for place, (our, their) in enumerate(zip(ours, theirs, strict=True)):
            if our.predicate.name != their.predicate.name:
                return _named_difference(our.predicate, their.predicate)
            if our.predicate.phrase.tail != their.predicate.phrase.tail:
                found = self._grammar_difference(our.predicate.phrase.tail, their.predicate.phrase.tail)
                return found._replace(message=f"{found.message} (at “{our.predicate.phrase.name}”)")
            arguments = their.arguments
            if [part.name for part in our.arguments] != [part.name for part in arguments]:
                by_name = {part.name: part for part in arguments}
                if len(by_name) != len(arguments) or sorted(by_name) != sorted(part.name for part in our.arguments):
                    return _regrouping(our.arguments, arguments)
                arguments = [by_name[part.name] for part in our.arguments]
            changes = [pair for pair in zip(our.arguments, arguments, strict=True) if pair[0].role != pair[1].role]
            if changes and not self._roles.may_change(changes, our, their):
                return differ("role", *(", ".join(_shown(pair[side]) for pair in changes) for side in (0, 1)))
            if arguments is not their.arguments and not self._roles.may_reorder(ours, theirs, place):
                return differ("order")
        return None


def _is_preference(clauses: list[Clause]) -> bool:
    """Before one of these, できれば is only polite."""
    last = clauses[-1].predicate.phrase
    if any(STOP in clause.predicate.phrase.tail and clause.predicate.phrase.classes != "i" for clause in clauses[:-1]):
        return False
    return last.name in ("お願い", "欲しい", "嬉しい") or last.tail[-2:] in (["たい", STOP], ["選択", STOP])


def _hides_who_acts(hints: list[str], clauses: list[Clause]) -> bool:
    """With no subject, a question is about the hearer and a statement about the speaker, unless keigo says not."""
    last = clauses[-1]
    if any(part.role in ("は", "が") for part in last.arguments) or last.predicate.phrase.name == "お願い":
        return False
    tail = last.predicate.phrase.tail
    if "疑問" in tail:
        return "~humble" in hints and "許可" not in tail
    return "~honorific" in hints and {"依頼", "可能", "確認", "ね"}.isdisjoint(tail)


def _read(meaning: Meaning) -> tuple[list[str], list[str]]:
    """The symbols, and the hints that follow them."""
    return meaning.form.split(), [note for note in meaning.notes if note[0] == HINT]


def _surplus(ours: list[str], theirs: list[str]) -> list[str]:
    """Those of which we have more, in order."""
    return list(Counter(ours) - Counter(theirs))


def _without_classes(symbols: list[str]) -> list[str]:
    """Sudachi may tag one word in two ways."""
    return [symbol[1:] if symbol[1:2] == ":" else symbol for symbol in symbols]


def _content_difference(ours: list[str], theirs: list[str]) -> Difference:
    words = [[symbol[2:] for symbol in side if symbol[1:2] == ":"] for side in (ours, theirs)]
    surplus = {*_surplus(words[0], words[1]), *_surplus(words[1], words[0])}
    numeric = {
        symbol[2:]
        for side in (ours, theirs)
        for previous, symbol in zip([STOP, *side], side, strict=False)
        if symbol[0] in "qu" or previous[0] in "qu"
    }
    kind = "polarity" if surplus == {"はい", "いいえ"} else "number" if surplus <= numeric else "content"
    return unshared(kind, *words) or differ(kind)


def _regrouping(ours: list[Part], theirs: list[Part]) -> Difference:
    our_names, their_names = ([_shown(part) for part in side] for side in (ours, theirs))
    if sorted(our_names) == sorted(their_names):
        return differ("order")
    kind = "number" if any("q" in part.phrase.classes for part in ours + theirs) else "role"
    return differ(
        kind,
        ", ".join(name for name in our_names if name not in their_names),
        ", ".join(name for name in their_names if name not in our_names),
    )


def _named_difference(ours: Part, theirs: Part) -> Difference:
    kind = "number" if "q" in ours.phrase.classes + theirs.phrase.classes else "role"
    return differ(kind, f"“{ours.name.replace(' ', '')}”", f"“{theirs.name.replace(' ', '')}”")


def _shown(part: Part) -> str:
    return f"“{part.name.replace(' ', '')}{part.role}”"
