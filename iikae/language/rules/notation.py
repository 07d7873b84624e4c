"""One line of a rule, such as `START [um ,?] WORD -> -`, to the rows of places that it stands for."""

import re
from collections.abc import Callable, Iterable, Mapping
from itertools import product
from typing import NamedTuple

from iikae.language.line import EXTRA, HINT

# What rules call these, and what the engine does. No symbol holds a space, so none is taken for a class or a set.
START, END, ANY = " START", " END", " ANY"

ClassesOf = Callable[[str], Iterable[str]]

_SET_NAME = re.compile(r"[A-Z][A-Z0-9_]+")
_LINE = re.compile(r"(?P<pattern>.+?) -> (?P<result>.+?)(?: when: (?P<when>.+?))?(?: unless: (?P<unless>.+))?")
_BRACKETS = re.compile(r"(?<!\\)\[(.*?)(?<!\\)\]")
_ANY_BRACKET = re.compile(r"(?<!\\)[][]")
_OR, _AND = re.compile(r"(?<!\\)\|"), re.compile(r"(?<=[^\\|])&(?=[^|])")
_REPEAT = re.compile(r"(?<=[^\\|])[?*+]$")
_COPY = re.compile(r"#(\d+)(?:\.(\w+))?")
_COUNTS = {"": (1,), "?": (1, 0), "+": (4, 3, 2, 1), "*": (4, 3, 2, 1, 0)}
_MOST_PATTERNS = 512


class NotationError(ValueError):
    """The reader adds the file and line."""


class Alphabet(NamedTuple):
    """What a language tells the engine about its symbols."""

    classes_of: ClassesOf  # What else rules may call a symbol: NOUN, or ~go for "went".
    classes: frozenset[str]  # Those of them that are written in capitals.
    changes: Mapping[str, Callable[[str], str]] = {}  # What a copy can be put through, as in `#1.lemma`.


class Place(NamedTuple):
    wanted: tuple[frozenset[str], ...]  # A symbol fits if it answers to a name in each of these,
    refused: frozenset[str]  # and to none in this.


class Copy(NamedTuple):
    place: int  # Among the replaced symbols.
    change: Callable[[str], str] | None


class Pattern(NamedTuple):
    """A line of a rule, with a fixed count for each place that may be left out or repeated."""

    places: tuple[Place, ...]
    before: int  # How many places are only context, at either end.
    after: int
    result: tuple[str | Copy, ...]
    notes: tuple[str, ...]
    when: frozenset[str]
    unless: frozenset[str]


class Notation:
    def __init__(self, alphabet: Alphabet) -> None:
        self._changes = alphabet.changes
        self.sets = {name: frozenset((f" {name}",)) for name in (*alphabet.classes, "START", "END", "ANY")}
        self._places: dict[str, Place] = {}

    def add_to_set(self, name: str, members: list[str]) -> None:
        if not _SET_NAME.fullmatch(name):
            raise NotationError(f"a set's name is written in capitals, unlike {name}")
        self.sets[name] = self.sets.get(name, frozenset()) | self._names(members)

    def patterns(self, text: str) -> list[Pattern]:
        line = _LINE.fullmatch(text)
        if line is None:
            raise NotationError("expected `pattern -> result`, or a line that opens with a keyword and a colon")
        before, inside, after = _three_parts(line["pattern"])
        written = [self._place(word, False) for word in before]
        written += [self._place(word, True) for word in inside] + [self._place(word, False) for word in after]
        words = [word for word in line["result"].split() if word != "-"]
        notes = tuple(word for word in words if word[0] in (EXTRA, HINT) and word[1:])
        parts = [self._result_part(word, len(inside)) for word in words if word not in notes]
        when, unless = (self._names((line[guard] or "").split()) for guard in ("when", "unless"))
        patterns = []
        for counts in product(*(counts for _, counts in written)):
            places = tuple([place for (place, _), count in zip(written, counts, strict=True) for _ in range(count)])
            own = counts[len(before) : len(before) + len(inside)]
            if places and (parts or any(own)):
                first = sum(counts[: len(before)])
                last = len(places) - first - sum(own)
                patterns.append(Pattern(places, first, last, _result(parts, own), notes, when, unless))
            if len(patterns) > _MOST_PATTERNS:
                raise NotationError("too many places are optional or repeated; write several patterns")
        if not patterns:
            raise NotationError("the pattern changes nothing")
        return patterns

    def _place(self, word: str, replaced: bool) -> tuple[Place, tuple[int, ...]]:
        repeat = word[-1] if _REPEAT.search(word) else ""
        word = word.removesuffix(repeat)
        if word not in self._places:
            wanted, refused = [], frozenset[str]()
            for term in _AND.split(word):
                if term[0] == "!" and term[1:2] not in ("", "|"):
                    refused |= self._names(_OR.split(term[1:]))
                else:
                    wanted.append(self._names(_OR.split(term)))
            self._places[word] = Place(tuple(wanted), refused)
        place = self._places[word]
        if replaced and (not place.wanted or START in place.wanted[0] or END in place.wanted[0]):
            place = Place(place.wanted, place.refused | {START, END})
        return place, _COUNTS[repeat]

    def _names(self, words: Iterable[str]) -> frozenset[str]:
        names: set[str] = set()
        for word in words:
            if word in self.sets:
                names |= self.sets[word]
            elif _SET_NAME.fullmatch(word):
                raise NotationError(f"there is no set {word}; for the word itself, write \\{word}")
            elif not word:
                raise NotationError("a | has nothing on one side")
            else:
                names.add(_unescaped(word))
        return frozenset(names)

    def _result_part(self, word: str, places: int) -> str | Copy:
        if _SET_NAME.fullmatch(word):
            raise NotationError(f"a result cannot hold the set {word}; copy with #1, or write \\{word} for the word")
        if (copy := _COPY.fullmatch(word)) is None:
            return _unescaped(word)
        if not 1 <= int(copy[1]) <= places:
            raise NotationError(f"there is no place {copy[1]} between the brackets")
        if copy[2] and copy[2] not in self._changes:
            raise NotationError(f"a copy cannot be put through {copy[2]}; there is: {', '.join(self._changes) or '-'}")
        return Copy(int(copy[1]) - 1, self._changes.get(copy[2]))


def _three_parts(pattern: str) -> list[list[str]]:
    """The context before, what is replaced, and the context after."""
    parts = _BRACKETS.split(pattern)
    if len(parts) > 3 or any(map(_ANY_BRACKET.search, parts)):
        raise NotationError("a pattern has one pair of brackets, or none")
    return [part.split() for part in (parts if len(parts) == 3 else ("", pattern, ""))]


def _result(parts: list[str | Copy], counts: tuple[int, ...]) -> tuple[str | Copy, ...]:
    """With each copy of a written place turned into copies of the symbols that fill it."""
    result: list[str | Copy] = []
    for part in parts:
        if isinstance(part, str):
            result.append(part)
        else:
            first = sum(counts[: part.place])
            result += [Copy(first + offset, part.change) for offset in range(counts[part.place])]
    return tuple(result)


def _unescaped(word: str) -> str:
    return re.sub(r"\\(.)", r"\1", word) if "\\" in word else word
