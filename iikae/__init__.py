"""Finds, among sentences known to translate well, one that says the same as the input."""

from importlib import import_module
from typing import TYPE_CHECKING

from iikae.errors import (
    CorpusError,
    EngineError,
    IikaeError,
    SentenceError,
    StoreError,
    StoreUnavailableError,
    UsageError,
)

if TYPE_CHECKING:
    from iikae.entries import Entry, Translation
    from iikae.indexer import ImportReport, Indexer, ReadOptions, StoreInfo
    from iikae.language import Lexicon, Pack, load_language, tidy
    from iikae.retriever import Comparison, Match, Result, Retriever, Settings, compare
    from iikae.translator import PreEditor, Translated
else:
    # Each part loads on first use, so that a command pays only for what it runs.
    _HOMES = {
        "entries": ("Entry", "Translation"),
        "indexer": ("ImportReport", "Indexer", "ReadOptions", "StoreInfo"),
        "language": ("Lexicon", "Pack", "load_language", "tidy"),
        "retriever": ("Comparison", "Match", "Result", "Retriever", "Settings", "compare"),
        "translator": ("PreEditor", "Translated"),
    }

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                globals()[name] = getattr(import_module(f"{__name__}.{home}"), name)
                return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


__version__ = "0.2.0"
__all__ = [
    "Comparison",
    "CorpusError",
    "EngineError",
    "Entry",
    "IikaeError",
    "ImportReport",
    "Indexer",
    "Lexicon",
    "Match",
    "Pack",
    "PreEditor",
    "ReadOptions",
    "Result",
    "Retriever",
    "SentenceError",
    "Settings",
    "StoreError",
    "StoreInfo",
    "StoreUnavailableError",
    "Translated",
    "Translation",
    "UsageError",
    "compare",
    "load_language",
    "tidy",
]
