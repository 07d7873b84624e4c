"""From `kind:where` to an engine."""

from dataclasses import dataclass

from iikae.errors import UsageError, needs_extra
from iikae.stores import StoreLike
from iikae.translator.engine import Engine, FunctionEngine, TranslateFunction

EngineLike = Engine | str | TranslateFunction

SPECS = "ebmt:STORE, smt:DIR, command:CMD, libretranslate:URL or openai:URL"
DEFAULT_TIMEOUT = 60.0
MAX_EXAMPLES = 50


@dataclass(frozen=True)
class EngineOptions:
    timeout: float = DEFAULT_TIMEOUT  # Seconds for one request to an outside engine, or one run of a command.
    batch_size: int | None = None  # Sentences in one such request or run.
    model: str | None = None  # For `openai:`.
    examples: int = 0  # For `openai:`: how many of the nearest pairs in `store` go into each prompt.
    store: StoreLike | None = None

    def __post_init__(self) -> None:
        if not 0 < self.timeout <= 86_400:
            raise UsageError(f"the time-out must be above 0 seconds and at most a day, not {self.timeout:g}")
        if self.batch_size is not None and self.batch_size < 1:
            raise UsageError(f"the batch size must be at least 1, not {self.batch_size}")
        if not 0 <= self.examples <= MAX_EXAMPLES:
            raise UsageError(f"--examples takes 0 to {MAX_EXAMPLES}, not {self.examples}")
        if self.examples and self.store is None:
            raise UsageError("--examples needs --store, which holds the pairs")


def open_engine(spec: EngineLike, options: EngineOptions | None = None) -> Engine:
    """The engine for a spec such as `ebmt:STORE`, or for a function. An Engine is returned as it is."""
    if isinstance(spec, Engine):
        return spec
    if not isinstance(spec, str):
        return FunctionEngine(spec)
    options = options or EngineOptions()
    kind, _, where = spec.partition(":")
    if options.examples and kind != "openai":
        raise UsageError("--examples works only with an openai: engine")
    match kind if where.strip() else None:
        case "ebmt":
            from iikae.translator.ebmt import ExampleEngine

            return ExampleEngine(where)
        case "smt":
            with needs_extra("smt"):
                from iikae.translator.phrase_based import PhraseEngine

                return PhraseEngine(where)
        case "command":
            from iikae.translator.command import CommandEngine

            return CommandEngine(where, options)
        case "libretranslate":
            from iikae.translator.libretranslate import LibreTranslateEngine

            return LibreTranslateEngine(where, options)
        case "openai":
            from iikae.translator.chat import ChatEngine

            return ChatEngine(where, options)
    # Only the kind is repeated, since the rest may hold a password.
    raise UsageError(f"{kind[:30]!r} does not name an engine; use {SPECS}")
