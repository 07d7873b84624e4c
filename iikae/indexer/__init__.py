"""Corpus files to entries to a store."""

from iikae.indexer.indexer import ImportReport, Indexer, StoreInfo
from iikae.indexer.readers import ReadOptions

__all__ = ["ImportReport", "Indexer", "ReadOptions", "StoreInfo"]
