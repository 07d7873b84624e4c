"""`iikae evaluate`: the papers' experiments, on any data."""

import typer

app = typer.Typer(help="Run the experiments on your own data.", no_args_is_help=True)
