"""The options that name an engine, say how it is run, and say what counts as hard for it."""

from collections.abc import Callable
from functools import partial
from typing import Annotated

import typer

from iikae.stores import StoreLike
from iikae.translator import EngineOptions, Hardness
from iikae.translator.engine_options import DEFAULT_TIMEOUT
from iikae.translator.specs import SPECS

_ENGINE, _HARD = "Engine", "What counts as hard"

EngineOptionsFor = Callable[[StoreLike | None], EngineOptions]

_SPEC = typer.Option("--engine", metavar="SPEC", envvar="IIKAE_ENGINE", help=f"{SPECS}.")
EngineOption = Annotated[str, _SPEC]
OptionalEngineOption = Annotated[str | None, _SPEC]
ToOption = Annotated[
    str | None,
    typer.Option("--to", metavar="LANG", help="The target language. Default: the engine's or the store's only one."),
]
FromOption = Annotated[
    str | None, typer.Option("--lang", metavar="LANG", help="The source language. Default: the store's.")
]
EngineFirstOption = Annotated[
    bool, typer.Option("--engine-first", help="Ask the store only about the inputs that the engine finds hard.")
]
TimeoutOption = Annotated[
    float, typer.Option(metavar="SECONDS", help="For one request, or one run of a command.", rich_help_panel=_ENGINE)
]
BatchSizeOption = Annotated[
    int | None,
    typer.Option(metavar="N", help="Sentences in one request, or one run of a command.", rich_help_panel=_ENGINE),
]
ModelOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="For openai:. Default: $OPENAI_MODEL.", rich_help_panel=_ENGINE)
]
ExamplesOption = Annotated[
    int,
    typer.Option(
        metavar="N", help="For openai:, send the N nearest stored pairs with each sentence.", rich_help_panel=_ENGINE
    ),
]
HardBelowOption = Annotated[
    float | None,
    typer.Option(metavar="0..1", help="A confidence below this. Default: the engine's own.", rich_help_panel=_HARD),
]
HardPatternOption = Annotated[
    str | None, typer.Option(metavar="REGEX", help="A translation that matches this.", rich_help_panel=_HARD)
]
HardLongerOption = Annotated[
    int | None,
    typer.Option(
        metavar="N",
        min=0,
        help="Where the engine goes first, an input of more than N characters.",
        rich_help_panel=_HARD,
    ),
]
HardMarksOption = Annotated[
    bool, typer.Option(help="A translation with a word marked *, @ or #, as by Apertium.", rich_help_panel=_HARD)
]


def engine_options(
    timeout: TimeoutOption = DEFAULT_TIMEOUT,
    batch_size: BatchSizeOption = None,
    model: ModelOption = None,
    examples: ExamplesOption = 0,
) -> EngineOptionsFor:
    """Complete once it is given the store from which examples come."""
    return partial(EngineOptions, timeout, batch_size, model, examples)


def hardness(
    hard_below: HardBelowOption = None,
    hard_pattern: HardPatternOption = None,
    hard_longer_than: HardLongerOption = None,
    hard_marks: HardMarksOption = True,
) -> Hardness:
    return Hardness(hard_below, hard_pattern, hard_longer_than, hard_marks)
