"""The experiments of Shimohata, Sumita and Matsumoto (2004), sections 3.4 and 4: Table 1 and Figures 2 to 4."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from iikae.evaluation import provenance
from iikae.evaluation.inputs import Inputs
from iikae.evaluation.judgements import Judgements
from iikae.evaluation.report import Cell, Estimate, Plot, Report, Table, paired_difference, proportion
from iikae.retriever import Result, Retriever, Settings
from iikae.retriever.settings import WEIGHTED_MEASURES

_MEASURES = dict(zip(("n-gram", "word sequence", "word set"), WEIGHTED_MEASURES, strict=True))
_LAST_COUNT = 5  # Larger counts share its bar.


class Condition(NamedTuple):
    excludes_additional: bool
    function_weight: float


_OPEN, _EXCLUDING, _REDUCING = _CONDITIONS = Condition(False, 1.0), Condition(True, 1.0), Condition(True, 0.4)
Runs = Mapping[tuple[Condition, str], Sequence[Result]]


def grid_report(retriever: Retriever, inputs: Inputs, judgements: Judgements) -> Report:
    """Uses the retriever's store and tags, under each of the paper's settings in turn."""

    def run(settings: str | Settings) -> list[Result]:
        return list(Retriever(retriever.store, settings, retriever.tags).retrieve_many(inputs.texts, top=1))

    runs = {(row, name): run(_unfiltered(row, measure)) for row in _CONDITIONS for name, measure in _MEASURES.items()}
    best = runs[_REDUCING, "n-gram"]
    filtered = {"none": best, "paper": run("paper"), "safe": run(Settings(slots=False))}
    tables = [
        _table_1(runs, judgements),
        _effects(runs, judgements),
        _by_count(best, judgements, "missing", "Figure 2", lambda result: len(result.matches[0].missing)),
        _by_count(best, judgements, "common", "Figure 3", lambda result: len(result.matches[0].common)),
        _filters(filtered, judgements),
    ]
    stated = {
        **inputs.stated,
        "judgements": ", ".join(judgements.paths) or None,
        "unjudged_pairs": len(judgements.unjudged),
        **provenance.of_corpus(retriever),
    }
    return Report("Precision of similar sentence retrieval", stated, tables)


def _unfiltered(condition: Condition, measure: str) -> Settings:
    search = "subset" if condition.excludes_additional else "open"
    return Settings.of(
        "paper", measure=measure, function_weight=condition.function_weight, search=search, filter="none"
    )


def _precision(results: Sequence[Result], judgements: Judgements) -> Estimate | None:
    return judgements.precision((result.input, result.substitute) for result in results)


def _table_1(runs: Runs, judgements: Judgements) -> Table:
    conditions = ("excluding additional", "function weight")
    rows = [
        [
            "yes" if condition.excludes_additional else "no",
            condition.function_weight,
            *(_precision(runs[condition, name], judgements) for name in _MEASURES),
        ]
        for condition in _CONDITIONS
    ]
    note = "The share of all inputs whose best sentence is judged substitutable. An input with none counts as wrong."
    if judgements.unjudged:
        note += " A figure is left out until all its pairs are judged."
    title = "Table 1: precision by measure and condition"
    return Table("grid", title, (*conditions, *_MEASURES), rows, note, Plot(conditions, [*_MEASURES], "precision"))


def _effects(runs: Runs, judgements: Judgements) -> Table:
    def effect(before: Condition, after: Condition, measure: str) -> Estimate | None:
        old, new = ([judgements.is_right(r.input, r.substitute) for r in runs[row, measure]] for row in (before, after))
        return None if None in old or None in new else paired_difference([*map(bool, old)], [*map(bool, new)])

    changes = {"excluding additional": (_OPEN, _EXCLUDING), "function weight 0.4": (_EXCLUDING, _REDUCING)}
    rows: list[list[Cell]] = [[name, *(effect(*pair, each) for each in _MEASURES)] for name, pair in changes.items()]
    note = "Each row of Table 1 less the row above it, input by input. An interval that holds 0 shows no effect."
    return Table("effects", "What each condition adds", ("condition", *_MEASURES), rows, note)


def _by_count(
    results: Sequence[Result], judgements: Judgements, name: str, figure: str, count: Callable[[Result], int]
) -> Table:
    groups = defaultdict(list)
    for result in results:
        if result.substitute is not None:
            groups[min(count(result), _LAST_COUNT)].append(result)
    rows: list[list[Cell]] = [
        [f"{number}{'+' * (number == _LAST_COUNT)}", len(group), _precision(group, judgements)]
        for number, group in sorted(groups.items())
    ]
    words = f"{name} content words"
    note = "The best sentences by n-gram in the last row of Table 1."
    plot = Plot([words], ["precision"], "precision")
    return Table(name, f"{figure}: precision by {words}", (words, "sentences", "precision"), rows, note, plot)


def _filters(runs: Mapping[str, Sequence[Result]], judgements: Judgements) -> Table:
    rows: list[list[Cell]] = []
    for name, results in runs.items():
        kept = [result for result in results if result.substitute is not None]
        rows.append([name, proportion(len(kept), len(results)), _precision(kept, judgements)])
    figures = ("retrieval ratio", "precision")
    note = "The ratio is a share of the inputs, and precision of the substitutes. Paper and safe are the presets."
    plot = Plot(["filter"], figures, "share")
    return Table("filters", "Figure 4: the effect of filtering", ("filter", *figures), rows, note, plot)
