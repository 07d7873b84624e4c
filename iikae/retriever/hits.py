"""What the hit log keeps of a query."""

from datetime import UTC, datetime

from iikae.retriever.results import Result
from iikae.retriever.settings import Settings
from iikae.stores.base import Document


def hit_document(
    result: Result, settings: Settings, tags: tuple[str, ...], language: str, latency_ms: float
) -> Document:
    nearest = result.best or next(iter(result.matches), None)
    return {
        "@timestamp": datetime.now(UTC).isoformat(),
        "input": result.input,
        "language": language,
        "characters": len(result.input),
        "substitute": result.substitute,
        "score": nearest and nearest.score,
        "accepted": result.substitute is not None,
        "complete": result.complete,
        "kind": result.kind,
        "reason": result.reason,
        "missing": nearest.missing if nearest else [],
        "matches": [
            {"text": match.text, "score": match.score, "accepted": match.accepted, "reason": match.reason}
            for match in result.matches
        ],
        "latency_ms": latency_ms,
        "preset": settings.name,
        "tags": list(tags),
    }
