"""Each format gives back all but its translations as it was."""

import random
import shutil
import subprocess

import pytest
from lxml import etree

from iikae.documents.files import open_document
from iikae.errors import CorpusError
from tests.corpora.samples import write

pytest.importorskip("translate")

HEADER = 'msgid ""\nmsgstr ""\n"Language: de\\n"\n"Content-Type: text/plain; charset=UTF-8\\n"\n\n'


def filled(tmp_path, name, content, same=(), other=(), target="de", encoding="utf-8"):
    """The file with the `same` texts' translations as if from the store, and the `other` ones' as if from an engine."""
    document, _ = open_document(str(write(tmp_path, name, content, encoding)))
    known, fills = dict(same) | dict(other), []
    for segment in document.segments(target):
        text = segment.inline.text
        wanted = text in known and not segment.kept
        fills.append(segment.inline.fill(known[text], text in same and segment.can_finish, known) if wanted else None)
    return document.filled(fills, target)


def check_with_gettext(catalogue):
    if shutil.which("msgfmt"):
        done = subprocess.run(["msgfmt", "-c", "-o", "-", "-"], input=catalogue, capture_output=True)
        assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_po_changes_only_translations_and_the_fuzzy_flag(tmp_path, ending):
    messages = [
        ('# Mine\n#:  a.c:1\nmsgid  "Tea\\n"\nmsgstr ""', '# Mine\n#:  a.c:1\nmsgid  "Tea\\n"\nmsgstr "Tee\\n"'),
        ('#, fuzzy, c-format\nmsgid "%d cups"\nmsgstr ""\n""', '#, c-format\nmsgid "%d cups"\nmsgstr "%d Tassen"'),
        ('#| msgid "M"\nmsgid "Milk"\nmsgstr ""', '#, fuzzy\n#| msgid "M"\nmsgid "Milk"\nmsgstr "\\"Milch\\""'),
        ('#, no-wrap\nmsgid "Salt"\nmsgstr ""', '#, fuzzy, no-wrap\nmsgid "Salt"\nmsgstr "Salz"'),
        ('#, fuzzy\nmsgid "Tea"\nmsgstr "Kaffee"',) * 2,
        ('msgid "Hi, %s"\nmsgstr ""',) * 2,
        ('#~ msgid "Milk\\n"\n#~ msgstr ""',) * 2,
    ]
    before, after = ((HEADER + "\n\n\n".join(side)).replace("\n", ending) for side in zip(*messages, strict=True))
    same, other = {"Tea": "Tee", "%d cups": "%d Tassen"}, {"Milk": '"Milch"', "Salt": "Salz", "Hi, %s": "Hallo"}
    assert filled(tmp_path, "a.po", before, same, other).decode() == after
    check_with_gettext(after.encode())


@pytest.mark.parametrize(
    ("translation", "fuzzy"), [("%2$d in %1$s", False), ("%d in %s", True), ("%s: %d zu 100%", True), ("%s", True)]
)
def test_po_format_that_would_break_the_program_is_never_finished(tmp_path, translation, fuzzy):
    result = filled(
        tmp_path, "a.po", HEADER + '#, c-format\nmsgid "%s has %d"\nmsgstr ""\n', {"%s has %d": translation}
    )
    assert (b"fuzzy" in result) == fuzzy and translation.encode() in result
    check_with_gettext(result)


@pytest.mark.parametrize(
    ("target", "forms"), [("ja", ["B"]), ("zh", ["B"]), ("pt-br", ["A", "B"]), ("ru", ["A", "B", "B"])]
)
@pytest.mark.parametrize("header", ["", "Content-Type: text/plain; charset=CHARSET\\nLanguage: \\nX-Mine: 1\\n"])
def test_template_gets_its_languages_plural_forms(tmp_path, target, forms, header):
    template = (
        f'msgid ""\nmsgstr "{header}"\n\n' * bool(header) + 'msgid "a"\nmsgid_plural "b"\nmsgstr[0] ""\nmsgstr[1] ""\n'
    )
    result = filled(tmp_path, "a.pot", template, {"a": "Aé", "b": "Bé"}, target=target)
    text = result.decode()
    assert text.endswith("".join(f'msgstr[{index}] "{form}é"\n' for index, form in enumerate(forms)))
    assert f"Language: {target.replace('-br', '_BR')}\\n" in text and f"nplurals={len(forms)};" in text
    assert ("fuzzy" in text, "X-Mine" in text) == (target == "ru", bool(header))
    check_with_gettext(result)


