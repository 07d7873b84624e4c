"""Every built-in rule does what its examples say, and has no pattern line that they do not need."""

from contextlib import contextmanager
from pathlib import Path

import pytest

import iikae.language
from iikae.language import Lexicon, Pack, load_language
from iikae.language.rules import Phase
from iikae.language.rules.automaton import Automaton, State

FOLDERS = {"ja": "japanese", "en": "english", "": "default"}
FILES = [
    pytest.param(code or path.stem, path, id=f"{code or folder}-{path.stem}")
    for code, folder in FOLDERS.items()
    for path in sorted(Path(iikae.language.__file__).with_name(folder).glob("*/*.rules"))
]


def language_and_rules(code, path):
    language = load_language(code, Lexicon(packs=(Pack(path.stem),) if path.parent.name == "packs" else ()))
    return language, [rule for rule in language.book.rules.values() if rule.file == path.name]


@pytest.mark.parametrize(("code", "path"), FILES)
def test_examples_hold(code, path):
    language, rules = language_and_rules(code, path)
    wrong = [
        f"{path.name}:{example.line}: {example.kind}: {example.input} | {example.other}"
        for rule in rules
        for example in rule.examples
        if not language.bears_out(example)
    ]
    assert not wrong, "\n".join(wrong)


@pytest.mark.parametrize(("code", "path"), FILES)
def test_each_rule_has_pairs_to_accept_and_to_refuse(code, path):
    _, rules = language_and_rules(code, path)
    kinds = {rule.name: {example.kind for example in rule.examples} - {"tidy", "terms"} for rule in rules}
    assert not [name for name, own in kinds.items() if own and not own > {"different"}]


@pytest.mark.parametrize(("code", "path"), FILES)
def test_each_pattern_is_needed(code, path):
    language, rules = language_and_rules(code, path)
    needless = []
    for rule in rules:
        for line in dict.fromkeys(rewrite.line for rewrite in rule.rewrites):
            with without(rule.name, line):
                if all(language.bears_out(example) for example in rule.examples):
                    needless.append(f"{path.name}:{line}: no example of {rule.name} needs this line")
    assert not needless, "\n".join(needless)


@contextmanager
def without(rule, line):
    """Hides one line of one rule from the engine, which is quicker than loading the language without it."""
    best, after = Phase._best, Automaton.after

    def blind(state):
        return State(state.bits, [fit for fit in state.fits if (fit[1].rule, fit[1].line) != (rule, line)], state.reach)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Phase, "_best", lambda phase, state, *rest: best(phase, blind(state), *rest))
        patch.setattr(Automaton, "after", lambda *arguments: blind(after(*arguments)))
        yield
