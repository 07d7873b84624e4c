"""Similarity measures, reranking and filters: everything that decides."""

from iikae.retriever.results import Comparison, Match, Result
from iikae.retriever.retriever import Retriever
from iikae.retriever.settings import Settings
from iikae.retriever.verdict import compare

__all__ = ["Comparison", "Match", "Result", "Retriever", "Settings", "compare"]
