"""English. docs/english.md describes the rules."""

import re

import simplemma

from iikae.language.base import CONTENT_MARK, Difference, Language, Lexicon, Meaning, Sentence, Slot, Word
from iikae.language.english.contrast import contrast
from iikae.language.english.meaning import meaning_of
from iikae.language.english.numerals import join_numerals
from iikae.language.english.phrases import ProtectedTerms, Synonyms, join_compounds, join_phrasal_verbs
from iikae.language.english.rewriting import Rules
from iikae.language.english.slots import frames_of, slots_of
from iikae.language.english.tokens import Line, split_sentences, tokenize
from iikae.language.english.vocabulary import LISTS

_VERSION = 1  # Raise it when a change to the code analyses some text differently.
_SPEECH = Rules("speech")
_ANSWER = re.compile(r"(?i)(?:yes|yeah|yep|no|nope|hello|hi),(?= \w)")
_HESITATION = re.compile(r"(?:, )?\b(?:u+h+|u+m+|Uh|Um)\b,? ?")


class EnglishSentence(Sentence):
    __slots__ = ("_language", "_meaning", "_plain", "_tokens")

    def __init__(self, text: str, language: "English") -> None:
        self.text, self._language = text, language
        self._meaning: Meaning | None = None
        line = language.read(text)
        self._tokens = line.tokens.copy()
        join_phrasal_verbs(line)
        self.terms = [word.term for word in line.tokens if word.term]

    @property
    def words(self) -> list[Word]:
        line = self._language.read(self.text, with_spans=True)
        join_phrasal_verbs(line)
        return [
            Word(self.text[start:end], word.lemma, word.term.endswith(CONTENT_MARK), start, number=word.number)
            for word, (start, end) in zip(line.tokens, line.spans or (), strict=True)
            if word.term
        ]

    @property
    def meaning(self) -> Meaning:
        if self._meaning is None:
            self._meaning, self._plain = meaning_of(self.text, self._tokens, self._language.synonyms)
        return self._meaning

    @property
    def slots(self) -> list[Slot]:
        line = self._language.read(self.text, with_spans=True)
        return slots_of(self.text, line.tokens[1:], (line.spans or [])[1:])

    @property
    def frames(self) -> list[str]:
        return frames_of(self._plain) if self.meaning.key else []

    @property
    def clauses(self) -> list[tuple[int, int]]:
        answer = _ANSWER.match(self.text)
        return [(0, answer.end()), (answer.end(), len(self.text))] if answer else [(0, len(self.text))]


class English(Language):
    code = "en"
    joiner = " "
    telltales = LISTS.words("telltales")

    def __init__(self, lexicon: Lexicon) -> None:
        super().__init__(lexicon)
        self.synonyms = Synonyms(lexicon)
        self._protected = ProtectedTerms(lexicon.protected)
        self._rules = LISTS.fingerprint(_VERSION)

    @property
    def dictionary(self) -> str:
        return f"simplemma {simplemma.__version__}"

    @property
    def rules(self) -> str:
        return self._rules

    def read(self, text: str, with_spans: bool = False) -> Line:
        """The steps that a text's words and its meaning have in common."""
        line = tokenize(text, with_spans)
        self._protected.join(line)
        join_compounds(line)
        join_numerals(line)
        _SPEECH.apply(line)
        return line

    def _analyze(self, text: str) -> Sentence:
        return EnglishSentence(text, self)

    def split(self, text: str) -> list[str]:
        return split_sentences(text)

    def tidy(self, text: str) -> str:
        sentences = []
        for sentence in self.split(text):
            if words := " ".join(_HESITATION.sub(" ", sentence).split()).rstrip(","):
                asks = self.analyze(words).meaning.key.startswith("<question>")
                mark = "" if not words[-1].isalnum() else "?" if asks else "."
                sentences.append(re.sub(r"\bi\b", "I", words[0].upper() + words[1:]) + mark)
        tidied = " ".join(sentences)
        return text if self.difference(self.analyze(text).meaning, self.analyze(tidied).meaning) else tidied

    def difference(self, original: Meaning, candidate: Meaning) -> Difference | None:
        return None if original.key == candidate.key else contrast(original.key, candidate.key)
