"""`iikae retrieve` and `iikae rewrite`."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from iikae.commands import common
from iikae.commands.output import MARKS, flush, json_line, print_json, print_line, print_table, printable
from iikae.errors import UsageError

if TYPE_CHECKING:
    from iikae.retriever import Result, Retriever
    from iikae.retriever.diff import Change


def retrieve(
    store: common.StoreOption,
    sentences: common.SentencesArgument = None,
    input: common.InputOption = None,
    top: Annotated[int, typer.Option(metavar="K", help="How many matches to list.")] = 5,
    preset: common.PresetOption = "safe",
    tag: common.TagOption = None,
    json: common.JsonOption = False,
    explain: Annotated[bool, typer.Option("--explain", help="Print the server's query, for Kibana Dev Tools.")] = False,
    log_hits: common.LogHitsOption = False,
    encoding: common.EncodingOption = None,
    workers: common.WorkersOption = None,
    measure: common.MeasureOption = None,
    function_weight: common.FunctionWeightOption = None,
    search: common.SearchOption = None,
    filter: common.FilterOption = None,
    max_missing: common.MaxMissingOption = None,
    min_common: common.MinCommonOption = None,
) -> None:
    """Show each sentence's substitute and its best matches."""
    from iikae.retriever import Retriever, Settings

    settings = Settings.of(
        preset,
        measure=measure,
        function_weight=function_weight,
        search=search,
        filter=filter,
        max_missing=max_missing,
        min_common=min_common,
    )
    with Retriever(store, settings, tag or (), workers=workers, log_hits=log_hits) as retriever:
        retriever.check()
        for burst in common.bursts_from(sentences, input, encoding):
            if explain:
                _print_queries(retriever, burst, top)
            elif json:
                for line in retriever.map_results(_json_line, burst, top):
                    print_line(line)
            else:
                for result in retriever.retrieve_many(burst, top):
                    _print_result(result)
            flush()


def rewrite(
    store: common.StoreOption,
    input: common.InputOption = "-",
    preset: common.PresetOption = "safe",
    tag: common.TagOption = None,
    json: common.JsonOption = False,
    log_hits: common.LogHitsOption = False,
    encoding: common.EncodingOption = None,
    workers: common.WorkersOption = None,
    measure: common.MeasureOption = None,
    function_weight: common.FunctionWeightOption = None,
    search: common.SearchOption = None,
    filter: common.FilterOption = None,
    max_missing: common.MaxMissingOption = None,
    min_common: common.MinCommonOption = None,
) -> None:
    """A pipe filter: print each line's substitute, or the line unchanged."""
    from iikae.retriever import Retriever, Settings

    settings = Settings.of(
        preset,
        measure=measure,
        function_weight=function_weight,
        search=search,
        filter=filter,
        max_missing=max_missing,
        min_common=min_common,
    )
    with Retriever(store, settings, tag or (), workers=workers, log_hits=log_hits) as retriever:
        retriever.check()
        for burst in common.bursts_from(None, input, encoding):
            if json:
                for result in retriever.retrieve_many(burst, 1):
                    print_json({"input": result.input, "substitute": result.substitute, "reason": result.reason})
            else:
                for line in retriever.rewrite(burst):
                    # A stored sentence may hold a line break, which would shift every line after it.
                    print_line(" ".join(line.splitlines()) if "\n" in line or "\r" in line else line)
            flush()


def marked(diff: Iterable["Change"], side: Literal["input", "candidate"]) -> str:
    """One side's text, with marks around the words that the other lacks."""
    parts = ((change["op"], change[side]) for change in diff)
    return "".join(text if op == "equal" or not text.strip() else text.join(MARKS) for op, text in parts)


def _json_line(result: "Result") -> str:
    return json_line(result.to_json())


def _print_result(result: "Result") -> None:
    from iikae.retriever.results import shown_score

    print_line(printable(result.input))
    print_line(printable(f"→ {result.substitute}" if result.substitute else f"→ no substitute: {result.reason}"))
    rows = [
        (
            f"{shown_score(match.score, 2):.2f}",
            marked(match.text_diff, "candidate"),
            " | ".join(translation.text for translation in match.translations),
            f"{'accepted' if match.accepted else 'refused'}: {match.reason}",
        )
        for part in (result, *result.parts)
        for match in part.matches
    ]
    if rows:
        print_table(("score", "match", "translations", "verdict"), rows)
    print_line("")


def _print_queries(retriever: "Retriever", texts: Iterable[str], top: int) -> None:
    from iikae.retriever.rerank import search_for
    from iikae.stores.server import ServerStore

    if not isinstance(retriever.store, ServerStore):
        raise UsageError("--explain shows a search server's query; this store is embedded")
    settings, tags = retriever.settings, retriever.tags
    search = None if settings.search == "same" else search_for(settings, tags)
    for text in texts:
        print_line(retriever.store.explain(retriever.language.analyze(text), search, tags, top))
