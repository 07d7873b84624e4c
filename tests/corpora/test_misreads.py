"""Files from translators' tools and spreadsheets that hold more, or other, than their text."""

import datetime
import gzip
import io
import json
import sqlite3
import zipfile

import pytest
from openpyxl import Workbook
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font

from iikae.entries import Description, Entry, Translation
from iikae.errors import CorpusError
from iikae.indexer.readers import read_corpus, read_for_store, read_lines
from tests.corpora.samples import CLEAN, PAIRS, WRITERS, jsonl, po, read, sides, table, tmx, tsv, write, xliff1, xliff2

DIALECTS = 'xmlns:mq="MQXliff" xmlns:sdl="urn:sdl" xmlns:m="http://www.memsource.com/mxlf/2.0"'
WINDOW = "<source>Open the window.</source><target>窓を開ける。</target>"


def bilingual(body, attributes=""):
    return xliff1([body]).replace("<xliff ", f"<xliff {DIALECTS} ").replace("<trans-unit", f"<trans-unit {attributes}")


def in_trados(status):
    source, target = (f'<mrk mtype="seg" mid="1_x0020_a">{text}</mrk>' for text in ("Open the window.", "窓を開ける。"))
    defined = f'<sdl:seg-defs><sdl:seg id="1 a" {status}/></sdl:seg-defs>'
    return bilingual(f"<source/><seg-source>{source}</seg-source><target>{target}</target>{defined}")


@pytest.mark.parametrize(
    ("deleted", "added"),
    [
        ('mtype="x-mq-tc" mq:tctype="del"', 'mtype="x-mq-tc" mq:tctype="ins"'),
        ('mtype="x-sdl-deleted"', 'mtype="x-sdl-added"'),
        ('mtype="x-sdl-feedback-deleted"', 'mtype="x-model"'),
    ],
)
def test_tracked_deletion_is_not_text(tmp_path, deleted, added):
    body = WINDOW.replace("開ける", f'<mrk {deleted}>閉める<x id="1"/></mrk><mrk {added}>開ける</mrk>')
    assert read(write(tmp_path, "a.xlf", bilingual(body)))[0] == [("窓を開ける。", [("Open the window.", "en")])]


@pytest.mark.parametrize(
    ("content", "state"),
    [
        (in_trados('conf="RejectedSignOff"'), "RejectedSignOff"),
        (in_trados('conf="Draft" percent="80"'), "Draft"),
        (in_trados('origin="mt"'), "not confirmed"),
        (in_trados('conf="Translated"'), None),
        (in_trados('conf="ApprovedSignOff"'), None),
        (bilingual(WINDOW, 'mq:status="PreTranslated"'), "PreTranslated"),
        (bilingual(WINDOW, 'mq:status="Rejected"'), "Rejected"),
        (bilingual(WINDOW, 'mq:status="Reviewer1Confirmed"'), None),
        (bilingual(WINDOW, 'm:confirmed="0"'), "not confirmed"),
        (bilingual(WINDOW, 'm:confirmed="2"'), None),
        (bilingual(WINDOW, 'approved="no"'), "not approved"),
        (bilingual(WINDOW.replace("<target", '<target state="translated"'), 'approved="no"'), None),
        (bilingual(WINDOW.replace("<target", '<target state="x-rejected"')), "x-rejected"),
        (bilingual(WINDOW.replace("<target", '<target state-qualifier="fuzzy-match"')), "fuzzy-match"),
        (xliff2([f'<segment state="initial">{WINDOW}</segment>']), "initial"),
        (tmx(PAIRS[:1]).replace("<tu>", '<tu><prop type="x-ConfirmationLevel">Draft</prop>'), "Draft"),
    ],
    ids=range(16),
)
def test_draft_or_rejected_segment_is_skipped_with_its_state(tmp_path, content, state):
    entries, skipped = read(write(tmp_path, "a.xml", content))
    assert len(entries) == (state is None)
    assert [reason for _, reason in skipped] == ([f"the translation is unfinished ({state})"] if state else [])


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ('<x id="A"/> met <x id="B"/>', '<x id="B"/>に<x id="A"/>が会う', ("{x2}に{x1}が会う", "{x1} met {x2}")),
        ('Quit <ph id="1">&amp;brand;</ph>', '<ph id="4">&amp;brand;</ph>を終える', ("{x1}を終える", "Quit {x1}")),
        ('Hi <ph equiv-text="base64:JXM="/>', 'やあ<ph equiv-text="base64:JXM="/>', ("やあ%s", "Hi %s")),
        ('<x id="START_TAG_B"/>Go<x id="CLOSE_TAG_B"/>', "<ph>&lt;b></ph>行く<ph>&lt;/b></ph>", ("行く", "Go")),
    ],
)
def test_code_that_stands_for_content_is_the_same_placeholder_on_both_sides(tmp_path, source, target, expected):
    path = write(tmp_path, "a.xlf", xliff1([f"<source>{source}</source><target>{target}</target>"]))
    assert read(path)[0] == [(expected[0], [(expected[1], "en")])]


