"""The results that the Python API, the CLI and the service share."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from iikae.entries import Translation
from iikae.language import Language
from iikae.retriever.diff import Change, word_diff

ACCEPTED = "accepted"
NO_MATCH = "no match"
INVALID = "invalid"


def shown_score(score: float, digits: int = 4) -> float:
    """Rounded, but never up to 1."""
    return 1.0 if score >= 1 else min(round(score, digits), round(1 - 10.0**-digits, digits))


class Verdict(NamedTuple):
    kind: str  # ACCEPTED, or the kind of difference.
    reason: str


@dataclass(slots=True)
class Match:
    """A stored sentence beside an input. The score says how alike they look; `accepted`, whether it may stand in."""

    id: str  # Of the first entry with this text; `metadata["ids"]` has them all.
    text: str
    score: float
    kind: str
    reason: str
    missing: list[str]  # The input's content words that this sentence lacks.
    terms: list[str]
    translations: list[Translation]
    metadata: dict[str, list[str]]
    input: str = field(repr=False)
    language: Language = field(repr=False, compare=False)

    @property
    def accepted(self) -> bool:
        return self.kind == ACCEPTED

    @property
    def identical(self) -> bool:
        return self.text == self.input

    @property
    def diff(self) -> list[Change]:
        """Worked out on request, since it needs the stored sentence analysed."""
        return word_diff(self.language.analyze(self.input), self.language.analyze(self.text))

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "text": self.text,
            "score": shown_score(self.score),
            "accepted": self.accepted,
            "kind": self.kind,
            "reason": self.reason,
            "identical": self.identical,
            "missing": self.missing,
            "translations": [{"text": text, "language": language} for text, language in self.translations],
            "metadata": self.metadata,
            "diff": [change._asdict() for change in self.diff],
        }


@dataclass(slots=True)
class Result:
    """The answer for one input."""

    input: str
    substitute: str | None
    kind: str  # ACCEPTED, NO_MATCH, INVALID, or the kind of difference that ruled out the nearest sentence.
    reason: str
    matches: Sequence[Match] = ()
    best: Match | None = None  # The substitute's match, unless the substitute was put together from `parts`.
    parts: Sequence["Result"] = ()  # One for each sentence, when the input was handled sentence by sentence.

    def to_json(self) -> dict[str, Any]:
        return {
            "input": self.input,
            "substitute": self.substitute,
            "kind": self.kind,
            "reason": self.reason,
            "matches": [match.to_json() for match in self.matches],
            "parts": [part.to_json() for part in self.parts],
        }


@dataclass(slots=True)
class Comparison:
    """The verdict on one pair."""

    input: str
    candidate: str
    score: float
    kind: str
    reason: str
    missing: Sequence[str] = ()  # The input's content words that the candidate lacks.
    common: Sequence[str] = ()  # Those that it has.
    diff: Sequence[Change] = ()

    @property
    def accepted(self) -> bool:
        return self.kind == ACCEPTED

    def to_json(self) -> dict[str, Any]:
        return {
            "input": self.input,
            "candidate": self.candidate,
            "score": shown_score(self.score),
            "accepted": self.accepted,
            "kind": self.kind,
            "reason": self.reason,
            "missing": list(self.missing),
            "common": list(self.common),
            "diff": [change._asdict() for change in self.diff],
        }
