"""Corpus files to entries to a store."""

from iikae.indexer.indexer import ImportReport, Indexer, StoreInfo

__all__ = ["ImportReport", "Indexer", "StoreInfo"]
