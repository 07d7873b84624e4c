"""Words that belong together or stand for each other: compounds, phrasal verbs, protected terms and synonyms."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Generic, TypeVar

from iikae.language.base import Lexicon
from iikae.language.english.numerals import join_numerals
from iikae.language.english.tokens import Line, tokenize
from iikae.language.english.vocabulary import LISTS, VERBATIM, Token, is_common_word, token

Value = TypeVar("Value")
Words = tuple[str, ...]


class PhraseTable(Generic[Value]):
    def __init__(self, phrases: dict[Words, Value]) -> None:
        self.phrases = phrases
        self.longest = {words[0]: len(words) for words in sorted(phrases, key=len)}

    def at(self, words: Sequence[str], start: int) -> Iterator[tuple[int, Value]]:
        """The end and value of each phrase that starts here, the longest first."""
        for end in range(min(start + self.longest.get(words[start], 0), len(words) - 1), start, -1):
            if (value := self.phrases.get(tuple(words[start:end]))) is not None:
                yield end, value


def _replace_all(line: Line, found: Sequence[tuple[int, int, Sequence[Token]]]) -> None:
    """Of two that overlap, the earlier wins."""
    shrunk = done = 0
    for start, end, tokens in found:
        if start >= done:
            line.replace(start - shrunk, end - shrunk, tokens)
            shrunk, done = shrunk + end - start - len(tokens), end


_COMPOUNDS = PhraseTable(
    {
        (*words[:-1], words[-1] + ending): True
        for words in map(str.split, LISTS.words("compounds"))
        for ending in ("", "s")
    }
)
_PARTICLES = {verb: frozenset(particles.split()) for verb, particles in LISTS.rows("phrasal-verbs")}
_PREDICATES = frozenset(
    {"STATE", "TODAY", "ED", "PAST", "PARTICIPLE", "VERB", "~start", "~begin", "~open", "~close", "~leave", "~arrive"}
)
_ANY_PARTICLE = frozenset().union(*_PARTICLES.values())


def join_compounds(line: Line) -> None:
    words = [word.lower for word in line.tokens]
    if not _COMPOUNDS.longest.keys().isdisjoint(words):
        found = [
            (start, end, [token("_".join(words[start:end]))])
            for start, word in enumerate(words)
            if word in _COMPOUNDS.longest
            for end, _ in _COMPOUNDS.at(words, start)
        ]
        _replace_all(line, found)


def join_phrasal_verbs(line: Line) -> None:
    """For the similarity measures only: meanings keep the words apart, so that a particle can move."""
    tokens = line.tokens
    found = [
        (place - 1, place + 1, [token(f"{VERBATIM}{tokens[place - 1].lemma}_{word.form}")])
        for place, word in enumerate(tokens)
        if word.form in _ANY_PARTICLE
        and word.form in _PARTICLES.get(tokens[place - 1].lemma, ())
        and tokens[place - 2].tags.isdisjoint(("ARTICLE", "POSSESSIVE"))
    ]
    _replace_all(line, found)


class ProtectedTerms:
    def __init__(self, terms: Iterable[str]) -> None:
        spellings: dict[Words, dict[Words, Token]] = {}
        for term in terms:
            if written := tuple(word.written for word in tokenize(term).tokens[1:-1]):
                protected = token(VERBATIM + "_".join(term.split()))
                spellings.setdefault(tuple(map(str.lower, written)), {})[written] = protected
        self._table = PhraseTable(spellings)

    def join(self, line: Line) -> None:
        if not self._table.phrases:
            return
        written = [word.written for word in line.tokens]
        words = list(map(str.lower, written))
        found = []
        for start in range(1, len(words)):
            for end, spellings in self._table.at(words, start):
                protected = spellings.get(tuple(written[start:end]))
                first = next(iter(spellings))
                # Protecting "IT" or "Apple" must leave "it" and "apple" alone.
                if not protected and (len(first) > 1 or first[0].islower() or not is_common_word(words[start])):
                    protected = spellings[first]
                if protected:
                    found.append((start, end, [protected]))
        _replace_all(line, found)


class Synonyms:
    """Puts the first word of a group for the others, and keeps their inflection: "cabs" becomes "taxi+s"."""

    def __init__(self, lexicon: Lexicon) -> None:
        own = _merged([[words for member in group for words in _readings(member)] for group in lexicon.synonyms])
        table = {words: ("user", head) for words, head in own.items()}
        protected = {words for term in lexicon.protected for words in _readings(term)}
        for use, *members in LISTS.rows("synonyms"):
            group = [words for words in map(_listed_forms, members) if words not in protected]
            head = next((own[words] for words in group if words in own), group[0] if group else ())
            table |= {words: (use, head) for words in group if words not in table}
        self._table = PhraseTable(table)

    def apply(self, line: Line) -> None:
        tokens, starts = line.tokens, self._table.longest
        found = [
            match
            for start, word in enumerate(tokens)
            if (word.lemma in starts or word.form in starts) and (match := self._match(tokens, start))
        ]
        _replace_all(line, found)

    def _match(self, tokens: Sequence[Token], start: int) -> tuple[int, int, list[Token]] | None:
        first = tokens[start]
        longest = max(self._table.longest.get(first.form, 0), self._table.longest.get(first.lemma, 0))
        for end in range(min(start + longest, len(tokens) - 1), start, -1):
            words, last = tuple(word.form for word in tokens[start:end]), tokens[end - 1]
            readings = [(words, "")]
            if last.inflection:
                readings.append(((*words[:-1], last.lemma), last.inflection))
            if first.inflection:
                readings.append(((first.lemma, *words[1:]), first.inflection))
            for reading, inflection in readings:
                use, head = self._table.phrases.get(reading, ("", ()))
                if head and _fits(use, inflection, tokens[start - 1], tokens[end]):
                    if use == "user":
                        head = ("_".join(head),)
                    return start, end, [*map(token, head[:-1]), token(f"{head[-1]}+{inflection}".removesuffix("+"))]
        return None


def _fits(use: str, inflection: str, before: Token, after: Token) -> bool:
    """Whether the words around a synonym show it to have the sense that its group shares."""
    if use == "verb":
        return before.tags.isdisjoint(("DETERMINER", "ARTICLE")) and not after.tags.isdisjoint(
            ("DETERMINER", "COUNT", "it", "them")
        )
    if use == "noun":
        return inflection in ("", "s") and not before.tags.isdisjoint(("DETERMINER", "COUNT")) and _ends_noun(after)
    return use == "user" or inflection in ("", "s" if use == "any" else "")


def _ends_noun(after: Token) -> bool:
    return after.tags.isdisjoint(("WORD", "of")) or not after.tags.isdisjoint(_PREDICATES)


def _readings(phrase: str) -> Iterator[Words]:
    """Its forms at the start of a sentence and further on, where capitals count."""
    for before in ("", "( "):
        line = tokenize(before + phrase)
        join_compounds(line)
        join_numerals(line)
        if forms := tuple(word.form for word in line.tokens[1 + bool(before) : -1]):
            yield forms


def _listed_forms(phrase: str) -> Words:
    """Our own lists are already in normal form, which saves time at every start."""
    words = tuple(phrase.split())
    return ("_".join(words),) if words in _COMPOUNDS.phrases else words


def _merged(groups: Iterable[Sequence[Words]]) -> dict[Words, Words]:
    """Each member with the head of its group. Groups that share a member become one."""
    parents: dict[Words, Words] = {}

    def head(words: Words) -> Words:
        while parents.setdefault(words, words) != words:
            parents[words] = parents[parents[words]]
            words = parents[words]
        return words

    for group in groups:
        for words in group:
            parents[head(words)] = head(group[0])
    return {words: head(words) for words in list(parents)}
