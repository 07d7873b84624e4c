"""JSON Lines or a JSON array: iikae's own export, or objects whose keys are named like the columns of a table."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from iikae.entries import Description, Entry, Skipped, Translation
from iikae.errors import CorpusError
from iikae.indexer.readers.columns import Layout, label_of, layout_of
from iikae.indexer.readers.delimited import HEAD_ROWS, as_sheet_text, is_filled
from iikae.indexer.readers.formats import ReadOptions
from iikae.indexer.readers.languages import Units, language_of_label, serves
from iikae.indexer.readers.rows import row_entries
from iikae.indexer.readers.streams import MAX_LINE_LENGTH
from iikae.parallel import batched

Item = Entry | Skipped | Description


def read_jsonl(
    name: str, lines: Iterable[str], sides: Sequence[str], options: ReadOptions, restoring: bool
) -> Iterator[Item]:
    units = Units(name, sides)
    layouts: dict[tuple[str, ...], Layout | None] = {}
    for batch in batched(objects_of(name, lines), HEAD_ROWS):
        rows = [_as_row(record) for _, record in batch if "translations" not in record]
        pending = iter(rows)
        for line, record in batch:
            if "translations" in record:
                yield from _exported(units, line, record, restoring and "id" in record and "language" in record)
                continue
            keys, cells = next(pending)
            if keys not in layouts:
                alike = [values for names, values in rows if names == keys]
                try:
                    layouts[keys] = layout_of(f"{name}:{line}", [*keys, ""], alike, sides, options)
                except CorpusError:
                    if not layouts and len(alike) == len(batch):
                        raise
                    layouts[keys] = None
            layout = layouts[keys] if len(layouts) <= HEAD_ROWS else layouts.pop(keys)
            unclear = [Skipped(name, line, "its keys do not say which text is in which language")]
            yield from row_entries(units, line, [*cells, ""], layout) if layout else unclear
    units.finish()


def objects_of(name: str, lines: Iterable[str]) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each object with its line or, in an array, its number."""
    for number, record in _values(name, iter(lines)):
        if not isinstance(record, dict | str):
            raise CorpusError(f'{name}:{number}: expected an object such as {{"ja": "...", "en": "..."}}')
        yield number, {"text": record} if isinstance(record, str) else record


def _values(name: str, lines: Iterator[str]) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(lines, 1):
        if line.lstrip().startswith("[") or line.strip() == "{":
            whole = bytearray()
            for each in filter(lambda each: is_filled([each]), chain([line], lines)):
                whole += f"{each}\n".encode()
                if len(whole) > 4 * MAX_LINE_LENGTH:
                    raise CorpusError(f"{name} is past the limit of 128 MB for a JSON array; save it as JSON Lines")
            yield from enumerate(_records_in(_parsed(name, number, whole.decode())), 1)
        elif is_filled([line]):
            value = _parsed(name, number, line)
            yield from enumerate(_records_in(value), 1) if _only_wraps(value) else [(number, value)]


def _only_wraps(value: Any) -> bool:
    return isinstance(value, dict) and [type(each) for each in value.values()] == [list]


def _records_in(value: list[Any] | dict[str, Any]) -> list[Any]:
    """An array, or the one that an object such as {"data": [...]} holds, or else the object itself."""
    if isinstance(value, list):
        return value
    lists = [each for each in value.values() if isinstance(each, list)]
    wraps = _only_wraps(value) or (len(lists) == 1 and any(isinstance(each, dict) for each in lists[0]))
    return lists[0] if wraps and "text" not in value else [value]


def _parsed(name: str, line: int, text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        line, cause = line - 1 + getattr(error, "lineno", 1), getattr(error, "msg", "too deep or too long")
        raise CorpusError(f"{name}:{line}: not one whole JSON object on a line, nor an array ({cause})") from None


def _as_row(record: dict[str, Any]) -> tuple[tuple[str, ...], list[str]]:
    """Keys and cells, with a column for each item of a list, and those of "translation" and "metadata" lifted."""
    for key in ("translation", "metadata"):
        if isinstance(record.get(key), dict):
            record = {**record.pop(key), **record}
    keys, cells = [], []
    for key, value in record.items():
        for item in value if isinstance(value, list) and value else [value]:
            cell = str(item).strip() if isinstance(item, str | int | float) else ""
            is_one_tag = item is not value and label_of(key).role == "tags"
            keys.append(key)
            cells.append('"' + cell.replace('"', '""') + '"' if is_one_tag else as_sheet_text(cell))
    return tuple(keys), cells


def _exported(units: Units, line: int, record: dict[str, Any], as_stored: bool) -> Iterator[Item]:
    try:
        listed = [{"text": each} if isinstance(each, str) else each for each in [*record["translations"]]]
        entry = Entry.from_json({"source": units.name, **record, "translations": listed})
        texts = [entry.text, entry.context, entry.language or "", *entry.tags, *chain(*entry.provenance)]
        texts += [*chain(*((text, code or "") for text, code in entry.translations)), *dict(entry.preferred)]
        valid = all(isinstance(text, str) for text in texts) and isinstance(record["translations"], list)
        valid &= all(type(rank) is int for rank in (entry.rank, entry.repeats, *dict(entry.preferred).values()))
        entry = entry._replace(line=line, source=entry.source.encode(errors="replace").decode())
    except (AttributeError, KeyError, TypeError, ValueError):
        valid = False
    if not valid or not isinstance(record.get("tags", []), list):
        shape = '{"text": "...", "translations": [{"text": "...", "language": "en"}], "tags": ["..."]}'
        raise CorpusError(f"{units.name}:{line}: an object with translations must look like {shape}")
    if as_stored:
        if isinstance(record.get("store"), dict):
            yield Description(record["store"])
        yield entry
        return
    translations = tuple(Translation(text, code and code.lower()) for text, code in entry.translations)
    code = language_of_label(entry.language) or units.sides[0]
    if serves(code, units.sides[0]):
        yield entry._replace(translations=translations, language="")
    else:
        yield from units.entries([Translation(entry.text, code), *translations], entry)