def test_header_of_a_converted_catalogue_is_no_sentence(tmp_path):
    content = bilingual(sides(("言語", "Language: ja")), 'restype="x-gettext-domain-header"')
    assert read(write(tmp_path, "a.xlf", content))[0] == []


def test_po_flags_and_escapes(tmp_path):
    rest = '#= fuzzy\nmsgid "a"\nmsgstr "あ"\n\n'
    rest += 'msgid "b\\a\\101\\x42\\\\101"\nmsgstr "\\343\\201"\n"\\204\\xe3\\x81\\x86"\n'
    assert read(write(tmp_path, "a.po", po([]) + rest)) == ([("いう", [("b\aAB\\101", "en")])], [(4, "marked fuzzy")])


@pytest.mark.parametrize(("charset", "code", "text"), [("KOI8-R", "ru", "Нет"), ("ISO-8859-7", "el", "Όχι")])
def test_declared_charset_holds(tmp_path, charset, code, text):
    content = "# A comment\n" + po([(text, "No")], f'{code}\\n"\n"Content-Type: text/plain; charset={charset}')
    assert read(write(tmp_path, "a.po", content, charset), lang="en")[0] == [("No", [(text, code)])]
    content = tmx([("No", text)], ("en", code), encoding=charset)
    assert read(write(tmp_path, "a.tmx", content, charset), lang="en")[0] == [("No", [(text, code)])]


@pytest.mark.parametrize("name", ["Shift_JIS", "Windows-31J", "x-sjis"])
def test_shift_jis_means_what_windows_writes(tmp_path, name):
    assert read(write(tmp_path, "a.tmx", tmx([("㈱﨑②",)], encoding=name), "cp932"))[0] == [("㈱﨑②", [])]


@pytest.mark.parametrize("encoding", ["iso2022_jp", "utf-16-le", "utf-16-be", "cp932", "euc-jp"])
@pytest.mark.parametrize(
    "lines", [["はい、そうです。"], ["ここですか"], [ja for ja, _ in PAIRS], ["Two words"] * 50 + ["三つ"]]
)
def test_text_is_read_right_or_the_error_names_the_option(tmp_path, encoding, lines):
    path = write(tmp_path, "a.txt", "\n".join(lines) + "\n", encoding)
    try:
        assert list(read_lines(path)) == lines
    except CorpusError as error:
        assert "--encoding" in str(error) and len(lines) != len(PAIRS)
    assert list(read_lines(path, encoding)) == lines


def test_late_bytes_of_another_encoding_are_an_error(tmp_path):
    content = ("ja\ten\n" + "A-1\tPart one of many\n" * 20_000 + "部品\tPart\n").encode("cp932")
    path = write(tmp_path, "a.tsv.gz", gzip.compress(content))
    for reading in (read_lines(path), read_corpus([path], "ja")):
        with pytest.raises(CorpusError, match=r"a.tsv.gz:20002: .*--encoding"):
            list(reading)


