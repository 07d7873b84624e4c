"""Every format, in every wrapping, and what is particular to each."""

import gzip
import json
import os
import random
import threading

import pytest

from iikae.entries import Entry
from iikae.errors import CorpusError, UsageError
from iikae.indexer.readers import ReadOptions, read_corpus, read_lines
from tests.corpora.samples import CLEAN, FLIPPED, PAIRS, WRITERS, jsonl, po, read, tmx, write, xliff1, xliff2

ENCODINGS = ["utf-8-sig", "utf-16", "cp932", "euc-jp"]


@pytest.mark.parametrize("extension", WRITERS)
def test_format_plain_gzipped_and_piped(tmp_path, run, extension):
    path = write(tmp_path, f"a.{extension}", WRITERS[extension](PAIRS))
    packed = write(tmp_path, f"A.{extension.upper()}.GZ", gzip.compress(path.read_bytes()))
    assert read(path) == (CLEAN, [])
    assert read(path, packed, lang="en") == (FLIPPED * 2, [])

    store = tmp_path / "store"
    assert run("index", "-", "--store", store, input=packed.read_bytes()).stdout.startswith("3 added")
    assert run("index", path, "--store", store).stdout.startswith("0 added, 3 already there")


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("extension", ["csv", "tsv", "jsonl", "po"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_encodings_and_line_endings(tmp_path, extension, encoding, ending):
    content = WRITERS[extension](PAIRS).replace("\r\n", "\n").replace("\n", ending)
    assert read(write(tmp_path, f"a.{extension}", content, encoding)) == (CLEAN, [])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp932", "euc-jp"])
def test_encoding_is_told_from_a_sample_that_ends_inside_a_character(tmp_path, encoding):
    for padding in ("", "a"):
        lines = [padding, *(["上の階のロビーに行きます。" * 40] * 500)]
        assert list(read_lines(write(tmp_path, "a.txt", "\n".join(lines), encoding))) == lines


def test_valid_utf_8_is_never_taken_for_another_encoding(tmp_path):
    for seed in range(300):
        rng = random.Random(seed)
        lines = [
            "".join(rng.choices("ｗ！？é ñüЖ😀…。駅あab1%", k=rng.randint(1, 9))) for _ in range(rng.randint(1, 3))
        ]
        assert list(read_lines(write(tmp_path, "a.txt", "\n".join(lines)))) == lines


@pytest.mark.parametrize("encoding", ["cp932", "euc-jp"])
def test_encoding_of_a_file_of_one_row(tmp_path, encoding):
    for ja, en in [PAIRS[0], PAIRS[2], ("部屋の鍵をなくしました。", "I lost my room key.")]:
        assert read(write(tmp_path, "a.csv", WRITERS["csv"]([(ja, en)]), encoding))[0] == [(ja, [(en, "en")])]


def test_english_from_windows_is_not_taken_for_japanese(tmp_path):
    lines = ["It’s late.", "That’s my café.", "I’d like tea."] * 10
    assert list(read_lines(write(tmp_path, "a.txt", "\n".join(lines), "cp1252"))) == lines


def test_named_encoding(tmp_path):
    path = write(tmp_path, "a.txt", "Где мой ключ?\nСпасибо\n", "cp1251")
    assert read(path, encoding="cp1251")[0] == [("Где мой ключ?", []), ("Спасибо", [])]
    assert read(write(tmp_path, "b.txt", "①髙い", "cp932"), encoding="Shift_JIS")[0] == [("①髙い", [])]
    for unknown in ("klingon", "zip"):
        with pytest.raises(UsageError, match="unknown encoding"):
            read(path, encoding=unknown)


def test_text_is_one_sentence_a_line(tmp_path):
    lines = ["Japanese, please.", '"Well, no," I said.', "{name} is here, too", "<b>Stop</b>, now"]
    assert read(write(tmp_path, "a.txt", "\n \n".join(lines)), lang="en") == ([(line, []) for line in lines], [])


def test_file_of_lines_keeps_every_line(tmp_path):
    lines = ["", " 駅まで ", "a\rb\x0cc\u2028d", "nul\0", "", "最後の行です"]
    assert list(read_lines(write(tmp_path, "a.txt", "\r\n".join(lines)))) == lines


def test_line_from_a_pipe_arrives_at_once(tmp_path):
    os.mkfifo(path := tmp_path / "pipe")
    answered, waits = threading.Event(), []

    def speak():
        with open(path, "wb", buffering=0) as pipe:
            pipe.write("駅\n".encode())
            waits.append(answered.wait(20))
            pipe.write("空港\n".encode())

    threading.Thread(target=speak).start()
    lines = read_lines(path)
    assert next(lines) == "駅"
    answered.set()
    assert (list(lines), waits) == (["空港"], [True])


@pytest.mark.parametrize("header", ["", 'srclang="*all*"', 'srclang="EN-US"'])
@pytest.mark.parametrize("encoding", ["UTF-8", "UTF-16", "Shift_JIS", "EUC-JP"])
def test_tmx_languages_and_encodings(tmp_path, header, encoding):
    content = tmx([(en, ja) for ja, en in PAIRS], ("EN-US", "ja_JP"), header, encoding)
    assert read(write(tmp_path, "a.tmx", content, encoding)) == (CLEAN, [])


def test_tmx_that_misstates_its_encoding(tmp_path):
    assert read(write(tmp_path, "a.tmx", tmx(PAIRS), "utf-16"))[0] == CLEAN
    path = write(tmp_path, "b.tmx", tmx(PAIRS), "cp932")
    with pytest.raises(CorpusError, match="--encoding"):
        read(path)
    assert read(path, encoding="cp932")[0] == CLEAN


def test_tmx_with_three_languages_and_gaps(tmp_path):
    path = write(tmp_path, "a.tmx", tmx([("Oui", "Yes", "はい"), ("Non", "No")], ("fr", "en", "JA")))
    assert read(path) == ([("はい", [("Oui", "fr"), ("Yes", "en")])], [(4, "no ja text")])


def test_tmx_properties_become_tags(tmp_path):
    props = '<tu><prop type="x-Customer">Acme</prop><prop type="x-tag">ui</prop><prop type="x-who">me</prop>'
    path = write(tmp_path, "a.tmx", tmx(PAIRS[:1]).replace("<tu>", props))
    assert [entry.tags for entry in read_corpus([path], "ja")] == [("customer=Acme", "ui")]


@pytest.mark.parametrize(
    ("segment", "text"),
    [
        ('<g id="1">保存</g>を押す<ph>&lt;br/&gt;</ph>', "保存を押す"),
        ("<bpt>&lt;a href='{0}'></bpt>開く<ept>&lt;/a></ept>", "開く"),
        ("<hi>図</hi><ph>&lt;img alt='<sub>説明</sub>'></ph>を見る", "図{x1}を見る"),
        ("<ph>%s</ph>を<ph>{name}</ph>に送る", "%sを{name}に送る"),
        ('<x equiv-text="{count}"/>件', "{count}件"),
        ("Save<ph>&lt;br/></ph>now、今<ph>&lt;br/></ph>すぐ", "Save now、今すぐ"),
        ("<![CDATA[a<b]]>と<!-- note -->c&amp;d", "a<bとc&d"),
    ],
)
def test_inline_markup(tmp_path, segment, text):
    assert read(write(tmp_path, "a.tmx", tmx([(segment,)], markup=True)))[0] == [(text, [])]


def test_tags_that_omegat_keeps_as_text(tmp_path):
    rows = [("<g0>保存</g0>する<x1/><t2/><br3/>now",)]
    assert read(write(tmp_path, "a.tmx", tmx(rows, header='creationtool="OmegaT"')))[0] == [("保存する{x1} now", [])]
    assert read(write(tmp_path, "b.tmx", tmx(rows)))[0] == [(rows[0][0], [])]


def test_xliff_1_states_segments_and_suggestions(tmp_path):
    def marked(*texts):
        return "".join(f'<mrk mtype="seg" mid="{n}">{text}</mrk> ' for n, text in enumerate(texts))

    units = [
        '<source>Open</source><target state="final">開く</target><alt-trans><target>別案</target></alt-trans>',
        '<source>Close</source><target state="needs-translation">Close</target>',
        "<source>Quit</source><alt-trans><source>Quit</source><target>終了</target></alt-trans>",
        f"<source>A. B.</source><seg-source>{marked('A.', 'B.')}</seg-source><target>{marked('甲。', '乙。')}</target>",
    ]
    entries, skipped = read(write(tmp_path, "a.xlf", xliff1(units)))
    assert entries == [("開く", [("Open", "en")]), ("甲。", [("A.", "en")]), ("乙。", [("B.", "en")])]
    assert skipped == [(4, "the translation is unfinished (needs-translation)"), (5, "not translated")]


def test_xliff_2_codes(tmp_path):
    unit = (
        '<originalData><data id="d">%d</data></originalData><segment><source><ph dataRef="d"/> <pc>files</pc></source>'
        '<target><sc/><ph dataRef="d"/>個<cp hex="3042"/><ec/></target></segment>'
        "<ignorable><source> </source></ignorable>"
    )
    assert read(write(tmp_path, "a.xlf", xliff2([unit]))) == ([("%d個あ", [("%d files", "en")])], [])


def test_po_plurals_and_unfinished_messages(tmp_path):
    plural = 'msgctxt "n"\nmsgid "%d file"\nmsgid_plural "%d files"\n'
    rest = (
        '\n#note\n#, fuzzy, c-format\nmsgid "a"\nmsgstr "あ"\n\nmsgid "b"\nmsgstr ""\n\n#~ msgid "c"\n#~ msgstr "う"\n'
    )
    path = write(tmp_path, "a.po", po([]) + plural + 'msgstr[0] "%d個"\n' + rest)
    entries, skipped = read(path)
    assert entries == [("%d個", [("%d file", "en"), ("%d files", "en")])]
    assert skipped == [(9, "marked fuzzy"), (14, "not translated"), (17, "obsolete")]
    assert read(path, lang="en")[0] == [("%d file", [("%d個", "ja")]), ("%d files", [("%d個", "ja")])]

    path = write(tmp_path, "b.po", po([], "de") + plural + 'msgstr[0] "%d Datei"\nmsgstr[1] "%d Dateien"\n')
    assert read(path, lang="en")[0] == [("%d file", [("%d Datei", "de")]), ("%d files", [("%d Dateien", "de")])]


def test_po_whose_languages_are_unusual_or_unstated(tmp_path):
    assert read(write(tmp_path, "a.po", po([(en, ja) for ja, en in PAIRS], "en")))[0] == CLEAN
    assert read(write(tmp_path, "b.po", po(PAIRS, "")))[0] == CLEAN


@pytest.mark.parametrize("gap", ["", "\n"])
def test_long_po_keeps_each_flag_with_its_message(tmp_path, gap):
    messages = [
        f'# a\n#: b.c:{n}\n{"#, fuzzy" if n % 3 else "#. c"}\nmsgid "m{n}"\nmsgstr ""\n"文{n}"\n{gap}'
        for n in range(1500)
    ]
    entries, skipped = read(write(tmp_path, "a.po", po([]) + "".join(messages)))
    assert entries == [(f"文{n}", [(f"m{n}", "en")]) for n in range(0, 1500, 3)]
    assert [(line - 4) // (6 + len(gap)) for line, _ in skipped] == [n for n in range(1500) if n % 3]


@pytest.mark.parametrize(
    "shape",
    [
        lambda ja, en: {"id": 7, "translation": {"en": en, "ja": ja}},
        lambda ja, en: {"source": en, "target": ja},
        lambda ja, en: {"Japanese": ja, "English": [en], "source": "a book"},
        lambda ja, en: {"text": ja, "translation": en},
        lambda ja, en: {"text": en, "language": "EN", "translations": [{"text": ja, "language": "ja"}]},
    ],
)
def test_json_shapes(tmp_path, shape):
    assert read(write(tmp_path, "a.jsonl", jsonl(shape(*pair) for pair in PAIRS))) == (CLEAN, [])


def test_json_records_that_lack_a_side(tmp_path):
    path = write(tmp_path, "a.jsonl", jsonl([{"en": "Lost"}, {"ja": "はい", "en": None}, {"ja": None, "en": "x"}, {}]))
    entries, skipped = read(path)
    assert (entries, [line for line, _ in skipped]) == ([("はい", [])], [1, 3, 4])


def test_aligned_files(tmp_path):
    ja, en = ("\n\n".join(side) + "\n" for side in zip(*PAIRS, strict=True))
    named = [write(tmp_path, "t.en", en + "\n"), write(tmp_path, "t.ja.gz", gzip.compress(ja.encode("cp932")))]
    assert read(*named) == (CLEAN, [])
    assert read(*named, lang="en", parallel=True) == (FLIPPED, [])
    assert read(write(tmp_path, "a.txt", en), write(tmp_path, "b.txt", ja), parallel=True) == (CLEAN, [])
    with pytest.raises(CorpusError, match=r"u\.ja:6: the file ends before the others"):
        read(write(tmp_path, "u.ja", ja), write(tmp_path, "u.en", en + "More\n"))
    with pytest.raises(UsageError, match="two files"):
        read(named[0], parallel=True)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.tmx", tmx([("Danke", "Merci")], ("de-DE", "fr")), "no ja text, only de, fr"),
        ("a.po", po([("Danke", "Thanks")], "de"), "no ja text, only de, en"),
        ("a.tmx", "<html></html>", "not TMX: its root element is <html>"),
        ("a.xml", "<?xml version='1.0'?><resources/>", "neither TMX nor XLIFF"),
        ("a.xls", b"\xd0\xcf\x11\xe0\xa1\xb1", "save it as xlsx"),
        ("a.txt", bytes(range(256)) * 40 + b"\n", "not text"),
        ("a.json", json.dumps([["はい"]]), "a.json:1: expected an object"),
        ("a.jsonl", '{"text": "はい", "translations": [3]}', "a.jsonl:1: .* must look like"),
    ],
    ids=range(8),
)
def test_wrong_file_names_the_cause(tmp_path, name, content, message):
    with pytest.raises(CorpusError, match=message):
        read(write(tmp_path, name, content))


def test_public_samples(shared_data):
    def count(pattern, lang, **options):
        paths = sorted((shared_data / "files").glob(pattern))
        return sum(isinstance(item, Entry) for item in read_corpus(paths, lang, ReadOptions(**options)))

    assert count("django_ja_po/*.po", "ja") == 769
    assert count("omegat_l10n_ja/*.tmx", "ja") == 13_019
    assert count("oasis_xliff2/*.xlf", "en") == 20
    assert count("omegat/tmx/TMXComplianceKit/*.tmx", "en") == 59
    assert count("omegat/po/*-be.po", "en") > 0
