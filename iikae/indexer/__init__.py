"""Corpus files to entries to a store."""

from iikae.indexer.edits import Change, Editor, UnknownEntryError
from iikae.indexer.incoming import ImportReport
from iikae.indexer.indexer import Indexer
from iikae.indexer.readers import ReadOptions
from iikae.indexer.summaries import Found, StoreInfo

__all__ = ["Change", "Editor", "Found", "ImportReport", "Indexer", "ReadOptions", "StoreInfo", "UnknownEntryError"]
