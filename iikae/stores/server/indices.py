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
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import quote

from iikae.errors import StoreError, StoreUnavailableError
from iikae.mappings import load_mapping
from iikae.stores.base import FORMAT, Manifest
from iikae.stores.server.address import Address, whole_number
from iikae.stores.server.connection import Connection
from iikae.stores.server.documents import pack_manifest, unpack_manifest
from iikae.stores.server.faults import RefusedError, disk_full

HEARTBEAT_SECONDS = 3.0
TAKE_OVER_SECONDS = 20.0  # A reindex that is silent for this long loses the lock.
ABANDONED_SECONDS = 300.0  # Judged by another machine's clock, so it is generous.

_WAIT_FOR_REINDEX_SECONDS = 1800
_MERGE_SECONDS = 600
_KEPT_SETTINGS = ("number_of_shards", "number_of_replicas", "auto_expand_replicas")


def resolve(connection: Connection, name: str) -> dict[str, Any]:
    """The indices, aliases and data streams of this name."""
    try:
        found: dict[str, Any] = connection.request("GET", f"/_resolve/index/{quote(name)}")
    except RefusedError as error:
        if error.status != 404:
            raise
        return {}
    return {kind: each for kind, each in found.items() if each}


def marks(connection: Connection, pattern: str) -> dict[str, dict[str, Any]]:
    """What iikae wrote in the `_meta` of each index that it made."""
    found = connection.request("GET", f"/{quote(pattern, safe='*')}/_mapping?ignore_unavailable=true")
    metas = {index: each["mappings"].get("_meta", {}).get("iikae") for index, each in found.items()}
    return {index: meta for index, meta in metas.items() if isinstance(meta, dict)}


