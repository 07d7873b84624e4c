"""The options that several commands share."""

from typing import Annotated

import typer

_STORE = "The folder of an embedded store, or http(s)://host:port/index."


StoreOption = Annotated[str, typer.Option("--store", envvar="IIKAE_STORE", metavar="STORE", help=_STORE)]
OptionalStoreOption = Annotated[str | None, typer.Option("--store", envvar="IIKAE_STORE", metavar="STORE", help=_STORE)]
PresetOption = Annotated[
    str,
    typer.Option("--preset", metavar="safe|paper", help="safe keeps the meaning; paper is Shimohata et al.'s method."),
]
LangOption = Annotated[
    str | None, typer.Option("--lang", metavar="CODE", help="The sentences' language: the store's first, or else ja.")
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
    bool, typer.Option("--log-hits", help="Keep each query in the store's hit log, for `gaps` and Kibana.")
]
ContextOption = Annotated[
    str, typer.Option(metavar="TEXT", help="Where the sentences are used. An entry with this context wins.")
]
WorkersOption = Annotated[
    int | None, typer.Option("--workers", min=1, help="Processes for a long job; one for each core by default.")
]
SentencesArgument = Annotated[list[str] | None, typer.Argument(metavar="[SENTENCE]...", show_default=False)]
