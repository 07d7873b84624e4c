"""What a text says: its words in order, once every difference that is known to be harmless is evened out.

Whatever no rule knows stays in the key as it was written, so it matches only itself.
"""

import re
from collections.abc import Sequence
from itertools import count, pairwise

from iikae.language.base import Meaning
from iikae.language.english.phrases import Synonyms
from iikae.language.english.rewriting import Rules
from iikae.language.english.tokens import EDGE, Line
from iikae.language.english.vocabulary import VERBATIM, Token, token, words_of
from iikae.language.placeholders import PLACEHOLDER, placeholders

_WORDINGS, _ACTS, _COMMAS = Rules("wordings"), Rules("acts"), Rules("commas")
_COMMA, _PLEASE, _QUESTION = map(token, (",", "<please>", "<question>"))
_QUOTED = re.compile(r"""["“`]([^"“”`]+)["”`]|(?<!\w)['‘]([^'‘’]+)['’](?!\w)""")
_QUOTATION_MARKS = frozenset("\"'`")
_MENTIONS = words_of("MENTIONS")
_NOT_SIMPLE = frozenset({"CONJUNCTION", "WH", "FOCUS", "TAKES_CLAUSE", "MARK", "that"})
_BEFORE_VERB = frozenset({"SUBJECT", "AUXILIARY", "not"})


def meaning_of(text: str, tokens: Sequence[Token], synonyms: Synonyms) -> tuple[Meaning, list[Token]]:
    if len(placeholders(text)) > 1:
        tokens = _with_numbered_placeholders(tokens)
    words: list[Token] = []
    start = 0
    for end, word in enumerate(tokens):
        if "EDGE" in word.tags:
            if end > start + 1:
                words += [EDGE, *_canonical(Line([EDGE, *tokens[start + 1 : end + 1]]), synonyms)]
            start = end
    forms = [word.form for word in words[1:]]
    topic = {word.lemma for word in words if "WORD" in word.tags or "PRONOUN" in word.tags}
    # Words that are quoted or spelled out are talked about, and no other wording will do for them.
    if not _MENTIONS.isdisjoint(topic):
        forms.append(_exactly((text[:1].lower() + text[1:]).rstrip(".?! ")))
    elif not _QUOTATION_MARKS.isdisjoint(forms):
        forms += [_exactly(double or single) for double, single in _QUOTED.findall(text)]
    return Meaning(" ".join(sorted(topic)), " ".join(forms), ""), words[1:]


def _with_numbered_placeholders(tokens: Sequence[Token]) -> list[Token]:
    """Their values are filled in from left to right, so "to %s from %s" is not "from %s to %s"."""
    numbers = count(1)
    return [token(f"{word.form}:{next(numbers)}") if PLACEHOLDER.fullmatch(word.form, 1) else word for word in tokens]


def _exactly(text: str) -> str:
    return f'{VERBATIM}"{"_".join(text.replace("’", chr(39)).split())}"'


def _canonical(sentence: Line, synonyms: Synonyms) -> list[Token]:
    tokens = sentence.tokens
    synonyms.apply(sentence)
    _WORDINGS.apply(sentence)
    polite = tokens[-2].form == _PLEASE.form
    if polite:
        del tokens[-2]
    _move_opening_to_end(tokens)
    if polite and tokens[1].form != "please":
        tokens.insert(1, _PLEASE)
    _ACTS.apply(sentence)
    if _find(tokens, ","):
        _COMMAS.apply(sentence)
    words = tokens[1:-1]
    if words and "ACT" in words[0].tags:
        return words[words[0].form == "<statement>" :]
    return [_QUESTION, *words] if tokens[-1].form == "?" else words


def _move_opening_to_end(tokens: list[Token]) -> None:
    """ "Tomorrow I leave" and "If it rains, I stay", where the opening can belong to one verb only."""
    if place := _find(tokens[:6], "<fronted>"):
        opening, rest = tokens[1:place], tokens[place + 1 : -1]
        tokens[1:-1] = [*rest, *opening] if _is_simple(rest) else [*opening, *rest]
    elif "SUBORDINATOR" in tokens[1].tags and tokens[2].tags.isdisjoint(("AUXILIARY", "not", "so", "all")):
        place = _end_of_opening_clause(tokens)
        opening, rest = tokens[1:place], tokens[place + 1 : -1]
        # "I did not go because it rained" may mean that I went.
        in_scope = tokens[1].form not in ("if", "unless") and any("NEGATIVE" in word.tags for word in rest)
        if place and not in_scope and _is_simple(rest):
            tokens[1:-1] = [*rest, *opening]


def _end_of_opening_clause(tokens: list[Token]) -> int:
    """The place of its comma, which is put in if a new subject shows where it belongs. 0 if there is none."""
    if not _find(tokens, ",") and all("TAKES_CLAUSE" not in word.tags for word in tokens):
        subjects = [place for place, word in enumerate(tokens) if place > 3 and "NOMINATIVE" in word.tags]
        if len(subjects) == 1 and tokens[subjects[0] - 1].tags.isdisjoint(("CONJUNCTION", "WH", "that")):
            tokens.insert(subjects[0], _COMMA)
    return _find(tokens, ",")


def _find(tokens: Sequence[Token], form: str) -> int:
    for place, word in enumerate(tokens):
        if word.form == form:
            return place
    return 0


def _is_simple(clause: Sequence[Token]) -> bool:
    """Whether it is sure to be one clause, with nothing in it that words put after it could attach to instead."""
    if len(clause) < 2 or not clause[-1].tags.isdisjoint(("PREPOSITION", "DETERMINER")) or "WH" in clause[0].tags:
        return False
    if any(not _NOT_SIMPLE.isdisjoint(word.tags) for word in clause):
        return False
    has_verb = False
    for place, (before, word) in enumerate(pairwise(clause), 1):
        follows_subject = "SUBJECT" in before.tags and place <= 2
        if "NOMINATIVE" in word.tags and not (place == 1 and "AUXILIARY" in before.tags):
            return False
        if not word.tags.isdisjoint(("FINITE", "ED", "ING")):
            continues = not before.tags.isdisjoint(("AUXILIARY", "not")) or follows_subject
            if not continues and (has_verb or place > 3):
                return False
            has_verb = True
        is_infinitive = before.form == "to" and ("BARE" in word.tags or "AUXILIARY" in word.tags)
        if is_infinitive and "NAME" not in word.tags and "BEFORE_TO" not in clause[place - 2].tags:
            return False
        has_verb = has_verb or not _BEFORE_VERB.isdisjoint(before.tags) or "VERB" in before.tags
    return True
