"""`iikae pretranslate`."""

from contextlib import ExitStack
from typing import Annotated

import typer

from iikae.commands import common, engines
from iikae.commands.groups import with_options
from iikae.commands.output import print_json, print_table, results_only, warn
from iikae.documents import pretranslation
from iikae.documents.report import BANDS, Report
from iikae.errors import EngineError
from iikae.translator import Hardness, open_engine

_MOST_LINES_SHOWN = 20


@with_options(options=engines.engine_options, hardness=engines.hardness)
def pretranslate(
    options: engines.EngineOptionsFor,
    hardness: Hardness,
    file: Annotated[str, typer.Argument(metavar="FILE", help="A PO, POT, XLIFF, SRT or WebVTT file.")],
    output: Annotated[
        str | None, typer.Option("--output", "-o", metavar="FILE", help="The filled file. Without it, only report.")
    ] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Let --output be the input file.")] = False,
    store: common.OptionalStoreOption = None,
    engine: engines.OptionalEngineOption = None,
    to: Annotated[
        str | None, typer.Option(metavar="LANG", help="The target language. Default: the file's, or the only one.")
    ] = None,
    lang: Annotated[
        str | None, typer.Option("--lang", metavar="LANG", help="The source language. Default: the file's or store's.")
    ] = None,
    tag: common.TagOption = None,
    encoding: common.EncodingOption = None,
    as_json: common.JsonOption = False,
) -> None:
    """Fill a document from the store, and the rest from an engine, and print its match report."""
    with results_only(), ExitStack() as stack:
        report = pretranslation.pretranslate(
            file,
            output,
            store,
            stack.enter_context(open_engine(engine, options(store))) if engine and output else None,
            to=to,
            lang=lang,
            tags=tag or (),
            hardness=hardness,
            encoding=encoding,
            overwrite=overwrite,
        )
    for warning in report.warnings:
        warn(warning)
    if as_json:
        print_json(report.to_json())
    else:
        rows = [(band, report.segments[band], report.sizes[band]) for band in BANDS]
        print_table(
            ["match", "segments", report.unit], [*rows, ("total", report.segments.total(), report.sizes.total())]
        )
        if output:
            warn(f"wrote {output}: {_summary(report)}")
    if report.engine_fault:
        raise EngineError(f"{report.engine_fault}; {output} holds what was translated")


def _summary(report: Report) -> str:
    """It names the lines, since SRT has no way to mark a cue."""
    parts = [f"{report.finished:,} finished"]
    for what, lines in (("for review", report.review), ("not filled", report.unfilled)):
        shown = ", ".join(map(str, dict.fromkeys(lines[:_MOST_LINES_SHOWN])))
        more = "; --json lists all" if len(lines) > _MOST_LINES_SHOWN else ""
        parts.append(f"{len(lines):,} {what}" + (f" (input lines {shown}{more})" if lines else ""))
    return ", ".join(parts)
