"""Languages that have no package of their own."""

import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from iikae import compare
from iikae.errors import UsageError
from iikae.language import Lexicon, Slot, load_language, tidy


@pytest.mark.parametrize(
    ("code", "input", "candidate"),
    [
        ("de", "ich hätte gern  einen kaffee", "Ich hätte gern einen Kaffee."),
        ("de", "WIR HABEN GESCHLOSSEN!", "Wir haben geschlossen."),
        ("de", "Ｚｉｍｍｅｒ １２ ，bitte", "Zimmer 12, bitte."),
        ("fr", "C’est pre\u0302t ?!", "C'est prêt?"),
        ("ru", "где вокзал?", "Где вокзал?"),
        ("tr", "ılık su", "Ilık su."),
        ("zh", "我要 两 杯水!", "我要两杯水。"),
        ("zh-Hant", "車站在哪裡?", "車站在哪裡？"),
        ("th", "ขอ น้ำ หน่อย", "ขอน้ำหน่อย"),
        ("hi", "मुझे पानी चाहिए", "मुझे पानी चाहिए।"),
        ("ko", "물 주세요", "물 주세요."),
    ],
)
def test_the_same(code, input, candidate):
    assert compare(input, candidate, code).accepted
    assert compare(candidate, input, code).accepted


@pytest.mark.parametrize(
    ("code", "input", "candidate", "kind"),
    [
        ("de", "Ich sehe sie.", "Ich sehe Sie.", "content"),
        ("de", "ich sehe sie", "Ich sehe Sie.", "content"),
        ("de", "Er ist arm dran.", "Er ist Arm dran.", "content"),
        ("de", "In Maßen.", "In Massen.", "content"),
        ("de", "Es sind 5 mW.", "Es sind 5 MW.", "content"),
        ("de", "Es sind -5 Grad.", "Es sind 5 Grad.", "number"),
        ("de", "Nimm 1,5 Tabletten.", "Nimm 1, 5 Tabletten.", "number"),
        ("de", "Komm, wir essen, Opa.", "Komm, wir essen Opa.", "construction"),
        ("de", "Tippe „Ja“.", "Tippe „ja“.", "content"),
        ("de", "a != b", "a .= b", "construction"),
        ("it", "hai fame", "Hai fame?", "act"),
        ("es", "Sí quiero.", "Si quiero.", "content"),
        ("tr", "ilik", "Ilik", "content"),
        ("zh", "猫追狗。", "狗追猫。", "order"),
        ("zh", "打开设置", "打開設置", "content"),
        ("th", "ข้าว", "ขาว", "content"),
        ("ko", "아버지가 방에", "아버지 가방에", "content"),
    ],
)
def test_not_the_same(code, input, candidate, kind):
    assert compare(input, candidate, code).kind == compare(candidate, input, code).kind == kind


@pytest.mark.parametrize(
    ("code", "marked"),
    [
        ("de", "Wir öffnen am 5. Mai, z. B. um 21.00 Uhr. |Dr. Roth ruft an. |Geht das? |Ja, inkl. Steuer."),
        ("de", "Es kostet 3,50. |Er sagte „Halt. Stopp.“ und ging."),
        ("zh", "你好。|他说：“走。快！”|好吗？"),
        ("hi", "नमस्ते। |आप कैसे हैं?"),
        ("ko", "네. |물 주세요."),
    ],
)
def test_sentences(code, marked):
    assert load_language(code).split(marked.replace("|", "")) == marked.split("|")


def test_slots_and_frames():
    language = load_language("de")
    sentence = language.analyze("２ Karten für {name} um 19:30, 1.500 Euro")
    assert sentence.slots == [
        Slot("number", "２", 0, 1, "2"),
        Slot("placeholder", "{name}", 13, 19, "{name}"),
        Slot("time", "19:30", 23, 28, "19:30"),
    ]
    assert sentence.frames == language.analyze("14 Karten für %s um 8:00, 1.500 Euro.").frames != []
    assert language.analyze("Karten bitte").frames == []


def test_own_words():
    language = load_language("de", Lexicon(synonyms=(("Auto", "Wagen"),), protected=("Wagen 7",)))
    assert compare("wagen mieten", "Auto mieten.", language).accepted
    assert not compare("Wagen 7 mieten", "Auto 7 mieten", language).accepted


def test_codes():
    assert load_language("en_GB") is load_language("eng")
    assert [load_language(code).joiner for code in ("de", "zh-TW", "th")] == [" ", "", ""]
    assert pickle.loads(pickle.dumps(load_language("zh-Hant"))) is load_language("ZH_hant") is not load_language("zh")
    with pytest.raises(UsageError, match="give a code"):
        load_language("German")


def test_tidy_guesses_no_act():
    assert tidy("tienes hambre", "es") == "Tienes hambre"
    assert tidy("iyi günler", "tr") == "İyi günler"
    assert tidy("äh", "de") == "äh"


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from([*"aÄ中ข้ 1.,?!-=\"'%{}\t\n\u00ad\u200b*。", "äh", "wo ist ", "%s", "x.org"])).map("".join)
)
def test_any_text_is_read_whole(text):
    language = load_language("de")
    sentence = language.analyze(text)
    assert "".join(language.split(text)) == text
    assert [word.form + "*" for word in sentence.words] == sentence.terms == " ".join(sentence.terms).split()
    assert all(text[word.start :].startswith(word.surface) for word in sentence.words)
    assert not any("\t" in part for part in sentence.meaning)
    assert language.difference(sentence.meaning, language.analyze(language.tidy(text)).meaning) is None
