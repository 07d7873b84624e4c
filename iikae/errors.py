"""The errors that iikae raises on purpose. Each message is one line that says what to do."""

from collections.abc import Iterator
from contextlib import contextmanager


class IikaeError(Exception):
    """A fault in a file, a store or an engine."""


class UsageError(IikaeError, ValueError):
    """The call itself is wrong."""


class SentenceError(IikaeError, ValueError):
    """One sentence cannot be analysed. Batches report it for that sentence and go on."""


class CorpusError(IikaeError):
    """A file cannot be read or written."""


class StoreError(IikaeError):
    """A store cannot be opened, read or written."""


class StoreUnavailableError(StoreError):
    """The store is down or busy; the same call may work later."""


class CorpusReplacedError(StoreUnavailableError):
    """The corpus was replaced in the middle of a query, which can be asked again at once."""


class EngineError(IikaeError):
    """A translation engine cannot be started or reached."""


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Turn a failed import of an optional dependency into advice."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise IikaeError(f"{error.name} is missing; in iikae's folder, run: pip install '.[{extra}]'") from error
