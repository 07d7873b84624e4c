"""`iikae compare`, which needs no store."""

from collections.abc import Iterable
from typing import Annotated, Any

import typer

from iikae.commands import common
from iikae.commands.analysis import TraceOption, chosen_language, print_trace, trace_json
from iikae.commands.groups import with_options
from iikae.commands.method import method
from iikae.commands.output import print_json, print_line, print_table, printable
from iikae.commands.retrieve import marked
from iikae.errors import UsageError
from iikae.indexer.readers import read_table
from iikae.language import Language
from iikae.retriever import Settings, compare_many
from iikae.retriever.results import Comparison, shown_score


@with_options(language=chosen_language, settings=method)
def compare(
    language: Language,
    settings: Settings,
    pair: Annotated[list[str] | None, typer.Argument(metavar="[INPUT CANDIDATE]", show_default=False)] = None,
    input: Annotated[
        str | None, typer.Option(metavar="FILE", help="A table with columns `input` and `candidate`.")
    ] = None,
    trace: TraceOption = False,
    json: common.JsonOption = False,
    encoding: common.EncodingOption = None,
) -> None:
    """Give the score and the verdict that `retrieve` would give a candidate."""
    if len(pair or ()) != (2 if input is None else 0):
        raise UsageError("give an input and a candidate, or --input PAIRS.tsv")
    pairs: Any = [pair]
    if input is not None:
        table = read_table(input, ("input", "candidate"), encoding=encoding)
        pairs = ((row.cells["input"], row.cells["candidate"]) for row in table)
    comparisons = compare_many(pairs, language, settings)
    if not (json or trace):
        _print_verdicts(comparisons)
        return
    for comparison in comparisons:
        sides = {"input": comparison.input, "candidate": comparison.candidate}
        if json:
            traces = {"trace": {side: trace_json(text, language) for side, text in sides.items()}} if trace else {}
            print_json(comparison.to_json() | traces)
            continue
        _print_verdicts([comparison])
        for side, text in sides.items():
            print_line(f"{side}: {printable(text)}")
            print_trace(text, language)


def _print_verdicts(comparisons: Iterable[Comparison]) -> None:
    rows = (
        (
            f"{shown_score(each.score, 2):.2f}",
            marked(diff := each.text_diff, "input"),
            marked(diff, "candidate"),
            f"{'accepted' if each.accepted else 'refused'}: {each.reason}",
        )
        for each in comparisons
    )
    print_table(("score", "input", "candidate", "verdict"), rows)
