"""Every built-in rule does what its examples say, and has no pattern line that they do not need."""

from pathlib import Path

import pytest

import iikae.language
from iikae.language import Lexicon, Pack, load_language
from iikae.language.rules import Phase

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
def test_each_pattern_is_needed(code, path, monkeypatch):
    language, rules = language_and_rules(code, path)
    best, needless = Phase._best, []
    for rule in rules:
        for line in dict.fromkeys(rewrite.line for rewrite in rule.rewrites):
            monkeypatch.setattr(Phase, "_best", without(best, rule.name, line))
            if all(language.bears_out(example) for example in rule.examples):
                needless.append(f"{path.name}:{line}: no example of {rule.name} needs this line")
    assert not needless, "\n".join(needless)


def without(best, rule, line):
    """`Phase._best`, blind to one line of one rule."""

    class Blinkered:
        def __init__(self, state):
            self.state, self.reach = state, state.reach
            self.fits = [fit for fit in state.fits if (fit[1].rule, fit[1].line) != (rule, line)]

        def __getitem__(self, kind):
            return Blinkered(self.state[kind])

    return lambda phase, state, symbols, read: best(phase, Blinkered(state), symbols, read)
