"""What visibly went wrong in a translation, found with no model."""

import re
from difflib import SequenceMatcher
from itertools import pairwise

import regex

from iikae.language import load_language
from iikae.language.codes import could_be, primary, script
from iikae.language.placeholders import placeholders
from iikae.translator.engine import Task
from iikae.translator.numbers import lost_numbers

_MOST_GROWTH = 2.5  # Of a text's length, either way, beyond the slack.
_SLACK = 20  # Letters. "Hi" may well become "Guten Tag".
_SHORTER_BY_A_SENTENCE = 0.75
_LONGEST_INNOCENT_COPY = 3  # Words in lower case. Longer runs are not names or loans.
_MOST_REPEATED_TRIGRAMS = 2
_MOST_REPEATED_SHARE = 0.25  # Of a text's trigrams; lists repeat a few.

_NOT_SAID = re.compile(r"""<[^<>]+>|\S+://\S+|\S+@\S+|["“„«「][^"“”„«»「」]*["”“»」]|`[^`]*`""")
_WORD = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]|[[\p{L}\p{M}\d]--[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]]+(?:['’]\p{L}+)?",
    regex.V1,
)
_HAN, _SYLLABLE = re.compile("[\u3400-\u9fff]"), re.compile("[\u3040-\u30ff\uac00-\ud7a3]")
_POSITION = re.compile(r"%\d+\$")
_STUTTER = re.compile(r"\b([^\W\d]{2,}) \1 \1\b", re.IGNORECASE)
_THRICE = re.compile(r"(\D{2,60}?)\1\1")
_SCRIPTS = {
    "Jpan": r"\p{Han}\p{Hiragana}\p{Katakana}ー",
    "Kore": r"\p{Han}\p{Hangul}",
    "Hans": r"\p{Han}",
    "Hant": r"\p{Han}",
}


def misfits(source: str, translation: str, task: Task) -> list[str]:
    """Why this cannot be a translation of that sentence, whoever made it."""
    found = []
    ours, theirs = length_of(source), length_of(translation)
    if theirs > ours * _MOST_GROWTH + _SLACK:
        found.append("far too long")
    elif ours > theirs * _MOST_GROWTH + _SLACK:
        found.append("far too short")
    if ours_placed := placeholders(source):
        # A translation may number its placeholders in order to move them, as in "%2$s in %1$s".
        kept = {form for each in placeholders(translation) for form in (each, _POSITION.sub("%", each))}
        found += [f"{each} is lost" for each in ours_placed if kept.isdisjoint((each, _POSITION.sub("%", each)))]
    return found + lost_numbers(source, translation, task)


def flaws(source: str, translation: str, task: Task) -> list[str]:
    """The misfits, and the ways in which engines break down."""
    found = misfits(source, translation, task)
    ours, theirs = (_WORD.findall(_NOT_SAID.sub(" ", text)) for text in (source, translation))
    if "<unk>" in translation and "<unk>" not in source:
        found.append("it holds <unk>")
    if any(map(str.isalpha, source)) and not any(map(str.isalnum, translation)):
        found.append("it has no words")
    if _is_untranslated(ours, theirs, translation, task):
        found.append("text is left untranslated")
    if _loops(ours, theirs, translation):
        found.append("it loops")
    if length_of(translation) < length_of(source) * _SHORTER_BY_A_SENTENCE and _loses_sentence(
        source, translation, task
    ):
        found.append("a sentence is lost")
    return found


def length_of(text: str) -> float:
    """Roughly in Latin letters: a character of Chinese, Japanese or Korean says as much as two or three."""
    return len(text) if text.isascii() else len(text) + 2 * len(_HAN.findall(text)) + len(_SYLLABLE.findall(text))


def _loops(ours: list[str], theirs: list[str], translation: str) -> bool:
    if _STUTTER.search(translation) and not any(
        first.lower() == second.lower() or first.isdigit() for first, second in pairwise(ours)
    ):
        return True
    excess = _repeats(theirs) - _repeats(ours)
    if excess <= _MOST_REPEATED_TRIGRAMS:
        return False
    return bool(_THRICE.search(translation)) or (" " in translation and excess > _MOST_REPEATED_SHARE * len(theirs))


def _repeats(words: list[str]) -> int:
    trigrams = list(zip(words, words[1:], words[2:], strict=False))
    return len(trigrams) - len(set(trigrams))


def _loses_sentence(source: str, translation: str, task: Task) -> bool:
    ours = load_language(task.source or "und").split(source)
    return len(ours) > 1 and len(load_language(task.target or "und").split(translation)) < len(ours)


def _is_untranslated(ours: list[str], theirs: list[str], translation: str, task: Task) -> bool:
    if not task.target or (task.source and primary(task.source) == primary(task.target)):
        return False
    if not translation.isascii() and _in_foreign_script(ours, theirs, task.target):
        return True
    plain = [word for word in theirs if word.islower() and len(word) > 1]
    is_latin = script(task.target) in ("Latn", "")
    if not is_latin and len(plain) > 1 and not could_be(task.target, translation):
        return True
    if primary(task.target) != (source := primary(task.source or "en")):
        telltales = load_language(source).telltales
        # Between capitals, as in "Lord of the Rings", it is part of a name.
        left = [
            word
            for before, (word, after) in zip(["", *theirs], pairwise([*theirs, ""]), strict=False)
            if (word if before else word.lower()) in telltales and not (after[:1].isupper() or before in telltales)
        ]
        if len(left) >= 2 or (left and (len(theirs) <= 5 or left[0] not in ours or not is_latin)):
            return True
    shared = set(plain).intersection(ours)
    if ours == theirs and len(ours) > 1 and shared:
        return True
    if len(shared) <= _LONGEST_INNOCENT_COPY:
        return False
    run = SequenceMatcher(None, ours, theirs, autojunk=False).find_longest_match()
    return sum(map(str.islower, theirs[run.b : run.b + run.size])) > _LONGEST_INNOCENT_COPY


def _in_foreign_script(ours: list[str], theirs: list[str], target: str) -> bool:
    """Whether it has words of the source that the target's script cannot write. Latin letters go everywhere."""
    if not (name := script(target)):
        return False
    letters = _SCRIPTS.get(name, rf"\p{{Script={name}}}")
    foreign = regex.compile(rf"[^\P{{L}}\p{{Latin}}\p{{Common}}{letters}]")
    return any(foreign.search(word) and len(word) + (word >= "\u0e00") > 1 for word in set(theirs).intersection(ours))
