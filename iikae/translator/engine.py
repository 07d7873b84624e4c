"""The protocol that every translation engine follows."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence, Set
from numbers import Real
from typing import NamedTuple, Self

from iikae.errors import EngineError, UsageError
from iikae.translator.awaiting import wait_for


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


Reply = str | tuple[str | None, float | None] | Output | None
Replies = Iterable[Reply] | Awaitable[Iterable[Reply]]
TranslateFunction = Callable[[list[str]], Replies]


class Engine(ABC):
    """Subclasses write `translate`, and callers call `ask`. Safe to share between threads."""

    name: str = "the engine"  # Fit to print: it never holds a key.
    batch_size = 256  # How many sentences are worth one call of `translate`.
    hard_below = 0.5  # A translation with less confidence than this is doubtful.
    uses_context = False  # Only if this is set does `translate` get `contexts`.
    multilingual = False  # It is told the languages of each task, and obeys them.

    @abstractmethod
    def translate(self, texts: Sequence[str], task: Task, contexts: Sequence[str] | None = None) -> Replies:
        """One reply for each text, none of which is blank. Raises EngineError only if the whole engine is down.

        A text's context is the whole input that it is a piece of. The method may be `async`.
        """

    def ask(self, texts: Sequence[str], task: Task, contexts: Sequence[str] | None = None) -> list[Output]:
        """What `translate` gives, waited for and checked."""
        if not texts:
            return []
        returned = self.translate(texts, task, contexts) if self.uses_context else self.translate(texts, task)
        outputs = _outputs(returned, self.name)
        if len(outputs) != len(texts):
            raise EngineError(f"{self.name} gave {len(outputs)} translations for {len(texts)} sentences")
        return outputs

    def source_language(self) -> str | None:
        """The language it translates from, if it knows."""
        return None

    def target_languages(self) -> list[str]:
        """The languages it translates into; empty if it does not know."""
        return []

    def targets_within(self, tags: tuple[str, ...]) -> list[str]:
        """The same, for a caller that may learn nothing of stored entries outside these tags."""
        return self.target_languages()

    def language_pairs(self) -> list[tuple[str, str]]:
        """Each source and target that it offers; empty if it does not know. It may have to ask its server."""
        source = self.source_language()
        return [(source, target) for target in self.target_languages()] if source else []

    def fingerprint(self) -> str:
        """Differs between engines that may translate differently. Never printed."""
        return self.name

    def close(self) -> None:  # noqa: B027 (most engines hold nothing)
        pass

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


class FunctionEngine(Engine):
    """A function from a list of sentences to as many translations, `(translation, confidence)` pairs or Nones."""

    def __init__(self, function: TranslateFunction) -> None:
        self.name = getattr(function, "__qualname__", type(function).__name__)
        self._function = function

    def fingerprint(self) -> str:
        code = getattr(self._function, "__code__", None)  # Every lambda has the same name.
        return repr((self.name, code and (code.co_filename, code.co_firstlineno)))

    def translate(self, texts: Sequence[str], task: Task, contexts: Sequence[str] | None = None) -> list[Output]:
        outputs = _outputs(self._function(list(texts)), self.name)
        if len(outputs) == len(texts):
            return outputs
        if len(texts) == 1:
            return [failure(f"{self.name} gave {len(outputs)} translations for one sentence")]
        return [self.translate([text], task)[0] for text in texts]


def failure(reason: str) -> Output:
    return Output(None, note=reason, failed=True)


def _outputs(returned: object, name: str) -> list[Output]:
    if isinstance(returned, Awaitable):
        returned = wait_for(returned)
    if isinstance(returned, str | bytes | Mapping | Set) or not isinstance(returned, Iterable):
        raise UsageError(
            f"{name} must take a list of sentences and return a list of translations, not {type(returned).__name__}"
        )
    return [_as_output(reply, name) for reply in returned]


def _as_output(reply: object, name: str) -> Output:
    match reply:
        case Output(str() | None):
            output = reply
        case str() | None:
            output = Output(reply)
        case tuple((str() | None as text, Real() | None as confidence)):
            output = Output(text, None if confidence is None else float(confidence))
        case _:
            raise UsageError(
                f"{name} gave a {type(reply).__name__} as a translation, {reply!r:.80}; "
                "each must be a string, None, or a (translation, confidence) tuple"
            )
    if output.text is None or not output.text.strip():
        return output._replace(text=None, note=output.note or "the engine gave no translation")
    return output