def test_po_keeps_its_charset_while_the_translations_fit(tmp_path):
    content = "# Grüße\n" + HEADER.replace("UTF-8", "ISO-8859-1") + 'msgid "a"\nmsgstr ""\n'
    result = filled(tmp_path, "a.po", content, {"a": "süß"}, encoding="latin-1")
    assert result == content.removesuffix('"\n').encode("latin-1") + 'süß"\n'.encode("latin-1")
    result = filled(tmp_path, "a.po", content, {"a": "„a“"}, encoding="latin-1")
    assert result.decode() == content.replace("ISO-8859-1", "UTF-8").removesuffix('"\n') + '„a“"\n'


def xliff1(unit, language=" target-language='de'"):
    return (
        "<?xml version='1.0'?>\r\n<!-- <trans-unit> -->\r\n<xliff xmlns:sdl='urn:sdl' xmlns:mq='MQXliff'>"
        f"<file  source-language='en'{language}><body>\r\n{unit}\r\n<group></group></body></file></xliff>"
    )


def xliff2(segment, language=' trgLang="de"'):
    return f'<xliff srcLang="en"{language}><file><unit id="a>b">{segment}</unit></file></xliff>'


REVIEW, DONE = 'state="needs-review-translation"', 'state="translated"'
MARKS = '<seg-source><mrk mtype="seg" mid="1">Tea</mrk> <mrk mtype="seg" mid="2">{}</mrk></seg-source>'
XLIFF_1 = [
    ("><source>Tea</source>", f"><source>Tea</source><target {DONE}>Tee</target>"),
    (">\n <source> Milk</source>", f">\n <source> Milk</source>\n <target {REVIEW}> Milch &amp; &lt;so</target>"),
    ("><source>Tea</source><target />", f"><source>Tea</source><target {DONE} >Tee</target>"),
    (
        "><source>Tea</source><target state='new'>Tea</target>",
        "><source>Tea</source><target state='translated'>Tee</target>",
    ),
    (" approved='yes'><source>Salt</source>", f" approved='no'><source>Salt</source><target {REVIEW}>Salz</target>"),
    (
        " mq:status='NotStarted'><source>Salt</source>",
        f" mq:status='PreTranslated'><source>Salt</source><target {REVIEW}>Salz</target>",
    ),
    ("><source>Tea</source><target state='new'><![CDATA[Chai]]></target>",) * 2,
    (" translate='no'><source>Tea</source>",) * 2,
    (" mq:locked='locked'><source>Tea</source>",) * 2,
    (
        "><source/>" + MARKS.format("Salt") + "<sdl:seg-defs><sdl:seg id='1'/><sdl:seg id='2'/></sdl:seg-defs>",
        "><source/>"
        + MARKS.format("Salt")
        + MARKS.format("Salz").replace("seg-source", "target").replace("Tea", "Tee")
        + "<sdl:seg-defs><sdl:seg id='1' conf=\"Translated\"/><sdl:seg id='2' conf=\"Draft\"/></sdl:seg-defs>",
    ),
    (
        "><source/>" + MARKS.format("?") + '<target><mrk mtype="seg" mid="1"/><mrk mtype="seg" mid="2"/></target>',
        "><source/>"
        + MARKS.format("?")
        + '<target state="needs-translation"><mrk mtype="seg" mid="1">Tee</mrk><mrk mtype="seg" mid="2"/></target>',
    ),
]


