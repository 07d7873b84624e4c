"""JSON Lines: iikae's own export, or objects whose keys are named like the columns of a table."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from iikae.entries import Entry, Skipped, Translation
from iikae.errors import CorpusError
from iikae.indexer.readers.columns import Layout, layout_of, tags_in
from iikae.indexer.readers.delimited import HEAD_ROWS
from iikae.indexer.readers.languages import Units, normal_code, primary
from iikae.indexer.readers.options import ReadOptions
from iikae.parallel import batched


def read_jsonl(name: str, lines: Iterable[str], language: str, options: ReadOptions) -> Iterator[Entry | Skipped]:
    units = Units(name, language)
    layouts: dict[tuple[str, ...], Layout | CorpusError] = {}
    for batch in batched(objects_of(name, lines), HEAD_ROWS):
        records = [(line, record if "translations" in record else _flat(record)) for line, record in batch]
        for line, record in records:
            if "translations" in record:
                entry = _exported(name, line, record)
                if primary(code := normal_code(str(record.get("language") or language))) == primary(language):
                    yield entry
                else:
                    yield from units.entries([Translation(entry.text, code), *entry.translations], line, entry.tags)
                continue
            keys = tuple(record)
            if keys not in layouts:
                alike = [[_cell(value) for value in other.values()] for _, other in records if tuple(other) == keys]
                try:
                    layout: Layout | CorpusError = layout_of(f"{name}:{line}", [*keys, ""], alike, language, options)
                except CorpusError as error:
                    if not layouts and len(alike) == len(records):
                        raise
                    layout = error
                if len(layouts) > HEAD_ROWS:
                    layouts.popitem()
                layouts[keys] = layout
            yield _entry(name, line, [*record.values(), ""], layouts[keys], language)
    units.finish()


def objects_of(name: str, lines: Iterable[str]) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                record = json.loads(line)
            except (ValueError, RecursionError) as error:
                cause = getattr(error, "msg", "too deep or too long")
                raise CorpusError(f"{name}:{number}: not one whole JSON object on a line ({cause})") from None
            if not isinstance(record, dict | str):
                raise CorpusError(f"{name}:{number}: JSON Lines has one object on each line, not a list or a number")
            yield number, {"text": record} if isinstance(record, str) else record


def _flat(record: dict[str, Any]) -> dict[str, Any]:
    """Lift the keys of {"translation": {"ja": ..., "en": ...}} and of {"metadata": {"tags": ...}}."""
    for key in ("translation", "metadata"):
        if isinstance(record.get(key), dict):
            record = {**record.pop(key), **record}
    return record


def _cell(value: object) -> str:
    return value.strip() if isinstance(value, str) else ""


def _strings(value: object) -> list[str]:
    return [text for item in (value if isinstance(value, list) else [value]) if (text := _cell(item))]


def _entry(name: str, line: int, values: list[Any], layout: Layout | CorpusError, language: str) -> Entry | Skipped:
    if isinstance(layout, CorpusError):
        return Skipped(name, line, f"its keys do not say which text is in {language}")
    if not (text := _cell(values[layout.source])):
        return Skipped(name, line, f"no {language} text")
    translations = [Translation(target, code) for i, code in layout.targets for target in _strings(values[i])]
    tags: list[str] = []
    for i, prefix in layout.tags:
        if isinstance(values[i], list):
            tags += [f"{prefix}{tag}" for tag in values[i]]
        elif values[i] is not None:
            tags += tags_in(str(values[i]).strip(), prefix)
    return Entry(text, tuple(translations), tuple(tags), name, line)


def _exported(name: str, line: int, record: dict[str, Any]) -> Entry:
    match {"tags": [], "source": name, **record}:
        case {"text": str(text), "translations": list(listed), "tags": list(tags), "source": str(source)}:
            translations = tuple(filter(None, map(_translation, listed)))
            if len(translations) == len(listed) and all(isinstance(tag, str) for tag in tags):
                return Entry(text, translations, tuple(tags), source.encode(errors="replace").decode(), line)
    shape = '{"text": "...", "translations": [{"text": "...", "language": "en"}], "tags": ["..."]}'
    raise CorpusError(f"{name}:{line}: an object with translations must look like {shape}")


def _translation(value: object) -> Translation | None:
    match value:
        case str(text):
            return Translation(text)
        case {"text": str(text), **rest} if isinstance(code := rest.get("language"), str | None):
            return Translation(text, code.lower() if code else None)
    return None
