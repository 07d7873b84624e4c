"""The embedded store and the search-server store, behind one interface."""

import os

from iikae.stores.base import Store

__all__ = ["Store", "StoreLike", "open_store"]

StoreLike = Store | str | os.PathLike[str]


def open_store(location: StoreLike) -> Store:
    """The store at a path, or at `http(s)://host:port/index`."""
    if isinstance(location, Store):
        return location
    name = os.fspath(location)
    if "://" in name:
        from iikae.stores.server import ServerStore

        return ServerStore(name)
    from iikae.stores.embedded import EmbeddedStore

    return EmbeddedStore(name)
