import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from iikae import Indexer
from iikae.entries import Entry, Translation
from iikae.errors import UsageError
from iikae.language import Lexicon, load_language
from iikae.translator import PreEditor, Task
from iikae.translator.ebmt import ExampleEngine
from iikae.translator.ebmt.distance import Thesaurus, align

PAIRS = [
    ("部屋を２室予約したいです。", "I would like to book 2 rooms."),
    ("毛布を一枚貸してください。", "Please lend me one blanket."),
    ("３月に２泊します。", "I will stay two nights in March."),
    ("２人で２泊します。", "We are staying 2 nights, for 2 people."),
    ("料金は８０００円です。", "The fee is 8,000 yen."),
    ("コーヒーをください。", "Coffee, please."),
    ("毎朝コーヒーを飲みます。", "I drink coffee every morning."),
    ("紅茶が好きです。", "I like tea."),
    ("母は紅茶を飲みます。", "My mother drinks tea."),
    ("銀行はどこですか。", "Where is the bank?"),
    ("銀行は閉まっています。", "The bank is closed."),
    ("郵便局まで歩きました。", "I walked to the post office."),
    ("郵便局は遠いです。", "The post office is far."),
    ("地図を買いました。", "I bought a map."),
    ("地図を見せてください。", "Please show me a map."),
    ("傘をなくしました。", "I lost an umbrella."),
    ("傘が必要です。", "I need an umbrella."),
    ("彼は自分の車を洗った。", "He washed his car."),
    ("私は毎日ここで働きます。", "I work here every day."),
    ("犬が猫を追いかけた。", "The dog chased the cat."),
    ("東京から大阪へ行きます。", "I am going from Tokyo to Osaka."),
    ("%sを削除しました。", "Deleted %s."),
    ("この席は空いていますか。", "Is this seat free?"),
    ("WiFiは使えますか。", "Can I use WiFi?"),
]


@pytest.fixture(scope="module")
def translate(tmp_path_factory):
    store = tmp_path_factory.mktemp("pairs") / "store"
    with Indexer(store, workers=1) as indexer:
        indexer.add(Entry(text, (Translation(english, "en"),)) for text, english in PAIRS)
    with ExampleEngine(store) as engine:
        yield lambda text: engine.translate([text], Task("ja", "en"))[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("部屋を３室予約したいです。", "I would like to book 3 rooms."),
        ("部屋を十二室予約したいです。", "I would like to book 12 rooms."),
        ("部屋を二室予約したいです。", "I would like to book 2 rooms."),
        ("部屋を１室予約したいです。", "I would like to book 1 room."),
        ("毛布を3枚貸してください。", "Please lend me three blankets."),
        ("１０月に５泊します。", "I will stay five nights in October."),
        ("料金は１万２千円です。", "The fee is 12,000 yen."),
        ("紅茶をください。", "Tea, please."),
        ("コーヒーが好きです。", "I like coffee."),
        ("郵便局はどこですか。", "Where is the post office?"),
        ("傘を買いました。", "I bought an umbrella."),
        ("彼女は自分の車を洗った。", "She washed her car."),
        ("彼は毎日ここで働きます。", "He works here every day."),
        ("毎日ここで働きます。", "I work here every day."),
        ("あの席は空いていますか。", "Is that seat free?"),
        ("PayPalは使えますか。", "Can I use PayPal?"),
        ("紅茶が好きです。傘を買いました。", "I like tea. I bought an umbrella."),
    ],
)
def test_an_example_is_adapted(translate, text, expected):
    assert translate(text).text == expected


@pytest.mark.parametrize(
    "text",
    [
        "部屋を２室予約したくないです。",
        "紅茶が好きではありません。",
        "紅茶が好きですか。",
        "地図を買います。",
        "ココアをください。",
        "冷たいコーヒーをください。",
        "コーヒーを飲みます。",
        "部屋を２泊予約したいです。",
        "部屋を２室以上予約したいです。",
        "料金は８０００ドルです。",
        "３人で２泊します。",
        "１３月に２泊します。",
        "猫が犬を追いかけた。",
        "東京へ大阪から行きます。",
        "%dを削除しました。",
        "紅茶が好きです。雪が降っています。",
        "。",
    ],
)
def test_a_difference_that_cannot_be_carried_over_gives_no_translation(translate, text):
    output = translate(text)
    assert (output.text, output.failed) == (None, False)
    assert output.note


def test_an_example_that_leans_on_its_context_is_not_adapted(corpus):
    rows = [("銀行ですね。", "I think you should try the bank."), *PAIRS[9:13]]
    output = PreEditor(f"ebmt:{corpus(*rows)}").translate("郵便局ですね。").original
    assert output.text is None
    assert "says more" in output.note


def test_part_of_a_chinese_word_is_never_replaced(corpus):
    pairs = [("I need a bank.", "我需要银行。"), ("The bank is shut.", "銀行關了。"), ("Find a bank.", "找银行。")]
    store = corpus(*pairs, ("He drinks milk.", "他喝牛奶。"), ("Milk is white.", "牛奶是白的。"), lang="en", to="zh")
    assert PreEditor(f"ebmt:{store}").translate("I need a milk.").translation in (None, "我需要牛奶。")


