"""Works out which columns of a table hold the sentence, its translations and its tags."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from iikae.entries import PROVENANCE_KEYS
from iikae.errors import CorpusError
from iikae.indexer.readers.delimited import Cells, holds_no_text
from iikae.indexer.readers.formats import ReadOptions
from iikae.indexer.readers.languages import evident_language, serves, side_in, unnamed_language, wrong_languages
from iikae.language.codes import named_language, primary

MAX_TITLE_ROWS = 20

_SIDES = ("source", "text", "target")
_ROLES = {
    "source": "source src original 原文 原語 ソース 翻訳前 源文 원문 quelltext ausgangstext",
    "text": "text sentence sentences phrase segment term terms 文 例文 用語 単語 語句 見出し語 表現 テキスト フレーズ",
    "target": "target tgt trg translation translated 訳 訳文 訳語 翻訳 翻訳後 対訳 ターゲット 译文 譯文 번역 "
    "übersetzung zieltext traduction traducción",
    "tags": "tag tags タグ",
    "domain=": "domain 分野 ドメイン",
    "customer=": "customer 顧客 顧客名 取引先 客先 得意先",
    "client=": "client クライアント",
    "context": "context msgctxt コンテキスト",
    "fuzzy": "fuzzy obsolete rejected needs_review",
    "approved": "approved confirmed 承認 承認済み",
    "status": "status state 状態 ステータス",
    "other": "# key index number note notes comment comments date author file category 番号 備考 メモ コメント 日付",
} | {key: key for key in PROVENANCE_KEYS}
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
    language: str
    targets: list[tuple[int, str | None]]
    notes: list[tuple[int, str]]  # The columns of tags, context, status and provenance, each with its role.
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
    if not any(label.language or label.role in _SIDES for label in labels):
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
    name: str, header: list[str] | None, rows: list[list[str]], languages: Sequence[str], options: ReadOptions
) -> Layout:
    """`rows` are the first rows of data. They decide what the header leaves open."""
    width = len(header) if header else _usual_width(rows)
    names = header or [""] * width
    labels = [label_of(cell) for cell in names]
    language = next((code for code in languages if any(serves(each.language, code) for each in labels)), languages[0])
    texts = [[row[i].strip() for row in rows if i < len(row)] for i in range(width)]
    texts = [[cell for cell in cells if cell and not holds_no_text(cell)] for cells in texts]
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
    ours = [i for i, label in enumerate(labels) if serves(label.language, language)]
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
        elif not targets and others and not options.source_column:
            targets = [i for i, label in enumerate(labels) if label.role == "source" and i != source]
            if not targets:
                raise ambiguous("the header does not say which column is the translation, if any is")
    is_guess = header and not (asked or options.source_column or options.target_lang) and source in unknown
    if is_guess and any(i in unknown and evident_language(texts[i]) == language for i in targets):
        raise ambiguous(f"both columns seem to be in {language}; a plain list needs --format text")
    cause = f"{name} names no target language ({listed}); read a plain list with --format text, or"
    codes = {i: asked.get(i) or labels[i].language for i in targets}
    codes = {i: code or unnamed_language(cause, texts[i], language, options.target_lang) for i, code in codes.items()}
    notes = [(i, role) for i, (role, _) in enumerate(labels) if role and role not in (*_SIDES, "other")]
    return Layout(source, language, [(i, None if code == "und" else code) for i, code in codes.items()], notes, width)


def _usual_width(rows: list[list[str]]) -> int:
    """Rows may lack a translation, so a width that a tenth of them reach counts."""
    widths = Counter(max((i + 1 for i, cell in enumerate(row) if cell.strip()), default=0) for row in rows)
    return max((width for width, count in widths.items() if 10 * count >= len(rows)), default=max(widths))
