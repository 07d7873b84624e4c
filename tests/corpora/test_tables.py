"""CSV, TSV and xlsx as people save them."""

import csv

import pytest

from iikae.errors import CorpusError
from iikae.indexer.readers import read_corpus, read_rows, read_table
from tests.corpora.samples import CLEAN, FLIPPED, PAIRS, read, table, tsv, write, xlsx

SWAPPED = [(en, ja) for ja, en in PAIRS]
HEADERS = [
    ("ja", "en"),
    ("JA ", " EN"),
    ("ja-JP", "en_US"),
    ("jpn", "eng"),
    ("JP", "EN"),
    ("ｊａ", "ｅｎ"),
    ("Japanese", "ENGLISH"),
    ("日本語", "英語"),
    ("和文", "英訳"),
    ("Source (Japanese)", "English (US)"),
    ("text_ja", "text_en"),
    ("source", "target"),
    ("原文", "訳文"),
    ("col1", "col2"),
]
LAYOUTS = {
    "no header": PAIRS,
    "no header, swapped": SWAPPED,
    "no header, numbered": [(str(n), *pair) for n, pair in enumerate(PAIRS)],
    "no header, title": [("Phrases",), *PAIRS],
    "swapped": [("en", "ja"), *SWAPPED],
    "source is English": [("source", "target"), *SWAPPED],
    "title": [("旅行会話集", ""), ("", ""), ("ja", "en"), *PAIRS],
    "title that names a language": [("English",), ("Language", "Japanese"), (), ("ja", "en"), *PAIRS],
    "empty rows": [(), ("ja", "en"), PAIRS[0], ("", ""), (" ",), *PAIRS[1:], ()],
    "other columns": [("ID", "en", "Notes", "ja", ""), *((f"n{len(ja)}", en, "ok", ja, "") for ja, en in PAIRS)],
    "repeated header": [("ja", "en"), PAIRS[0], ("ja", "en"), *PAIRS[1:]],
}
SAVERS = {
    "comma.csv": table,
    "semicolon.CSV": lambda rows: table(rows, ";"),
    "quoted.csv": lambda rows: table(rows, quoting=csv.QUOTE_ALL),
    "hint.csv": lambda rows: "sep=;\n" + table(rows, ";"),
    "tab.csv": lambda rows: table(rows, "\t"),
    "raw.tsv": tsv,
    "excel.txt": lambda rows: table(rows, "\t"),
    "quoted.tsv": lambda rows: table(rows, "\t", quoting=csv.QUOTE_ALL),
    "book.XLSX": lambda rows: xlsx(Sheet=rows),
}


@pytest.mark.parametrize("header", HEADERS, ids=" ".join)
def test_header_names_the_language_in_any_way(tmp_path, header):
    path = write(tmp_path, "a.csv", table([header, *PAIRS]))
    assert read(path)[0] == CLEAN
    assert read(path, lang="en")[0] == FLIPPED


