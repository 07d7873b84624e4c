"""`iikae retrieve` and `iikae rewrite`."""

from collections.abc import Iterable
from typing import Annotated, Literal

import typer

from iikae.commands import common
from iikae.commands.groups import with_options
from iikae.commands.inputs import bursts_from
from iikae.commands.method import method
from iikae.commands.output import MARKS, flush, json_line, print_json, print_line, print_table, printable, warn
from iikae.errors import UsageError
from iikae.retriever import Match, Result, Retriever, Settings
from iikae.retriever.diff import Change
from iikae.retriever.rerank import search_for
from iikae.retriever.results import shown_score


@with_options(settings=method)
def retrieve(
    settings: Settings,
    store: common.StoreOption,
    sentences: common.SentencesArgument = None,
    input: common.InputOption = None,
    top: Annotated[int, typer.Option(metavar="K", help="How many matches to list.")] = 5,
    lang: common.LangOption = None,
    tag: common.TagOption = None,
    json: common.JsonOption = False,
    context: common.ContextOption = "",
    explain: Annotated[bool, typer.Option("--explain", help="Print the server's query, for Kibana Dev Tools.")] = False,
    log_hits: common.LogHitsOption = False,
    encoding: common.EncodingOption = None,
    workers: common.WorkersOption = None,
) -> None:
    """Show each sentence's substitute and its best matches."""
    with Retriever(store, settings, tag or (), lang, workers=workers, log_hits=log_hits) as retriever:
        if warning := retriever.check():
            warn(warning)
        for burst in bursts_from(sentences, input, encoding):
            if explain:
                _print_queries(retriever, burst, top)
            elif json:
                for line in retriever.map_results(_json_line, burst, top, context):
                    print_line(line)
            else:
                for result in retriever.retrieve_many(burst, top, context):
                    _print_result(result)
            flush()


@with_options(settings=method)
def rewrite(
    settings: Settings,
    store: common.StoreOption,
    input: common.InputOption = "-",
    lang: common.LangOption = None,
    tag: common.TagOption = None,
    json: common.JsonOption = False,
    log_hits: common.LogHitsOption = False,
    encoding: common.EncodingOption = None,
    workers: common.WorkersOption = None,
) -> None:
    """A pipe filter: print each line's substitute, or the line unchanged."""
    with Retriever(store, settings, tag or (), lang, workers=workers, log_hits=log_hits) as retriever:
        if warning := retriever.check():
            warn(warning)
        for burst in bursts_from(None, input, encoding):
            if json:
                for result in retriever.retrieve_many(burst, 1):
                    print_json({"input": result.input, "substitute": result.substitute, "reason": result.reason})
            else:
                for line in retriever.rewrite(burst):
                    # A stored sentence may hold a line break, which would shift every line after it.
                    print_line(" ".join(line.splitlines()) if "\n" in line or "\r" in line else line)
            flush()


def marked(diff: Iterable[Change], side: Literal["input", "candidate"]) -> str:
    """One side's text, with marks around the words that the other lacks."""
    parts = ((change["op"], change[side]) for change in diff)
    return "".join(text if op == "equal" or not text.strip() else text.join(MARKS) for op, text in parts)


def _json_line(result: Result) -> str:
    return json_line(result.to_json())


def _print_result(result: Result) -> None:
    print_line(printable(result.input))
    print_line(printable(f"→ {result.substitute}" if result.substitute else f"→ no substitute: {result.reason}"))
    for slot in result.slots:
        print_line(printable(f"  with {slot.input} for the stored {slot.stored}"))
    rows = [
        (
            f"{shown_score(match.score, 2):.2f}",
            marked(match.text_diff, "candidate"),
            " | ".join(translation.text for translation in match.translations),
            f"{'accepted' if match.accepted else 'refused'}: {match.reason}",
        )
        for match in _matches(result)
    ]
    if rows:
        print_table(("score", "match", "translations", "verdict"), rows)
    print_line("")


def _matches(result: Result) -> list[Match]:
    return [*result.matches, *(match for part in result.parts for match in _matches(part))]


def _print_queries(retriever: Retriever, texts: Iterable[str], top: int) -> None:
    from iikae.stores.server import ServerStore  # Its client is slow to load.

    if not isinstance(retriever.store, ServerStore):
        raise UsageError("--explain shows a search server's query; this store is embedded")
    settings, tags = retriever.settings, retriever.tags
    search = None if settings.search == "same" else search_for(settings, tags)
    for text in texts:
        print_line(retriever.store.explain(retriever.language.analyze(text), search, tags, top, retriever.lang))
