"""The parts that languages share."""

import pytest

from iikae.language.frames import Gap, masked_forms
from iikae.language.line import Line
from iikae.language.literals import find_literals
from iikae.language.repeats import fragments, repeats
from iikae.language.synonyms import Synonyms
from iikae.language.tidying import capitalized, edited


@pytest.mark.parametrize(
    ("text", "symbols"),
    [
        ("I don't know the boys' well-known dog's name.", ""),
        ("At 7pm on the 21st, 05:30 or 5 PM I pay 3.50, 1,000 or 5kg and/or 1/2 for it.", ""),
        ("ええと、３人です。", ""),
        ('Type "um,  yes" or ‘it’s OK’', '="um,␣␣yes" ="it\'s␣OK"'),
        ("「はい」とＡ３８０", '="はい" =A380'),
        ("Mail Jo@x.org, see https://x.org/A.", "=Jo@x.org =https://x.org/A"),
        ("Open /etc/Hosts or Notes.txt.", "=/etc/Hosts =Notes.txt"),
        ("Run rm -R --force on user_id with getName", "=-R =--force =user_id =getName"),
        ("From v3.10 to 1.2.10, room 007, call 03-1234-5678", "=v3.10 =1.2.10 =007 =03-1234-5678"),
        ("5MW, 5 mW and 2 Gb", "=MW =mW =Gb"),
        ("Copy %s to {name} [X1X]", "=%s ={name} =[X1X]"),
        ("Ask [Xavier] for [X1X]", "=[X1X]"),
        ("Copy '%s' to %s, %1$s", '="%s"#1 =%s#2 =%1$s'),
    ],
)
def test_literals(text, symbols):
    assert [literal.symbol for literal in find_literals(text)] == symbols.split()


@pytest.mark.parametrize(
    ("search", "text", "left"),
    [
        (repeats, "i i want to , want to go go go", "i want to go"),
        (repeats, "a b a c , , d", "a b a c , , d"),
        (fragments, "one r- res- , reservation now now", "one reservation now now"),
    ],
)
def test_restarts_can_be_dropped_as_they_are_found(search, text, left):
    line = Line(text.split())
    for start, _, resume in search(line.symbols, {","}):
        line.drop_noise(start, resume, "restart")
    assert line.symbols == left.split()


def test_synonym_groups_that_share_a_member_are_one():
    groups = [["taxi", "cab"], ["hired car", "minicab"], ["minicab", "cab"], ["cab rank", "stand"]]
    line = Line(["a", "hired", "car", "stand", "cab", "rank", "hired"])
    Synonyms([[tuple(member.split()) for member in group] for group in groups]).apply(line)
    assert " ".join(line.symbols) == "a taxi cab rank cab rank hired"


def test_frames_mask_values_and_then_each_phrase():
    gaps = [Gap("phrase", 1, 3), Gap("number", 1, 2), Gap("time", 4, 5)]
    forms = masked_forms(["book", "2", "seats", "at", "7:00"], gaps)
    assert [" ".join(form) for form in forms] == ["book <number> seats at <time>", "book <phrase> at <time>"]
    assert masked_forms(["hello"], []) == []


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("<um>, we go", "we go"),
        ("we <um> <er> go", "we go"),
        ("we, <um>, go", "we, go"),
        ("we go, <um>.", "we go."),
        ("we go, <um>", "we go"),
        ("Yes. <um>, we  go ", "Yes. we  go "),
        ("私は、<えー>、山田です", "私は、山田です"),
    ],
)
def test_cuts_leave_no_stray_space_or_comma(marked, expected):
    noise = [(start, marked.index(">", start) + 1) for start, mark in enumerate(marked) if mark == "<"]
    assert edited(marked, noise) == expected


def test_changes_and_capitals():
    assert edited("yes um we go", [(4, 6)], [((3, 3), "."), ((7, 8), "W"), ((12, 12), "!")]) == "yes. We go!"
    texts = ["¿qué?", "it's on", "iPhone", "jo@x.org", "x.org is up", "a4 paper"]
    assert list(map(capitalized, texts)) == ["¿Qué?", "It's on", *texts[2:]]
