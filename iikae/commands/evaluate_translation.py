"""`iikae evaluate pre-editing`."""

from pathlib import Path
from typing import Annotated

import typer

from iikae.commands.common import EncodingOption, StoreOption, TagOption
from iikae.commands.output import progress, warn
from iikae.commands.reporting import HtmlOption, ReportJsonOption, show_report
from iikae.commands.translate import (
    BatchSizeOption,
    EngineOption,
    ExamplesOption,
    HardBelowOption,
    HardLongerOption,
    HardMarksOption,
    HardPatternOption,
    ModelOption,
    TimeoutOption,
    ToOption,
)
from iikae.errors import UsageError

_JUDGING = "Judging a sample of the hard inputs"


def pre_editing(
    inputs: Annotated[
        str, typer.Argument(metavar="INPUTS", help="Sentences, with or without references, in any corpus format.")
    ],
    engine: EngineOption,
    store: StoreOption,
    to: ToOption = None,
    preset: Annotated[
        list[str] | None, typer.Option(metavar="safe|paper", help="A preset to try; repeatable. Default: both.")
    ] = None,
    tag: TagOption = None,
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
    encoding: EncodingOption = None,
    timeout: TimeoutOption = 60.0,
    batch_size: BatchSizeOption = None,
    model: ModelOption = None,
    examples: ExamplesOption = 0,
    hard_below: HardBelowOption = None,
    hard_pattern: HardPatternOption = None,
    hard_longer_than: HardLongerOption = None,
    hard_marks: HardMarksOption = True,
) -> None:
    """Translate with and without pre-editing, and compare (Shimohata et al., Table 2)."""
    from importlib import import_module

    from iikae.entries import Entry
    from iikae.evaluation.pre_editing import read_judgements, run_experiment, write_sheet
    from iikae.indexer.readers import ReadOptions, read_corpus
    from iikae.stores import open_store
    from iikae.translator import EngineOptions, Hardness, open_engine

    if to_judge and (to_judge.exists() or to_judge.suffix.lower() != ".csv" or not to_judge.parent.is_dir()):
        raise UsageError(f"--to-judge names a new .csv file in an existing folder, which {to_judge} is not")
    hardness = Hardness(hard_below, hard_pattern, hard_longer_than, hard_marks)
    verdicts = read_judgements(judgements) if judgements else None
    with open_store(store) as corpus:
        with corpus.read() as snapshot:
            language = snapshot.manifest.language
        items = list(read_corpus([inputs], language, ReadOptions(encoding=encoding)))
        entries = [item for item in items if isinstance(item, Entry)]
        if len(entries) < len(items):
            warn(f"skipped {len(items) - len(entries):,} rows of {inputs} that hold no sentence")
        if any(entry.translations for entry in entries):
            import_module("iikae.evaluation.mt_metrics")  # A missing extra should fail before the long part.
        options = EngineOptions(timeout, batch_size, model, examples, corpus)
        with open_engine(engine, options) as opened, progress("Translating", len(entries)) as advance:
            presets = preset or ("safe", "paper")
            experiment = run_experiment(
                entries, opened, corpus, presets, to=to, tags=tag or (), hardness=hardness, progress=advance
            )
    if to_judge and (rows := [row for row in experiment.to_judge(sample) if row[:2] not in (verdicts or ())]):
        write_sheet(rows, to_judge)
        warn(f"wrote {len(rows):,} translations to {to_judge}; put yes or no under `proper`, then add --judgements")
        verdicts = None
    show_report(experiment.report(verdicts, sample), as_json, html)
