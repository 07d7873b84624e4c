"""The protocol that every translation engine follows."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, Self

from iikae.errors import UsageError


class Output(NamedTuple):
    """What an engine made of one sentence."""

    text: str | None
    confidence: float | None = None  # From 0 to 1, if the engine has one.
    note: str = ""  # Why there is no translation, or how it was made.
    unknown: tuple[str, ...] = ()  # Words that the engine could not translate.
    failed: bool = False  # A fault such as a time-out, which says nothing about how hard the sentence is.


class Task(NamedTuple):
    """What is asked of an engine, besides the sentences. None is a language that nobody named."""

    source: str | None = None
    target: str | None = None
    tags: tuple[str, ...] = ()  # An engine that reads stored pairs may see only those that carry all of these.


class Engine(ABC):
    """Safe to share between threads."""

    name: str  # Fit to print: it never holds a key.
    batch_size = 256  # How many sentences are worth one call of `translate`.
    hard_below = 0.5  # A translation with less confidence than this is doubtful.

    @abstractmethod
    def translate(self, texts: Sequence[str], task: Task) -> list[Output]:
        """One output for each text, none of which is blank. Raises EngineError only if the whole engine is down."""

    def source_language(self) -> str | None:
        """The language it translates from, if it knows."""
        return None

    def target_languages(self) -> list[str]:
        """The languages it translates into; empty if it does not know."""
        return []

    def fingerprint(self) -> str:
        """Differs between engines that may translate differently. Never printed."""
        return self.name

    def close(self) -> None:  # noqa: B027 (most engines hold nothing)
        pass

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


Reply = str | tuple[str | None, float | None] | Output | None
TranslateFunction = Callable[[list[str]], Iterable[Reply]]


class FunctionEngine(Engine):
    """A function from a list of sentences to as many translations, `(translation, confidence)` pairs or Nones."""

    def __init__(self, function: TranslateFunction) -> None:
        self.name = getattr(function, "__qualname__", type(function).__name__)
        self._function = function

    def fingerprint(self) -> str:
        code = getattr(self._function, "__code__", None)  # Every lambda has the same name.
        return repr((self.name, code and (code.co_filename, code.co_firstlineno)))

    def translate(self, texts: Sequence[str], task: Task) -> list[Output]:
        returned = self._function(list(texts))
        if isinstance(returned, str) or not isinstance(returned, Iterable):
            raise UsageError(f"{self.name} must take a list of sentences and return a list of translations")
        replies = list(returned)
        if len(replies) == len(texts):
            return [_as_output(reply) for reply in replies]
        if len(texts) == 1:
            return [failure(f"{self.name} gave {len(replies)} translations for one sentence")]
        return [self.translate([text], task)[0] for text in texts]


def failure(reason: str) -> Output:
    return Output(None, note=reason, failed=True)


def _as_output(reply: Reply) -> Output:
    if isinstance(reply, Output):
        output = reply
    else:
        output = Output(reply[0], reply[1]) if isinstance(reply, tuple) else Output(reply)
    if output.text is None or not output.text.strip():
        return output._replace(text=None, note=output.note or "the engine gave no translation")
    return output
