"""How many inputs get a substitute, and how many of those substitutes are right."""

from collections import Counter

from iikae.evaluation import provenance
from iikae.evaluation.inputs import Inputs
from iikae.evaluation.judgements import Judgements
from iikae.evaluation.report import Cell, Plot, Report, Table, proportion
from iikae.retriever import Result, Retriever

_WHOLE, _SAME, _IN_PARTS = "another sentence", "the input itself", "sentence by sentence"
_FILLED, _COMPLETE = "with slots filled", "for every part"


def retrieval_report(retriever: Retriever, inputs: Inputs, judgements: Judgements) -> Report:
    found: dict[str, list[tuple[str, str]]] = {_WHOLE: [], _SAME: [], _IN_PARTS: [], _FILLED: []}
    complete = []
    refusals: Counter[str] = Counter()
    for result in retriever.retrieve_many(inputs.texts, top=1):
        if result.substitute is None:
            refusals[result.kind] += 1
        else:
            found[_group(result)].append((result.input, result.substitute))
            complete += [(result.input, result.substitute)] * result.complete
    total = len(inputs.texts)
    groups = {"any": [pair for pairs in found.values() for pair in pairs]} | found | {_COMPLETE: complete}
    rows: list[list[Cell]] = [
        [name, proportion(len(pairs), total), judgements.precision(pairs)]
        for name, pairs in groups.items()
        if pairs or name == "any"
    ]
    headers = ("substitute", "retrieval ratio", "precision")
    note = "The ratio is a share of the inputs, and precision of the substitutes."
    if found[_IN_PARTS]:
        note += " Sentence by sentence, at least one of an input's sentences or clauses has a substitute."
    if judgements.unjudged:
        note += f" Precision needs judgements: {len(judgements.unjudged):,} to go."
    tables = [Table("retrieval", "Inputs with a substitute", headers, rows, note)]
    if refusals:
        tables.append(
            Table(
                "refusals",
                "Why the other inputs have none",
                ("reason", "inputs"),
                [[kind, proportion(count, total)] for kind, count in refusals.most_common()],
                "The reason is what ruled out the nearest stored sentence.",
                Plot(["reason"], ["inputs"], "inputs"),
            )
        )
    stated = {
        **inputs.stated,
        "judgements": ", ".join(judgements.paths) or None,
        "unjudged_pairs": len(judgements.unjudged),
        **provenance.of_method(retriever.settings),
        **provenance.of_corpus(retriever),
    }
    return Report("Retrieval ratio", stated, tables)


def _group(result: Result) -> str:
    if result.best:
        return _SAME if result.substitute == result.input else _WHOLE
    return _FILLED if result.slots and not result.parts else _IN_PARTS
