"""Reads a language's rule files, and the packs that add to them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from iikae.errors import CorpusError, UsageError
from iikae.language.codes import covers, primary
from iikae.language.rules.notation import Alphabet, Notation, NotationError
from iikae.language.rules.phase import Phase, Rewrite

MAIN_PHASE = "wording"  # Every language has it, and a file's rules go there until it names another.

EXAMPLE_KINDS = ("same", "one-way", "different", "tidy", "terms")
_LANGUAGES = Path(__file__).parent.parent
_SIDES = re.compile(r"\s\|\s")
_FOR_LANGUAGE = re.compile(r"^ *language: *(\S+)", re.MULTILINE)


class Pack(NamedTuple):
    name: str
    text: str = ""  # The contents of a user's file. A built-in pack has none.


class Example(NamedTuple):
    kind: str  # One of EXAMPLE_KINDS.
    input: str
    other: str
    line: int


@dataclass
class Rule:
    name: str
    kind: str
    phase: str
    file: str
    line: int
    why: str = ""
    examples: list[Example] = field(default_factory=list)
    rewrites: list[Rewrite] = field(default_factory=list)


def built_in_packs() -> list[str]:
    return sorted({path.stem for path in _LANGUAGES.glob("*/packs/*.rules")})


class RuleBook:
    """The files `rules/*.rules` in a language's folder, by name, and then the packs."""

    def __init__(
        self,
        code: str,
        folder: Path | None,
        alphabet: Alphabet,
        phases: Iterable[str] = (MAIN_PHASE,),
        packs: Iterable[Pack] = (),
    ) -> None:
        self.rules: dict[tuple[str, str], Rule] = {}  # By file and name, so that a pack never clashes with a release.
        self._notation, self._phase_names = Notation(alphabet), tuple(phases)
        files = [(name, text.split("\n")) for name, text in _files(folder, packs) if _serves(text, code)]
        for name, lines in files:  # Sets come first, so that a pack's additions reach every rule.
            self._read_sets(name, lines)
        for name, lines in files:
            self._read_rules(name, lines)
        self.phases = {name: Phase(self._rewrites(name), alphabet.classes_of) for name in self._phase_names}

    def members(self, name: str) -> frozenset[str]:
        """The symbols that a set lists, for code that needs the same list as the rules."""
        return self._notation.sets[name]

    def _rewrites(self, phase: str) -> list[Rewrite]:
        return [rewrite for rule in self.rules.values() if rule.phase == phase for rewrite in rule.rewrites]

    def _read_sets(self, file: str, lines: list[str]) -> None:
        for number, line in enumerate(lines, 1):
            if line.lstrip().startswith("set:"):
                name, _, members = line.partition(":")[2].partition("=")
                try:
                    if not members.strip():
                        raise NotationError("expected `set: NAME = members`")
                    self._notation.add_to_set(name.strip(), members.split())
                except NotationError as error:
                    raise CorpusError(f"{file}:{number}: {error}") from None

    def _read_rules(self, file: str, lines: list[str]) -> None:
        phase, rules = MAIN_PHASE, list[Rule]()
        for number, line in enumerate(lines, 1):
            line = line.strip()
            keyword, _, rest = line.partition(":")
            if not line or line[0] == "#" or keyword in ("set", "language"):
                continue
            try:
                if keyword == "phase":
                    phase = self._known_phase(rest.strip())
                elif keyword in ("rule", "extra", "noise"):
                    rules.append(self._new_rule(Rule(rest.strip(), keyword, phase, file, number)))
                elif not rules:
                    raise NotationError("expected `rule: NAME` first")
                elif keyword == "why":
                    rules[-1].why = f"{rules[-1].why}{rest}".strip()
                elif keyword in EXAMPLE_KINDS:
                    rules[-1].examples.append(_example(keyword, rest, number))
                else:
                    self._add_patterns(rules[-1], line, number)
            except NotationError as error:
                raise CorpusError(f"{file}:{number}: {error}") from None
        for rule in rules:
            if not (rule.why and rule.rewrites and rule.examples):
                raise CorpusError(f"{file}:{rule.line}: {rule.name} needs a `why:`, a pattern and an example")

    def _known_phase(self, name: str) -> str:
        if name not in self._phase_names:
            raise NotationError(f"there is no phase {name}; choose from {', '.join(self._phase_names)}")
        return name

    def _new_rule(self, rule: Rule) -> Rule:
        if len(rule.name.split()) != 1:
            raise NotationError("a rule's name is one word, such as polite-request")
        if (first := self.rules.setdefault((rule.file, rule.name), rule)) is not rule:
            raise NotationError(f"line {first.line} already has a rule {rule.name}")
        return rule

    def _add_patterns(self, rule: Rule, line: str, number: int) -> None:
        for pattern in self._notation.patterns(" ".join(line.split())):
            fixed = [part for part in pattern.result if isinstance(part, str)]
            is_fixed = len(fixed) == len(pattern.result)
            rule.rewrites.append(Rewrite(rule.name, rule.kind, number, pattern, fixed if is_fixed else None))


def _example(kind: str, text: str, number: int) -> Example:
    sides = _SIDES.split(text)
    if len(sides) != 2:
        raise NotationError("an example is `input | candidate`")
    return Example(kind, sides[0].strip(), sides[1].strip(), number)


def _files(folder: Path | None, packs: Iterable[Pack]) -> Iterator[tuple[str, str]]:
    """Each one's name and text."""
    for path in sorted(folder.glob("rules/*.rules")) if folder else ():
        yield path.name, path.read_text(encoding="utf-8")
    for name, text in packs:
        if text:
            yield name, text
        elif name not in built_in_packs():
            raise UsageError(f"there is no pack {name}; give a file, or one of: {', '.join(built_in_packs())}")
        elif folder and (path := folder / "packs" / f"{name}.rules").exists():
            yield path.name, path.read_text(encoding="utf-8")


def stated_language(text: str) -> str | None:
    """What a file's `language:` line says."""
    found = _FOR_LANGUAGE.search(text)
    return found[1] if found else None


def _serves(text: str, code: str) -> bool:
    """A store's packs go to all its sides, so each side passes over those for other languages."""
    stated = stated_language(text)
    return stated is None or stated.lower() == primary(code) or covers(stated, code)