@pytest.mark.parametrize(("before", "after"), XLIFF_1, ids=range(len(XLIFF_1)))
def test_xliff_1(tmp_path, before, after):
    before, after = (xliff1(f"<trans-unit{unit}</trans-unit>") for unit in (before, after))
    assert filled(tmp_path, "a.xlf", before, {"Tea": "Tee"}, {"Milk": "Milch & <so", "Salt": "Salz"}).decode() == after


def test_xliff_2_states_and_language(tmp_path):
    before = "<segment><source>Tea</source></segment><segment state='initial'><source>Salt</source></segment>"
    after = (
        f"<segment {DONE}><source>Tea</source><target>Tee</target></segment><segment state='initial' "
        'subState="iikae:needs-review"><source>Salt</source><target>Salz<cp hex="0007"/>!</target></segment>'
    )
    assert filled(tmp_path, "a.xlf", xliff2(before, ""), {"Tea": "Tee"}, {"Salt": "Salz\a!"}).decode() == xliff2(after)


@pytest.mark.parametrize(
    ("source", "translation", "target", "finished"),
    [
        ("<pc id='1'>Tea </pc>", "Tee", "<pc id='1'>Tee </pc>", True),
        ("<ph id='a'/> for <ph id='b'/>", "Für {x2}: {x1}", "Für <ph id='b'/>: <ph id='a'/>", True),
        ("<pc id='1'>Tea</pc> now", "Jetzt Tee", "Jetzt <pc id='1'>Tee</pc>", False),
        ("Ask <sc id='1'/>Kim<ec startRef='1'/>.", "Kimに聞く。", "<sc id='1'/>Kim<ec startRef='1'/>に聞く。", False),
        ("Go <pc id='1'>now</pc>.", "Los.", "Los.<pc id='1'></pc>", False),
        (
            "Sit,<ph id='1' subType='xlf:lb'/>eat",
            "Setz dich, iss was",
            "Setz dich,<ph id='1' subType='xlf:lb'/>iss was",
            False,
        ),
        ("Hi <ph id='1'/>", "Hallo", None, False),
    ],
)
def test_inline_codes_come_back(tmp_path, source, translation, target, finished):
    content = xliff2(f"<segment><source>{source}</source></segment>")
    [segment] = open_document(str(write(tmp_path, "a.xlf", content)))[0].segments(None)
    result = filled(tmp_path, "a.xlf", content, {"Tea": "Tee", segment.inline.text: translation}).decode()
    assert (f"<target>{target}</target>" in result if target else result == content) and (DONE in result) == finished


def test_any_nesting_of_codes_gives_well_formed_xml_with_every_code(tmp_path):
    def markup(rng, depth=0):
        lone = [
            *["tea", "milk", " ", "salt "] * 2,
            "<ph id='p'/>",
            "<sc/>",
            "<ec/>",
            "<ph subType='xlf:lb'/>",
            "<mrk/>",
        ]
        parts = [rng.choice([*lone, *[None] * 5 * (depth < 3)]) for _ in range(rng.randint(0, 4))]
        return "".join(part or f"<pc>{markup(rng, depth + 1)}</pc>" for part in parts)

    for seed in range(400):
        rng = random.Random(seed)
        content = xliff2(f"<segment><source>{markup(rng)}word{markup(rng)}</source></segment>")
        [segment] = open_document(str(write(tmp_path, "a.xlf", content)))[0].segments(None)
        words = segment.inline.text.replace("{x1}", " {x1} ").split()
        translation = " ".join(rng.sample(words, len(words)))
        source, target = etree.fromstring(filled(tmp_path, "a.xlf", content, {segment.inline.text: translation})).find(
            ".//segment"
        )
        assert sorted(each.tag for each in source.iterdescendants()) == sorted(
            each.tag for each in target.iterdescendants()
        ), seed
        assert "".join("".join(target.itertext()).split()) == "".join(translation.replace("{x1}", "").split()), seed


