"""The options that say how candidates are found, scored and judged."""

from typing import Annotated

import typer

from iikae.commands.common import PresetOption
from iikae.retriever import Settings

_METHOD = "Parts of the method, each in place of the preset's"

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


def method(
    preset: PresetOption = "safe",
    measure: MeasureOption = None,
    function_weight: FunctionWeightOption = None,
    search: SearchOption = None,
    filter: FilterOption = None,
    max_missing: MaxMissingOption = None,
    min_common: MinCommonOption = None,
    slots: SlotsOption = None,
) -> Settings:
    return Settings.of(
        preset,
        measure=measure,
        function_weight=function_weight,
        search=search,
        filter=filter,
        max_missing=max_missing,
        min_common=min_common,
        slots=slots,
    )
