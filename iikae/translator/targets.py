"""Which languages to translate from and into."""

from collections.abc import Sequence

from iikae.errors import UsageError
from iikae.language.codes import covers, normalise
from iikae.translator.engine import Engine, Task


def task_for(
    engine: Engine | None,
    source: str | None,
    target: str | None,
    tags: tuple[str, ...] = (),
    stored_targets: Sequence[str] = (),
) -> Task:
    """Fill in the languages that the engine or the store leave no doubt about, and refuse any that cannot work."""
    known_source, offered = (engine.source_language(), engine.targets_within(tags)) if engine else (None, [])
    name = engine.name if engine else "the store"
    source = normalise(source) if source else known_source
    if source and known_source and not covers(source, known_source):
        raise UsageError(f"{name} translates from {known_source}, not from {source}")
    if target:
        target = normalise(target)
        if target == source:
            raise UsageError(
                f"the inputs are already in {source}; name another language with --to, or theirs with --lang"
            )
        if offered and not any(covers(target, language) for language in offered):
            raise UsageError(f"{name} translates into {', '.join(offered)}, not into {target}")
    elif choices := [language for language in offered or stored_targets if language != source]:
        target = min(choices, key=len)
        if not all(covers(target, language) for language in choices):
            raise UsageError(f"there are translations into {', '.join(choices)}; choose one with --to")
    return Task(source, target or None, tags)