class Indices:
    def __init__(self, connection: Connection, address: Address) -> None:
        self._connection, self._name, self._location = connection, address.name, address.location
        self._lock = f"{address.name}-iikae-lock"
        self._own_name = re.compile(rf"{re.escape(address.name)}-iikae-[0-9a-f]{{12}}")
        self._known: tuple[str, Manifest] | None = None

    def current(self) -> tuple[str, Manifest] | None:
        """The index that holds the corpus, and its manifest, which never changes."""
        previous = None
        while found := resolve(self._connection, self._name):
            indices = [index for alias in found.get("aliases", ()) for index in alias["indices"]]
            if len(indices) != 1 or not self._own_name.fullmatch(indices[0]) or indices == previous:
                raise StoreError(
                    f"{self._location} is not an iikae store, and iikae leaves it alone; choose another name"
                )
            known = self._known
            if known and known[0] == indices[0]:
                return known
            if packed := marks(self._connection, indices[0]).get(indices[0], {}).get("manifest"):
                if packed["format"] > FORMAT:
                    raise StoreError(
                        f"{self._location} has format {packed['format']}, from a newer iikae; upgrade iikae"
                    )
                known = self._known = indices[0], unpack_manifest(packed)
                return known
            previous = indices  # Either it has just been replaced, or it is not ours.
        return None

    def writable(self) -> tuple[str, Manifest] | None:
        """As `current`, once no reindex is under way."""
        deadline = time.monotonic() + _WAIT_FOR_REINDEX_SECONDS
        heard, heard_at = None, 0.0
        while (current := self.current()) and not self.takes_writes(current[0]):
            holders = {index: mark.get("heartbeat") for index, mark in marks(self._connection, self._lock).items()}
            holders.pop(current[0], None)
            if holders != heard:
                heard, heard_at = holders, time.monotonic()
            if not holders or time.monotonic() - heard_at > TAKE_OVER_SECONDS:
                self._reclaim(current[0], list(holders))
            if time.monotonic() > deadline:
                raise StoreUnavailableError(
                    f"a reindex of {self._location} is still running; try again when it is done"
                )
            time.sleep(0.2)
        return current

    def takes_writes(self, index: str) -> bool:
        return bool(resolve(self._connection, f"{index}-write"))

    @contextmanager
    def aside(self, manifest: Manifest, like: str | None) -> Iterator[str]:
        """A new index, which is dropped afterwards unless it has become the corpus."""
        index = f"{self._name}-iikae-{os.urandom(6).hex()}"
        body = load_mapping("corpus")
        body["settings"] |= self._layout(like)
        body["mappings"]["_meta"] = self._meta(manifest)
        stop = threading.Event()

        def beat() -> None:
            while not stop.wait(HEARTBEAT_SECONDS):
                with suppress(StoreError):
                    self._connection.request("PUT", f"/{quote(index)}/_mapping", {"_meta": self._meta(manifest)}, 0)

        try:
            self._create(index, {**body, "aliases": {f"{index}-write": {}}})
            threading.Thread(target=beat, daemon=True).start()
            yield index
        finally:
            stop.set()
            with suppress(StoreError):  # A later import drops what is left.
                self._sweep(index)

    def refresh(self, index: str) -> None:
        path, patience = f"/{quote(index)}/_refresh", self._connection.write_patience
        if self._connection.request("POST", path, patience=patience)["_shards"]["failed"]:
            raise StoreUnavailableError(f"part of {self._location} could not be made searchable; run this again")

    def compact(self, index: str) -> None:
        """A query looks each word up once a segment. If the merge takes too long, it goes on without us."""
        with suppress(StoreError):
            path = f"/{quote(index)}/_forcemerge?max_num_segments=1"
            self._connection.request("POST", path, patience=0, timeout=_MERGE_SECONDS)
        self.refresh(index)

    def freeze(self, index: str, successor: str) -> bool:
        """Hand the lock to the successor, and make writers wait. False if another process came first."""
        unlock = [{"remove": {"index": index, "alias": alias}} for alias in (self._lock, f"{index}-write")]
        return self._change(*unlock, self._lock_on(successor)) or successor in marks(self._connection, self._lock)

    def switch(self, old: str | None, new: str) -> bool:
        """False if `old` is no longer the corpus, or is being reindexed by another process."""
        drop = [{"remove_index": {"index": old}}] if old else []
        publish = {"add": {"index": new, "alias": self._name, "is_write_index": True}}
        if self._change(*drop, publish, self._lock_on(new)):
            return True
        current = self.current()  # A first try may have worked, and its answer been lost.
        return current is not None and current[0] == new

    def _create(self, index: str, body: dict[str, Any]) -> None:
        connection = self._connection
        try:
            path = f"/{quote(index)}?timeout={connection.timeout * 700}ms"
            started = connection.request("PUT", path, body, connection.write_patience)["shards_acknowledged"]
        except RefusedError as error:
            if "resource_already_exists" not in str(error):  # A first try worked, and its answer was lost.
                raise
            return
        if not started:
            with suppress(RefusedError):
                question = {"index": index, "shard": 0, "primary": True}
                if "disk_threshold" in str(connection.request("POST", "/_cluster/allocation/explain", question)):
                    raise disk_full(f"the server of {self._location}")
            raise StoreUnavailableError(f"the server of {self._location} has no node for a new index; check its health")

    def _sweep(self, own: str) -> None:
        """Drop our own index if it is not the corpus, and those of imports that were killed."""
        current = self.current()
        if current is None or current[0] != own:
            with suppress(RefusedError):
                self._connection.request("DELETE", f"/{quote(own)}")
        if current:
            abandoned = [
                index
                for index, mark in marks(self._connection, f"{self._name}-iikae-*").items()
                if self._own_name.fullmatch(index)
                and index != current[0]
                and time.time() - mark.get("heartbeat", time.time()) > ABANDONED_SECONDS
            ]
            if abandoned or not self.takes_writes(current[0]):
                self._reclaim(current[0], abandoned)

    def _reclaim(self, current: str, dead: list[str]) -> None:
        """Changes nothing if `current` is gone, so an index that has just become the corpus is never dropped."""
        reopen = {"add": {"index": current, "alias": f"{current}-write"}}
        self._change(*({"remove_index": {"index": index}} for index in dead), self._lock_on(current), reopen)

    def _lock_on(self, index: str) -> dict[str, Any]:
        return {"add": {"index": index, "alias": self._lock, "is_write_index": True}}

    def _change(self, *actions: dict[str, Any]) -> bool:
        try:
            answer = self._connection.request(
                "POST", "/_aliases", {"actions": actions}, self._connection.write_patience
            )
        except RefusedError as error:
            if error.status == 404 or "more than one write index" in str(error):
                return False
            raise
        if not answer["acknowledged"]:
            raise StoreUnavailableError(f"not every node confirmed a change to {self._location}; run this again")
        return True

    def _layout(self, like: str | None) -> dict[str, Any]:
        """Shards and replicas: from the environment, or else as they were."""
        layout: dict[str, Any] = {}
        if like:
            path = f"/{quote(like)}/_settings?ignore_unavailable=true"
            for found in self._connection.request("GET", path).values():
                settings = {"auto_expand_replicas": "false", **found["settings"]["index"]}
                layout = {name: settings[name] for name in _KEPT_SETTINGS if name in settings}
        if shards := whole_number("IIKAE_ES_SHARDS", 1):
            layout["number_of_shards"] = shards
        if (replicas := whole_number("IIKAE_ES_REPLICAS", 0)) is not None:
            layout |= {"number_of_replicas": replicas, "auto_expand_replicas": "false"}
        return layout

    @staticmethod
    def _meta(manifest: Manifest) -> dict[str, Any]:
        return {"iikae": {"manifest": pack_manifest(manifest), "heartbeat": int(time.time())}}
