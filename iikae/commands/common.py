"""The options that several commands share."""

from typing import Annotated

import typer

from iikae.commands.inputs import bursts_from as bursts_from

_STORE = "The folder of an embedded store, or http(s)://host:port/index."
_METHOD = "Parts of the method, each in place of the preset's"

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
SlotsOption = Annotated[
    bool | None,
    typer.Option(
        help="Fill stored wordings with the input's numbers, names and nouns.",
        show_default=False,
        rich_help_panel=_METHOD,
    ),
]
MinCommonOption = Annotated[
    int | None, typer.Option(help="The fewest shared content words that `common` takes.", rich_help_panel=_METHOD)
]
