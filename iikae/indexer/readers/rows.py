"""Turns the rows of a table into entries."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import chain

from iikae.entries import PROVENANCE_KEYS, Entry, Skipped, Translation
from iikae.errors import CorpusError
from iikae.indexer.readers.columns import Layout, header_index, layout_of
from iikae.indexer.readers.delimited import NO_TEXT, Cells, filled_head, from_sheet_text, holds_no_text, is_filled
from iikae.indexer.readers.formats import ReadOptions
from iikae.indexer.readers.languages import Units
from iikae.language.codes import could_be

_HEADER_OR_TEXT = "add a header, or read a plain list of sentences with --format text"
_UNFINISHED = {
    "fuzzy": re.compile(r"(?i)(?:true|yes|y|x|1|fuzzy|wahr|vrai|はい|○)$"),
    "approved": re.compile(r"(?i)(?:false|no|n|0|falsch|faux|いいえ|×)$"),
    "status": re.compile(
        r"(?i)fuzzy|reject|draft|needs|obsolete|delete|deprecat|forbid|to.?do$|ng$|(?:un|not.?)(?:transl|conf|approv)"
        r"|却下|下書き|削除|廃止|不採用|差し?戻|未[翻訳確承]|要[確修]"
    ),
}
_MARKS = {"fuzzy": "fuzzy", "approved": "as not approved"}


def table_entries(
    name: str, rows: Iterator[Cells], sides: Sequence[str], options: ReadOptions, separator: str = "\t"
) -> Iterator[Entry | Skipped]:
    head = filled_head(rows)
    index = header_index(head, options)
    header = None if index is None else head[index][1]
    start = 0 if index is None else index + 1
    if not head[start:]:
        return
    layout = layout_of(name, header, [cells for _, cells in head[start:]], sides, options)
    if index is None and options.header is None:
        index = start = _unnamed_heading(head, layout)
    yield from (Skipped(name, line, "a title or heading, not a sentence") for line, _ in head[: index or 0])

    units, width = Units(name, sides), layout.width
    guessed = not (header or options.source_column or options.target_lang) and separator == "," and layout.targets
    if guessed and layout.language == "en" and all("".join(cells).isascii() for _, cells in head):
        raise CorpusError(f"{name}:{head[0][0]}: the commas may be part of the sentences; {_HEADER_OR_TEXT}")
    for line, cells in chain(head[start:], rows):
        if not is_filled(cells) or cells == header:  # Files that were joined end to end repeat it.
            continue
        if header and cells[0] in header and sorted(cells) == sorted(header):
            raise CorpusError(f"{name}:{line}: a second header puts the columns in another order; split the file here")
        if len(cells) < width and guessed:
            raise CorpusError(f"{name}:{line}: only some rows hold a comma; {_HEADER_OR_TEXT}")
        if len(cells) > width and "".join(cells[width:]).strip():
            cause = f"the row has {len(cells)} cells, but the table has {width} columns"
            if separator != "\t":
                raise CorpusError(f"{name}:{line}: {cause}; quote the cell that holds a {separator!r}")
            yield Skipped(name, line, cause)
        else:
            yield from row_entries(units, line, cells + [""] * (width - len(cells)), layout)


def row_entries(units: Units, line: int, cells: list[str], layout: Layout) -> list[Entry | Skipped]:
    tags: list[str] = []
    notes: dict[str, str] = {}
    read = [(layout.source, layout.language), *layout.targets]
    for i, role in layout.notes:
        if role in _UNFINISHED and _UNFINISHED[role].match(cells[i].strip()):
            return [Skipped(units.name, line, f"marked {_MARKS.get(role, cells[i][:40])}")]
        if role == "tags" or role.endswith("="):
            tags += _tags_in(from_sheet_text(cells[i].strip()), role)
        elif cells[i].strip() and not holds_no_text(cells[i]):
            notes[role] = from_sheet_text(cells[i].strip())
    for cell in chain([cells[i] for i, _ in read], [tag.rpartition("=")[2] for tag in tags]):
        if holds_no_text(cell):
            return [Skipped(units.name, line, f"a cell holds {cell.removeprefix(NO_TEXT)}")]
    texts = [Translation(from_sheet_text(cell), code) for i, code in read if (cell := cells[i].strip())]
    provenance = tuple([(key, notes[key]) for key in PROVENANCE_KEYS if key in notes]) if notes else ()
    about = tuple(tags), units.name, line, notes.get("context", ""), provenance
    if len(units.sides) == 1:  # Then a column of translations may be in the text's own language.
        if not cells[layout.source].strip():
            return [Skipped(units.name, line, f"no {layout.language} text")]
        return [Entry(texts[0].text, tuple(texts[1:]), *about)]
    return list(units.entries(texts, Entry("", (), *about)))


def _tags_in(cell: str, role: str) -> list[str]:
    if role != "tags":
        return [role + cell] if cell else []
    if len(cell) > csv.field_size_limit():
        return [cell]  # Far too long for a tag, which is how it will be reported.
    listed = csv.reader(cell.splitlines(), skipinitialspace=True)
    return [tag.strip() for row in listed for tag in row if tag.strip()]


def _unnamed_heading(head: list[Cells], layout: Layout) -> int:
    """How many leading rows are evidently a title or a header in words that we do not know."""

    def is_data(cells: list[str]) -> bool:
        sides = [(layout.source, layout.language), *layout.targets[:1]]
        return all(i < len(cells) and cells[i].strip() and (not code or could_be(code, cells[i])) for i, code in sides)

    data = [is_data(cells) for _, cells in head]
    first = data.index(True) if True in data else 0
    rest = data[first:]
    return first if layout.targets and first <= 3 and len(rest) > 1 and 10 * sum(rest) >= 9 * len(rest) else 0
