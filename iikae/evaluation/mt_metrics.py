"""BLEU and chrF from sacrebleu, with the paired bootstrap."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from iikae.errors import UsageError, needs_extra
from iikae.evaluation.report import Estimate

with needs_extra("evaluate"):
    from sacrebleu.metrics.base import Metric
    from sacrebleu.metrics.bleu import BLEU
    from sacrebleu.metrics.chrf import CHRF

RESAMPLES = 1000
_SEED = 12345
# sacrebleu's own tokenisers for Japanese and Korean need MeCab.
_TOKENIZERS = {"zh": "zh", "ja": "char", "ko": "char", "th": "char"}


@dataclass(frozen=True)
class Score:
    """One system under one metric, from 0 to 100."""

    value: float
    resampled: Any  # Its value on each bootstrap sample. Every system of a Scorer gets the same samples.

    @property
    def estimate(self) -> Estimate:
        return _with_interval(self.value, self.resampled, ".2f")


class Quality(NamedTuple):
    bleu: Score
    chrf: Score
    sentence_chrf: list[float]


class Gain(NamedTuple):
    difference: Estimate
    p_value: float  # Two-sided: how often chance alone would give a difference this large.


class Changes(NamedTuple):
    """The numbers, from 0, of the sentences whose own chrF rose and fell."""

    better: list[int]
    worse: list[int]


class Scorer:
    """Scores systems against one reference a sentence. `tokenize` names a sacrebleu tokeniser for BLEU."""

    def __init__(
        self,
        references: Sequence[str],
        language: str | None = None,
        *,
        tokenize: str | None = None,
        lowercase: bool = False,
        resamples: int = RESAMPLES,
    ) -> None:
        if not references:
            raise UsageError("there are no references to score against")
        tokenize = tokenize or _TOKENIZERS.get((language or "").partition("-")[0], "13a")
        self._bleu = BLEU(lowercase=lowercase, force=True, tokenize=tokenize, references=[references])
        self._chrf = CHRF(lowercase=lowercase, references=[references])
        self._size, self._resamples = len(references), resamples

    @property
    def signatures(self) -> dict[str, str]:
        return {"BLEU": str(self._bleu.get_signature()), "chrF": str(self._chrf.get_signature())}

    def score(self, translations: Sequence[str | None]) -> Quality:
        """A missing translation counts as an empty one."""
        if len(translations) != self._size:
            raise UsageError(f"there are {len(translations):,} translations for {self._size:,} references")
        texts = [text or "" for text in translations]
        # sacrebleu's own paired test, which uses the same two hooks, holds every sample in memory at once.
        bleu, chrf = (metric._extract_corpus_statistics(texts, None) for metric in (self._bleu, self._chrf))
        by_sentence = [_value(self._chrf, counts) for counts in chrf]
        return Quality(self._bootstrap(self._bleu, bleu), self._bootstrap(self._chrf, chrf), by_sentence)

    def _bootstrap(self, metric: Metric, statistics: list[list[int]]) -> Score:
        counts, random = np.array(statistics, np.int64), np.random.default_rng(_SEED)
        draws = (
            np.bincount(random.integers(self._size, size=self._size), None, self._size) for _ in range(self._resamples)
        )
        resampled = np.array([_value(metric, (draw @ counts).tolist()) for draw in draws])
        return Score(_value(metric, counts.sum(0).tolist()), resampled)


def gain(baseline: Score, system: Score) -> Gain:
    """The paired bootstrap, for two scores from one Scorer."""
    difference, resampled = system.value - baseline.value, system.resampled - baseline.resampled
    as_large = int((np.abs(resampled - resampled.mean()) >= abs(difference)).sum())
    return Gain(_with_interval(difference, resampled, "+.2f"), (as_large + 1) / (len(resampled) + 1))


def changes(baseline: Quality, system: Quality) -> Changes:
    pairs = list(enumerate(zip(baseline.sentence_chrf, system.sentence_chrf, strict=True)))
    return Changes([at for at, (old, new) in pairs if new > old], [at for at, (old, new) in pairs if new < old])


def _value(metric: Metric, counts: list[int]) -> float:
    return float(metric._compute_score_from_stats(counts).score)


def _with_interval(value: float, resampled: Any, format: str) -> Estimate:
    low, high = np.percentile(resampled, (2.5, 97.5)).tolist()
    return Estimate(value, low, high, format)
