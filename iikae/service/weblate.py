"""Weblate hides each placeholder and tag behind a mask such as [X5X], and wants the masks back in the translation."""

import re
from typing import NamedTuple

from iikae.language.placeholders import PLACEHOLDER
from iikae.retriever import Settings
from iikae.service.corpus import Corpus, LookUp

MASK = re.compile(r"\[X(\d+)X\]")

_MARKUP = re.compile(r"<[^<>]+>|&[#]?\w+;")
_FORMAT = re.compile(rf"%%|{PLACEHOLDER.pattern}", re.VERBOSE)
# A string's flags decide whether Weblate masks its markup, its placeholders or both.
_KINDS = (re.compile(rf"{_MARKUP.pattern}|{_FORMAT.pattern}", re.VERBOSE), _FORMAT, _MARKUP)
_SIMILAR = Settings(measure="set", search="open", filter="none")  # Codes break up the runs of words.
_SEARCHED = 100


class Unmasked(NamedTuple):
    """A text as it may have been before Weblate masked it."""

    text: str
    hidden: tuple[tuple[str, str], ...] = ()  # Each code with its mask, in order.
    kind: re.Pattern[str] | None = None
    is_exact: bool = True  # A mask's number is where its code began, and these codes have just the right lengths.

    def masked(self, text: str) -> str | None:
        """A translation with the masks in place of the codes, unless that could give a wrong placeholder."""
        if self.kind is None:
            return text
        used: list[tuple[str, str]] = []
        masked, done = "", 0
        for found in self.kind.finditer(text):
            same = [pair for pair in self.hidden if pair[0] == found[0]]
            if same:
                used.append(next((pair for pair in same if pair not in used), same[-1]))
                masked += text[done : found.start()] + used[-1][1]
                done = found.end()
            elif PLACEHOLDER.search(found[0]) and not self._is_numbered(found[0]):
                return None
        # Other codes than the stored ones may have no names, as %s has none, and then their order is their meaning.
        return masked + text[done:] if self.is_exact or used == sorted(used, key=self.hidden.index) else None

    def _is_numbered(self, code: str) -> bool:
        """A translation may say %2$s for the source's second %s."""
        return self.is_exact and re.sub(r"\d+\$", "", code) in dict(self.hidden)


def unmaskings(text: str, corpus: Corpus, lang: str) -> list[Unmasked]:
    """The text with the codes of each similar stored sentence that has as many. A text with no mask is its own."""
    if not (masks := list(MASK.finditer(text))):
        return [Unmasked(text)]
    [similar] = corpus.retrieve(LookUp(_SIMILAR, lang, _SEARCHED, log=False), [MASK.sub(" ", text)])
    found: dict[str, Unmasked] = {}
    for match in similar.matches:
        for kind in _KINDS:
            if len(codes := kind.findall(match.text)) == len(masks):
                unmasked = _with_codes(text, masks, codes, kind)
                found.setdefault(unmasked.text, unmasked)
    return list(found.values())


def _with_codes(text: str, masks: list[re.Match[str]], codes: list[str], kind: re.Pattern[str]) -> Unmasked:
    restored, done, is_exact = "", 0, True
    for mask, code in zip(masks, codes, strict=True):
        restored += text[done : mask.start()]
        is_exact &= str(len(restored)) == mask[1]
        restored += code
        done = mask.end()
    return Unmasked(restored + text[done:], tuple(zip(codes, (mask[0] for mask in masks), strict=True)), kind, is_exact)
