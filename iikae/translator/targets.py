"""Which language to translate into, and which stored translations are in it."""

from collections.abc import Iterable, Sequence

from iikae.entries import Translation
from iikae.errors import UsageError
from iikae.translator.engine import Engine, Task


def language_code(name: str) -> str:
    return name.strip().lower().replace("_", "-")


def primary(code: str) -> str:
    return code.partition("-")[0]


def covers(first: str, second: str) -> bool:
    """`en` and `en-us` cover each other; `zh-cn` and `zh-tw` do not."""
    return first == second or first.startswith(f"{second}-") or second.startswith(f"{first}-")


def translations_into(target: str | None, translations: Iterable[Translation]) -> list[str]:
    """The distinct texts in that very language or, failing that, in a variety of it. None is an unnamed language."""
    stored = [translation for translation in translations if translation.text.strip()]
    texts = [text for text, language in stored if language == target]
    if not texts and target:
        texts = [text for text, language in stored if language and covers(language, target)]
    return list(dict.fromkeys(texts))


def task_for(
    engine: Engine,
    source: str | None,
    target: str | None,
    tags: tuple[str, ...] = (),
    stored_targets: Sequence[str] = (),
) -> Task:
    """Fill in the languages that the engine or the store leave no doubt about, and refuse any that cannot work."""
    source = language_code(source) if source else None
    known_source, offered = engine.source_language(), engine.target_languages()
    if source and known_source and not covers(source, known_source):
        raise UsageError(f"{engine.name} translates from {known_source}, not from {source}")
    if target:
        target = language_code(target)
        if offered and not any(covers(target, language) for language in offered):
            raise UsageError(f"{engine.name} translates into {', '.join(offered)}, not into {target}")
    elif choices := offered or stored_targets:
        target = min(choices, key=len)
        if not all(covers(target, language) for language in choices):
            raise UsageError(f"there are translations into {', '.join(choices)}; choose one with --to")
    return Task(source or known_source, target or None, tags)
