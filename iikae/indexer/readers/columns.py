"""Works out which columns of a table hold the sentence, its translations and its tags."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

from iikae.entries import Entry, Skipped, Translation
from iikae.errors import CorpusError
from iikae.indexer.readers.delimited import HEAD_ROWS, Cells, from_sheet_text
from iikae.indexer.readers.languages import (
    could_be,
    evident_language,
    named_language,
    normal_code,
    primary,
    side_in,
    wrong_languages,
)
from iikae.indexer.readers.options import ReadOptions

MAX_TITLE_ROWS = 20

_HEADER_OR_TEXT = "add a header, or read a plain list of sentences with --format text"
_ROLES = {
    "source": "source src original 原文 ソース",
    "text": "text sentence sentences phrase segment 文 例文 テキスト フレーズ",
    "target": "target tgt trg translation translated 訳 訳文 翻訳 対訳",
    "tags": "tag tags タグ",
    "facet": "domain customer client 分野 顧客",
    "other": "# key index number note notes comment comments context date status author file category "
    "番号 備考 メモ コメント 日付",
}
_ROLE_OF = {word: role for role, words in _ROLES.items() for word in words.split()}
_ROLE_WORD = re.compile(
    r"(?<![a-z])(source|src|target|tgt|translation|text|sentence)(?![a-z])|(原文|訳文|翻訳|テキスト|(?<=語)[訳文])"
)
_ROW_NUMBER = re.compile(r"(?:^|[ _])(?:id|no\.?)$")
_NOT_WORDS = re.compile(r"[\W\d]*|[A-Za-z]*[-_]?[0-9][A-Za-z0-9_.:-]*")  # Numbers, dates and ids.


class Label(NamedTuple):
    role: str | None
    language: str | None = None


class Layout(NamedTuple):
    source: int
    targets: list[tuple[int, str | None]]
    tags: list[tuple[int, str]]  # With a prefix such as "customer=", or "" for a list of whole tags.
    width: int


def folded(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", cell[:200]).casefold().split())


@lru_cache(maxsize=1024)
def _label(name: str) -> Label:
    # "id" and "no" number rows far more often than they mean Indonesian and Norwegian.
    if role := _ROLE_OF.get(name) or (_ROW_NUMBER.search(name) and "other"):
        return Label(role)
    if found := re.fullmatch(r"translation:([a-z0-9-]+)", name):  # For a code that would not be known alone.
        return Label("target", found[1])
    if language := named_language(name.lstrip("# ")):
        return Label(None, language)
    if found := _ROLE_WORD.search(name):
        role, rest = _ROLE_OF[found[0]], _ROLE_WORD.sub("", name).strip(" _-:.()[]")
        if not rest or named_language(rest):
            return Label(role, named_language(rest))
    return Label(None)


def label_of(cell: str) -> Label:
    return _label(folded(cell))


def header_index(rows: Sequence[Cells], options: ReadOptions) -> int | None:
    """Which of the first rows is the header, if any is."""
    if options.header is False:
        return None
    names = (options.source_column, *(name for name, _ in _asked_targets(options)))
    asked = {folded(name) for name in names if name and not name.isdecimal()}
    top = [[cell for cell in cells if cell.strip()] for _, cells in rows[:MAX_TITLE_ROWS]]
    if asked:
        found = next((index for index, cells in enumerate(top) if asked & set(map(folded, cells))), None)
    else:
        # The best row and not the first, since a title block may say "Language, Japanese".
        ranks = {index: rank for index in range(len(top)) if (rank := _rank_as_header(top, index))}
        found = max(ranks, key=ranks.__getitem__, default=None)
    return 0 if found is None and options.header and rows else found


def _rank_as_header(rows: list[list[str]], index: int) -> tuple[int, int] | None:
    """How many sides the row names and how many columns in all, or None for a row that may well be data."""
    cells = rows[index]
    known = [cell for cell in cells if label_of(cell) != Label(None)]
    labels = set(map(label_of, known))
    if not any(label.language or label.role in ("source", "text") for label in labels):
        return None
    if len(cells) == 1:  # Above a table, "English" is a title.
        is_header = max(map(len, rows)) == 1 and (index == 0 or folded(cells[0]) in ("ja", "en"))
    elif len(labels) == 1:  # A phrase list may hold the row "日本語, Japanese".
        leads = all(len(above) < len(cells) for above in rows[:index])
        is_header = leads and len(set(map(folded, known))) == 1 and _is_plain_name(known[0], cells)
    else:
        is_header = True
    sides = sum(bool(label.language) or label.role == "target" for label in labels)
    return (sides, len(labels)) if is_header else None


def _asked_targets(options: ReadOptions) -> list[tuple[str, str | None]]:
    """Each is COLUMN or COLUMN=LANG."""
    parts = [(wanted, *wanted.rpartition("=")) for wanted in options.target_columns]
    return [(name, code) if name and (code := named_language(end)) else (whole, None) for whole, name, _, end in parts]


def _is_plain_name(cell: str, row: list[str]) -> bool:
    """Whether one known word makes its row a header, and is not a phrase such as "Hi" beside its translation."""
    label = label_of(cell)
    if label.language and primary(label.language) not in ("ja", "en"):
        return False
    return all(other.isascii() == cell.isascii() for other in row) or cell.strip() in ("ja", "en")


def layout_of(
    name: str, header: list[str] | None, rows: list[list[str]], language: str, options: ReadOptions
) -> Layout:
    """`rows` are the first rows of data. They decide what the header leaves open."""
    width = len(header) if header else _usual_width(rows)
    names = header or [""] * width
    labels = [label_of(cell) for cell in names]
    texts = [[row[i].strip() for row in rows if i < len(row) and row[i].strip()] for i in range(width)]
    worded = [i for i in range(width) if not all(map(_NOT_WORDS.fullmatch, texts[i]))]
    unknown = [i for i in worded if labels[i] == Label(None)]
    listed = ", ".join(repr(cell[:30]) for cell in (header or rows[0])[:12])

    def column(wanted: str) -> int:
        if folded(wanted) in map(folded, names):
            return [folded(cell) for cell in names].index(folded(wanted))
        if wanted.isdecimal() and 1 <= int(wanted) <= width:
            return int(wanted) - 1
        raise CorpusError(f"{name} has no column {wanted!r}; its columns are {listed}")

    def ambiguous(cause: str) -> CorpusError:
        return CorpusError(f"{name}: {cause} ({listed}); name the columns with --source-column and --target-column")

    asked = {column(wanted): code for wanted, code in _asked_targets(options)}
    targets = list(asked)
    ours = [i for i, label in enumerate(labels) if primary(label.language or "") == primary(language)]
    ours = [i for i in ours if i not in targets]
    ours = [i for i in ours if labels[i].role != "target"] or ours
    sides = [i for i, label in enumerate(labels) if label.language or label.role == "target"]
    if options.source_column:
        source = column(options.source_column)
    elif len(ours) > 1:
        raise ambiguous(f"{len(ours)} columns are in {language}")
    elif ours:
        source = ours[0]
    else:
        generic = [i for i, label in enumerate(labels) if label.role == "text" and not label.language]
        generic = generic or [i for i, label in enumerate(labels) if label == Label("source")]
        if not generic and len(unknown) > 2:
            raise ambiguous(f"no header says which of {len(unknown)} columns is in {language}")
        sides = sorted({*sides, *(generic or unknown)}, key=lambda i: (i not in generic, i))
        unnamed = [i for i in sides if not labels[i].language and i not in targets]
        side = side_in(language, [texts[i] for i in unnamed])
        if side is None and not (len(sides) == len(unnamed) == 1):
            if found := {code for label in labels if (code := label.language)}:
                raise wrong_languages(name, language, found)
            raise ambiguous(f"no column seems to be in {language}")
        source = unnamed[side or 0]

    if not targets:
        targets = [i for i in sides if i != source]
        others = [i for i in unknown if i != source]
        if not targets and not header and len(others) == 1:
            targets = others
            if evident_language(texts[others[0]]) == language and not options.source_column:
                raise ambiguous(f"both columns seem to be in {language}; a plain list needs --format text")
        elif not targets and others and not options.source_column:
            targets = [i for i in _with_role("source", labels) if i != source]
            if not targets:
                raise ambiguous("the header does not say which column is the translation, if any is")
    given = options.target_lang and (named_language(options.target_lang) or normal_code(options.target_lang))
    return Layout(
        source,
        [(i, asked.get(i) or labels[i].language or given or _other_language(texts[i], language)) for i in targets],
        [(i, "") for i in _with_role("tags", labels)]
        + [(i, f"{folded(names[i])}=") for i in _with_role("facet", labels)],
        width,
    )


def _with_role(role: str, labels: list[Label]) -> list[int]:
    return [i for i, label in enumerate(labels) if label.role == role]


def _other_language(texts: list[str], language: str) -> str | None:
    evident = evident_language(texts)
    return evident if evident != language else None


def _usual_width(rows: list[list[str]]) -> int:
    """Rows may lack a translation, so a width that a tenth of them reach counts."""
    widths = Counter(max((i + 1 for i, cell in enumerate(row) if cell.strip()), default=0) for row in rows)
    return max((width for width, count in widths.items() if 10 * count >= len(rows)), default=max(widths))


def tags_in(cell: str, prefix: str) -> list[str]:
    if prefix:
        return [prefix + cell] if cell else []
    if len(cell) > csv.field_size_limit():
        return [cell]  # Far too long for a tag, which is how it will be reported.
    listed = csv.reader(cell.splitlines(), skipinitialspace=True)
    return [tag.strip() for row in listed for tag in row if tag.strip()]


def filled_head(rows: Iterator[Cells]) -> list[Cells]:
    return list(islice((row for row in rows if "".join(row[1]).strip()), HEAD_ROWS))


def table_entries(
    name: str, rows: Iterator[Cells], language: str, options: ReadOptions, separator: str = "\t"
) -> Iterator[Entry | Skipped]:
    head = filled_head(rows)
    index = header_index(head, options)
    header = None if index is None else head[index][1]
    start = 0 if index is None else index + 1
    if not head[start:]:
        return
    layout = layout_of(name, header, [cells for _, cells in head[start:]], language, options)
    if index is None and options.header is None:
        index = start = _unnamed_heading(head, layout, language)
    yield from (Skipped(name, line, "a title or heading, not a sentence") for line, _ in head[: index or 0])

    source, targets, tag_columns, width = layout
    guessed = not (header or options.source_column or options.target_lang) and separator == "," and bool(targets)
    if guessed and language == "en" and all("".join(cells).isascii() for _, cells in head):
        raise CorpusError(f"{name}:{head[0][0]}: the commas may be part of the sentences; {_HEADER_OR_TEXT}")
    for line, cells in chain(head[start:], rows):
        if len(cells) < width:
            if guessed and "".join(cells).strip():
                raise CorpusError(f"{name}:{line}: only some rows hold a comma; {_HEADER_OR_TEXT}")
            cells = cells + [""] * (width - len(cells))
        elif len(cells) > width and "".join(cells[width:]).strip():
            cause = f"the row has {len(cells)} cells, but the table has {width} columns"
            if separator != "\t":
                raise CorpusError(f"{name}:{line}: {cause}; quote the cell that holds a {separator!r}")
            yield Skipped(name, line, cause)
            continue
        text = from_sheet_text(cells[source].strip())
        if not text:
            if "".join(cells).strip():
                yield Skipped(name, line, f"no {language} text")
        elif not (header and cells == header):  # Files that were joined end to end repeat it.
            translations = [
                Translation(from_sheet_text(cell), code) for i, code in targets if (cell := cells[i].strip())
            ]
            tags: tuple[str, ...] = ()
            for i, prefix in tag_columns:
                tags += tuple(tags_in(from_sheet_text(cells[i].strip()), prefix))
            yield Entry(text, tuple(translations), tags, name, line)


def _unnamed_heading(head: list[Cells], layout: Layout, language: str) -> int:
    """How many leading rows are evidently a title or a header in words that we do not know."""

    def is_data(cells: list[str]) -> bool:
        sides = [(layout.source, language), *layout.targets[:1]]
        return all(i < len(cells) and cells[i].strip() and could_be(code or "", cells[i]) for i, code in sides)

    data = [is_data(cells) for _, cells in head]
    first = data.index(True) if True in data else 0
    return first if layout.targets and first <= 3 and len(data) - first > 1 and all(data[first:]) else 0
