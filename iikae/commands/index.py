"""`iikae index` and `iikae reindex`."""

from contextlib import ExitStack
from typing import TYPE_CHECKING, Annotated

import typer

from iikae.commands import translate as engine_options
from iikae.commands.common import EncodingOption, JsonOption, LangOption, StoreOption, WorkersOption
from iikae.commands.lexicon import ProtectedOption, SynonymsOption, UserDictOption, amended
from iikae.commands.output import print_json, print_line, progress, warn
from iikae.errors import EngineError

if TYPE_CHECKING:
    from iikae.indexer import ImportReport

_FILES = "Reading the files"
_SKIPS_SHOWN = 20


def index(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="Corpus files; - is standard input.")],
    store: StoreOption,
    lang: LangOption = None,
    replace: Annotated[bool, typer.Option("--replace", help="Swap the whole corpus for these files.")] = False,
    tag: Annotated[list[str] | None, typer.Option(metavar="TAG", help="Give every entry this tag; repeatable.")] = None,
    translatable_by: Annotated[
        str | None, typer.Option(metavar="ENGINE", help="Keep only the sentences that this engine translates well.")
    ] = None,
    to: engine_options.ToOption = None,
    format: Annotated[
        str | None, typer.Option(metavar="NAME", help="The format, if the name does not say.", rich_help_panel=_FILES)
    ] = None,
    encoding: EncodingOption = None,
    source_column: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="The sentences' column: a name or a number.", rich_help_panel=_FILES),
    ] = None,
    target_column: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN[=LANG]", help="A column of translations; repeatable.", rich_help_panel=_FILES),
    ] = None,
    target_lang: Annotated[
        str | None,
        typer.Option(
            metavar="LANG", help="The translations' language, if the file does not say.", rich_help_panel=_FILES
        ),
    ] = None,
    header: Annotated[
        bool | None, typer.Option("--header/--no-header", help="Whether tables have a header.", rich_help_panel=_FILES)
    ] = None,
    sheet: Annotated[
        str | None, typer.Option(metavar="NAME", help="The sheet to read.", rich_help_panel=_FILES)
    ] = None,
    parallel: Annotated[
        bool, typer.Option("--parallel", help="The files are line-aligned translations.", rich_help_panel=_FILES)
    ] = False,
    synonyms: SynonymsOption = None,
    protected: ProtectedOption = None,
    user_dict: UserDictOption = None,
    timeout: engine_options.TimeoutOption = 60.0,
    batch_size: engine_options.BatchSizeOption = None,
    model: engine_options.ModelOption = None,
    hard_below: engine_options.HardBelowOption = None,
    hard_pattern: engine_options.HardPatternOption = None,
    hard_longer_than: engine_options.HardLongerOption = None,
    hard_marks: engine_options.HardMarksOption = True,
    workers: WorkersOption = None,
    json: JsonOption = False,
) -> None:
    """Add corpus files to the store, making it if needed."""
    from iikae.indexer import Indexer, ReadOptions
    from iikae.indexer.readers import read_corpus
    from iikae.stores import open_store

    options = ReadOptions(
        format=format,
        encoding=encoding,
        source_column=source_column,
        target_columns=tuple(target_column or ()),
        target_lang=target_lang,
        header=header,
        sheet=sheet,
        parallel=parallel,
    )
    with ExitStack() as stack:
        opened = stack.enter_context(open_store(store))
        language = Indexer(opened, lang).language(replace=True)
        indexer = Indexer(opened, lang, amended(language.lexicon, synonyms, protected, user_dict), workers)
        items = read_corpus(files, language.code, options)
        if translatable_by is None:
            with progress("Indexing") as advance:
                report = indexer.add(items, tag or (), replace, advance)
        else:
            from iikae.translator import EngineOptions, Hardness, PreEditor, TranslatableFilter, open_engine

            hardness = Hardness(hard_below, hard_pattern, hard_longer_than, hard_marks)
            engine = stack.enter_context(open_engine(translatable_by, EngineOptions(timeout, batch_size, model)))
            translator = PreEditor(engine, to=to, lang=language.code, hardness=hardness)
            translatable = stack.enter_context(TranslatableFilter(translator))
            if translatable.resumed:
                warn(f"resuming: {translatable.resumed:,} sentences are already judged")
            with progress("Translating and indexing") as advance:
                report = indexer.add(translatable(items, advance), tag or (), replace)
    _print_report(report, json)
    if translatable_by is not None and translatable.failed:
        raise EngineError(f"the engine failed on {translatable.failed:,} sentences; run this again to retry them")


def reindex(
    store: StoreOption,
    synonyms: SynonymsOption = None,
    protected: ProtectedOption = None,
    user_dict: UserDictOption = None,
    workers: WorkersOption = None,
    json: JsonOption = False,
) -> None:
    """Analyse the store's own text again, after an upgrade or with other words. Queries go on meanwhile."""
    from iikae.indexer import Indexer
    from iikae.stores import open_store

    with open_store(store) as opened, progress("Reindexing") as advance:
        lexicon = amended(Indexer(opened).language(replace=True).lexicon, synonyms, protected, user_dict)
        entries = Indexer(opened, lexicon=lexicon, workers=workers).reindex(advance)
    if json:
        print_json({"entries": entries})
    else:
        print_line(f"{entries:,} entries reindexed")


def _print_report(report: "ImportReport", json: bool) -> None:
    for source, line, reason in report.examples[:_SKIPS_SHOWN]:
        warn(f"skipped {source}:{line}: {reason}")
    if report.skipped > _SKIPS_SHOWN:
        warn(f"and {report.skipped - _SKIPS_SHOWN:,} more; --json lists the first {len(report.examples):,}")
    if json:
        print_json(report.to_json())
    else:
        print_line(f"{report.added:,} added, {report.present:,} already there, {report.skipped:,} skipped")
