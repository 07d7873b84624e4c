"""Tokens to a Meaning. The detail is the sentence's plainest form; the key is that with its order taken out."""

from collections.abc import Iterable, Iterator
from itertools import chain

from iikae.language.base import Meaning
from iikae.language.japanese.rewriting import GRAMMAR, Rewriter, Rule, parse_rules
from iikae.language.japanese.symbols import PAUSE, STEM, STOP
from iikae.language.japanese.tokens import Token, Tokenizer
from iikae.language.wordlists import WordLists

# What a sentence may sometimes do without. `comparison` decides when.
SOFT = frozenset(("は", "が", "を", "の", PAUSE))
_NOUNS = "nsphx"


class Interpreter:
    def __init__(self, lists: WordLists, tokenizer: Tokenizer, synonyms: tuple[tuple[str, ...], ...]) -> None:
        rules = list(parse_rules(chain(lists.rows("grammar"), lists.rows("phrases"))))
        self._rewriter = Rewriter(rules)
        if synonyms:
            self._rewriter = Rewriter(chain(self._synonym_rules(synonyms, tokenizer), rules))

    def meaning(self, tokens: list[Token]) -> Meaning:
        symbols = _symbols(tokens)
        symbols += (STEM, STOP) if tokens and tokens[-1].ending == STEM else (STOP,)
        plain, hints = self._rewriter.rewrite(symbols)
        concepts = sorted([symbol[2:] for symbol in plain if symbol < GRAMMAR])
        grammar = sorted([symbol for symbol in plain if symbol > GRAMMAR and symbol not in SOFT])
        topic = " ".join(concepts)
        return Meaning(topic, f"{topic} | {' '.join(grammar)}", " ".join(plain + hints))

    def _synonym_rules(self, groups: Iterable[Iterable[str]], tokenizer: Tokenizer) -> Iterator[Rule]:
        """Groups that share a word are one group."""
        merged: dict[tuple[str, ...], list[tuple[str, ...]]] = {}
        for group in groups:
            members = [tuple(self._rewriter.rewrite(_symbols(tokenizer.tokens(word)))[0]) for word in group]
            members = [other for member in members if member for other in merged.get(member, [member])]
            distinct = list(dict.fromkeys(members))
            merged.update((member, distinct) for member in distinct)
        results = {member: min(members, key=len) for member, members in merged.items()}
        for member, result in results.items():
            if member != result:
                # By the time a longer member has been read, its words have given way to their own synonyms.
                words = member if len(member) == 1 else [results.get((symbol,), (symbol,))[0] for symbol in member]
                yield Rule(tuple(map(_in_any_class, reversed(words))), 0, len(member), result[::-1])


def _in_any_class(symbol: str) -> frozenset[str]:
    """Sudachi may tag a noun in one way when it stands alone and in another in a sentence."""
    return frozenset(f"{letter}:{symbol[2:]}" for letter in _NOUNS) if symbol[0] in _NOUNS else frozenset((symbol,))


def _symbols(tokens: list[Token]) -> list[str]:
    symbols: list[str] = []
    pending = ""
    for _, _, _, own, ending, shows in tokens:
        if pending in shows:
            symbols.append(pending)
        symbols += own
        pending = ending
    return symbols
