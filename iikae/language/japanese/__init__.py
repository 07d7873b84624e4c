"""Japanese, on SudachiPy."""

import re
from functools import cached_property
from itertools import pairwise
from pathlib import Path

from iikae.language.base import Language, check_text
from iikae.language.japanese import cuts
from iikae.language.japanese.comparison import Comparer
from iikae.language.japanese.dictionary import compile_user_dictionary, dictionary_version
from iikae.language.japanese.meaning import Interpreter, meaning_of
from iikae.language.japanese.slots import frames_of, gaps_of, lacks_a_particle, value_of, written_end
from iikae.language.japanese.speech import Transcriber, Written
from iikae.language.japanese.terms import terms_by_token, words_of
from iikae.language.japanese.tokenizer import Tokenizer
from iikae.language.japanese.tokens import Token, starts_of
from iikae.language.line import EXTRA, Line, Step
from iikae.language.rules import RuleBook
from iikae.language.sentence import Difference, Lexicon, Meaning, Sentence, Slot, Word
from iikae.language.wordlists import WordLists

__all__ = ["Japanese", "compile_user_dictionary"]

_CODE_VERSION = 3  # Raise it when a change of code alters any text's terms or meaning. Word lists are checksummed.
_LISTS = WordLists(Path(__file__).with_name("data"))
_POLITE = re.compile(r"(?:[でま](?:す|した|せん|しょう)(?:か|が|ので|から)?|ください|ので)\W*$")
_REQUESTS = frozenset(("依頼", "選択", "禁止", "う", "v:お願い"))
_SURELY_SHORT_ENOUGH = 1000  # Sudachi limits the length after normalising, when one character may have become 18.


class JapaneseSentence(Sentence):
    """Terms come from the text as it is, and all else from the text as it would have been written."""

    __slots__ = ("_language", "_line", "_meaning", "_own_tokens", "_terms", "_tokens", "_words", "_written")

    def __init__(self, text: str, language: "Japanese") -> None:
        self.text = text
        self._language = language
        self._own_tokens: list[Token] | None = None
        self._terms: list[str] | None = None
        self._words: list[Word] | None = None
        self._written: Written | None = None
        self._tokens: list[Token] = []
        self._line: Line | None = None
        self._meaning: Meaning | None = None
        if len(text) > _SURELY_SHORT_ENOUGH:
            self._as_typed()

    @property
    def terms(self) -> list[str]:
        """Left until it is asked for: most look-ups by meaning never do."""
        if self._terms is None:
            self._terms = list(filter(None, terms_by_token(self._as_typed())))
        return self._terms

    @property
    def words(self) -> list[Word]:
        if self._words is None:
            self._words = words_of(self._as_typed())
        return self._words

    @property
    def meaning(self) -> Meaning:
        if self._meaning is None:
            self._meaning = meaning_of(self._plain())
        return self._meaning

    @property
    def frames(self) -> list[str]:
        return frames_of(self._plain().symbols)

    @property
    def slots(self) -> list[Slot]:
        written = self._as_written()
        line = self._language.interpreter.plain(self._tokens, with_spans=True)
        ends = starts_of(self._tokens)[1:]
        prefixes = {end: len(token.surface) for token, end in zip(self._tokens, ends, strict=True) if token.kind == "o"}
        slots = []
        for gap in gaps_of(line.symbols):
            start, end = line.span(gap.start, written_end(line.symbols, gap))
            start, end = written.in_original((start - prefixes.get(start, 0), end))
            slots.append(Slot(gap.kind, self.text[start:end], start, end, value_of(line.symbols, gap)))  # type: ignore[arg-type]
        return sorted(slots, key=lambda slot: (slot.start, slot.end))

    @property
    def clauses(self) -> list[tuple[int, int]]:
        starts = []
        if cuts.may_have_clauses(self.text):
            written = self._as_written()
            found = cuts.clause_starts(written.text, self._tokens)
            starts = [written.in_original((0, start))[1] for start in found]
        return list(pairwise([0, *starts, len(self.text)]))

    @property
    def is_request(self) -> bool:
        return not _REQUESTS.isdisjoint(self._plain().symbols[-3:])

    @property
    def is_rough(self) -> bool:
        line = self._plain()
        return bool(line.notes) or not _POLITE.search(self.text) or lacks_a_particle(line.symbols)

    def trace(self) -> Line:
        written = self._as_written()
        line = self._language.interpreter.plain(self._tokens, with_spans=True)
        line.spans = [written.in_original(span) for span in line.spans or ()]
        noise = [Step(why, (words,), (), span) for why, words, span in written.noise()]
        line.steps = noise + [step._replace(span=written.in_original(step.span)) for step in line.steps]
        line.notes = self._plain().notes
        return line

    def _as_typed(self) -> list[Token]:
        if self._own_tokens is None:
            tokenizer = self._language.tokenizer
            self._own_tokens = tokenizer.tokens(self.text, tokenizer.fixed_terms(self.text))
        return self._own_tokens

    def _as_written(self) -> Written:
        """Also makes its tokens. Most texts need no edit, and then one pass of Sudachi serves both."""
        if self._written is None:
            written = self._language.transcriber.written(self.text)
            is_as_typed = not (written.rounds or written.literals)
            tokens = written.tokens or (self._own_tokens if is_as_typed else None)
            self._tokens = tokens or self._language.tokenizer.tokens(written.text, written.literals)
            if is_as_typed:
                self._own_tokens = self._tokens
            self._written = written
        return self._written

    def _plain(self) -> Line:
        if self._line is None:
            written = self._as_written()
            line = self._language.interpreter.plain(self._tokens)
            if written.rounds:
                line.notes += [EXTRA + "".join(filter(str.isalnum, words)) for _, words, _ in written.noise()]
            self._line = line
        return self._line


class Japanese(Language):
    code = "ja"

    def __init__(self, lexicon: Lexicon) -> None:
        super().__init__(lexicon)
        self.tokenizer = Tokenizer(lexicon, _LISTS)
        self.transcriber = Transcriber(self.tokenizer, _LISTS)

    @cached_property
    def interpreter(self) -> Interpreter:
        return Interpreter(self.tokenizer, self.lexicon)

    @cached_property
    def book(self) -> RuleBook:
        return self.interpreter.book

    @cached_property
    def _comparer(self) -> Comparer:
        return Comparer(_LISTS)

    @cached_property
    def dictionary(self) -> str:
        return dictionary_version()

    @cached_property
    def rules(self) -> str:
        return _LISTS.fingerprint(_CODE_VERSION)

    def _analyze(self, text: str) -> Sentence:
        return JapaneseSentence(text, self)

    def split(self, text: str) -> list[str]:
        return cuts.sentences(text)

    def trace(self, text: str) -> Line:
        return JapaneseSentence(text, self).trace()

    def tidy(self, text: str) -> str:
        """Needs no check, since the input's meaning is read from this very text."""
        check_text(text)
        written = self.transcriber.written(text)
        return written.text if written.is_settled and written.text.strip() else text

    def _difference(self, original: Meaning, candidate: Meaning) -> Difference | None:
        return self._comparer.difference(original, candidate)
