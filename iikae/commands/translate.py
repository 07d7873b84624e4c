"""`iikae translate`."""

import sys
from collections import Counter
from contextlib import ExitStack
from typing import Annotated

import typer

from iikae.commands import common, engines
from iikae.commands.groups import with_options
from iikae.commands.inputs import bursts_from
from iikae.commands.method import method
from iikae.commands.output import flush, print_json, print_line, printable, results_only, warn
from iikae.errors import EngineError, UsageError
from iikae.retriever import Settings
from iikae.translator import Hardness, PreEditor, Translated, open_engine

_MOST_WARNINGS = 10


@with_options(settings=method, options=engines.engine_options, hardness=engines.hardness)
def translate(
    settings: Settings,
    options: engines.EngineOptionsFor,
    hardness: Hardness,
    sentences: common.SentencesArgument = None,
    input: common.InputOption = None,
    engine: engines.OptionalEngineOption = None,
    store: common.OptionalStoreOption = None,
    to: engines.ToOption = None,
    lang: engines.FromOption = None,
    tag: common.TagOption = None,
    context: common.ContextOption = "",
    pre_edit: Annotated[bool, typer.Option(help="Use the store, and tidy and cut what the engine gets.")] = True,
    engine_first: engines.EngineFirstOption = False,
    explain: Annotated[
        bool | None, typer.Option(help="Show what was translated and why. Default: at a terminal.", show_default=False)
    ] = None,
    as_json: common.JsonOption = False,
    encoding: common.EncodingOption = None,
    log_hits: common.LogHitsOption = False,
) -> None:
    """Translate sentences: from the store where it can, and by the engine where it cannot."""
    if pre_edit and store is None:
        if not (engine and engine.startswith("ebmt:")):
            raise UsageError("give --store, or else --engine with --no-pre-edit")
        store = engine.removeprefix("ebmt:")
    if explain is None:
        explain = sys.stdout.isatty()
    show = _print_json if as_json else _explain if explain else _print_translation
    tally = _Tally(reasons_shown=as_json or explain)
    with results_only(), ExitStack() as opened:
        editor = PreEditor(
            opened.enter_context(open_engine(engine, options(store))) if engine else None,
            store,
            settings,
            to=to,
            lang=lang,
            tags=tag or (),
            hardness=hardness,
            pre_edit=pre_edit,
            engine_first=engine_first,
            log_hits=log_hits,
        )
        opened.enter_context(editor)
        if editor.retriever and (warning := editor.retriever.check()):
            warn(warning)
        for burst in bursts_from(sentences, input, encoding):
            try:
                for result in editor.translate_many(burst, context):
                    show(result)
                    tally.add(result)
            except EngineError as error:
                if not pre_edit:
                    raise
                tally.outage = error  # The store still answers, and the engine may be back for the next lines.
            flush()
    tally.sum_up()


def _print_json(result: Translated) -> None:
    print_json(result.to_json())


def _print_translation(result: Translated) -> None:
    print_line(" ".join((result.translation or "").splitlines()))


def _explain(result: Translated) -> None:
    if not result.input.strip():
        return
    print_line(printable(result.input))
    for part in result.parts or [result]:
        if result.parts or part.source != part.input:
            print_line(printable(f"  = {part.source}"))
        said = f"{part.route}; {part.reason}" if part.hard and part.translation else part.route
        print_line(printable(f"  → {part.translation}  [{said}]" if part.translation else f"  → none: {part.reason}"))


class _Tally:
    """Warns of the lines that need a look, and at the end of how many there were."""

    def __init__(self, reasons_shown: bool) -> None:
        self.outage: EngineError | None = None
        self._counts: Counter[str] = Counter()
        self._reasons_shown = reasons_shown

    def add(self, result: Translated) -> None:
        counts = self._counts
        counts["lines"] += 1
        counts["sentences"] += bool(result.input.strip())
        if result.failed or (result.translation and result.flaws):
            trouble = "failed" if result.failed else "flawed"
            counts[trouble] += 1
            if counts[trouble] <= _MOST_WARNINGS:
                warn(f"line {counts['lines']:,}: {result.reason}")
        elif result.translation is None and result.input.strip():
            counts["untranslated"] += 1

    def sum_up(self) -> None:
        counts = self._counts
        share = {name: f"{count:,} of {counts['sentences']:,} sentences" for name, count in counts.items()}
        if counts["flawed"]:
            warn(f"the translation is flawed for {share['flawed']}; --json marks them as hard")
        if counts["untranslated"] and not self._reasons_shown:
            warn(f"no translation for {share['untranslated']}, so their lines are empty; --explain or --json says why")
        if self.outage:
            raise self.outage
        if counts["failed"] and counts["failed"] == counts["sentences"]:
            raise EngineError("the engine failed on every sentence")
        if counts["failed"]:
            warn(f"the engine failed on {share['failed']}")
