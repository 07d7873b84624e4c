"""Sentence pairs made ready for training: tokenised, checked, and split from those for tuning."""

import random
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from iikae.entries import Entry, Skipped
from iikae.errors import CorpusError, UsageError
from iikae.language.base import MAX_SENTENCE_LENGTH
from iikae.smt.language_model import RESERVED
from iikae.smt.text import Source, Tokenizer, folded

MAX_WORDS = 100
_LENGTH_RATIO, _LENGTH_SLACK = 3, 6
_EXAMPLES = 20


class Pair(NamedTuple):
    source: Source
    target: list[str]


@dataclass(frozen=True)
class Languages:
    """A model's languages, and how its text is written."""

    source: str | None
    target: str | None
    tokenized: bool = False  # Both sides are words between spaces, and stay so.
    tagged: bool = False  # The source is word|tag.

    @property
    def source_tokenizer(self) -> Tokenizer:
        return Tokenizer(None if self.tokenized or self.tagged else self.source)

    @property
    def target_tokenizer(self) -> Tokenizer:
        return Tokenizer(None if self.tokenized else self.target)


@dataclass
class Skips:
    """What was left out: how many for each reason, and the first few."""

    counts: Counter[str] = field(default_factory=Counter)
    examples: list[Skipped] = field(default_factory=list)

    def add(self, kind: str, skipped: Skipped) -> None:
        self.counts[kind] += 1
        if len(self.examples) < _EXAMPLES:
            self.examples.append(skipped)


def target_language(items: Iterable[Entry | Skipped], wanted: str | None = None) -> str:
    """The one language of the translations."""
    translations = [each for item in items if isinstance(item, Entry) for each in item.translations]
    if not translations:
        raise CorpusError("the files hold no translations; training needs pairs, such as a table with two columns")
    if wanted:
        return wanted.lower().replace("_", "-")
    named = sorted({language for _, language in translations if language})
    if len(named) != 1:
        found = f"are in {', '.join(named)}" if named else "do not say their language"
        raise UsageError(f"the translations {found}; name the one to learn with --to")
    return named[0]


def translations_into(entry: Entry, language: str | None) -> list[str]:
    """Asking for zh takes zh-tw too, and asking for zh-tw takes zh."""
    wanted = f"{language}-"
    return [
        text
        for text, code in entry.translations
        if not code or f"{code}-".startswith(wanted) or wanted.startswith(f"{code}-")
    ]


def tokenized_pairs(items: Iterable[Entry | Skipped], languages: Languages, skips: Skips) -> list[Pair]:
    source_tokenizer, target_tokenizer = languages.source_tokenizer, languages.target_tokenizer
    pairs = []
    for item in items:
        if isinstance(item, Skipped):
            skips.add("unreadable", item)
            continue
        for text in translations_into(item, languages.target) or [""]:
            if max(len(item.text), len(text)) > MAX_SENTENCE_LENGTH:
                skips.add("overlong", Skipped(item.source, item.line, f"over {MAX_SENTENCE_LENGTH:,} characters"))
                continue
            pair = Pair(source_tokenizer.source(item.text, languages.tagged), target_tokenizer.words(text))
            if fault := _fault(pair):
                skips.add(fault[0], Skipped(item.source, item.line, fault[1]))
            else:
                pairs.append(pair)
    return pairs


def _fault(pair: Pair) -> tuple[str, str] | None:
    shorter, longer = sorted((len(pair.source.words), len(pair.target)))
    if not shorter:
        return "empty", "one side is empty"
    if longer > MAX_WORDS:
        return "overlong", f"one side has {longer:,} words; the limit is {MAX_WORDS}"
    if longer > _LENGTH_RATIO * shorter + _LENGTH_SLACK:
        return "misaligned", f"{longer} words are unlikely to translate {shorter}"
    if pair.source.tags and not all(pair.source.tags):
        return "untagged", "a word is not written word|tag"
    if any(word in pair.target for word in RESERVED):
        return "unreadable", f"the language model keeps {', '.join(RESERVED)} for itself"
    return None


def held_out(pairs: list[Pair], size: int) -> list[Pair]:
    """A fixed random sample for tuning, each source once, and never more than a tenth of the sources."""
    distinct = list({_source_key(pair): pair for pair in pairs}.values())
    return random.Random(0).sample(distinct, min(size, len(distinct) // 10))


def without(pairs: list[Pair], tuning: list[Pair]) -> list[Pair]:
    """Tuning on sentences that the model has learnt would teach it to trust long, rare phrases."""
    taken = {_source_key(pair) for pair in tuning}
    return [pair for pair in pairs if _source_key(pair) not in taken]


def _source_key(pair: Pair) -> str:
    return " ".join(folded(pair.source.words))
