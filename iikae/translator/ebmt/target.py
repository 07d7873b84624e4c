"""What adapting a translation needs to know about the language that it is in."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from iikae.translator.ebmt.numerals import Mention, han_mentions, in_digits, written_mentions

MODIFIED = "modified"  # The slot of a noun that follows its own modifier.

_UNSPACED = "ぁ-ゖァ-ヺー㐀-鿿ก-๛"
_TOKEN = re.compile(rf"[{_UNSPACED}]|n['’]t\b|(?<=\w)['’](?:s|m|re|ve|ll|d)\b|(?:(?!n['’]t\b)[^\W{_UNSPACED}])+|\S")
_NO_PLURAL = ("zh", "ja", "ko", "th", "vi", "id", "ms")
_ARTICLE_LENGTH = 3


class Unadaptable(Exception):
    """A difference between the input and an example cannot be carried over into the example's translation."""

    def __init__(self, reason: str, unknown: str | None = None) -> None:
        super().__init__(reason)
        self.unknown = unknown


class Patch(NamedTuple):
    start: int
    end: int
    text: str


class Use(NamedTuple):
    """A word's rendering as one stored translation has it."""

    text: str
    slot: str  # The kind of place that it stands in.


class Text:
    """A translation in tokens: words, punctuation marks, and single characters where a script has no spaces."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.spans = [found.span() for found in _TOKEN.finditer(text)]
        self.tokens = [text[start:end].lower().replace("’", "'") for start, end in self.spans]

    def token(self, at: int) -> str:
        return self.tokens[at] if 0 <= at < len(self.tokens) else ""

    def between(self, first: int, end: int) -> str:
        return self.text[self.spans[first][0] : self.spans[end - 1][1]]

    def opens_sentence(self, at: int) -> bool:
        return self.token(at - 1) in ("", ".", "?", "!", '"', "“", "¿", "¡")

    def patch(self, first: int, end: int, text: str) -> Patch:
        """Puts the text in place of these tokens, with a capital if they open a sentence with one."""
        if self.opens_sentence(first) and self.between(first, end)[0].isupper():
            text = text[:1].upper() + text[1:]
        return Patch(self.spans[first][0], self.spans[end - 1][1], text)

    def patched(self, patches: Sequence[Patch]) -> str:
        pieces, done = [], 0
        for start, end, text in sorted(set(patches)):
            if start < done:
                raise Unadaptable("two changes fall on the same words of the translation")
            pieces += [self.text[done:start], text]
            done = end
        return "".join(pieces) + self.text[done:]


class Target:
    """Any language, with no knowledge of its grammar: a word moves only between places that look alike."""

    def __init__(self, code: str | None) -> None:
        language = (code or "").partition("-")[0]
        self._has_plural, self.has_spaces = language not in _NO_PLURAL, language not in ("zh", "ja", "th")

    def stems(self, text: str) -> list[str]:
        """One for each token of `Text`; "" for one that cannot be the heart of a word's rendering."""
        return [token.lower() if token.isalpha() else "" for token in _TOKEN.findall(text)]

    def slot(self, text: Text, first: int, end: int) -> str:
        """A short word before a noun is often an article, which must agree with it."""
        before = text.token(first - 1)
        return before if self._has_plural and before.isalpha() and len(before) <= _ARTICLE_LENGTH else ""

    def reword(self, text: Text, first: int, end: int, uses: Sequence[Use]) -> list[Patch] | None:
        """Puts the fittest of a rendering's uses in place of these tokens. None if none fits."""
        slot = self.slot(text, first, end)
        fitting = [use.text for use in uses if use.slot == slot]
        return [text.patch(first, end, max(fitting, key=fitting.count))] if fitting else None

    def renumber(self, text: Text, old: str, new: str) -> list[Patch]:
        if self._has_plural and "1" in (old, new):
            raise Unadaptable("a change to or from one would change the grammar of the translation")
        mention = only_mention([*written_mentions(text.text), *han_mentions(text.text)], old)
        return [Patch(mention.start, mention.end, in_digits(new, mention, text.text))]

    def person(self, form: str) -> str | None:
        """The personal pronoun that translates a source word, where the language's pronouns are known."""
        return None

    def subject(self, text: Text) -> str | None:
        """The person of the pronoun that the text opens with."""
        return None

    def closed_class(self, form: str) -> str | None:
        """The class of a source word that is translated by rule, and stands only for another of its class."""
        return None

    def change_closed(self, text: Text, old: str, new: str) -> list[Patch]:
        raise Unadaptable("the closed classes of this language are not known")


def raw_tokens(text: str) -> list[str]:
    return _TOKEN.findall(text)


def only_mention(mentions: Sequence[Mention], value: str) -> Mention:
    found = [mention for mention in mentions if mention.value == value]
    if len(found) != 1:
        raise Unadaptable(f"the translation has the number {value} {'more than once' if found else 'in no plain form'}")
    return found[0]