CUES = [
    ("We shall leave\nat dawn.", "Wir brechen auf,\nwenn es hell wird."),
    ("{\\an8}<i>We shall leave</i>\n<i>at dawn.</i>", "{\\an8}<i>Wir brechen auf,\nwenn es hell wird.</i>"),
    ("- Tea?\n- <b>No.</b>", "- Tee?\n- <b>Nein.</b>"),
    ("- Tea?\n- Unknown.", "- Tee?\n- Unknown."),
    ("♪ Tea? ♪", "♪ Tee? ♪"),
    ('Ask <font color="red">Kim</font>.', 'Frag <font color="red">Kim</font> mal.'),
    ("<i>Not at\nall.</i>", "<i>Keineswegs.</i>"),
    ("駅まで\n歩きます。", "I will walk to\nthe station."),
    ("Take the\nnext train.", "次の電車に\n乗ってください。"),
    ("1984", "1984"),
]
SPOKEN = {
    "We shall leave at dawn.": "Wir brechen auf, wenn es hell wird.",
    "Tea?": "Tee?",
    "No.": "Nein.",
    "Ask Kim.": "Frag Kim mal.",
    "Not at all.": "Keineswegs.",
    "駅まで歩きます。": "I will walk to the station.",
    "Take the next train.": "次の電車に乗ってください。",
}


@pytest.mark.parametrize(
    ("ending", "encoding", "gap"), [("\n", "utf-8", "\n"), ("\r\n", "utf-16", ""), ("\r\n", "utf-8-sig", " \n\n")]
)
def test_srt_keeps_cues_tags_and_lines(tmp_path, ending, encoding, gap):
    before, after = (
        "".join(f"{n + 7}\n00:00:0{n},5 --> 00:00:0{n},900 X1:4\n{cue}\n{gap}" for n, cue in enumerate(side)).replace(
            "\n", ending
        )
        for side in zip(*CUES, strict=True)
    )
    assert filled(tmp_path, "a.srt", before, SPOKEN, encoding=encoding) == after.encode(encoding)


def test_vtt_keeps_its_other_blocks_and_notes_what_to_review(tmp_path):
    start = "WEBVTT - Tea?\n\nSTYLE\n::cue { color: red }\n\n00:01.000 --> 00:02.000 line:0\n"
    before = (
        "<v Al>Tea?</v>\n<v Bo>No.\n\nNOTE No.\n\nlast\n00:03.000 --> 00:04.000\n<ruby>塩<rt>しお</rt></ruby> &amp; 水"
    )
    after = (
        "<v Al>Tee?</v>\n<v Bo>Nein.\n\nNOTE No.\n\nNOTE iikae: review the next cue\n\nlast\n00:03.000 --> 00:04.000\n"
        "Salz &amp; --&gt; Wasser"
    )
    assert (
        filled(tmp_path, "a.vtt", start + before, SPOKEN, {"塩 & 水": "Salz &\n\n--> Wasser"}).decode() == start + after
    )


def test_vtt_note_stands_apart_where_no_blank_line_does(tmp_path):
    result = filled(tmp_path, "a.vtt", "WEBVTT\n00:01.000 --> 00:02.000\nTea\n", other={"Tea": "Tee"})
    assert result == b"WEBVTT\n\nNOTE iikae: review the next cue\n\n00:01.000 --> 00:02.000\nTee\n"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "Tea\n", "is not PO, POT, XLIFF, SRT or WebVTT"),
        ("a.srt", "Tea\n", "has no cue"),
        ("a.xlf", xliff2("<segment>"), "a.xlf:1: the XML is cut off"),
        ("a.xlf", "<!DOCTYPE xliff [<!ENTITY e '<segment/>'>]>" + xliff2("&e;"), "an entity"),
    ],
    ids=range(4),
)
def test_wrong_file_names_the_cause(tmp_path, name, content, message):
    with pytest.raises(CorpusError, match=message):
        open_document(str(write(tmp_path, name, content)))