@pytest.mark.parametrize("name", SAVERS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_clean_corpus(tmp_path, name, layout):
    assert read(write(tmp_path, name, SAVERS[name](LAYOUTS[layout])))[0] == CLEAN


@pytest.mark.parametrize("first", [("日本語", "Japanese"), ("英語", "English"), ("やあ", "Hi"), ("はい", "Ja")])
def test_phrase_that_looks_like_a_header_is_kept(tmp_path, first):
    for rows in ([first, *PAIRS], [*PAIRS, first]):
        assert [text for text, _ in read(write(tmp_path, "a.tsv", tsv(rows)))[0]] == [ja for ja, _ in rows]


def test_quotes_in_a_raw_tsv_are_text(tmp_path):
    rows = [("始め", '"It begins'), ("終わり", 'and ends."'), ("引用", '"Quoted"'), ('"前"と後', '"A" and "B"')]
    assert read(write(tmp_path, "a.tsv", tsv([("ja", "en"), *rows])))[0] == [(ja, [(en, "en")]) for ja, en in rows]


def test_several_languages_and_regions(tmp_path):
    path = write(tmp_path, "a.tsv", "zh-CN\tja\ten-GB\tzh-Hant\ten-GB\n电梯\t昇降機\tlift\t電梯\televator\n")
    expected = [("电梯", "zh"), ("lift", "en-gb"), ("電梯", "zh-hant"), ("elevator", "en-gb")]
    assert read(path)[0] == [("昇降機", expected)]
    assert read(path, target_columns=("zh-cn",))[0] == [("昇降機", expected[:1])]


def test_options_name_the_columns(tmp_path):
    path = write(tmp_path, "a.csv", table([("Who", "Said", "Meant"), *(("guide", *pair) for pair in PAIRS)]))
    assert read(path, source_column="said", target_columns=("MEANT",))[0] == CLEAN
    assert read(path, source_column="2", target_columns=("3",), header=True)[0] == CLEAN
    assert read(path, source_column="Said", target_columns=("Meant=fr",))[0][0][1] == [(PAIRS[0][1], "fr")]
    assert read(path, source_column="Said", target_columns=("Meant",), target_lang="DE")[0][0][1][0][1] == "de"
    assert read(path, source_column="Said")[0] == [(ja, []) for ja, _ in PAIRS]
    with pytest.raises(CorpusError, match="no column 'Spoke'; its columns are 'Who', 'Said', 'Meant'"):
        read(path, source_column="Spoke")


def test_tag_columns(tmp_path):
    path = write(tmp_path, "a.csv", 'ja,en,Tags,Customer\nはい,Yes,"a, b",Acme\n')
    assert [entry.tags for entry in read_corpus([path], "ja")] == [("a", "b", "customer=Acme")]


@pytest.mark.parametrize(
    ("content", "lang", "message"),
    [
        ("de,fr\nJa bitte,Oui\n", "ja", "no ja text, only de, fr"),
        ("Guten Tag,Bonjour\nDanke,Merci\n", "ja", "no column seems to be in ja"),
        ("ja,ja,en\nはい,ええ,Yes\n", "ja", "2 columns are in ja"),
        ("はい,Yes please,Oui\nいいえ,No thanks,Non\n", "ja", "which of 3 columns"),
        ("ja,remark\nはい,Ask the guide\n", "ja", "which column is the translation"),
        ("ja,en\nはい,Yes\nいいえ,No, thanks\n", "ja", r"a.csv:3: the row has 3 cells"),
        ('ja,en\nはい,Yes\nいいえ,"No, tha', "ja", r"a.csv:3: the row is cut off"),
        ("Well, that is all\nYes, you may\n", "en", "--format text"),
        ("Hello, Zoë\nGo away\nSorry, it was me\n", "en", "a.csv:2: .*--format text"),
    ],
)
def test_ambiguous_or_broken_table_names_the_cause(tmp_path, content, lang, message):
    with pytest.raises(CorpusError, match=message):
        read(write(tmp_path, "a.csv", content), lang=lang)


def test_skipped_rows_have_their_line(tmp_path):
    path = write(tmp_path, "a.tsv", 'ja\ten\nはい\t"Yes,\nsir"\n\tLost\nあ\tb\tc\nどうも\n')
    entries, skipped = read(path)
    assert entries == [("はい", [("Yes,\nsir", "en")]), ("どうも", [])]
    assert skipped == [(4, "no ja text"), (5, "the row has 3 cells, but the table has 2 columns")]


def test_every_sheet_with_a_header_is_read(tmp_path):
    sheets = {"Cover": [("表紙です",)], "A": [("ja", "en"), PAIRS[0]], "Empty": [], "B": [("en", "ja"), *SWAPPED[1:]]}
    path = write(tmp_path, "a.xlsx", xlsx(**sheets))
    entries, skipped = read(path)
    assert entries == CLEAN
    assert len(skipped) == 1
    assert read(path, sheet="b")[0] == CLEAN[1:]
    with pytest.raises(CorpusError, match="no sheet 'C', only Cover, A"):
        read(path, sheet="C")
    with pytest.raises(CorpusError, match="choose one of A, B with --sheet"):
        read(write(tmp_path, "b.xlsx", xlsx(A=PAIRS, B=PAIRS)))


@pytest.mark.parametrize("name", SAVERS)
def test_named_columns_of_other_tables(tmp_path, name):
    rows = [("Pairs",), (" Candidate", "INPUT", "kind"), *((*pair, "x") for pair in PAIRS), (), ("", "alone", "")]
    found = [row.cells for row in read_table(write(tmp_path, name, SAVERS[name](rows)), ["input", "candidate"], ["no"])]
    assert found == [{"candidate": a, "input": b} for a, b in [*PAIRS, ("", "alone")]]


def test_table_without_a_needed_column(tmp_path):
    with pytest.raises(CorpusError, match="columns input, candidate; its first row is 'input, other'"):
        list(read_table(write(tmp_path, "a.tsv", "input\tother\na\tb\n"), ["input", "candidate"]))


@pytest.mark.parametrize("separator", ",;\t")
def test_word_lists_may_be_ragged(tmp_path, separator):
    rows = [["宿", "旅館", "ホテル"], ["切符"], ["鞄", "バッグ"]]
    assert list(read_rows(write(tmp_path, "a.txt", table([[], *rows], separator), "cp932"))) == rows
