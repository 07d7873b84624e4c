"""The indices behind a store's name. Every step that matters is one atomic change of aliases.

    NAME                   the alias that readers resolve
    NAME-iikae-ID          an index: the current corpus, or one being built
    NAME-iikae-ID-write    its alias for writers, so that a write can never bring a dropped index back
    NAME-iikae-lock        on the current index, or on the one that a reindex is building

The lock is a write alias, and the server refuses any change that would give such an alias two indices.
"""

import os
import re
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from iikae.errors import StoreError, StoreUnavailableError
from iikae.mappings import load_mapping
from iikae.stores.manifest import FORMAT, Manifest
from iikae.stores.server.address import Address, whole_number
from iikae.stores.server.connection import Connection
from iikae.stores.server.documents import manifest_of
from iikae.stores.server.faults import RefusedError, disk_full

HEARTBEAT_SECONDS = 3.0
TAKE_OVER_SECONDS = 20.0  # A reindex that is silent for this long loses the lock.
ABANDONED_SECONDS = 300.0  # Judged by another machine's clock, so it is generous.

_WAIT_FOR_REINDEX_SECONDS = 1800
_MERGE_SECONDS = 600
_KEPT_SETTINGS = ("number_of_shards", "number_of_replicas", "auto_expand_replicas")
_NOT_ON_SERVERLESS = re.compile(r"Settings \[([^]]+)\] are not available when running in serverless mode")


@dataclass(frozen=True)
class Corpus:
    index: str
    manifest: Manifest  # It never changes.


def resolve(connection: Connection, name: str, patience: float | None = None) -> dict[str, Any]:
    """The indices, aliases and data streams of this name."""
    try:
        found: dict[str, Any] = connection.request("GET", f"/_resolve/index/{quote(name, safe='*')}", None, patience)
    except RefusedError as error:
        if error.status != 404:
            raise
        return {}
    return {kind: each for kind, each in found.items() if each}


def marks(connection: Connection, pattern: str, patience: float | None = None) -> dict[str, dict[str, Any]]:
    """What iikae wrote in the `_meta` of each index that it made."""
    found = connection.request("GET", f"/{quote(pattern, safe='*')}/_mapping?ignore_unavailable=true", None, patience)
    metas = {index: each["mappings"].get("_meta", {}).get("iikae") for index, each in found.items()}
    return {index: meta for index, meta in metas.items() if isinstance(meta, dict)}


def create_index(
    connection: Connection, index: str, body: dict[str, Any], patience: float | None = None, wait_seconds: float = 1
) -> bool:
    """Whether its shards have started. Elastic Serverless names the settings that it keeps for itself."""
    path = f"/{quote(index)}?timeout={wait_seconds * 1000:.0f}ms"
    try:
        answer = connection.request("PUT", path, body, patience)
    except RefusedError as error:
        if not (refused := _NOT_ON_SERVERLESS.search(str(error))):
            raise
        names = {name.strip().removeprefix("index.") for name in refused[1].split(",")}
        settings = {name: value for name, value in body["settings"].items() if name not in names}
        answer = connection.request("PUT", path, {**body, "settings": settings}, patience)
    return bool(answer["shards_acknowledged"])


