"""The result that the Python API, the CLI and the service share."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from iikae.language.codes import is_spaced
from iikae.language.joining import COMMAS, capitalised, closing_marks, continued, stopped
from iikae.retriever.results import Filled
from iikae.translator.engine import Output

Route = Literal["stored", "adapted", "substitute", "tidied", "direct", "mixed"]

FROM_THE_STORE = ("stored", "adapted")
NOT_ASKED = Output(None)


@dataclass(slots=True)
class Translated:
    """The translation of one input, or of one piece of it."""

    input: str
    source: str  # The text that `translation` translates: the input, or another wording of it.
    translation: str | None
    hard: bool  # There is no translation, or it has a flaw. Where the engine goes first: its own had.
    confidence: float | None
    reason: str
    route: Route = "direct"
    substitute: str | None = None  # The one that was found, whether or not it was used.
    original: Output = NOT_ASKED  # What the engine made of the input itself.
    failed: bool = False  # A fault of the engine, such as a time-out, left it without a translation.
    identical: bool = False  # The very same text is stored, and this is its translation.
    flaws: Sequence[str] = ()
    slots: Sequence[Filled] = ()
    alternatives: Sequence[str] = ()  # Stored translations that were not preferred.
    parts: Sequence["Translated"] = ()  # One for each piece, when it was translated piece by piece.

    @property
    def original_translation(self) -> str | None:
        return self.original.text

    @property
    def characters_spared(self) -> int:
        """How much of the input the store answered."""
        if self.route in FROM_THE_STORE:
            return len(self.input)
        return min(sum(part.characters_spared for part in self.parts), len(self.input))

    def to_json(self) -> dict[str, Any]:
        return {
            "input": self.input,
            "source": self.source,
            "translation": self.translation,
            "hard": self.hard,
            "confidence": self.confidence,
            "reason": self.reason,
            "route": self.route,
            "substitute": self.substitute,
            "original_translation": self.original.text,
            "failed": self.failed,
            "identical": self.identical,
            "flaws": list(self.flaws),
            "slots": [slot._asdict() for slot in self.slots],
            "alternatives": list(self.alternatives),
            "parts": [part.to_json() for part in self.parts],
        }


def assembled(text: str, parts: Sequence[Translated], gaps: Sequence[str], target: str | None) -> Translated:
    """One result from those of a text's pieces. `gaps` is the white space after each."""
    routes = {part.route for part in parts}
    route = "adapted" if routes == set(FROM_THE_STORE) else "mixed" if len(routes) > 1 else routes.pop()
    confidences = [part.confidence for part in parts if part.confidence is not None]
    hard = [part for part in parts if part.hard]
    reason = ", ".join(part.route if part.translation else "no translation" for part in parts)
    return Translated(
        text,
        "".join(part.source + gap for part, gap in zip(parts, gaps, strict=True)).strip(),
        _running_text(parts, gaps, target or "und") if all(part.translation for part in parts) else None,
        bool(hard),
        min(confidences) if len(confidences) == len(parts) else None,
        f"{hard[0].reason} (in “{hard[0].input}”)" if hard else f"piece by piece: {reason}",
        route,
        failed=any(part.failed for part in parts),
        flaws=[flaw for part in parts for flaw in part.flaws],
        slots=[slot for part in parts for slot in part.slots],
        parts=parts,
    )


def _running_text(parts: Sequence[Translated], gaps: Sequence[str], code: str) -> str:
    """Each piece was translated as a sentence. One that was a clause becomes a clause again where that is certain."""
    first, *others = [(part.translation or "").strip() for part in parts]
    done, sentence = [], capitalised(first)
    for before, gap, text in zip(parts, gaps, others, strict=False):
        if "\n" not in gap and before.input.endswith(COMMAS) and (longer := continued(sentence, text, code)):
            sentence = longer
        else:
            done.append(sentence + gap if "\n" in gap else stopped(sentence, code) + " " * is_spaced(code))
            sentence = capitalised(text)
    return "".join([*done, stopped(sentence, code).rstrip() if closing_marks(parts[-1].input) else sentence])
