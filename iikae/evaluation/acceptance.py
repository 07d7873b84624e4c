"""How often the verdict accepts pairs that are labelled substitutable, and pairs that are not."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from iikae.evaluation import provenance
from iikae.evaluation.judgements import LabelledPair
from iikae.evaluation.report import Cell, Plot, Report, Table, proportion
from iikae.language import Language
from iikae.retriever import Settings, compare_many
from iikae.retriever.results import ACCEPTED

_RATES = ("yes accepted", "no accepted")


class Outcome(NamedTuple):
    source: str
    pair: LabelledPair
    kind: str  # ACCEPTED, or the kind of difference.
    reason: str

    @property
    def is_mistake(self) -> bool:
        return (self.kind == ACCEPTED) != self.pair.substitutable


def judge_pairs(sources: Mapping[str, Sequence[LabelledPair]], language: Language, settings: Settings) -> list[Outcome]:
    """The verdict on every pair that has a label."""
    labelled = [(name, pair) for name, pairs in sources.items() for pair in pairs if pair.substitutable is not None]
    verdicts = compare_many(((pair.input, pair.candidate) for _, pair in labelled), language, settings)
    return [
        Outcome(name, pair, verdict.kind, verdict.reason)
        for (name, pair), verdict in zip(labelled, verdicts, strict=True)
    ]


def acceptance_report(outcomes: Sequence[Outcome], language: Language, settings: Settings) -> Report:
    tables = [
        Table(
            "acceptance",
            "Pairs accepted, by their label",
            ("file", *_RATES),
            _rates(((outcome.source,), outcome) for outcome in outcomes),
            "An accepted “no” is a wrong substitute; a refused “yes” is only a missed one.",
            Plot(["file"], _RATES, "accepted"),
        )
    ]
    if by_kind := _rates(((outcome.source, outcome.pair.kind), outcome) for outcome in outcomes if outcome.pair.kind):
        tables.append(Table("kinds", "Pairs accepted, by their kind", ("file", "kind", *_RATES), by_kind))
    refused = [outcome for outcome in outcomes if outcome.kind != ACCEPTED]
    rightly = Counter(outcome.kind for outcome in refused if not outcome.is_mistake)
    if refused:
        reasons = Counter(outcome.kind for outcome in refused).most_common()
        rows: list[list[Cell]] = [[kind, count - rightly[kind], rightly[kind]] for kind, count in reasons]
        tables.append(Table("refusals", "Why pairs were refused", ("difference", "labelled yes", "labelled no"), rows))
    stated = {"pairs": len(outcomes), **provenance.of_method(settings), **provenance.of_language(language)}
    return Report("Acceptance on labelled pairs", stated, tables)


def _rates(outcomes: Iterable[tuple[tuple[str, ...], Outcome]]) -> list[list[Cell]]:
    groups: dict[tuple[str, ...], Counter[tuple[bool | None, bool]]] = defaultdict(Counter)
    for group, outcome in outcomes:
        groups[group][outcome.pair.substitutable, outcome.kind == ACCEPTED] += 1
    return [
        [*group, *(proportion(seen[label, True], seen[label, True] + seen[label, False]) for label in (True, False))]
        for group, seen in groups.items()
    ]
