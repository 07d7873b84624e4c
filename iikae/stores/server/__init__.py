"""The store on an Elasticsearch or OpenSearch server."""

from iikae.stores.server.store import ServerStore

__all__ = ["ServerStore"]
