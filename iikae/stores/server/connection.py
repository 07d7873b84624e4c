"""Requests with time-outs and bounded retries. Every item of a bulk or multi-search request is checked."""

import json
import random
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from iikae.errors import StoreError, StoreUnavailableError
from iikae.parallel import batched
from iikae.stores.server.address import authorization, timeout_seconds
from iikae.stores.server.clients import JSON, NDJSON, Client, ElasticClient, NoReplyError, Reply, open_client
from iikae.stores.server.faults import fault, incomplete

READ_PATIENCE_SECONDS = 1.5  # A query's caller would rather hear of a fault than wait.

_FIRST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 0.05, 3.0
_REQUEST_BYTES = 4 << 20
_SEARCHES_AT_ONCE = 100  # A large batch must not spend one time-out on all its searches.
_SEARCH_HEADER = b'{"allow_partial_search_results":false}\n'
_SEARCH_PARTS = ("status", "error", "timed_out", "_shards.total", "_shards.successful", "hits.total", "aggregations")
_HIT_PARTS = ("hits.hits._source", "hits.hits._score", "hits.hits.sort")
_MSEARCH = "_msearch?filter_path=error," + ",".join(f"responses.{part}" for part in _SEARCH_PARTS + _HIT_PARTS)
_BULK = "_bulk?require_alias=true&filter_path=error,items.*.status,items.*.error"

_to_json = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode


def json_line(value: object) -> bytes:
    """Half of a UTF-16 pair, which UTF-8 cannot carry, becomes a question mark."""
    return _to_json(value).encode(errors="replace") + b"\n"


class Connection:
    """Connects on first use. Safe to share between threads."""

    def __init__(self, nodes: list[str]) -> None:
        authorization()
        self.timeout = timeout_seconds()
        self.write_patience = 2.0 * self.timeout  # An import can wait out a restart.
        self._nodes, self._server = nodes, f"the search server at {', '.join(nodes)}"
        self._client: Client | None = None
        self._lock = threading.Lock()

    def request(
        self,
        method: str,
        path: str,
        body: object = None,
        patience: float | None = None,
        timeout: float | None = None,
    ) -> Any:
        data = None if body is None else json_line(body)
        pause = _pauser(patience)
        while True:
            try:
                return self._send(method, path, data, JSON, timeout)
            except StoreUnavailableError as error:
                pause(error)

    def search(self, index: str | None, bodies: Iterable[object], patience: float | None = None) -> list[Any]:
        """The complete answer to each search. Those of a point in time name no index."""

        def check(answer: dict[str, Any]) -> StoreError | None:
            if "error" in answer:
                return fault(self._server, answer.get("status", 500), answer)
            return incomplete(self._server, answer)

        lines = (_SEARCH_HEADER + json_line(body) for body in bodies)
        path = f"/{index}/{_MSEARCH}" if index else f"/{_MSEARCH}"
        requests = (some for searches in batched(lines, _SEARCHES_AT_ONCE) for some in _chunks(searches))
        return [answer for some in requests for answer in self._each(path, some, "responses", check, patience)]

    def bulk(self, alias: str, actions: Iterable[bytes], patience: float | None = None) -> list[int]:
        """Each action's status. 409 is a document that is there already, or has changed. Never makes an index."""

        def check(item: dict[str, Any]) -> StoreError | None:
            (outcome,) = item.values()
            done = "error" not in outcome or outcome["status"] == 409
            return None if done else fault(self._server, outcome["status"], outcome)

        patience = self.write_patience if patience is None else patience
        return [
            outcome["status"]
            for some in _chunks(actions)
            for item in self._each(f"/{alias}/{_BULK}", some, "items", check, patience)
            for outcome in item.values()
        ]

    def get(self, index: str, ids: Sequence[str], fields: Sequence[str]) -> list[Any]:
        """Each document as it is now, searchable yet or not."""
        path, pause = f"/{index}/_mget?_source={','.join(fields)}", _pauser(self.write_patience)
        while True:
            documents: list[Any] = self.request("POST", path, {"ids": ids}, self.write_patience)["docs"]
            failed = next((document for document in documents if "error" in document), None)
            if failed is None:
                return documents
            error = fault(self._server, 500, failed)
            if not isinstance(error, StoreUnavailableError):
                raise error
            pause(error)

    def is_elasticsearch(self) -> bool:
        """Known from the first answer on."""
        return isinstance(self._client, ElasticClient)

    def close(self) -> None:
        with self._lock:
            client, self._client = self._client, None
        if client:
            client.close()

    def _each(
        self,
        path: str,
        lines: Sequence[bytes],
        key: str,
        check: Callable[[Any], StoreError | None],
        patience: float | None,
    ) -> list[Any]:
        """One good answer for each line. Only the lines that failed are sent again."""
        answers: list[Any] = [None] * len(lines)
        pending: Sequence[int] = range(len(lines))
        pause = _pauser(patience)
        while True:
            try:
                items = self._send("POST", path, b"".join([lines[number] for number in pending]), NDJSON).get(key, ())
                if len(items) != len(pending):
                    raise StoreError(f"{self._server} gave {len(items)} answers to {len(pending)} requests")
                errors = {}
                for number, item in zip(pending, items, strict=True):
                    answers[number] = item
                    if error := check(item):
                        errors[number] = error
                if not errors:
                    return answers
                pending = list(errors)
                raise min(errors.values(), key=lambda error: isinstance(error, StoreUnavailableError))
            except StoreUnavailableError as passing:
                pause(passing)

    def _send(self, method: str, path: str, body: bytes | None, kind: str, timeout: float | None = None) -> Any:
        try:
            client = self._client or self._connect()
            if isinstance(client, Reply):
                raise fault(self._server, *client)
            status, answer = client.send(method, path, body, kind, timeout or self.timeout)
        except NoReplyError as error:
            raise (StoreUnavailableError if error.may_pass else StoreError)(f"{self._server} {error}") from None
        if status >= 300 or not isinstance(answer, dict):
            raise fault(self._server, status, answer)
        return answer

    def _connect(self) -> Client | Reply:
        client = open_client(self._nodes, self.timeout)
        if isinstance(client, Reply):
            return client
        with self._lock:
            kept = self._client = self._client or client
        if kept is not client:
            client.close()
        return kept


def _pauser(patience: float | None) -> Callable[[StoreError], None]:
    """A function that sleeps longer each time, and raises the error instead once patience has run out."""
    deadline = time.monotonic() + (READ_PATIENCE_SECONDS if patience is None else patience)
    seconds = _FIRST_PAUSE_SECONDS

    def pause(error: StoreError) -> None:
        nonlocal seconds
        if time.monotonic() + seconds > deadline:
            raise error
        time.sleep(seconds * random.uniform(0.5, 1))
        seconds = min(2 * seconds, _LONGEST_PAUSE_SECONDS)

    return pause


def _chunks(lines: Iterable[bytes]) -> Iterator[list[bytes]]:
    chunk, size = [], 0
    for line in lines:
        chunk.append(line)
        size += len(line)
        if size > _REQUEST_BYTES:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk
