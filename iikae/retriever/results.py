"""The results that the Python API, the CLI and the service share."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from iikae.entries import Entry, Translation
from iikae.language import Language, content_terms
from iikae.preference import Preference, prefer
from iikae.retriever.diff import Change, text_diff, word_diff

ACCEPTED = "accepted"
NO_MATCH = "no match"
INVALID = "invalid"

_MOST_TAGS = 100  # Listed for a match, so that a reply does not grow with a sentence's tags.


def shown_score(score: float, digits: int = 4) -> float:
    """Rounded, but never up to 1."""
    scale: int = 10**digits
    return 1.0 if score >= 1 else min(int(score * scale + 0.5), scale - 1) / scale


@dataclass(slots=True)
class Comparison:
    """A candidate beside an input. The score says how alike they look; `accepted`, whether it may stand in."""

    input: str
    candidate: str
    score: float
    kind: str  # ACCEPTED, INVALID, or the kind of difference.
    reason: str
    missing: list[str]  # The input's content words that the candidate lacks.
    input_terms: list[str] = field(repr=False)
    terms: str = field(repr=False)  # The candidate's, joined by spaces.
    language: Language = field(repr=False, compare=False)

    @property
    def accepted(self) -> bool:
        return self.kind == ACCEPTED

    @property
    def identical(self) -> bool:
        return self.candidate == self.input

    @property
    def common(self) -> list[str]:
        """The input's content words that the candidate has."""
        return [term[:-1] for term in content_terms(self.input_terms) if term[:-1] not in self.missing]

    @property
    def diff(self) -> list[Change]:
        return word_diff(self.input_terms, self.terms.split())

    @property
    def text_diff(self) -> list[Change]:
        """For showing the texts with marks. Slower than `diff`, since it analyses both again."""
        if self.kind == INVALID:
            return [{"op": "equal", "input": self.input, "candidate": self.candidate}]
        return text_diff(self.language.analyze(self.input), self.language.analyze(self.candidate))

    def to_json(self, with_text_diff: bool = False) -> dict[str, Any]:
        return self._add_verdict(
            {"input": self.input, "candidate": self.candidate, "common": self.common}, with_text_diff
        )

    def _add_verdict(self, fields: dict[str, Any], with_text_diff: bool) -> dict[str, Any]:
        fields["score"] = shown_score(self.score)
        fields["accepted"] = self.kind == ACCEPTED
        fields["kind"] = self.kind
        fields["reason"] = self.reason
        fields["identical"] = self.identical
        fields["missing"] = self.missing
        fields["diff"] = self.diff
        if with_text_diff:
            fields["text_diff"] = self.text_diff
        return fields


@dataclass(slots=True)
class Match(Comparison):
    """A candidate from a store."""

    entries: list[tuple[str, Entry]] = field(repr=False)  # Those with this text, within the tag filter, by id.
    context: str = field(default="", repr=False)  # The query's.

    @property
    def has_context(self) -> bool:
        return any(entry.context == self.context for _, entry in self.entries)

    @property
    def id(self) -> str:
        """Of the first entry; `metadata["ids"]` has them all."""
        return self.entries[0][0]

    @property
    def text(self) -> str:
        return self.candidate

    @property
    def translations(self) -> list[Translation]:
        """Language by language, each one's preferred translation first."""
        stored = list({translation: None for _, entry in self.entries for translation in entry.translations})
        languages = dict.fromkeys([language for _, language in stored])
        if len(languages) == len(stored):
            return stored
        return [Translation(rival.text, each) for each in languages for rival in self.preference(each).rivals]

    def preference(self, target: str | None, context: str | None = None) -> Preference:
        """Which translation into that language to use, and why. The context defaults to the query's."""
        return prefer([entry for _, entry in self.entries], target, self.context if context is None else context)

    @property
    def metadata(self) -> dict[str, list[str]]:
        ids = []
        tags: set[str] = set()
        sources: set[str] = set()
        for entry_id, entry in self.entries:
            ids.append(entry_id)
            tags.update(entry.tags)
            sources.add(entry.source)
        sources.discard("")
        return {"ids": ids, "tags": sorted(tags)[:_MOST_TAGS], "sources": sorted(sources)}

    def to_json(self, with_text_diff: bool = False) -> dict[str, Any]:
        fields = self._add_verdict({"id": self.id, "text": self.candidate}, with_text_diff)
        translations = self.translations
        fields["translations"] = [{"text": text, "language": language} for text, language in translations]
        languages = dict.fromkeys([language for _, language in translations])
        fields["preferred"] = [{"language": each, **self.preference(each).to_json()} for each in languages]
        fields["metadata"] = self.metadata
        return fields


class Filled(NamedTuple):
    """A slot of a stored wording, with the input's words that took its place."""

    input: str
    stored: str


@dataclass(slots=True)
class Result:
    """The answer for one input."""

    input: str
    substitute: str | None
    kind: str  # ACCEPTED, NO_MATCH, INVALID, or the kind of difference that ruled out the nearest sentence.
    reason: str
    matches: Sequence[Match] = ()
    best: Match | None = None  # The substitute's match, if the substitute is a whole stored text.
    parts: Sequence["Result"] = ()  # One for each piece, when the input was handled by sentences or clauses.
    complete: bool = False  # Every part of the input has a substitute.
    slots: Sequence[Filled] = ()

    def to_json(self, with_text_diff: bool = False) -> dict[str, Any]:
        return {
            "input": self.input,
            "substitute": self.substitute,
            "complete": self.complete,
            "kind": self.kind,
            "reason": self.reason,
            "slots": [slot._asdict() for slot in self.slots],
            "matches": [match.to_json(with_text_diff) for match in self.matches],
            "parts": [part.to_json(with_text_diff) for part in self.parts],
        }