class Indices:
    def __init__(self, connection: Connection, address: Address) -> None:
        self._connection, self._name, self.location = connection, address.name, address.location
        self._patience = connection.write_patience  # For every step of a write that has begun.
        self._lock = f"{address.name}-iikae-lock"
        self._own_name = re.compile(rf"{re.escape(address.name)}-iikae-[0-9a-f]{{12}}")
        self._known: Corpus | None = None

    def current(self, patience: float | None = None) -> Corpus | None:
        """None if there is no store."""
        previous = None
        while found := resolve(self._connection, self._name, patience):
            indices = [index for alias in found.get("aliases", ()) for index in alias["indices"]]
            if len(indices) != 1 or not self._own_name.fullmatch(indices[0]) or indices == previous:
                raise StoreError(
                    f"{self.location} is not an iikae store, and iikae leaves it alone; choose another name"
                )
            known = self._known
            if known and known.index == indices[0]:
                return known
            if packed := marks(self._connection, indices[0], patience).get(indices[0], {}).get("manifest"):
                if packed["format"] > FORMAT:
                    raise StoreError(
                        f"{self.location} has format {packed['format']}, from a newer iikae; upgrade iikae"
                    )
                known = self._known = Corpus(indices[0], manifest_of(packed))
                return known
            previous = indices  # Either it has just been replaced, or it is not ours.
        if stranded := self._stranded():
            if resolve(self._connection, self._name):  # A first import has just finished.
                return self.current()
            restore = f'PUT /{stranded}/_alias/{self._name} {{"is_write_index": true}}'
            raise StoreError(
                f"the alias {self._name} is missing from the server of {self.location}, though the index {stranded} "
                f"still holds its corpus; restore it with: {restore}, or delete that index"
            )
        return None

    def _stranded(self) -> str | None:
        """An index that has been the corpus. One that is still being built has its write alias and nothing more."""
        found = resolve(self._connection, f"{self._name}-iikae-*").get("indices", ())
        aliases = {each["name"]: each.get("aliases", []) for each in found if self._own_name.fullmatch(each["name"])}
        # While a reindex runs, the lock is on its new index, and the corpus has no alias at all.
        for index in sorted(aliases, key=lambda index: len(aliases[index])):
            if aliases[index] != [f"{index}-write"] and marks(self._connection, index):
                return str(index)
        return None

    def imports(self, index: str) -> dict[str, int]:
        return dict(marks(self._connection, index).get(index, {}).get("imports", ()))

    def describe(self, corpus: Corpus, imports: Mapping[str, int], patience: float | None = None) -> None:
        path, patience = (
            f"/{quote(corpus.index)}/_mapping",
            self._patience if patience is None else patience,
        )
        self._connection.request("PUT", path, {"_meta": _meta(corpus.manifest, imports)}, patience)

    def writable(self) -> Corpus | None:
        """As `current`, once no reindex is under way."""
        deadline = time.monotonic() + _WAIT_FOR_REINDEX_SECONDS
        heard, heard_at = None, 0.0
        while (current := self.current(self._patience)) and not self.takes_writes(current.index):
            holders = {
                index: mark.get("heartbeat")
                for index, mark in marks(self._connection, self._lock, self._patience).items()
            }
            holders.pop(current.index, None)
            if holders != heard:
                heard, heard_at = holders, time.monotonic()
            if not holders or time.monotonic() - heard_at > TAKE_OVER_SECONDS:
                self._reclaim(current.index, list(holders))
            if time.monotonic() > deadline:
                raise StoreUnavailableError(f"a reindex of {self.location} is still running; try again when it is done")
            time.sleep(0.2)
        return current

    def takes_writes(self, index: str) -> bool:
        return bool(resolve(self._connection, f"{index}-write", self._patience))

    @contextmanager
    def aside(self, manifest: Manifest, like: Corpus | None, imports: Mapping[str, int]) -> Iterator[Corpus]:
        """A new index, which is dropped afterwards unless it has become the corpus."""
        index = f"{self._name}-iikae-{os.urandom(6).hex()}"
        new, body = Corpus(index, manifest), load_mapping("corpus")
        body["settings"] |= self._layout(like)
        body["mappings"]["_meta"] = _meta(manifest, imports)
        stop = threading.Event()

        def beat() -> None:
            while not stop.wait(HEARTBEAT_SECONDS):
                with suppress(StoreError):
                    self.describe(new, imports, 0)

        try:
            self._create(index, {**body, "aliases": {f"{index}-write": {}}})
            threading.Thread(target=beat, daemon=True).start()
            yield new
        finally:
            stop.set()
            with suppress(StoreError):  # A later import drops what is left.
                self._sweep(index)

    def refresh(self, index: str) -> None:
        path, patience = f"/{quote(index)}/_refresh", self._patience
        if self._connection.request("POST", path, patience=patience)["_shards"]["failed"]:
            raise StoreUnavailableError(f"part of {self.location} could not be made searchable; run this again")

    def compact(self, index: str) -> None:
        """A query looks each word up once a segment. If the merge takes too long, it goes on without us."""
        with suppress(StoreError):
            path = f"/{quote(index)}/_forcemerge?max_num_segments=1"
            self._connection.request("POST", path, patience=0, timeout=_MERGE_SECONDS)
        self.refresh(index)

    def freeze(self, index: str, successor: str) -> bool:
        """Hand the lock to the successor, and make writers wait. False if another process came first."""
        unlock = [{"remove": {"index": index, "alias": alias}} for alias in (self._lock, f"{index}-write")]
        return self._change(*unlock, self._lock_on(successor)) or successor in marks(
            self._connection, self._lock, self._patience
        )

    def switch(self, old: str | None, new: str) -> bool:
        """False if `old` is no longer the corpus, or is being reindexed by another process."""
        drop = [{"remove_index": {"index": old}}] if old else []
        publish = {"add": {"index": new, "alias": self._name, "is_write_index": True}}
        if self._change(*drop, publish, self._lock_on(new)):
            return True
        current = self.current(self._patience)  # A first try may have worked, and its answer been lost.
        return current is not None and current.index == new

    def _create(self, index: str, body: dict[str, Any]) -> None:
        connection = self._connection
        try:
            started = create_index(connection, index, body, connection.write_patience, 0.7 * connection.timeout)
        except RefusedError as error:
            if "resource_already_exists" not in str(error):  # A first try worked, and its answer was lost.
                raise
            return
        if not started:
            with suppress(RefusedError):
                question = {"index": index, "shard": 0, "primary": True}
                if "disk_threshold" in str(connection.request("POST", "/_cluster/allocation/explain", question)):
                    raise disk_full(f"the server of {self.location}")
            raise StoreUnavailableError(f"the server of {self.location} has no node for a new index; check its health")
        # Until the replicas have started, the loss of one node would end the import. Not every user may ask.
        with suppress(StoreError):
            settled = "wait_for_no_initializing_shards=true&wait_for_events=languid&timeout=10s"
            connection.request("GET", f"/_cluster/health/{quote(index)}?{settled}", patience=0)

    def _sweep(self, own: str) -> None:
        """Drop our own index if it is not the corpus, and those of imports that were killed."""
        current = self.current()
        if current is None or current.index != own:
            with suppress(RefusedError):
                self._connection.request("DELETE", f"/{quote(own)}")
        if current:
            abandoned = [
                index
                for index, mark in marks(self._connection, f"{self._name}-iikae-*").items()
                if self._own_name.fullmatch(index)
                and index != current.index
                and time.time() - mark.get("heartbeat", time.time()) > ABANDONED_SECONDS
                and self.takes_writes(index)  # One that was restored from a snapshot without its aliases stays.
            ]
            if abandoned or not self.takes_writes(current.index):
                self._reclaim(current.index, abandoned)

    def _reclaim(self, current: str, dead: list[str]) -> None:
        """Changes nothing if `current` is gone, so an index that has just become the corpus is never dropped."""
        reopen = {"add": {"index": current, "alias": f"{current}-write"}}
        self._change(*({"remove_index": {"index": index}} for index in dead), self._lock_on(current), reopen)

    def _lock_on(self, index: str) -> dict[str, Any]:
        return {"add": {"index": index, "alias": self._lock, "is_write_index": True}}

    def _change(self, *actions: dict[str, Any]) -> bool:
        try:
            answer = self._connection.request("POST", "/_aliases", {"actions": actions}, self._patience)
        except RefusedError as error:
            if error.status == 404 or "more than one write index" in str(error):
                return False
            raise
        if not answer["acknowledged"]:
            raise StoreUnavailableError(f"not every node confirmed a change to {self.location}; run this again")
        return True

    def _layout(self, like: Corpus | None) -> dict[str, Any]:
        """Shards and replicas: from the environment, or else as they were."""
        layout: dict[str, Any] = {}
        if like:
            path = f"/{quote(like.index)}/_settings?ignore_unavailable=true"
            for found in self._connection.request("GET", path).values():
                settings = {"auto_expand_replicas": "false", **found["settings"]["index"]}
                layout = {name: settings[name] for name in _KEPT_SETTINGS if name in settings}
        if shards := whole_number("IIKAE_ES_SHARDS", 1):
            layout["number_of_shards"] = shards
        if (replicas := whole_number("IIKAE_ES_REPLICAS", 0)) is not None:
            layout |= {"number_of_replicas": replicas, "auto_expand_replicas": "false"}
        return layout


def _meta(manifest: Manifest, imports: Mapping[str, int]) -> dict[str, Any]:
    """The imports are pairs, since the server does not keep the order of an object's keys."""
    return {"iikae": {"manifest": manifest.to_json(), "imports": list(imports.items()), "heartbeat": int(time.time())}}
