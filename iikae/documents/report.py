"""The match report: how much of a document the store knows, in the bands that translators quote from."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from rapidfuzz.distance import Levenshtein

from iikae.language.codes import is_spaced

SAME_TEXT, SAYS_THE_SAME, ADAPTED, REPEATED, NO_MATCH = "same text", "says the same", "adapted", "repeated", "no match"
KEPT = "kept"
FUZZY_BANDS = {"95-99%": 95, "85-94%": 85, "75-84%": 75, "50-74%": 50}
BANDS = (SAME_TEXT, SAYS_THE_SAME, ADAPTED, *FUZZY_BANDS, REPEATED, NO_MATCH, KEPT)


@dataclass
class Report:
    unit: str  # "words", or "characters" for a language that is written without spaces.
    segments: Counter[str] = field(default_factory=Counter)  # By band.
    sizes: Counter[str] = field(default_factory=Counter)
    finished: int = 0
    review: list[int] = field(default_factory=list)  # The line of each segment that was filled for review.
    unfilled: list[int] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    engine_fault: str = ""  # Why the engine left some segments unfilled.

    @classmethod
    def for_language(cls, code: str) -> "Report":
        return cls("words" if is_spaced(code) else "characters")

    def count(self, band: str, text: str) -> None:
        words = text.split()
        self.segments[band] += 1
        if self.unit == "words":
            self.sizes[band] += sum(any(map(str.isalnum, word)) for word in words)
        else:
            self.sizes[band] += sum(map(len, words))

    def to_json(self) -> dict[str, Any]:
        return {
            "bands": [{"band": band, "segments": self.segments[band], self.unit: self.sizes[band]} for band in BANDS],
            "segments": self.segments.total(),
            self.unit: self.sizes.total(),
            "finished": self.finished,
            "review": self.review,
            "unfilled": self.unfilled,
        }


def fuzzy_band(text: str, stored: list[str]) -> str:
    """By the share of characters that need no edit, so that only the same text could reach 100."""
    percent = 100 * max((Levenshtein.normalized_similarity(text, each) for each in stored), default=0)
    return next((band for band, least in FUZZY_BANDS.items() if round(percent, 6) >= least), NO_MATCH)
