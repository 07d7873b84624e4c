"""Writes a corpus as JSON Lines, TSV or TMX."""

import codecs
import csv
import gzip
import io
import json
import os
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from html import escape
from importlib.metadata import version
from itertools import chain
from pathlib import Path
from typing import IO, Any

from iikae.entries import PROVENANCE_KEYS, Entry, unknown_tags
from iikae.errors import CorpusError, UsageError
from iikae.indexer.drafts import whole_file
from iikae.indexer.readers.columns import Label, label_of
from iikae.indexer.readers.delimited import as_sheet_text
from iikae.indexer.readers.streams import open_source
from iikae.indexer.readers.tmx import CONTEXT_PROPERTY, PROVENANCE, TAG_PROPERTY, UNKNOWN_LANGUAGE
from iikae.language import Lexicon
from iikae.stores.base import Contents, Tags

FORMATS = ("jsonl", "tsv", "tmx")

_OWN_EXPORT = re.compile(
    rb'\{"id": "[0-9a-f]{32}", "text": .*"translations": '
    rb"|[^\n]*\ttags\tiikae_id\n"
    rb'|<\?xml[^\n]*\n<tmx version="1.4">\n<header creationtool="iikae"'
)
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def format_of(path: str | os.PathLike[str]) -> str:
    """The format that a file's name asks for; JSON Lines where it has no extension."""
    extension = Path(os.fspath(path).lower().removesuffix(".gz")).suffix[1:]
    if extension in ("", "json", "ndjson"):
        return "jsonl"
    if extension not in FORMATS:
        raise UsageError(f"cannot export as .{extension}; end the name in .jsonl, .tsv or .tmx, or give --format")
    return extension


def export(contents: Contents, tags: Tags, path: str, format: str | None) -> int:
    """Write the whole file or none of it, and return the number of entries. "-" is standard output."""
    format = format or format_of(path)
    if format not in FORMATS:
        raise UsageError(f"unknown format {format!r}; choose from {', '.join(FORMATS)}")
    entries, language = contents.entries(tags), contents.manifest.language
    if (first := next(entries, None)) is None:
        raise CorpusError(f"nothing to export: {unknown_tags(tags) if tags else 'the store is empty'}")
    entries = chain([first], entries)
    try:
        with _output(path) as file:
            if format == "jsonl":
                return _write_jsonl(entries, file, language, _description(contents, tags))
            if format == "tmx":
                return _write_tmx(entries, file, language)
            if path != "-":
                file.write("\ufeff")  # Without it, Excel takes UTF-8 for the local code page.
            return _write_tsv(entries, file, language)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise CorpusError(f"cannot write {path}: {error.strerror or error}") from error


def _description(contents: Contents, tags: Tags) -> dict[str, Any]:
    """An export of some tags may go to one customer, and so has none of the store's own words."""
    if tags:
        return {**replace(contents.manifest, lexicon=Lexicon()).to_json(), "imports": {}}
    return {**contents.manifest.to_json(), "imports": contents.history().imports}


@contextmanager
def _output(path: str) -> Iterator[IO[str]]:
    if path == "-":
        sys.stdout.flush()
        yield codecs.getwriter("utf-8")(sys.stdout.buffer)  # type: ignore[misc]
        sys.stdout.buffer.flush()
        return
    target = Path(path).resolve()
    _check_replaceable(target, path)
    with whole_file(target) as draft:
        opener: Any = gzip.open if path.lower().endswith(".gz") else open
        with opener(draft, "wt", encoding="utf-8", newline="") as file:
            yield file
        _check_replaceable(target, path)  # A long export leaves time for someone else to take the name.


def _check_replaceable(target: Path, path: str) -> None:
    if target.is_file():
        with open_source(target) as source:
            start = source.stream.peek()
        if not start or _OWN_EXPORT.match(start):
            return
    if target.exists():
        raise CorpusError(f"{path} exists and is not an export of iikae's; choose another name, or remove it first")