def test_an_untranslated_word_is_named(translate):
    assert translate("毎朝ココアを飲みます。").unknown == ("ココア",)


def test_confidence_falls_with_distance(translate):
    exact, number, word = (translate(text).confidence for text in (PAIRS[4][0], "料金は５円です。", "紅茶をください。"))
    assert 1 == exact > number > word >= 2 / 3


def test_past_the_threshold_there_is_no_translation(corpus):
    store = corpus(*PAIRS)
    found = [PreEditor(ExampleEngine(store, limit)).translate("紅茶をください。").translation for limit in (0.1, 0.3)]
    assert found == [None, "Tea, please."]


def test_the_users_synonyms_need_no_evidence(corpus):
    store = corpus(("スリッパを忘れました。", "I forgot my slippers."), lexicon=Lexicon((("スリッパ", "上履き"),)))
    result = PreEditor(f"ebmt:{store}").translate("上履きを忘れました。")
    assert (result.translation, result.hard) == ("I forgot my slippers.", False)


def test_translations_that_are_worded_alike_share_the_confidence(corpus):
    result = PreEditor(f"ebmt:{corpus(('疲れた。', 'I am tired.', 'I am so tired.'))}").translate("疲れた。")
    assert (result.translation, result.confidence, result.hard) == ("I am tired.", 0.5, True)
    assert "I am so tired." in result.original.note


def test_neither_examples_nor_words_come_from_outside_the_tags(corpus, store):
    corpus(*PAIRS[5:7], tags=["ours"], store=store)
    corpus(*PAIRS[7:9], tags=["theirs"], store=store)
    with ExampleEngine(store) as engine:
        texts = ["紅茶をください。", "紅茶が好きです。"]
        assert [output.text for output in engine.translate(texts, Task("ja", "en"))] == ["Tea, please.", "I like tea."]
        assert [output.text for output in engine.translate(texts, Task("ja", "en", ("ours",)))] == [None, None]


def test_a_changed_corpus_is_seen_at_once(corpus, store):
    with PreEditor(f"ebmt:{corpus(*PAIRS[5:9], store=store)}") as editor:
        assert editor.translate("紅茶をください。").translation == "Tea, please."
        corpus(*[(text, english.replace("tea", "chai")) for text, english in PAIRS[5:9]], store=store, replace=True)
        assert editor.translate("紅茶をください。").translation == "Chai, please."


def test_sentences_without_a_translation_do_not_crowd_out_the_pairs(corpus):
    store = corpus(PAIRS[0], *(f"部屋を{number}室予約したいです。" for number in range(10, 20)))
    assert PreEditor(f"ebmt:{store}").translate("部屋を３室予約したいです。").translation.endswith("3 rooms.")


def test_english_into_chinese(corpus):
    pairs = [
        ("I like coffee.", "我喜欢咖啡。"),
        ("This coffee is hot.", "这咖啡很烫。"),
        ("I have two cats.", "我有两只猫。"),
    ]
    store = corpus(*pairs, ("He drinks milk.", "他喝牛奶。"), ("Milk is white.", "牛奶是白的。"), lang="en", to="zh")
    results = PreEditor(f"ebmt:{store}").translate_many(["I like milk.", "I have 15 cats.", "I do not like milk."])
    assert [result.translation for result in results] == ["我喜欢牛奶。", "我有15只猫。", None]


def test_a_language_that_the_store_lacks_is_refused(corpus):
    with pytest.raises(UsageError, match="into en, not into fr"):
        PreEditor(f"ebmt:{corpus(*PAIRS)}", to="fr")


def test_threads_get_the_answers_of_one(translate):
    texts = ["紅茶をください。", "郵便局はどこですか。", "傘を買いました。", "雪です。"] * 10
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(translate, texts)) == list(map(translate, texts))


def test_related_words_are_nearer_than_unrelated_ones():
    thesaurus = Thesaurus(load_language("ja", Lexicon((("スリッパ", "上履き"),))))
    pairs = [("スリッパ*", "上履き*"), ("車*", "自動車*"), ("車*", "紅茶*")]
    own, dictionarys, unrelated = (thesaurus.distance(*pair) for pair in pairs)
    assert own < dictionarys < unrelated


def test_the_distance_is_that_of_the_cheapest_edit_script():
    def weigh(new, old):
        return 0.3 if ord(new[0]) % 2 == ord(old[0]) % 2 else 0.7

    def cheapest(new, old):
        if not new or not old:
            return len(new) + len(old)
        swap = 0 if new[0] == old[0] else 2 * weigh(new[0], old[0]) if "*" in new[0] and "*" in old[0] else 2
        return min(cheapest(new[1:], old) + 1, cheapest(new, old[1:]) + 1, cheapest(new[1:], old[1:]) + swap)

    chance = random.Random(5)
    for _ in range(200):
        new = chance.choices(["a*", "b*", "c*", "x", "y"], k=chance.randint(1, 5))
        old = chance.choices(["d*", "e*", "f*", "x", "y"], k=chance.randint(1, 5))
        assert align(new, old, weigh).distance == pytest.approx(cheapest(new, old) / len(new + old), abs=1e-6)
