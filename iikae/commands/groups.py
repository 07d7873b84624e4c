"""Groups of options that are declared once, and that commands take as one value."""

from collections.abc import Callable
from functools import wraps
from inspect import Parameter, Signature, signature
from typing import Any

Command = Callable[..., None]


def with_options(**groups: Callable[..., object]) -> Callable[[Command], Command]:
    """Give a command, in place of each named parameter, the options of the function that makes its value."""

    def decorate(command: Command) -> Command:
        options = {name: signature(make).parameters for name, make in groups.items()}
        parameters = [own for own in signature(command).parameters.values() if own.name not in groups]
        parameters += [option for group in options.values() for option in group.values()]

        @wraps(command)
        def run(**values: Any) -> None:
            made = {name: groups[name](**{key: values.pop(key) for key in group}) for name, group in options.items()}
            command(**values, **made)

        # Typer reads these two to find a command's options.
        run.__signature__ = Signature([each.replace(kind=Parameter.KEYWORD_ONLY) for each in parameters])  # type: ignore[attr-defined]
        run.__annotations__ = {each.name: each.annotation for each in parameters}
        return run

    return decorate
