"""When a particle may be dropped or exchanged, and a phrase moved, and still leave no doubt about who does what."""

from itertools import pairwise

from iikae.language.japanese.clauses import Clause, Part, Phrase, clauses_of, phrases_of
from iikae.language.japanese.symbols import STEM, STOP
from iikae.language.wordlists import WordLists

_CASES = ("が", "を", "に", "で", "と", "から", "まで", "より")
_CONJUNCTIVE = frozenset(
    (STOP, STEM, "て", "ば", "たら", "なら", "と", "けど", "ので", "し", "の", "は", "も", "が", "を")
)
# After these, the object may take が and the one who acts is not the topic.
_OBJECT_FORMS = frozenset(("たい", "可能", "られる", "てある"))
_POINTING = ("此の ", "其の ", "あの ")
_CONDITIONS = frozenset(("ば", "たら", "なら", "と", "も"))


class Roles:
    def __init__(self, lists: WordLists) -> None:
        classes: dict[str, frozenset[str]] = {}
        for name, *words in lists.rows("classes"):
            classes[name] = classes.get(name, frozenset()).union(words)
        self._classes = classes
        self._person_endings = tuple(classes["person-ending"])
        self._things = classes["thing"] | classes["acted-on"]
        self._thing_endings = tuple(classes["thing-ending"])

    def clauses(self, symbols: list[str]) -> list[Clause]:
        return clauses_of(phrases_of(symbols), self._stands_alone)

    def _stands_alone(self, phrase: Phrase, following: Phrase) -> bool:
        """Some adverbs describe the whole clause, and と after a person means "with" unless another person follows."""
        if phrase.tail != ["と"]:
            return not phrase.tail and phrase.name in self._classes["movable-adverb"]
        is_companion = phrase.classes[-1] in "nxh" and self._is_animate(phrase)
        is_place = following.classes == "p" or not self._is_animate(following)
        return is_companion and (following.classes == "v" or (is_place and following.tail in (["に"], ["で"], ["を"])))

    def may_change(self, changes: list[tuple[Part, Part]], ours: Clause, theirs: Clause) -> bool:
        """Two changes in one clause could be a swap, unless they only restore dropped particles in the usual order."""
        subjects_and_objects = [
            pair for pair in changes if len(pair[0].role + pair[1].role) <= 2 and not _is_time(pair[0])
        ]
        if len(subjects_and_objects) > 1:
            roles = [our.role + their.role for our, their in subjects_and_objects]
            in_order = [part.name for part in ours.arguments] == [part.name for part in theirs.arguments]
            if roles not in (["は", "が"], ["は", "を"]) or not in_order:
                return False
        return all(
            self._may_change(our, their.role, ours) and self._may_change(their, our.role, theirs)
            for our, their in changes
        )

    def _may_change(self, part: Part, new: str, clause: Clause) -> bool:
        phrase, predicate = part.phrase, clause.predicate.phrase
        roles = {part.role, new}
        if "q" in phrase.classes or phrase.classes[-1] in "dmciy" or phrase.words[-1] in self._classes["quantifier"]:
            return roles == {"", "を"} and "q" in phrase.classes  # 全部は and 千円は set a bound.
        if new.endswith("は") and part.name.startswith(("何", "誰", "どの", "どれ", "どんな", "どこ", "どちら")):
            return False  # What is asked for is never the topic.
        if any(roles == {case, case + "は"} for case in ("に", "で", "から")):
            return True
        if _is_time(part):
            return roles == {"", "は"}
        if part is clause.arguments[-1] and predicate.name in self._classes["declining"] and "の" not in roles:
            return False  # コーヒーはいい turns down what コーヒーがいい asks for.
        if not part.role and phrase.paused and self._may_begin_a_list(part, clause):
            return False
        if not part.role and self._may_be_called(part, predicate):
            return False
        others = {other.role for other in clause.arguments if other is not part}
        is_thing = not self._is_animate(phrase)
        is_last_clause = STOP in predicate.tail
        object_form = is_thing and not _OBJECT_FORMS.isdisjoint(predicate.tail)
        if roles == {"", "は"}:
            return True
        if roles == {"の", "が"}:
            return not is_last_clause and predicate.tail[-1:] != [STEM] and "する" not in predicate.tail
        if roles == {"の", ""} and predicate.classes in ("a", "j"):
            return is_thing and not is_last_clause
        if roles in ({"の", "を"}, {"の", ""}):
            # 部屋の予約 names what is booked, but 連休の予約 when and 団体の予約 for whom.
            is_object = "する" in predicate.tail and self._is_known_thing(phrase)
            return is_thing and "を" not in others and (is_object or (object_form and not is_last_clause))
        if roles == {"が", "を"}:
            return object_form and not others & {"が", "を"} and "られる" not in predicate.tail
        if roles in ({"", "を"}, {"は", "を"}):
            if "を" in others or "せる" in predicate.tail:
                return False
            known = object_form or "依頼" in predicate.tail or predicate.name in self._classes["takes-things"]
            if "" in roles and _summons(predicate):
                return not phrase.paused
            return "が" in others or (is_thing if "" in roles else known and self._is_known_thing(phrase))
        if roles in ({"", "が"}, {"は", "が"}):
            if "が" in others or ("は" in roles and not is_last_clause and not is_thing):
                return False  # は reaches past its clause, to the end of the sentence.
            return "を" in others or object_form or self._can_only_be_subject(phrase, predicate)
        return False

    def _can_only_be_subject(self, phrase: Phrase, predicate: Phrase) -> bool:
        if predicate.name in self._classes["two-place"]:
            return not self._is_animate(phrase)
        if "せる" in predicate.tail or "依頼" in predicate.tail:
            return False
        is_verb = predicate.classes[-1] == "v" or "する" in predicate.tail
        return not is_verb or "れる" in predicate.tail or predicate.name in self._classes["intransitive"]

    def _may_be_called(self, part: Part, predicate: Phrase) -> bool:
        """In 部長、明日休みます the manager is spoken to, and it is the speaker who rests."""
        phrase = part.phrase
        if phrase.name in self._classes["never-called"] or part.name.startswith(_POINTING):
            return False
        if not phrase.paused and (predicate.classes == "r" or _summons(predicate)):  # 先生どこ？, 医者呼んで
            return False
        if self._is_animate(phrase) and phrase.classes[-1] not in "pl":
            # An ending such as カー only hints at a person, and a pause must bear it out.
            return phrase.paused or phrase.name in self._classes["animate"] or not phrase.name.endswith("ー")
        is_about_a_thing = (
            predicate.name in self._classes["said-of-things"] or predicate.name in self._classes["takes-things"]
        )
        is_thing = phrase.classes[-1] == "s" or phrase.words[-1] in self._classes["thing"]
        return phrase.paused and not (is_about_a_thing or is_thing)

    def _may_begin_a_list(self, part: Part, clause: Clause) -> bool:
        """妻、子供がいます is not 妻は子供がいます."""
        parts = [*clause.arguments, clause.predicate]
        following = next(after for before, after in pairwise(parts) if before is part)
        alike = "nshl" if part.name.startswith(_POINTING) else "nshlp"
        if part.phrase.name in self._classes["never-called"] and not self._is_animate(following.phrase):
            return False
        return part.phrase.classes[0] != "r" and following.phrase.classes[0] in alike and "する" not in following.role

    def _is_animate(self, phrase: Phrase) -> bool:
        word = phrase.words[-1]
        if word in self._classes["thing"]:
            return False
        return phrase.classes[-1] in "phlr" or word in self._classes["animate"] or word.endswith(self._person_endings)

    def _is_known_thing(self, phrase: Phrase) -> bool:
        """A noun that no list names may be able to act: ワニは食べません."""
        word = phrase.words[-1]
        return word in self._things or (word.endswith(self._thing_endings) and not self._is_animate(phrase))

    def may_reorder(self, ours: list[Clause], theirs: list[Clause], place: int) -> bool:
        our, their = ours[place], theirs[place]
        if place and _is_attributive(ours[place - 1]) and our.arguments[0].name != their.arguments[0].name:
            return False  # The clause before describes the first phrase of this one.
        if _is_attributive(our) and place + 1 < len(ours):
            following = [*ours[place + 1].arguments, ours[place + 1].predicate][0]
            if following.name not in self._classes["formal-noun"]:
                return False  # The first phrases may belong to a later predicate.
        return _has_distinct_roles(our) and _has_distinct_roles(their)

    def may_ask_another(self, clause: Clause) -> bool:
        """彼に教えてほしい and 彼は来てくれますか are about what he does, so neither is a request to the hearer."""
        if clause.predicate.phrase.name in ("欲しい", "嬉しい"):
            return any(part.role == "は" and self._is_another(part.phrase) for part in clause.arguments)
        if "依頼" not in clause.predicate.phrase.tail and clause.predicate.phrase.name != "お願い":
            return False
        name = clause.predicate.phrase.name
        if name in self._classes["involuntary"] or name in self._classes["intransitive"] - self._classes["voluntary"]:
            return True
        for part in clause.arguments:
            is_object = part.role == "で" or (part.role == "を" and clause.predicate.phrase.name != "呉れる")
            is_object = is_object or (not part.role and _summons(clause.predicate.phrase))
            if part.role == "が" or (self._is_another(part.phrase) and not is_object):
                return True
        return False

    def may_inquire(self, clauses: list[Clause]) -> bool:
        """Whether もらえますか may ask what is possible, as it does with a condition, a topic or a question word."""
        last = clauses[-1]
        if any(not _CONDITIONS.isdisjoint(clause.predicate.phrase.tail) for clause in clauses[:-1]):
            return True
        parts = [part for clause in clauses for part in clause.arguments]
        if any(not self._classes["inquiring"].isdisjoint(part.name.split() + part.phrase.words) for part in parts):
            return True
        if last.predicate.phrase.name == "呉れる":
            after_a_step = any(clause.predicate.phrase.tail[-1:] in (["て"], ["ないで"]) for clause in clauses[:-1])
            return after_a_step or any(part.role not in ("", "を") for part in last.arguments)
        if any(part.role == "で" and part.phrase.words[-1] not in self._classes["manner"] for part in last.arguments):
            return True
        is_prohibition = "ない" in last.predicate.phrase.tail
        return any(part.role.endswith(("は", "も")) and not is_prohibition for part in last.arguments)

    def may_recount(self, clauses: list[Clause]) -> bool:
        """Whether a last て may tell what happened, as it does after a cause or with a time: 昨日救急車を呼んで."""
        for before, clause in zip([None, *clauses], clauses, strict=False):
            if "依頼" in clause.predicate.phrase.tail:
                follows = before is not None and _may_be_a_cause(before.predicate.phrase)
                framed = any(
                    part.role not in ("", "を", "に") or part.phrase.classes[0] in "tq" for part in clause.arguments
                )
                if follows or framed or "ずっと" in clause.predicate.name:
                    return True
        return False

    def _is_another(self, phrase: Phrase) -> bool:
        return self._is_animate(phrase) and phrase.words[0] != "私" and phrase.classes[-1] != "p"


