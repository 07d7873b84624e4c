"""`iikae index` and `iikae reindex`."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import Annotated

import typer

from iikae.commands import engines
from iikae.commands.common import EncodingOption, JsonOption, StoreOption, WorkersOption
from iikae.commands.groups import with_options
from iikae.commands.lexicon import PackOption, ProtectedOption, SynonymsOption, UserDictOption, amended
from iikae.commands.output import print_json, print_line, progress, warn
from iikae.errors import EngineError
from iikae.indexer import ImportReport, Indexer, ReadOptions
from iikae.indexer.readers import read_corpus
from iikae.language import Lexicon
from iikae.stores import Store, open_store
from iikae.translator import Hardness, PreEditor, TranslatableFilter, open_engine

_FILES = "Reading the files"
_SKIPS_SHOWN = 20

Amend = Callable[[Lexicon], Lexicon]
SidesOption = Annotated[
    list[str] | None,
    typer.Option("--lang", metavar="CODE", help="A language to search; repeat for each side. The store's, or else ja."),
]


def _read_options(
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
) -> ReadOptions:
    return ReadOptions(
        format=format,
        encoding=encoding,
        source_column=source_column,
        target_columns=tuple(target_column or ()),
        target_lang=target_lang,
        header=header,
        sheet=sheet,
        parallel=parallel,
    )


def _words(
    synonyms: SynonymsOption = None,
    protected: ProtectedOption = None,
    user_dict: UserDictOption = None,
    pack: PackOption = None,
) -> Amend:
    return partial(amended, synonyms=synonyms, protected=protected, user_dict=user_dict, packs=pack)


@with_options(reading=_read_options, amend=_words, running=engines.engine_options, hardness=engines.hardness)
def index(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="Corpus files; - is standard input.")],
    store: StoreOption,
    reading: ReadOptions,
    amend: Amend,
    running: engines.EngineOptionsFor,
    hardness: Hardness,
    lang: SidesOption = None,
    tag: Annotated[list[str] | None, typer.Option(metavar="TAG", help="Give every entry this tag; repeatable.")] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Swap the entries with these tags, or else all, for these files.")
    ] = False,
    force: Annotated[
        bool,
        typer.Option(
            "--force", help="Replace though much is skipped or the language differs; let old files outrank again."
        ),
    ] = False,
    translatable_by: Annotated[
        str | None, typer.Option(metavar="ENGINE", help="Keep only the sentences that this engine translates well.")
    ] = None,
    to: engines.ToOption = None,
    workers: WorkersOption = None,
    json: JsonOption = False,
) -> None:
    """Add corpus files to the store, making it if needed."""
    with ExitStack() as stack:
        opened = stack.enter_context(open_store(store))
        indexer = Indexer(opened, lang, amend(_lexicon_of(opened)), workers)
        if translatable_by is None:
            with progress("Indexing") as advance:
                report = indexer.add_files(files, reading, tag or (), replace, advance, force)
        else:
            code = indexer.language(replace).code
            engine = stack.enter_context(open_engine(translatable_by, running(None)))
            translator = PreEditor(engine, to=to, lang=code, hardness=hardness)
            translatable = stack.enter_context(TranslatableFilter(translator))
            if translatable.resumed:
                warn(f"resuming: {translatable.resumed:,} sentences are already judged")
            with progress("Translating and indexing") as advance:
                items = translatable(read_corpus(files, code, reading), advance)
                report = indexer.add(items, tag or (), replace, force=force)
    _print_report(report, replace, json)
    if translatable_by is not None and translatable.failed:
        raise EngineError(f"the engine failed on {translatable.failed:,} sentences; run this again to retry them")


@with_options(amend=_words)
def reindex(
    store: StoreOption,
    amend: Amend,
    lang: Annotated[
        list[str] | None, typer.Option("--lang", metavar="CODE", help="Search this language too; repeatable.")
    ] = None,
    workers: WorkersOption = None,
    json: JsonOption = False,
) -> None:
    """Analyse the store's own text again: after an upgrade, with other words, or for a further side."""
    with open_store(store) as opened, progress("Reindexing") as advance:
        entries = Indexer(opened, lang, amend(_lexicon_of(opened)), workers).reindex(advance)
    if json:
        print_json({"entries": entries})
    else:
        print_line(f"{entries:,} entries reindexed")


def _lexicon_of(store: Store) -> Lexicon:
    if not store.exists():
        return Lexicon()
    with store.contents() as contents:
        return contents.manifest.lexicon


def _print_report(report: ImportReport, replace: bool, json: bool) -> None:
    for source, line, reason in report.examples[:_SKIPS_SHOWN]:
        warn(f"skipped {source}:{line}: {reason}")
    if report.skipped > _SKIPS_SHOWN:
        warn(f"and {report.skipped - _SKIPS_SHOWN:,} more; --json lists the first {len(report.examples):,}")
    if report.outranked:
        warn("these files were imported before, so later imports and edits still outrank them; --force reverses that")
    if json:
        print_json(report.to_json())
    else:
        removed = f", {report.removed:,} removed" if replace else ""
        print_line(f"{report.added:,} added, {report.present:,} already there, {report.skipped:,} skipped{removed}")
