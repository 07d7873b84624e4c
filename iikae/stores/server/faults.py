"""What a server's refusals mean, and which are worth another try."""

from collections.abc import Iterator
from typing import Any

from iikae.errors import StoreError, StoreUnavailableError
from iikae.stores.server.address import CREDENTIALS

# What a node that is starting, stopping or losing a peer says, whatever status it gives it.
_PASSING = (
    "no_shard_available",
    "node_closed",
    "node_disconnected",
    "node_not_connected",
    "connect_transport",
    "illegal_index_shard_state",
    "search_context_missing",
    "shard_not_found",
    "task_cancelled",
    "rejected_execution",
)
# Block 12 stops writes at the flood-stage watermark. OpenSearch stops new indices at the high one.
_DISK_FULL = ("TOO_MANY_REQUESTS/12/", "cluster create-index blocked", "No space left on device")


class RefusedError(StoreError):
    """The server refused for a reason that waiting will not cure."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status

    def __reduce__(self) -> tuple[Any, ...]:
        return RefusedError, (str(self), self.status)


def fault(server: str, status: int, body: Any) -> StoreError:
    """The error for a refused request or item. StoreUnavailableError means that it may pass."""
    causes = list(_causes(body.get("error") if isinstance(body, dict) else None))
    detail = " ".join((causes[-1] if causes else f"HTTP {status}").split())[:300]
    said = " ".join(causes)
    if status == 401:
        return RefusedError(f"{server} wants other credentials; set {CREDENTIALS}", status)
    # A full disk comes as 429 too, but no retry helps.
    if any(sign in said for sign in _DISK_FULL):
        return disk_full(server)
    if status == 429:
        return StoreUnavailableError(f"{server} is overloaded ({detail}); try again later")
    if status in (408, 502, 503, 504) or any(kind in said for kind in _PASSING):
        return StoreUnavailableError(f"{server} is not ready ({detail}); try again later")
    return RefusedError(f"{server} refused a request: {detail}", status)


def disk_full(server: str) -> StoreError:
    return StoreError(f"the disk of {server} is full, so it takes no writes; free some space and run this again")


def incomplete(server: str, body: dict[str, Any]) -> StoreError | None:
    """A search that some shard took no part in has no answer: its best match may lie on that shard."""
    shards = body.get("_shards", {})
    if body.get("timed_out") is False and shards.get("successful") == shards.get("total", -1):
        return None
    return StoreUnavailableError(f"{server} searched only part of the corpus; try again later")


def _causes(error: Any) -> Iterator[str]:
    """From the outermost to the root."""
    if isinstance(error, dict):
        yield f"{error.get('type')}: {error.get('reason')}"
        for cause in (error.get("caused_by"), *error.get("root_cause", ())[:1]):
            yield from _causes(cause)