def _summons(predicate: Phrase) -> bool:
    """In 医者呼んでください the doctor can only be the object."""
    return predicate.name == "呼ぶ" and predicate.tail[:1] == ["依頼"]


def _may_be_a_cause(predicate: Phrase) -> bool:
    """について and に関して only name the subject."""
    return predicate.tail[-1:] in (["て"], ["で"], ["ので"]) and predicate.name not in ("つく", "関する")


def _is_time(part: Part) -> bool:
    return part.phrase.classes == "t"


def _is_attributive(clause: Clause) -> bool:
    tail = clause.predicate.phrase.tail
    return (
        not tail
        or tail[-1] not in _CONJUNCTIVE
        or (tail[-1] == "の" and clause.predicate.phrase.classes[-1] not in "va")
    )


def _has_distinct_roles(clause: Clause) -> bool:
    """Whether each phrase's particle says all about its role, so that its place says nothing."""
    roles = []
    for part in clause.arguments:
        tail, classes = part.phrase.tail, part.phrase.classes
        if tail:
            roles.append(
                next((symbol for symbol in reversed(tail) if symbol in _CASES), "の" if "の" in tail else "topic")
            )
        else:
            roles.append("count" if "q" in classes else "adverb" if classes[-1] in "td" else "bare")
    present = set(roles)
    nouns = present & {"topic", "が", "を"}
    return not (
        len(present) < len(roles)
        or present & {"の", "bare"}
        or ("count" in present and len(nouns) > 1)  # It may count either.
        or (present & {"count", "adverb"} and present & {"から", "まで", "より"})  # 明日 9時から is one phrase.
        or ("で" in present and "topic" in present and len(nouns) > 1)  # Aは学生で Bが先生 is two clauses.
    )
