"""The experiments of Haque et al. (2010): each set of context features against the baseline."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from statistics import fmean, stdev
from typing import NamedTuple

import numpy as np

from iikae.entries import Entry, Skipped
from iikae.errors import CorpusError
from iikae.evaluation.mt_metrics import Quality, Score, Scorer, changes, gain
from iikae.evaluation.report import Cell, Plot, Report, Table
from iikae.smt import training
from iikae.smt.corpus import Languages, Skips, tokenized_pairs
from iikae.smt.decoder import in_threads
from iikae.smt.features import MEASURES, Feature, features_name, parse_features
from iikae.smt.training import MIN_TUNING, Recipe, Trainer

Features = tuple[Feature, ...]
Plan = Mapping[str, Sequence[Features]]  # The systems of each table.

_TITLES = {
    "similarity": "Table I: sentence-similarity features",
    "supertags": "Table II: supertag features",
    "combined": "Table III: both kinds together",
    "others": "Other features",
}
_HEADERS = (
    *("features", "BLEU", "spread", "gain", "relative gain", "p", "chrF"),
    *("better", "worse", "candidates", "tuning BLEU"),
)
_NOTE = (
    "Each figure is the mean of the MERT runs, and spread is the standard deviation of their BLEU. Gain and p come "
    "from the paired bootstrap. Better and worse count sentences, by chrF. Candidates are per source phrase of "
    "the tuning pairs, before any pruning."
)
_UNLIMITED = 1 << 30


class _System(NamedTuple):
    runs: list[Quality]
    tuning_bleu: float
    candidates: float

    @property
    def bleu(self) -> Score:
        scores = [run.bleu for run in self.runs]
        return Score(fmean(score.value for score in scores), np.mean([score.resampled for score in scores], 0))


def paper_plan(tag_kinds: Sequence[str]) -> dict[str, list[Features]]:
    names = {
        "similarity": [*MEASURES, "dice1,dice2"],
        "supertags": tag_kinds,
        "combined": [f"{measure},{kind}" for measure in ("dice1", "dice2") for kind in tag_kinds],
    }
    return {table: [parse_features(name) for name in systems] for table, systems in names.items() if systems}


def word_scorer(references: Sequence[Sequence[str]], languages: Languages) -> Scorer:
    return Scorer([" ".join(words) for words in references], languages.target, tokenize="none", lowercase=True)


def evaluate_features(
    entries: Iterable[Entry | Skipped],
    tuning_entries: Iterable[Entry | Skipped] | None,
    test_entries: Iterable[Entry | Skipped],
    recipe: Recipe,
    plan: Plan,
    runs: int = 3,
    report: training.Report = lambda message: None,
) -> Report:
    wanted = list(dict.fromkeys([(), *(features for systems in plan.values() for features in systems)]))
    test_items = list(test_entries)  # A bad file should show before the long work.
    trainer = Trainer(entries, tuning_entries, recipe, [each for features in wanted for each in features], report)
    languages, test_skips = trainer.languages, Skips()
    test = tokenized_pairs(test_items, languages, test_skips)
    if not test or not trainer.tuning:
        raise CorpusError(f"the experiments need a usable test pair, and {MIN_TUNING} pairs to tune on")
    scorer = word_scorer([pair.target for pair in test], languages)

    def measure(features: Features) -> _System:
        sources = trainer.with_tags([pair.source for pair in test], features)
        qualities, tuning_scores = [], []
        for seed in range(runs):
            model, tuning_bleu = trainer.tuned(features, seed)
            results = in_threads(model.results, sources, recipe.workers)
            # Cut into words afresh, as the references are, so that the model's own cuts earn nothing.
            qualities.append(
                scorer.score([" ".join(languages.target_tokenizer.words(best.text)) for (best,) in results])
            )
            tuning_scores.append(tuning_bleu or 0.0)
            report(f"{features_name(features)}, run {seed + 1} of {runs}: test BLEU {qualities[-1].bleu.value:.2f}")
        tuning = trainer.with_tags([pair.source for pair in trainer.tuning], features)
        counts = [found[1].counts for found in map(partial(model.candidates, limit=_UNLIMITED), tuning)]
        return _System(
            qualities, fmean(tuning_scores), float(np.concatenate(counts).sum() / max(sum(map(len, counts)), 1))
        )

    systems = {features: measure(features) for features in wanted}
    plot = Plot(["features"], ["BLEU"], "BLEU")
    tables = [
        Table(
            name,
            _TITLES[name],
            _HEADERS,
            [_row(features, systems[features], systems[()]) for features in dict.fromkeys([(), *listed])],
            _NOTE if name == list(plan)[-1] else "",
            plot,
        )
        for name, listed in plan.items()
    ]
    learnt = {pair.source.text for pair in trainer.pairs}
    settings: dict[str, str | int | None] = {
        "languages": f"{languages.source} to {languages.target}",
        "training pairs": len(trainer.pairs),
        "tuning pairs": len(trainer.tuning),
        "test pairs": len(test),
        "test sentences seen in training": sum(pair.source.text in learnt for pair in test),
        "skipped pairs": trainer.skips.counts.total() + test_skips.counts.total(),
        "distortion limit": trainer.untuned(()).beam.distortion_limit,
        "MERT runs": runs,
        "BLEU": scorer.signatures["BLEU"],
    }
    return Report("Source context in phrase-based translation", settings, tables)


def _row(features: Features, system: _System, baseline: _System) -> list[Cell]:
    spread = round(stdev(run.bleu.value for run in system.runs), 2) if len(system.runs) > 1 else None
    gains: list[Cell] = [None] * 3
    moved: list[Cell] = [None] * 2
    if features:
        difference, p_value = gain(baseline.bleu, system.bleu)
        relative = f"{difference.value / baseline.bleu.value:+.1%}" if baseline.bleu.value else None
        gains = [difference, relative, round(p_value, 3)]
        by_run = [changes(*pair) for pair in zip(baseline.runs, system.runs, strict=True)]
        moved = [round(fmean(map(len, side))) for side in zip(*by_run, strict=True)]
    chrf = round(fmean(run.chrf.value for run in system.runs), 2)
    figures = [round(system.candidates, 1), round(system.tuning_bleu, 2)]
    return [features_name(features), system.bleu.estimate, spread, *gains, chrf, *moved, *figures]
