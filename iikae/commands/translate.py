"""`iikae translate`, and the engine options that other commands share."""

import sys
from collections import Counter
from typing import TYPE_CHECKING, Annotated

import typer

from iikae.commands.common import (
    EncodingOption,
    InputOption,
    JsonOption,
    LogHitsOption,
    OptionalStoreOption,
    PresetOption,
    SentencesArgument,
    TagOption,
    bursts_from,
)
from iikae.commands.output import flush, print_json, print_line, printable, warn
from iikae.errors import EngineError, UsageError

if TYPE_CHECKING:
    from iikae.translator import Translated

_ENGINE, _HARD = "Engine", "What counts as hard"
_MOST_WARNINGS = 10

EngineOption = Annotated[
    str,
    typer.Option(
        "--engine",
        metavar="SPEC",
        envvar="IIKAE_ENGINE",
        help="ebmt:STORE, smt:DIR, command:CMD, libretranslate:URL or openai:URL.",
    ),
]
ToOption = Annotated[
    str | None,
    typer.Option("--to", metavar="LANG", help="The target language. Default: the engine's or the store's only one."),
]
FromOption = Annotated[
    str | None, typer.Option("--lang", metavar="LANG", help="The source language. Default: the store's.")
]
TimeoutOption = Annotated[
    float, typer.Option(metavar="SECONDS", help="For one request, or one run of a command.", rich_help_panel=_ENGINE)
]
BatchSizeOption = Annotated[
    int | None,
    typer.Option(metavar="N", help="Sentences in one request, or one run of a command.", rich_help_panel=_ENGINE),
]
ModelOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="For openai:. Default: $OPENAI_MODEL.", rich_help_panel=_ENGINE)
]
ExamplesOption = Annotated[
    int,
    typer.Option(
        metavar="N", help="For openai:, send the N nearest stored pairs with each sentence.", rich_help_panel=_ENGINE
    ),
]
HardBelowOption = Annotated[
    float | None,
    typer.Option(metavar="0..1", help="A confidence below this. Default: the engine's own.", rich_help_panel=_HARD),
]
HardPatternOption = Annotated[
    str | None, typer.Option(metavar="REGEX", help="A translation that matches this.", rich_help_panel=_HARD)
]
HardLongerOption = Annotated[
    int | None,
    typer.Option(metavar="N", min=0, help="An input of more than N characters; 0 means all.", rich_help_panel=_HARD),
]
HardMarksOption = Annotated[
    bool, typer.Option(help="A translation with a word marked *, @ or #, as by Apertium.", rich_help_panel=_HARD)
]


def translate(
    engine: EngineOption,
    sentences: SentencesArgument = None,
    input: InputOption = None,
    store: OptionalStoreOption = None,
    to: ToOption = None,
    lang: FromOption = None,
    preset: PresetOption = "safe",
    tag: TagOption = None,
    pre_edit: Annotated[bool, typer.Option(help="Look for a substitute when an input is hard.")] = True,
    explain: Annotated[
        bool | None, typer.Option(help="Show what was translated and why. Default: at a terminal.", show_default=False)
    ] = None,
    as_json: JsonOption = False,
    encoding: EncodingOption = None,
    log_hits: LogHitsOption = False,
    timeout: TimeoutOption = 60.0,
    batch_size: BatchSizeOption = None,
    model: ModelOption = None,
    examples: ExamplesOption = 0,
    hard_below: HardBelowOption = None,
    hard_pattern: HardPatternOption = None,
    hard_longer_than: HardLongerOption = None,
    hard_marks: HardMarksOption = True,
) -> None:
    """Translate sentences. For one that is hard, translate a stored sentence that says the same."""
    from iikae.translator import EngineOptions, Hardness, PreEditor, open_engine

    if pre_edit and store is None:
        if not engine.startswith("ebmt:"):
            raise UsageError("give --store, where substitutes come from, or --no-pre-edit")
        store = engine.removeprefix("ebmt:")
    hardness = Hardness(hard_below, hard_pattern, hard_longer_than, hard_marks)
    bursts = bursts_from(sentences, input, encoding)
    if explain is None:
        explain = sys.stdout.isatty()
    tally: Counter[str] = Counter()
    with (
        open_engine(engine, EngineOptions(timeout, batch_size, model, examples, store)) as opened,
        PreEditor(
            opened,
            store,
            preset,
            to=to,
            lang=lang,
            tags=tag or (),
            hardness=hardness,
            pre_edit=pre_edit,
            log_hits=log_hits,
        ) as editor,
    ):
        for burst in bursts:
            for result in editor.translate_many(burst):
                if as_json:
                    print_json(result.to_json())
                elif explain:
                    _explain(result)
                else:
                    print_line(" ".join((result.translation or "").splitlines()))
                _count(result, tally)
            flush()
    _sum_up(tally, reasons_shown=as_json or explain)


def _explain(result: "Translated") -> None:
    if not result.input.strip():
        return
    print_line(printable(result.input))
    if result.source != result.input:
        print_line(f"  = {printable(result.source)}")
    print_line(f"  → {printable(result.translation or '(no translation)')}")
    print_line(f"    {printable(result.reason)}")


def _count(result: "Translated", tally: Counter[str]) -> None:
    tally["lines"] += 1
    if result.input.strip():
        tally["sentences"] += 1
        tally["untranslated"] += result.translation is None
    if result.failed:
        tally["failed"] += 1
        if tally["failed"] <= _MOST_WARNINGS:
            warn(f"line {tally['lines']:,}: {result.original.note}")


def _sum_up(tally: Counter[str], reasons_shown: bool) -> None:
    if tally["failed"] and tally["failed"] == tally["sentences"]:
        raise EngineError("the engine failed on every sentence")
    if tally["failed"]:
        warn(f"the engine failed on {tally['failed']:,} of {tally['sentences']:,} sentences")
    if tally["untranslated"] > tally["failed"] and not reasons_shown:
        counts = f"{tally['untranslated']:,} of {tally['sentences']:,} sentences"
        warn(f"no translation for {counts}, so their lines are empty; --explain or --json says why")
