"""The default store: a folder with a SQLite database and, for similarity search, segment files derived from it."""

from iikae.stores.embedded.store import EmbeddedStore

__all__ = ["EmbeddedStore"]
