"""`iikae evaluate smt`."""

from typing import Annotated

import typer

from iikae.commands.common import EncodingOption
from iikae.commands.reporting import HtmlOption, ReportJsonOption, show_report
from iikae.commands.smt import (
    PairsArgument,
    ParserOption,
    SourceOption,
    TaggedOption,
    TargetOption,
    ThreadsOption,
    TokenizedOption,
    TuneOption,
    TuneSizeOption,
    timed_report,
)
from iikae.errors import UsageError
from iikae.smt.features import GIVEN_TAGS, PARSER_TAGS, parse_features


def smt(
    pairs: PairsArgument,
    test: Annotated[list[str], typer.Option(metavar="FILE", help="The pairs to score on.")],
    tune: TuneOption = None,
    tune_size: TuneSizeOption = 1000,
    lang: SourceOption = "ja",
    to: TargetOption = None,
    paper: Annotated[bool, typer.Option("--paper/--no-paper", help="Run the systems of Tables I to III.")] = True,
    tags: Annotated[bool, typer.Option("--tags/--no-tags", help="Run Tables II and III, which need tags.")] = True,
    features: Annotated[
        list[str] | None, typer.Option(metavar="LIST", help="Also run a system with these features; repeatable.")
    ] = None,
    runs: Annotated[int, typer.Option(min=1, help="How many MERT runs to average.")] = 3,
    parser: ParserOption = None,
    tagged: TaggedOption = False,
    tokenized: TokenizedOption = False,
    encoding: EncodingOption = None,
    workers: ThreadsOption = None,
    json: ReportJsonOption = False,
    html: HtmlOption = None,
) -> None:
    """Haque et al.'s Tables I to III: what sentence similarity and supertags add to phrase-based translation."""
    from iikae.evaluation.smt import evaluate_features, paper_plan
    from iikae.indexer.readers import ReadOptions, read_corpus
    from iikae.smt.training import Recipe

    plan = paper_plan(() if not tags else (GIVEN_TAGS,) if tagged else PARSER_TAGS) if paper else {}
    if features:
        plan["others"] = [parse_features(names) for names in features]
    if not plan:
        raise UsageError("--no-paper leaves nothing to run; name a system with --features")
    options = ReadOptions(encoding=encoding, target_lang=to)
    recipe = Recipe(lang, to, tokenized, tagged, tune_size, parser=parser, workers=workers)
    tuning = read_corpus(tune, lang, options) if tune else None
    entries, test_entries = read_corpus(pairs, lang, options), read_corpus(test, lang, options)
    show_report(evaluate_features(entries, tuning, test_entries, recipe, plan, runs, timed_report()), json, html)
