"""English."""

import re
from functools import cached_property

import simplemma

from iikae.language.base import CONTENT_MARK, Difference, Language, Meaning, Sentence, Word

_FUNCTION = {"a", "an", "the", "be", "do", "to", "of", "in", "on", "at", "for", "from", "with", "and", "or", "not"}


class EnglishSentence(Sentence):
    def __init__(self, text: str) -> None:
        self.text = text
        self.terms = [word.form + CONTENT_MARK * word.content for word in self.words]

    @cached_property
    def words(self) -> list[Word]:
        forms = ((found, simplemma.lemmatize(found[0], "en").lower()) for found in re.finditer(r"\w+", self.text))
        return [Word(found[0], form, form not in _FUNCTION, found.start()) for found, form in forms]

    @cached_property
    def meaning(self) -> Meaning:
        key = " ".join(re.findall(r"\w+|\S", self.text.lower().rstrip(".! ")))
        return Meaning(key, key, "")


class English(Language):
    code = "en"
    joiner = " "
    dictionary = f"simplemma {simplemma.__version__}"
    rules = "0"

    def _analyze(self, text: str) -> Sentence:
        return EnglishSentence(text)

    def split(self, text: str) -> list[str]:
        return re.split(r"(?<=[.?!] )(?=[A-Z])", text)

    def difference(self, original: Meaning, candidate: Meaning) -> Difference | None:
        return None if original.key == candidate.key else Difference("content", "the words differ")
