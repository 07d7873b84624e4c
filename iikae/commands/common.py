"""The options that several commands share, and where their sentences come from."""

import os
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from itertools import chain
from queue import Empty, SimpleQueue
from typing import Annotated

import typer

from iikae.errors import UsageError

_STORE = "The folder of an embedded store, or http(s)://host:port/index."
_METHOD = "Parts of the method, each in place of the preset's"

StoreOption = Annotated[str, typer.Option("--store", envvar="IIKAE_STORE", metavar="STORE", help=_STORE)]
OptionalStoreOption = Annotated[str | None, typer.Option("--store", envvar="IIKAE_STORE", metavar="STORE", help=_STORE)]
PresetOption = Annotated[
    str,
    typer.Option("--preset", metavar="safe|paper", help="safe keeps the meaning; paper is Shimohata et al.'s method."),
]
LangOption = Annotated[
    str | None, typer.Option("--lang", metavar="ja|en", help="The sentences' language: the store's, or else ja.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, one line for each result.")]
InputOption = Annotated[
    str | None, typer.Option("--input", metavar="FILE", help="A file with one input a line; - is standard input.")
]
EncodingOption = Annotated[
    str | None, typer.Option("--encoding", metavar="NAME", help="The files' encoding, if it cannot be detected.")
]
TagOption = Annotated[
    list[str] | None,
    typer.Option("--tag", metavar="TAG", help="Use only entries with this tag; repeat to need several."),
]
LogHitsOption = Annotated[
    bool, typer.Option("--log-hits", help="Write each query to the server's companion index, for Kibana.")
]
WorkersOption = Annotated[
    int | None, typer.Option("--workers", min=1, help="Processes for a long job; one for each core by default.")
]
SentencesArgument = Annotated[list[str] | None, typer.Argument(metavar="[SENTENCE]...", show_default=False)]

MeasureOption = Annotated[
    str | None,
    typer.Option(
        metavar="NAME", help="ngram, sequence, set, cosine, dice1, dice2, dice3 or meteor.", rich_help_panel=_METHOD
    ),
]
FunctionWeightOption = Annotated[
    float | None, typer.Option(help="The weight of a function word; a content word's is 1.", rich_help_panel=_METHOD)
]
SearchOption = Annotated[
    str | None,
    typer.Option(
        metavar="same|subset|open",
        help="List sentences with the same content, with no additional content word, or with any.",
        rich_help_panel=_METHOD,
    ),
]
FilterOption = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="What a substitute must pass: meaning, or the paper's missing, common, either or none.",
        rich_help_panel=_METHOD,
    ),
]
MaxMissingOption = Annotated[
    int | None, typer.Option(help="The most content words that `missing` lets go.", rich_help_panel=_METHOD)
]
MinCommonOption = Annotated[
    int | None, typer.Option(help="The fewest shared content words that `common` takes.", rich_help_panel=_METHOD)
]

_PAUSE_SECONDS = 0.002
_READ_AHEAD = 5000


def sentences_from(sentences: Sequence[str] | None, input: str | None, encoding: str | None = None) -> Iterator[str]:
    """The arguments, or the lines of `--input`, or else those of a pipe."""
    if sentences and input is not None:
        raise UsageError("give sentences or --input, not both")
    if sentences:
        return iter(sentences)
    if input is None and sys.stdin.isatty():
        raise UsageError("give a sentence, or --input FILE (- is standard input)")
    from iikae.indexer.readers import read_lines

    return read_lines("-" if input is None else input, encoding)


def bursts_from(
    sentences: Sequence[str] | None, input: str | None, encoding: str | None = None
) -> Iterator[Iterator[str]]:
    """The same, cut wherever a pipe pauses, so that a program that waits for each answer gets it."""
    lines = sentences_from(sentences, input, encoding)
    if sentences or (input not in (None, "-") and os.path.isfile(input or "")):
        yield lines
        return
    arrived: SimpleQueue[str | Exception | None] = SimpleQueue()
    threading.Thread(target=_read_ahead, args=(lines, arrived, sys.stdin), daemon=True).start()
    while isinstance(first := arrived.get(), str):
        yield chain([first], _until_pause(arrived))
    if first is not None:
        raise first


def _read_ahead(lines: Iterator[str], arrived: "SimpleQueue[str | Exception | None]", stdin: object) -> None:
    """Holds on to `stdin`, which Python would otherwise close at exit, and abort since this thread has its lock."""
    try:
        for line in lines:
            arrived.put(line)
            while arrived.qsize() > _READ_AHEAD:
                time.sleep(0.02)
        arrived.put(None)
    except Exception as error:
        arrived.put(error)


def _until_pause(arrived: "SimpleQueue[str | Exception | None]") -> Iterator[str]:
    try:
        while isinstance(line := arrived.get(timeout=_PAUSE_SECONDS), str):
            yield line
    except Empty:
        return
    arrived.put(line)
