"""Tidying: what goes, what is put in, and what must be left as it is."""

import random

import pytest

from iikae.language import load_language

JAPANESE = load_language("ja")
SENTENCES = [
    "駅前の薬局で湿布を買いました。",
    "明日は会議がありますか。",
    "この書類に名前を書いてください。",
    "娘は卵を食べられません。",
    "カードで家賃を払いたいです。",
]


def accepts(original, candidate):
    return JAPANESE.difference(JAPANESE.analyze(original).meaning, JAPANESE.analyze(candidate).meaning) is None


@pytest.mark.parametrize(
    ("spoken", "written"),
    [
        ("えーと切符をあのー二枚ください", "切符を二枚ください。"),
        ("私は、えー、山田です。", "私は、山田です。"),
        ("うーん。出口は、えっと。", "出口は。"),
        ("あのすみません駅はどこですか", "すみません、駅はどこですか。"),
        ("昨日昨日えーと駅で会いました", "昨日駅で会いました。"),
        ("薬を薬をください", "薬をください。"),
        ("駅は、えーと、駅はどこですか。", "駅はどこですか。"),
        ("ガスの、ガスのにおいがします。", "ガスのにおいがします。"),
        ("タクタクシーを呼んでください", "タクシーを呼んでください。"),
        ("よ、予約をしたいです。", "予約をしたいです。"),
        ("紙をナ、ナイフで切ります。", "紙をナイフで切ります。"),
        ("会議はい、いつですか。", "会議はいつですか。"),
        ("でん、電話をください。", "電話をください。"),
        ("パン…パンケーキをください。", "パンケーキをください。"),
        ("駐車、駐車場はどこですか。", "駐車場はどこですか。"),
        ("お、お釣りをください。", "お釣りをください。"),
        ("はい、はい、そうです。", "はい、そうです。"),
        ("猫と猫と泊まれますか。", "猫と泊まれますか。"),
        ("タオルもタオルもください。", "タオルもください。"),
        ("健康診断の健康診断の結果です。", "健康診断の結果です。"),
        ("写真をと、とってください。", "写真をとってください。"),
        ("宿の費、費用です。", "宿の費用です。"),
        ("この荷物は重い重い。", "この荷物は重い。"),
        ("確、確認します。", "確認します。"),
        ("3人、いや、4人です。", "4人です。"),
        ("火曜、じゃなくて水曜に来ます。", "水曜に来ます。"),
    ],
)
def test_noise_goes_and_a_candidate_may_not_bring_it(spoken, written):
    assert JAPANESE.tidy(spoken) == written
    assert accepts(spoken, written)
    assert not accepts(written, spoken)


@pytest.mark.parametrize(
    ("unmarked", "marked"),
    [
        ("熱があります薬はありますか", "熱があります。薬はありますか。"),
        ("はい二人ですが席はありますか", "はい、二人ですが、席はありますか。"),
        ("先日お送りしました資料をご覧ください", "先日お送りしました資料をご覧ください。"),
        ("間に合いますか心配です", "間に合いますか心配です。"),
        ("届きました箱が壊れています", "届きました箱が壊れています。"),
        ("出口どこ", "出口どこ？"),
        ("いいえ、", "いいえ。"),
    ],
)
def test_a_text_with_no_marks_gets_them(unmarked, marked):
    assert JAPANESE.tidy(unmarked) == marked
    assert accepts(unmarked, marked)


@pytest.mark.parametrize(
    "text",
    [
        "設定",
        "えーと",
        "満席ですが少し待てます。",
        "友達の友達の家です。",
        "次の、次の駅で降ります。",
        "パン、パンケーキが好きです。",
        "水、水筒に入れました。",
        "キー、キーボードが壊れました。",
        "何度も何度も試しました。",
        "やれやれ、終わりました。",
        "吸って吸って吐いてください。",
        "株式会社会社概要です。",
        "番号は1212です。",
        "2、えー、3錠です。",
        "1万2千円、いや、3千円です。",
        "3錠、いや、4錠でも効きません。",
        "あーと声を出してください。",
        "あの店です。",
        "弟に、あ、妹に送ります。",
        "右手、えー、左手が痛いです。",
        "振り込み、えー、引き落としです。",
        "うどん、えっと、そばをください。",
        "禁煙えー喫煙です。",
        "本を本を読む子にあげます。",
        "はい、はい、いいえの順です。",
        "はい、いつでもどうぞ。",
        "卵、卵焼きは食べられません。",
        "くり、クリームは抜いてください。",
        "きょう、京都に行きます。",
        "駅に、にぎやかな店があります。",
        "犬と犬とが吠えています。",
        "血でた、たくさん。",
        "母とも、もめました。",
        "図、図表を消してください。",
        "コロン、コロンを打ちます。",
        "大人2人と子供1人、いや、4人です。",
        "「えーと」と言いました。",
    ],
)
def test_what_may_be_meant_stays(text):
    assert JAPANESE.tidy(text) == text


def test_seeded_noise_comes_out_again_and_tidying_twice_changes_nothing():
    rng = random.Random(4)
    for _ in range(300):
        text = "".join(rng.sample(SENTENCES, 2))
        phrases = text.replace("。", "|").translate({ord(mark): f"{mark}|" for mark in "をはが"}).split("|")[:-1]
        said = [rng.choice(["", "", "えーと", "あのー", "えっと"]) + phrase for phrase in phrases]
        said[0] += phrases[0] * rng.randint(0, 1)
        assert JAPANESE.tidy("".join(said)) == text == JAPANESE.tidy(text)


def test_the_trace_shows_noise_where_it_stood():
    text = "えーと、薬を薬をください"
    steps = JAPANESE.trace(text).steps
    assert [(step.rule, text[slice(*step.span)]) for step in steps[:2]] == [
        ("hesitation", "えーと、"),
        ("repeat", "薬を"),
    ]
