"""`iikae evaluate`: the papers' experiments, on any data."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from iikae.commands import common
from iikae.commands.analysis import chosen_language
from iikae.commands.evaluate_smt import smt
from iikae.commands.evaluate_translation import pre_editing
from iikae.commands.groups import with_options
from iikae.commands.method import method
from iikae.commands.output import warn
from iikae.commands.reporting import HtmlOption, ReportJsonOption, show_report
from iikae.errors import CorpusError, UsageError
from iikae.evaluation.acceptance import acceptance_report, judge_pairs
from iikae.evaluation.grid import grid_report
from iikae.evaluation.inputs import Inputs, read_inputs
from iikae.evaluation.judgements import COLUMNS, Judgements, read_pairs, write_unjudged
from iikae.evaluation.report import Report
from iikae.evaluation.retrieval import retrieval_report
from iikae.evaluation.sheets import check_new_table, write_table
from iikae.indexer.readers import ReadOptions
from iikae.language import Language
from iikae.retriever import Retriever, Settings

app = typer.Typer(help="Run the experiments on your own data.", no_args_is_help=True)

_MOST_SKIPS_SHOWN = 5


def _new_table(path: Path | None) -> Path | None:
    """Fail before a long experiment, not after it."""
    if path is not None:
        check_new_table(path)
    return path


InputsOption = Annotated[
    str, typer.Option("--input", metavar="FILE", help="The inputs, in any format that `index` reads.")
]
ColumnOption = Annotated[str | None, typer.Option(metavar="NAME", help="The inputs' column, if the file is a table.")]
JudgementsOption = Annotated[
    list[str] | None,
    typer.Option(metavar="FILE", help="Pairs with columns input, candidate and substitutable; repeat for several."),
]
# Apart, since the pairs to judge are written in UTF-8 whatever the inputs were in.
InputEncodingOption = Annotated[str | None, typer.Option(metavar="NAME", help="The inputs' encoding, if not detected.")]
JudgementsEncodingOption = Annotated[str | None, typer.Option(metavar="NAME", help="The same, for the judgements.")]
ToJudgeOption = Annotated[
    Path | None,
    typer.Option(metavar="FILE", callback=_new_table, help="Write the pairs still to judge to a new .tsv or .csv."),
]
SampleOption = Annotated[int | None, typer.Option(min=1, metavar="N", help="Use a random sample of the inputs.")]
SeedOption = Annotated[int, typer.Option(help="Chooses the sample.")]


@app.command()
@with_options(language=chosen_language, settings=method)
def pairs(
    language: Language,
    settings: Settings,
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="Columns: input, candidate, substitutable.")],
    mistakes: Annotated[
        Path | None,
        typer.Option(metavar="FILE", callback=_new_table, help="Write the misjudged pairs to a new .tsv or .csv."),
    ] = None,
    json: ReportJsonOption = False,
    html: HtmlOption = None,
    encoding: common.EncodingOption = None,
) -> None:
    """Measure how many labelled pairs are accepted."""
    distinct_names = len({Path(file).name for file in files}) == len(files)
    sources = {Path(file).name if distinct_names else file: list(read_pairs(file, encoding)) for file in files}
    for name, read in sources.items():
        unlabelled = sum(pair.substitutable is None for pair in read)
        if unlabelled == len(read):
            raise CorpusError(f"{name} holds no labelled pair; put yes or no in the column substitutable")
        if unlabelled:
            warn(f"{name}: pairs left out for want of a label: {unlabelled:,}")
        if language.code == "ja" and all(pair.input.isascii() for pair in read):
            raise UsageError(f"{name} holds no Japanese; give its language with --lang")
    outcomes = judge_pairs(sources, language, settings)
    if mistakes is not None:
        rows = (
            (
                pair.input,
                pair.candidate,
                "yes" if pair.substitutable else "no",
                pair.kind,
                reason,
                f"{name}:{pair.line}",
            )
            for name, pair, _, reason in (outcome for outcome in outcomes if outcome.is_mistake)
        )
        write_table(mistakes, (*COLUMNS, "kind", "reason", "place"), rows)
    show_report(acceptance_report(outcomes, language, settings), json, html)


@app.command()
@with_options(settings=method)
def retrieval(
    settings: Settings,
    input: InputsOption,
    store: common.StoreOption,
    judgements: JudgementsOption = None,
    to_judge: ToJudgeOption = None,
    sample: SampleOption = None,
    seed: SeedOption = 0,
    tag: common.TagOption = None,
    json: ReportJsonOption = False,
    html: HtmlOption = None,
    source_column: ColumnOption = None,
    encoding: InputEncodingOption = None,
    judgements_encoding: JudgementsEncodingOption = None,
) -> None:
    """Measure how many inputs get a substitute and, with judgements, how many of those are right."""
    with Retriever(store, settings, tag or (), workers=None) as retriever:
        inputs = _inputs(input, retriever, source_column, encoding, sample, seed)
        show_report(_judged(retrieval_report, retriever, inputs, judgements, to_judge, judgements_encoding), json, html)


@app.command()
def grid(
    input: InputsOption,
    store: common.StoreOption,
    judgements: JudgementsOption = None,
    to_judge: ToJudgeOption = None,
    sample: SampleOption = None,
    seed: SeedOption = 0,
    tag: common.TagOption = None,
    json: ReportJsonOption = False,
    html: HtmlOption = None,
    source_column: ColumnOption = None,
    encoding: InputEncodingOption = None,
    judgements_encoding: JudgementsEncodingOption = None,
) -> None:
    """Repeat Shimohata et al.'s Table 1 and Figures 2 to 4, from your judgements."""
    with Retriever(store, tags=tag or ()) as retriever:
        inputs = _inputs(input, retriever, source_column, encoding, sample, seed)
        show_report(_judged(grid_report, retriever, inputs, judgements, to_judge, judgements_encoding), json, html)


def _inputs(
    path: str, retriever: Retriever, column: str | None, encoding: str | None, size: int | None, seed: int
) -> Inputs:

    options = ReadOptions(encoding=encoding, source_column=column)
    inputs = read_inputs(path, retriever.language.code, options, size, seed)
    for skipped in inputs.skipped[:_MOST_SKIPS_SHOWN]:
        warn(f"{skipped.source}:{skipped.line}: left out: {skipped.reason}")
    return inputs


def _judged(
    experiment: Callable[[Retriever, Inputs, Judgements], Report],
    retriever: Retriever,
    inputs: Inputs,
    files: list[str] | None,
    to_judge: Path | None,
    encoding: str | None,
) -> Report:

    judgements = Judgements(files or (), encoding)
    report = experiment(retriever, inputs, judgements)
    left = f"Pairs still to judge: {len(judgements.unjudged):,}."
    if to_judge is not None and judgements.unjudged:
        write_unjudged(to_judge, judgements)
        warn(f"{left} Put yes or no in the last column of {to_judge}, then add --judgements {to_judge}")
    elif judgements.unjudged:
        warn(f"{left} --to-judge FILE writes them out.")
    elif to_judge is not None:
        warn(f"Every pair is judged, so {to_judge} was not written.")
    return report


app.command("pre-editing")(pre_editing)
app.command("smt")(smt)