def _write_jsonl(entries: Iterable[Entry], file: IO[str], language: str, description: dict[str, Any]) -> int:
    """Every line is an entry. The first also describes the store."""
    encode = json.JSONEncoder(ensure_ascii=False).encode
    count = 0
    for count, entry in enumerate(entries, 1):
        record = {"id": entry.id, **entry.to_json(), "language": entry.language or language}
        file.write(encode({**record, "store": description} if count == 1 else record) + "\n")
    return count


def _write_tsv(entries: Iterable[Entry], file: IO[str], language: str) -> int:
    # The header needs a column for every translation, so the rows wait on disk until all have been seen.
    needed: Counter[str] = Counter()
    noted: set[str] = set()
    count = 0
    with tempfile.TemporaryFile("w+", encoding="utf-8") as waiting:
        for entry in entries:
            text, others = ("", [(entry.text, entry.language)]) if entry.language else (entry.text, [])
            others += [(translation, code or UNKNOWN_LANGUAGE) for translation, code in entry.translations]
            notes = {key: value for key, value in [("context", entry.context), *entry.provenance] if value}
            needed |= Counter(code for _, code in others)
            noted.update(notes)
            waiting.write(json.dumps([entry.id, text, others, notes, entry.tags]) + "\n")
            count += 1
        waiting.seek(0)
        codes, keys = sorted(needed.elements()), [key for key in ("context", *PROVENANCE_KEYS) if key in noted]
        names = [
            code if label_of(code) == Label(None, code) and code != language else f"translation:{code}"
            for code in codes
        ]
        file.write(_tsv_row([language, *names, *keys, "tags", "iikae_id"]))
        for identity, text, translations, notes, tags in map(json.loads, waiting):
            cells = [""] * len(codes)
            for translation, code in translations:
                cells[cells.index("", codes.index(code))] = translation
            listed = io.StringIO()
            csv.writer(listed, lineterminator="").writerow(tags)
            file.write(_tsv_row([text, *cells, *[notes.get(key, "") for key in keys], listed.getvalue(), identity]))
    return count


def _tsv_row(cells: list[str]) -> str:
    texts = (as_sheet_text(re.sub("\r\n?", "\n", cell).replace("\t", " ").strip()) for cell in cells)
    # Commas and semicolons are quoted too: a spreadsheet may split at them, and find a formula after one.
    return "\t".join('"' + t.replace('"', '""') + '"' if re.search('[",;\n]', t) else t for t in texts) + "\n"


def _write_tmx(entries: Iterable[Entry], file: IO[str], language: str) -> int:
    file.write(
        '<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4">\n'
        f'<header creationtool="iikae" creationtoolversion="{version("iikae")}" segtype="sentence" o-tmf="iikae" '
        f'adminlang="en" srclang="{_xml(language)}" datatype="plaintext"/>\n<body>\n'
    )
    count = 0
    for entry in entries:
        stamps = "".join(f' {PROVENANCE[key]}="{_xml(value)}"' for key, value in entry.provenance if key in PROVENANCE)
        parts = [f'<prop type="{TAG_PROPERTY}">{_xml(tag)}</prop>' for tag in entry.tags]
        if entry.context:
            parts.append(f'<prop type="{CONTEXT_PROPERTY}">{_xml(entry.context)}</prop>')
        for text, code in ((entry.text, entry.language or language), *entry.translations):
            parts.append(f'<tuv xml:lang="{_xml(code or UNKNOWN_LANGUAGE)}"><seg>{_xml(text)}</seg></tuv>')
        file.write(f'<tu tuid="{entry.id}"{stamps}>{"".join(parts)}</tu>\n')
        count += 1
    file.write("</body>\n</tmx>\n")
    return count


def _xml(text: str) -> str:
    return escape(_NOT_IN_XML.sub(" ", text), quote=False).replace("\r", "&#13;").replace('"', "&quot;")
