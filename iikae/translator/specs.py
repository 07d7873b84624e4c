"""From `kind:where` to an engine."""

from iikae.errors import UsageError, needs_extra
from iikae.translator.command import CommandEngine
from iikae.translator.ebmt import ExampleEngine
from iikae.translator.engine import Engine, FunctionEngine, TranslateFunction
from iikae.translator.engine_options import EngineOptions
from iikae.translator.imported import imported_engine

__all__ = ["SPECS", "EngineLike", "EngineOptions", "open_engine"]

EngineLike = Engine | str | TranslateFunction

SPECS = "ebmt:STORE, smt:DIR, command:CMD, python:MODULE:NAME, deepl:, libretranslate:URL or openai:URL"


def open_engine(spec: EngineLike, options: EngineOptions | None = None) -> Engine:
    """The engine for a spec such as `ebmt:STORE`, or for a function. An Engine is returned as it is."""
    if isinstance(spec, Engine):
        return spec
    if callable(spec):
        return FunctionEngine(spec)
    if not isinstance(spec, str):
        raise UsageError(f"an engine is a spec, a function or an Engine, not {type(spec).__name__}")
    options = options or EngineOptions()
    kind, _, where = spec.partition(":")
    if options.examples and kind != "openai":
        raise UsageError("--examples works only with an openai: engine")
    # The engines that are imported here need an extra, or httpx, which is slow to import.
    match kind if where.strip() or kind == "deepl" else None:
        case "ebmt":
            return ExampleEngine(where)
        case "command":
            return CommandEngine(where, options)
        case "python":
            return imported_engine(where, options)
        case "smt":
            with needs_extra("smt"):
                from iikae.translator.phrase_based import PhraseEngine

                return PhraseEngine(where)
        case "deepl":
            with needs_extra("deepl"):
                from iikae.translator.deepl_engine import DeepLEngine

                return DeepLEngine(where, options)
        case "libretranslate":
            from iikae.translator.libretranslate import LibreTranslateEngine

            return LibreTranslateEngine(where, options)
        case "openai":
            from iikae.translator.chat import ChatEngine

            return ChatEngine(where, options)
    # Only the kind is repeated, since the rest may hold a password.
    raise UsageError(f"{kind[:30]!r} does not name an engine; use {SPECS}")
