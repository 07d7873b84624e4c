"""Slots, frames and clauses."""

import pytest

from iikae.language import load_language

JAPANESE = load_language("ja")


@pytest.mark.parametrize(
    ("text", "kind", "slots"),
    [
        ("切手を二百枚ください", "number", [("二百", "200")]),
        ("ふたりで2.5キロ歩きます", "number", [("ふたり", "2"), ("2.5", "2.5")]),
        ("二三日かかります", "number", []),
        ("午後7時半から9時まで", "time", [("午後7時半", "19:30"), ("9時", "9:00?")]),
        ("18:05に着きます", "time", [("18:05", "18:05")]),
        ("京都で田中さんに会います", "name", [("京都", "京都"), ("田中", "田中")]),
        ("{name}に送りました", "placeholder", [("{name}", "{name}")]),
        ("えーと、冷たいお水をください", "phrase", [("冷たいお水", "冷たい水")]),
        ("お部屋をあのー予約します", "phrase", [("お部屋", "部屋")]),
        ("海が見える宿はありますか", "phrase", [("海", "海"), ("海が見える宿", "海が見える宿"), ("宿", "宿")]),
        ("静かな宿", "phrase", []),
    ],
)
def test_slots(text, kind, slots):
    found = JAPANESE.analyze(text).slots
    assert [(slot.text, slot.value) for slot in found if slot.kind == kind] == slots
    assert all(text[slot.start : slot.end] == slot.text for slot in found)


@pytest.mark.parametrize(
    ("one", "other", "shared"),
    [
        ("封筒もらえる？", "便箋をください。", True),
        ("切符3枚ください", "切符を二枚ください。", True),
        ("7時に起こしてください", "6時半に起こしてください。", True),
        ("毛布をください", "タオルはありますか。", False),
        ("切符を3枚ください", "切手を2本ください。", False),
    ],
)
def test_frames(one, other, shared):
    assert (not set(JAPANESE.analyze(one).frames).isdisjoint(JAPANESE.analyze(other).frames)) == shared


@pytest.mark.parametrize(
    "clauses",
    [
        ["はい、", "子供がいるので", "和室がいいです。"],
        ["えーと、熱があるんですが、", "薬はありますか"],
        ["雨だから、", "バスで行きます。"],
        ["娘は小さいので泳げません。"],
        ["安いのでいいです。"],
        ["いいえ、いいです。"],
        ["駅に近いので便利な宿"],
        ["高いから、買わないと言いました。"],
        ["東京から、大阪まで行きます。"],
        ["「雨なので、休む」を選びます。"],
    ],
)
def test_clauses(clauses):
    text = "".join(clauses)
    assert [text[start:end] for start, end in JAPANESE.analyze(text).clauses] == clauses


@pytest.mark.parametrize(
    ("text", "is_rough"),
    [
        ("地図はありますか。", False),
        ("地図ある？", True),
        ("地図ありますか。", True),
        ("じゃあ、地図をください。", True),
    ],
)
def test_a_casual_wording_is_rough(text, is_rough):
    assert JAPANESE.analyze(text).is_rough == is_rough


def test_requests_prohibitions_and_proposals_are_requests():
    texts = [
        "窓を開けてもらえますか",
        "入らないでください。",
        "帰りましょう。",
        "窓は開いていますか",
        "お願いされました。",
    ]
    assert [JAPANESE.analyze(text).is_request for text in texts] == [True, True, True, False, False]
