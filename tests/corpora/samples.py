"""One small corpus, and ways to write it."""

import csv
import io
import json
from xml.sax.saxutils import escape

from openpyxl import Workbook

from iikae.entries import Entry, Skipped
from iikae.indexer.readers import ReadOptions, read_corpus

PAIRS = [
    ("美術館は何時に開きますか。", "When does the museum open?"),
    ("いいえ、要りません。", "No, thanks; I have one."),
    ("「満室」と言われました。", 'They said "no rooms".'),
]
CLEAN = [(ja, [(en, "en")]) for ja, en in PAIRS]
FLIPPED = [(en, [(ja, "ja")]) for ja, en in PAIRS]


def write(folder, name, content, encoding="utf-8"):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding, "surrogateescape"))
    return path


def read(*paths, lang="ja", **options):
    """The entries as (text, translations), and the skipped units as (line, reason)."""
    items = list(read_corpus(paths, lang, ReadOptions(**options)))
    return (
        [(item.text, list(item.translations)) for item in items if isinstance(item, Entry)],
        [item[1:] for item in items if isinstance(item, Skipped)],
    )


def table(rows, separator=",", **dialect):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, **dialect).writerows(rows)
    return text.getvalue()


def tsv(rows):
    """As a script writes it, with no quoting."""
    return "".join("\t".join(row) + "\n" for row in rows)


def xlsx(**sheets):
    book, file = Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def jsonl(records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def tmx(rows, codes=("ja", "en"), header='srclang="ja"', encoding="UTF-8", markup=False):
    def unit(row):
        sides = zip(codes, row if markup else map(escape, row), strict=False)
        return "<tu>" + "".join(f'<tuv xml:lang="{code}"><seg>{text}</seg></tuv>' for code, text in sides) + "</tu>\n"

    start = f'<?xml version="1.0" encoding="{encoding}"?>\n<tmx version="1.4"><header {header}/><body>\n'
    return start + "".join(map(unit, rows)) + "</body></tmx>\n"


def sides(pair):
    return f"<source>{escape(pair[1])}</source><target>{escape(pair[0])}</target>"


def xliff1(units):
    return (
        '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">\n'
        '<file source-language="en-US" target-language="ja-JP"><body><group>\n'
        + "".join(f"<trans-unit>{unit}</trans-unit>\n" for unit in units)
        + "</group></body></file></xliff>\n"
    )


def xliff2(units):
    return (
        '<xliff version="2.0" xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="en" trgLang="ja">\n<file>\n'
        + "".join(f"<unit>{unit}</unit>\n" for unit in units)
        + "</file></xliff>\n"
    )


def po(pairs, language="ja"):
    def quoted(text):
        return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", '\\n"\n"') + '"'

    header = f'msgid ""\nmsgstr "Language: {language}\\n"\n\n'
    return header + "".join(f"msgid {quoted(en)}\nmsgstr {quoted(ja)}\n\n" for ja, en in pairs)


WRITERS = {
    "csv": lambda pairs: table([("ja", "en"), *pairs]),
    "tsv": lambda pairs: table([("ja", "en"), *pairs], "\t"),
    "xlsx": lambda pairs: xlsx(Sheet=[("ja", "en"), *pairs]),
    "jsonl": lambda pairs: jsonl({"ja": ja, "en": en} for ja, en in pairs),
    "tmx": tmx,
    "xlf": lambda pairs: xliff1(map(sides, pairs)),
    "xliff": lambda pairs: xliff2(f"<segment>{sides(pair)}</segment>" for pair in pairs),
    "po": po,
}


def numbered(count, place="部屋"):
    """Distinct sentences, sorted."""
    return sorted(f"{number}番の{place}はどこですか。" for number in range(1, count + 1))


def lines(texts):
    return "".join(f"{text}\n" for text in texts)
