"""A language with any code. Japanese and English state only how they differ from it."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property, lru_cache

from iikae.errors import CorpusError, SentenceError
from iikae.language.codes import is_spaced
from iikae.language.default import Reader, case_or_key_difference, fingerprint, split_sentences
from iikae.language.line import Line
from iikae.language.rules import Example, RuleBook
from iikae.language.sentence import Difference, Lexicon, Meaning, Sentence

MAX_SENTENCE_LENGTH = 4000

_NOT_TEXT = re.compile("[\0\ud800-\udfff]")


def check_characters(text: str) -> None:
    if found := _NOT_TEXT.search(text):
        raise SentenceError(f"the text holds U+{ord(found[0]):04X}, which is not a character of text")


def check_text(text: str) -> None:
    if len(text) > MAX_SENTENCE_LENGTH:
        raise SentenceError(f"the text has {len(text):,} characters; the limit is {MAX_SENTENCE_LENGTH:,}")
    check_characters(text)


class Language:
    """Sees through width, spacing, final marks and harmless capitals. Safe to share between threads."""

    code = "und"
    telltales: frozenset[str] = frozenset()  # Frequent words that only this language has.

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon

    def __reduce__(self) -> tuple[object, ...]:
        """Another process loads its own copy, as dictionaries cannot be pickled."""
        return shared, (type(self), self.code, self.lexicon)

    @cached_property
    def joiner(self) -> str:
        """What stands between words or sentences in running text."""
        return " " if is_spaced(self.code) else ""

    @cached_property
    def book(self) -> RuleBook:
        return self._reader.book

    @cached_property
    def _reader(self) -> Reader:
        return Reader(self.code, self.lexicon)

    @property
    def dictionary(self) -> str:
        """The name and version of the dictionary."""
        return "no dictionary"

    @property
    def rules(self) -> str:
        """A version that changes whenever iikae's own rules or word lists would analyse some text differently."""
        return fingerprint()

    def analyze(self, text: str) -> Sentence:
        """Raises SentenceError for a text that cannot be analysed."""
        check_text(text)
        return self._analyze(text)

    def analyze_all(self, texts: Iterable[str]) -> tuple[dict[str, Sentence], dict[str, str]]:
        """The texts that can be analysed, and the reason for each that cannot."""
        sentences, refusals = {}, {}
        for text in texts:
            try:
                sentences[text] = self.analyze(text)
            except SentenceError as error:
                refusals[text] = str(error)
        return sentences, refusals

    def _analyze(self, text: str) -> Sentence:
        return self._reader.sentence(text)

    def split(self, text: str) -> list[str]:
        """The sentences of a text, which join up to exactly that text. Runs on every query, so it must be quick."""
        return split_sentences(text)

    def trace(self, text: str) -> Line:
        """The text's plainest form, with spans and with the steps that led to it."""
        return self._reader.trace(text)

    def tidy(self, text: str) -> str:
        """The text without its noise, with capitals and final marks, unless that might say something else."""
        check_text(text)
        tidied = self._tidied(text)
        if tidied == text or not tidied.strip() or len(tidied) > MAX_SENTENCE_LENGTH:
            return text
        return text if self.difference(self._analyze(text).meaning, self._analyze(tidied).meaning) else tidied

    def _tidied(self, text: str) -> str:
        return self._reader.tidied(text)

    def difference(self, original: Meaning, candidate: Meaning) -> Difference | None:
        """Why the candidate does not say the same, or None if it does. Never None when the keys differ."""
        if original == candidate:
            return None
        if found := self._difference(original, candidate):
            return found
        if (brought := candidate.extras) and (added := Counter(brought) - Counter(original.extras)):
            words = ", ".join(f"“{extra.rpartition(':')[2].strip('<>')}”" for extra in added)
            return Difference("content", f"the candidate brings words of its own: {words}")
        return None

    def says_the_same(self, original: Sentence, text: str) -> bool:
        """Whether a text that was put together may stand in for the sentence. False if it cannot be analysed."""
        try:
            return text == original.text or self.difference(original.meaning, self.analyze(text).meaning) is None
        except SentenceError:
            return False

    def _difference(self, original: Meaning, candidate: Meaning) -> Difference | None:
        """The same, leaving their extras aside."""
        return case_or_key_difference(original, candidate)

    def bears_out(self, example: Example) -> bool:
        """Whether a rule's example holds."""
        kind, text, other, _ = example
        if kind == "tidy":
            return self.tidy(text) == other
        if kind == "terms":
            return self.analyze(text).terms == other.split()
        one, two = self.analyze(text).meaning, self.analyze(other).meaning
        accepted = (self.difference(one, two) is None, self.difference(two, one) is None)
        return accepted == (kind != "different", kind == "same")

    def check_examples(self, file: str) -> None:
        for rule in self.book.rules.values():
            for example in rule.examples if rule.file == file else ():
                if not self.bears_out(example):
                    raise CorpusError(f"{file}:{example.line}: this example fails; `iikae compare --trace` shows why")


@lru_cache(maxsize=32)
def shared(kind: type[Language], code: str, lexicon: Lexicon) -> Language:
    """One for each process."""
    language = kind(lexicon)
    language.code = code
    return language
