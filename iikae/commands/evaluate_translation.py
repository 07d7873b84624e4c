"""`iikae evaluate pre-editing`."""

from pathlib import Path
from typing import Annotated

import typer

from iikae.commands import common, engines
from iikae.commands.groups import with_options
from iikae.commands.output import progress, results_only, warn
from iikae.commands.reporting import HtmlOption, ReportJsonOption, show_report
from iikae.entries import Entry
from iikae.evaluation.sheets import check_new_table, write_table
from iikae.indexer.readers import ReadOptions, read_corpus
from iikae.stores import open_store
from iikae.translator import Hardness, open_engine

_JUDGING = "Judging a sample of the hard inputs"


@with_options(options=engines.engine_options, hardness=engines.hardness)
def pre_editing(
    options: engines.EngineOptionsFor,
    hardness: Hardness,
    inputs: Annotated[
        str, typer.Argument(metavar="INPUTS", help="Sentences, with or without references, in any corpus format.")
    ],
    engine: engines.EngineOption,
    store: common.StoreOption,
    to: engines.ToOption = None,
    lang: engines.FromOption = None,
    engine_first: engines.EngineFirstOption = False,
    preset: Annotated[
        list[str] | None, typer.Option(metavar="safe|paper", help="A preset to try; repeatable. Default: both.")
    ] = None,
    tag: common.TagOption = None,
    sample: Annotated[int, typer.Option(min=1, help="The size of the sample.", rich_help_panel=_JUDGING)] = 200,
    to_judge: Annotated[
        Path | None,
        typer.Option(metavar="FILE.csv", help="Write the translations that need a verdict.", rich_help_panel=_JUDGING),
    ] = None,
    judgements: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Such a file, filled in; repeatable.", rich_help_panel=_JUDGING),
    ] = None,
    as_json: ReportJsonOption = False,
    html: HtmlOption = None,
    encoding: common.EncodingOption = None,
) -> None:
    """Translate with and without pre-editing, and report each route's share and gain."""
    from iikae.evaluation.pre_editing import read_judgements, run_experiment  # It needs the extra `evaluate`.

    if to_judge:
        check_new_table(to_judge)
    verdicts = read_judgements(judgements) if judgements else None
    with results_only(), open_store(store) as corpus:
        with corpus.read(lang) as snapshot:
            language = snapshot.language.code
        items = list(read_corpus([inputs], language, ReadOptions(encoding=encoding)))
        entries = [item for item in items if isinstance(item, Entry)]
        if len(entries) < len(items):
            warn(f"skipped {len(items) - len(entries):,} rows of {inputs} that hold no sentence")
        with open_engine(engine, options(corpus)) as opened, progress("Translating", len(entries)) as advance:
            presets = preset or ("safe", "paper")
            experiment = run_experiment(
                entries,
                opened,
                corpus,
                presets,
                to=to,
                lang=lang,
                engine_first=engine_first,
                tags=tag or (),
                hardness=hardness,
                progress=advance,
            )
    if to_judge and (rows := [row for row in experiment.to_judge(sample) if row[:2] not in (verdicts or ())]):
        write_table(to_judge, ("input", "translation", "reference", "proper"), [(*row, "") for row in rows])
        warn(f"wrote {len(rows):,} translations to {to_judge}; put yes or no under `proper`, then add --judgements")
        verdicts = None
    show_report(experiment.report(verdicts, sample), as_json, html)
