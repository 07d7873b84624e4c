"""Similarity measures, reranking and filters: everything that decides."""

from iikae.retriever.pairs import compare, compare_many
from iikae.retriever.results import Comparison, Match, Result
from iikae.retriever.retriever import Retriever
from iikae.retriever.settings import Settings

__all__ = ["Comparison", "Match", "Result", "Retriever", "Settings", "compare", "compare_many"]
