"""The `iikae` command: gathers the commands, and turns errors into exit statuses."""

import atexit
import gc
import sys
from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import Annotated

import typer

from iikae import __version__
from iikae.commands import output
from iikae.errors import IikaeError, UsageError
from iikae.parallel import collect_seldom

# Each is the function of that name, or else the `app`, in that module of iikae.commands.
COMMANDS = {
    "index": "index",
    "retrieve": "retrieve",
    "rewrite": "retrieve",
    "translate": "translate",
    "pretranslate": "pretranslate",
    "gaps": "gaps",
    "tidy": "analysis",
    "analyze": "analysis",
    "compare": "compare",
    "info": "store",
    "find": "store",
    "export": "store",
    "copy": "store",
    "correct": "store",
    "delete": "store",
    "reindex": "index",
    "serve": "serve",
    "kibana": "kibana",
    "evaluate": "evaluate",
    "smt": "smt",
}


def make_app(names: Iterable[str] = COMMANDS) -> typer.Typer:
    # A traceback with local variables could show sentences or keys.
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
    app.callback()(_iikae)
    for name in names:
        module = import_module(f"iikae.commands.{COMMANDS[name]}")
        if hasattr(module, "app"):
            app.add_typer(module.app, name=name)
        else:
            app.command(name)(getattr(module, name))
    return app


def main(arguments: Sequence[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else list(arguments)
    named = [name for name in arguments[:1] if name in COMMANDS]  # Loading only the one that runs starts faster.
    output.use_utf8()
    collect_seldom()
    atexit.register(gc.freeze)  # Collecting at exit frees nothing that matters.
    try:
        make_app(named or COMMANDS)(arguments, prog_name="iikae")
    except (IikaeError, OSError) as error:
        output.warn(f"error: {error}")
        sys.exit(2 if isinstance(error, UsageError) else 1)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"iikae {__version__}")
        raise typer.Exit


def _iikae(
    version: Annotated[
        bool, typer.Option("--version", is_eager=True, callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    """Find a sentence that says the same thing and translates well, and have that translated."""