def test_zipped_bilingual_file(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "job.mqxlz", "w") as archive:
        archive.writestr("skeleton.xml", "<skeleton/>")
        archive.writestr("document.mqxliff", WRITERS["xlf"](PAIRS))
    assert read(path) == (CLEAN, [])


def test_binary_file_is_named_for_what_it_is(tmp_path):
    sqlite3.connect(memory := tmp_path / "a.sdltm").execute("create table units(text)").connection.close()
    picture = write(tmp_path, "a.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)))
    for path, what in ((memory, "Trados memory .*export it as TMX"), (picture, "is a binary file")):
        for reading in (read_corpus([path], "ja"), read_lines(path)):
            with pytest.raises(CorpusError, match=what):
                list(reading)


@pytest.mark.parametrize("extension", ["po", "xlf", "xliff", "tmx"])
def test_input_is_a_bilingual_files_source_texts(tmp_path, extension):
    content = WRITERS[extension]([*PAIRS, ("", "Not yet.")]).replace('srclang="ja"', 'srclang="EN"')
    assert list(read_lines(write(tmp_path, f"a.{extension}", content))) == [*(en for _, en in PAIRS), "Not yet."]


@pytest.mark.parametrize(("column", "bad", "good"), [("Fuzzy", "TRUE", "false"), ("status", "Rejected", "Approved")])
def test_row_marked_unfinished_is_skipped(tmp_path, column, bad, good):
    rows = [("ja", "en", column), (*PAIRS[0], good), (*PAIRS[1], bad), (*PAIRS[2], "")]
    records = jsonl(dict(zip(rows[0], row, strict=True)) for row in rows[1:]).replace('"TRUE"', "true")
    for path in (write(tmp_path, "a.csv", table(rows)), write(tmp_path, "a.jsonl", records)):
        entries, [(_, reason)] = read(path)
        assert entries == [CLEAN[0], CLEAN[2]] and reason.startswith("marked")


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_merged_cells(tmp_path):
    sheet = Workbook().active
    for row in [
        ("Phrases",),
        ("ja", "en", "取引先"),
        ("朝食", "Breakfast", "Inn"),
        ("朝ご飯",),
        ("昼食", "Lunch"),
        ("夕食", "Supper"),
    ]:
        sheet.append(row)
    for merged in ("A1:C1", "B3:B4", "C3:C5"):
        sheet.merge_cells(merged)
    _, *entries = read_corpus([write(tmp_path, "a.xlsx", saved(sheet.parent))], "ja")
    inn = ("customer=Inn",)
    assert [(entry.translations[0].text, entry.tags) for entry in entries] == [
        *[("Breakfast", inn)] * 2,
        ("Lunch", inn),
        ("Supper", ()),
    ]


@pytest.mark.parametrize(
    ("value", "style", "shown"),
    [
        (0.125, {"number_format": "0%"}, "13%"),
        (1200, {"number_format": "#,##0.00"}, "1,200.00"),
        (12, {}, "12"),
        (False, {}, "FALSE"),
        (CellRichText("Turn ", TextBlock(InlineFont(strike=True), "left"), "right"), {}, "Turn right"),
        ("Old", {"font": Font(strike=True)}, "a cell holds struck-out text"),
        ("#REF!", {}, "a cell holds #REF!"),
        ("=UPPER(A1)", {}, "a cell holds a formula with no saved value"),
        (datetime.date(2020, 5, 6), {"number_format": "d-mmm"}, "a cell holds a date or number in the format d-mmm"),
    ],
    ids=range(9),
)
def test_cell_is_what_the_sheet_shows_or_is_skipped(tmp_path, value, style, shown):
    sheet = Workbook().active
    sheet.append(("ja", "en", "date"))
    sheet.append(("値", None, datetime.date(2020, 1, 2)))
    for name, setting in {"value": value, **style}.items():
        setattr(sheet["B2"], name, setting)
    entries, skipped = read(write(tmp_path, "a.xlsx", saved(sheet.parent)))
    assert [targets[0].text for _, targets in entries] + [reason for _, reason in skipped] == [shown]


@pytest.mark.parametrize("header", [[], [("単語", "訳語")], [("言い方", "むこうの言葉")], [("Wort", "Übersetzung")]])
def test_glossary_is_in_english_and_its_header_is_no_pair(tmp_path, header):
    terms = [("鍵", "key"), ("毛布", "Blanket"), ("枕", "pillow")]
    assert read(write(tmp_path, "a.tsv", tsv(header + terms)))[0] == [(ja, [(en, "en")]) for ja, en in terms]


def test_glossary_in_an_unknown_language_asks_for_it(tmp_path):
    path = write(tmp_path, "a.tsv", "鍵\tSchlüssel\n毛布\tDecke\n枕\tKissen\n")
    with pytest.raises(CorpusError, match="--target-lang"):
        read(path)
    assert read(path, target_lang="German")[0][2] == ("枕", [("Kissen", "de")])
    assert read(path, target_lang="und")[0][2] == ("枕", [("Kissen", None)])


@pytest.mark.parametrize("extension", ["tsv", "csv", "jsonl"])
def test_markdown_fence_is_no_sentence(tmp_path, extension):
    assert read(write(tmp_path, f"a.{extension}", f"```{extension}\n{WRITERS[extension](PAIRS)}```\n")) == (CLEAN, [])


@pytest.mark.parametrize("indent", [None, 2])
def test_json_array(tmp_path, indent):
    records = [{"ja": ja, "en": en} for ja, en in PAIRS]
    assert read(write(tmp_path, "a.json", json.dumps(records, indent=indent))) == (CLEAN, [])
    assert read(write(tmp_path, "b.json", json.dumps({"count": 3, "rows": records}, indent=1))) == (CLEAN, [])


def test_one_script_never_stands_in_for_the_other(tmp_path):
    path = write(tmp_path, "a.tmx", tmx([("门", "門", "door")], ("zh-CN", "zh-Hant", "en")))
    assert read(path, lang="zh-tw")[0] == [("門", [("门", "zh"), ("door", "en")])]


def test_context_and_provenance(tmp_path):
    dated = tmx(PAIRS[:1]).replace(
        "<tu>", '<tu creationid="kim" changedate="20200102T030405Z"><prop type="x-context">menu</prop>'
    )
    files = {
        "a.po": po([]) + 'msgctxt "menu"\nmsgid "File"\nmsgstr "ファイル"\n',
        "a.xlf": bilingual(WINDOW, 'resname="menu"'),
        "b.xlf": xliff2([f"<segment>{WINDOW}</segment>"]).replace("<unit", '<unit name="menu"'),
        "a.tmx": dated,
        "a.csv": table(
            [("ja", "en", "Context", "changed", "created_by"), (*PAIRS[0], "menu", "20200102T030405Z", "kim")]
        ),
    }
    entries = list(read_corpus([write(tmp_path, name, content) for name, content in files.items()], "ja"))
    assert [entry.context for entry in entries] == ["menu"] * 5
    assert {entry.provenance for entry in entries[3:]} == {(("created_by", "kim"), ("changed", "20200102T030405Z"))}


@pytest.mark.parametrize("name", ["a.tmx", "a.tsv"])
def test_unit_is_kept_on_the_earliest_side_that_it_has(tmp_path, name):
    rows, codes = [("はい", "Yes", "Oui"), ("", "No", "Non"), ("", "", "Merci")], ("ja", "en-GB", "fr")
    path = write(tmp_path, name, tmx(rows, codes) if name == "a.tmx" else tsv([codes, *rows]))
    first, second, third = read_corpus([path], ["ja", "en"])
    assert (first.text, first.language, first.translations) == ("はい", "", (("Yes", "en"), ("Oui", "fr")))
    assert (second.text, second.language, second.translations) == ("No", "en", (("Non", "fr"),))
    assert third.reason == "no ja or en text"


def test_export_comes_back_as_it_was_stored(tmp_path):
    entry = Entry("Yes", (Translation("はい", "ja"),), ("a",), "old.po", 1, "button", rank=3, repeats=2, language="en")
    path = write(tmp_path, "a.jsonl", jsonl([{"id": entry.id, **entry.to_json(), "store": {"sides": ["en"]}}]))
    assert list(read_for_store([path], "ja", None)) == [Description({"sides": ["en"]}), entry]
    assert read(path)[0] == [("はい", [("Yes", "en")])]


def test_variety_keeps_its_code_beside_its_side(tmp_path):
    [entry] = read_corpus(
        [write(tmp_path, "a.tmx", tmx([("色", "color", "colour")], ("ja", "en-US", "en-GB")))], ["ja", "en"]
    )
    assert entry.translations == (("color", "en"), ("colour", "en-gb"))


@pytest.mark.parametrize("text", ["ありがとう。\nこんにちは。", "タクシー\nホテル\nレストラン、カフェ"])
def test_short_file_of_kana_from_windows(tmp_path, text):
    assert list(read_lines(write(tmp_path, "a.txt", text, "cp932"))) == text.split("\n")


@pytest.mark.parametrize("line", ["Die Tür öffnet sich nicht.", "It’s my café."])
def test_damage_after_the_first_lines_of_utf8_is_an_error(tmp_path, line):
    good = f"{line}\n".encode() * 40
    with pytest.raises(CorpusError, match=r"a.txt:41: not text in utf-8.*--encoding"):
        list(read_lines(write(tmp_path, "a.txt", good + b"caf\xe9 noir\n" + good)))


@pytest.mark.parametrize(
    ("column", "good", "bad"),
    [
        *(("Status", "Approved", bad) for bad in ("Not approved", "Unapproved", "Deleted", "NG", "廃止", "未承認")),
        ("approved", "TRUE", "FALSE"),
    ],
)
def test_row_that_was_turned_down_is_skipped(tmp_path, column, good, bad):
    entries, skipped = read(write(tmp_path, "a.csv", f"ja,en,{column}\n窓,Window,{good}\n扉,Window,{bad}\n"))
    assert (entries, [line for line, _ in skipped]) == ([("窓", [("Window", "en")])], [3])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", "| 日本語 | 英語 |\n|:--|--:|\n| 窓です | A window |\n"),
        ("a.txt", "| ja | en |\n|---|---|\n| 窓です | A window |\n"),
        ("a.json", '{"data": [{"ja": "窓です", "en": "A window"}]}'),
        ("a.json", '{\n"ja": "窓です",\n"en": ["A window"]\n}'),
    ],
)
def test_pair_in_a_markdown_table_or_a_wrapping_object(tmp_path, name, content):
    assert read(write(tmp_path, name, content)) == ([("窓です", [("A window", "en")])], [])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", '{"Open": "ひらく", "Close": "とじる"}', "both columns seem to be in ja"),
        ("a.tsv", "ja\ten\n窓です\tA window\nen\tja\nA door\t扉です\n", "a.tsv:3: a second header"),
        ("talk.txt", "1\n00:00:01,000 --> 00:00:02,000\n窓です\n", "holds subtitles"),
        ("a.tbx", "<martif><text>窓</text></martif>", "neither TMX nor XLIFF"),
    ],
)
def test_file_that_would_give_wrong_entries_is_refused(tmp_path, name, content, cause):
    with pytest.raises(CorpusError, match=cause):
        read(write(tmp_path, name, content))


def test_machine_translation_and_a_rejecting_substate_are_unfinished(tmp_path):
    machine = xliff1([WINDOW.replace("<target>", '<target state="x-machine-translated">')])
    rejected = WRITERS["xliff"](PAIRS[:1]).replace("<segment", '<segment subState="cat:rejected"')
    for content in (machine, rejected):
        entries, [(_, reason)] = read(write(tmp_path, "a.xlf", content))
        assert not entries and "unfinished" in reason
