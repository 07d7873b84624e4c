"""Writes a corpus as JSON Lines, TSV or TMX."""

import codecs
import csv
import gzip
import io
import json
import os
import re
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from html import escape
from importlib.metadata import version
from pathlib import Path
from typing import IO, Any

from iikae.entries import Entry
from iikae.errors import CorpusError, UsageError
from iikae.indexer.readers.delimited import as_sheet_text
from iikae.indexer.readers.streams import open_source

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


def export(entries: Iterable[Entry], path: str | os.PathLike[str], format: str | None, language: str) -> int:
    """Write the whole file or none of it, and return the number of entries. "-" is standard output."""
    format = format or format_of(path)
    if format not in FORMATS:
        raise UsageError(f"unknown format {format!r}; choose from {', '.join(FORMATS)}")
    count = 0

    def counted() -> Iterator[Entry]:
        nonlocal count
        for entry in entries:
            count += 1
            yield entry

    try:
        with _output(os.fspath(path)) as file:
            if format == "tsv" and path != "-":
                file.write("\ufeff")  # Without it, Excel takes UTF-8 for the local code page.
            _WRITERS[format](counted(), file, language)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise CorpusError(f"cannot write {path}: {error.strerror or error}") from error
    return count


@contextmanager
def _output(path: str) -> Iterator[IO[str]]:
    if path == "-":
        sys.stdout.flush()
        yield codecs.getwriter("utf-8")(sys.stdout.buffer)  # type: ignore[misc]
        sys.stdout.buffer.flush()
        return
    target = Path(path).resolve()
    _check_replaceable(target, path)
    with tempfile.TemporaryDirectory(prefix=".iikae-export-", dir=target.parent) as folder:
        draft = Path(folder, target.name)
        with ExitStack() as stack:
            opener: Any = gzip.open if path.lower().endswith(".gz") else open
            yield stack.enter_context(opener(draft, "wt", encoding="utf-8", newline=""))
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        _check_replaceable(target, path)  # A long export leaves time for someone else to take the name.
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)


def _check_replaceable(target: Path, path: str) -> None:
    if target.is_file():
        with open_source(target) as source:
            start = source.stream.peek()
        if not start or _OWN_EXPORT.match(start):
            return
    if target.exists():
        raise CorpusError(f"{path} exists and is not an export of iikae's; choose another name, or remove it first")


def _write_jsonl(entries: Iterable[Entry], file: IO[str], language: str) -> None:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    for entry in entries:
        record = {
            "id": entry.id,
            "text": entry.text,
            "language": language,
            "translations": [translation._asdict() for translation in entry.translations],
            "tags": entry.tags,
            "source": entry.source,
        }
        file.write(encode(record) + "\n")


def _write_tsv(entries: Iterable[Entry], file: IO[str], language: str) -> None:
    from iikae.indexer.readers.columns import Label, label_of

    # The header needs a column for every translation, so the rows wait on disk until all have been seen.
    needed: Counter[str] = Counter()
    with tempfile.TemporaryFile("w+", encoding="utf-8") as waiting:
        for entry in entries:
            needed |= Counter(code or "" for _, code in entry.translations)
            waiting.write(json.dumps([entry.id, entry.text, entry.translations, entry.tags]) + "\n")
        waiting.seek(0)
        codes = sorted(needed.elements())
        names = [
            code if label_of(code) == Label(None, code) and code != language else f"translation:{code}".rstrip(":")
            for code in codes
        ]
        file.write(_tsv_row([language, *names, "tags", "iikae_id"]))
        for identity, text, translations, tags in map(json.loads, waiting):
            cells = [""] * len(codes)
            for translation, code in translations:
                cells[cells.index("", codes.index(code or ""))] = translation
            listed = io.StringIO()
            csv.writer(listed, lineterminator="").writerow(tags)
            file.write(_tsv_row([text, *cells, listed.getvalue(), identity]))


def _tsv_row(cells: list[str]) -> str:
    texts = (as_sheet_text(re.sub("\r\n?", "\n", cell).replace("\t", " ").strip()) for cell in cells)
    # Commas and semicolons are quoted too: a spreadsheet may split at them, and find a formula after one.
    return "\t".join('"' + t.replace('"', '""') + '"' if re.search('[",;\n]', t) else t for t in texts) + "\n"


def _write_tmx(entries: Iterable[Entry], file: IO[str], language: str) -> None:
    from iikae.indexer.readers.tmx import TAG_PROPERTY, UNKNOWN_LANGUAGE

    def xml(text: str) -> str:
        return escape(_NOT_IN_XML.sub(" ", text), quote=False).replace("\r", "&#13;").replace('"', "&quot;")

    file.write(
        '<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4">\n'
        f'<header creationtool="iikae" creationtoolversion="{version("iikae")}" segtype="sentence" o-tmf="iikae" '
        f'adminlang="en" srclang="{xml(language)}" datatype="plaintext"/>\n<body>\n'
    )
    for entry in entries:
        parts = [f'<prop type="{TAG_PROPERTY}">{xml(tag)}</prop>' for tag in entry.tags]
        for text, code in ((entry.text, language), *entry.translations):
            parts.append(f'<tuv xml:lang="{xml(code or UNKNOWN_LANGUAGE)}"><seg>{xml(text)}</seg></tuv>')
        file.write(f'<tu tuid="{entry.id}">{"".join(parts)}</tu>\n')
    file.write("</body>\n</tmx>\n")


_WRITERS: dict[str, Callable[[Iterable[Entry], IO[str], str], None]] = {
    "jsonl": _write_jsonl,
    "tsv": _write_tsv,
    "tmx": _write_tmx,
}
