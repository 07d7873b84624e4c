from concurrent.futures import ThreadPoolExecutor

import pytest

from iikae import Indexer
from iikae.entries import Entry, Translation
from iikae.errors import UsageError
from iikae.language import Lexicon
from iikae.translator import PreEditor, Task
from iikae.translator.ebmt import ExampleEngine

TASK = Task("ja", "en")
DRINKS = [
    ("コーヒーをください。", "Coffee, please."),
    ("毎朝コーヒーを飲みます。", "I drink coffee every morning."),
    ("紅茶が好きです。", "I like tea."),
    ("母は紅茶を飲みます。", "My mother drinks tea."),
]
PAIRS = [
    *DRINKS,
    ("部屋を２室予約したいです。", "I would like to book 2 rooms."),
    ("毛布を一枚貸してください。", "Please lend me one blanket."),
    ("３月に２泊します。", "I will stay two nights in March."),
    ("２人で２泊します。", "We are staying 2 nights, for 2 people."),
    ("料金は８０００円です。", "The fee is 8,000 yen."),
    ("７時に出発します。", "We leave at seven o'clock."),
    ("銀行はどこですか。", "Where is the bank?"),
    ("銀行は閉まっています。", "The bank is closed."),
    ("郵便局まで歩きました。", "I walked to the post office."),
    ("郵便局は遠いです。", "The post office is far."),
    ("地図を買いました。", "I bought a map."),
    ("地図を見せてください。", "Please show me a map."),
    ("傘をなくしました。", "I lost an umbrella."),
    ("傘が必要です。", "I need an umbrella."),
    ("薬を飲みました。", "I took medicine."),
    ("薬が要ります。", "I need medicine."),
    ("テレビを消してください。", "Please turn off the television."),
    ("テレビが壊れた。", "The television broke."),
    ("火を消してください。", "Please put out the fire."),
    ("ろうそくを消した。", "I blew out the candle."),
    ("名前を消した。", "I erased the name."),
    ("ガスが漏れている。", "The gas is leaking."),
    ("ガスを止めた。", "I shut off the gas."),
    ("彼は自分の車を洗いました。", "He washed his car."),
    ("私は毎日ここで働きます。", "I work here every day."),
    ("明朝８時に起こしてください。", "Wake me at eight in the morning."),
    ("フランス料理を作ります。", "I cook French dishes."),
    ("フランス料理は高い。", "French food is dear."),
    ("フランス料理にします。", "I choose French."),
    ("犬が猫を追いかけた。", "The dog chased the cat."),
    ("東京から大阪へ行きます。", "I am going from Tokyo to Osaka."),
    ("%sを削除しました。", "Deleted %s."),
    ("Skypeは使えますか。", "Can I use Skype?"),
]


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    store = tmp_path_factory.mktemp("pairs") / "store"
    with Indexer(store, ["ja", "en"], workers=1) as indexer:
        indexer.add(Entry(text, (Translation(english, "en"),)) for text, english in PAIRS)
    with ExampleEngine(store) as engine:
        yield engine


@pytest.fixture
def translate(engine):
    return lambda text: engine.ask([text], TASK)[0]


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
        ("午後３時半に出発します。", "We leave at 3:30 p.m."),
        ("紅茶をください。", "Tea, please."),
        ("コーヒーが好きです。", "I like coffee."),
        ("彼女は自分の車を洗いました。", "She washed her car."),
        ("彼は毎日ここで働きます。", "He works here every day."),
        ("郵便局はどこですか。", "Where is the post office?"),
        ("傘を買いました。", "I bought an umbrella."),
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
        "毎朝薬を飲みます。",
        "ガスを消してください。",
        "傘をください。",
        "明朝６時に起こしてください。",
        "フランス料理が好きです。",
        "２５時に出発します。",
        "PDFは使えますか。",
        "午前十二時に出発します。",
        "部屋を２泊予約したいです。",
        "部屋を２室以上予約したいです。",
        "料金は８０００ドルです。",
        "３人で２泊します。",
        "１３月に２泊します。",
        "猫が犬を追いかけた。",
        "東京へ大阪から行きます。",
        "紅茶が好きです。雪が降っています。",
        "。",
    ],
)
def test_a_difference_that_is_not_certain_gives_no_translation(translate, text):
    output = translate(text)
    assert (output.text, output.failed) == (None, False)
    assert output.note


def test_the_other_side_of_a_store_is_adapted_too(engine):
    texts = ["The fee is 500 yen.", "Where is the post office?", "Where is the zoo?"]
    outputs = engine.ask(texts, Task("en", "ja"))
    assert [output.text for output in outputs] == ["料金は５００円です。", "郵便局はどこですか。", None]
    assert engine.language_pairs() == [("ja", "en"), ("en", "ja")]


def test_an_example_that_leans_on_its_context_is_not_adapted(corpus):
    store = corpus(("銀行をお願いします。", "I think you should try the bank first."), *PAIRS[10:14])
    assert PreEditor(f"ebmt:{store}").translate("郵便局をお願いします。").translation is None


def test_an_adapted_translation_is_less_sure_than_a_stored_one_but_not_hard(engine, translate):
    assert 1 == translate(PAIRS[0][0]).confidence > translate("紅茶をください。").confidence > engine.hard_below


def test_the_users_synonyms_need_no_evidence(corpus):
    store = corpus(("スリッパを忘れました。", "I forgot my slippers."), lexicon=Lexicon((("スリッパ", "上履き"),)))
    result = PreEditor(f"ebmt:{store}").translate("上履きを忘れました。")
    assert (result.translation, result.hard) == ("I forgot my slippers.", False)


def test_neither_examples_nor_words_nor_languages_come_from_outside_the_tags(corpus, store):
    corpus(*DRINKS[:2], tags=["ours"], store=store)
    corpus(*DRINKS[2:], tags=["theirs"], store=store)
    corpus(("はい。", "Oui."), tags=["theirs"], store=store, to="fr")
    with ExampleEngine(store) as engine:
        texts = ["紅茶をください。", "紅茶が好きです。"]
        assert [output.text for output in engine.ask(texts, TASK)] == ["Tea, please.", "I like tea."]
        assert [output.text for output in engine.ask(texts, TASK._replace(tags=("ours",)))] == [None, None]
        assert engine.targets_within(("ours",)) == ["en"]


def test_a_changed_corpus_is_seen_at_once(corpus, store):
    with PreEditor(f"ebmt:{corpus(*DRINKS, store=store)}") as editor:
        assert editor.translate("紅茶をください。").translation == "Tea, please."
        corpus(*[(text, english.replace("tea", "cha")) for text, english in DRINKS], store=store, replace=True)
        assert editor.translate("紅茶をください。").translation == "Cha, please."


def test_sentences_without_a_translation_do_not_crowd_out_the_pairs(corpus):
    store = corpus(PAIRS[4], *(f"部屋を{number}室予約したいです。" for number in range(10, 20)))
    assert PreEditor(f"ebmt:{store}").translate("部屋を３室予約したいです。").translation.endswith("3 rooms.")


def test_translations_in_an_unnamed_language_are_adapted_if_they_are_plainly_english(corpus):
    store = corpus(PAIRS[5], ("卵を２個ください。", "Dos huevos, por favor."), to=None)
    results = PreEditor(f"ebmt:{store}").translate_many(["毛布を3枚貸してください。", "卵を３個ください。"])
    assert [result.translation for result in results] == ["Please lend me three blankets.", None]


def test_into_chinese_numbers_are_changed_but_no_words(corpus):
    pairs = [("I like coffee.", "我喜欢咖啡。"), ("I have two cats.", "我有两只猫。"), ("Milk.", "牛奶。")]
    results = PreEditor(f"ebmt:{corpus(*pairs, lang='en', to='zh')}").translate_many(
        ["I like milk.", "I have 15 cats."]
    )
    assert [result.translation for result in results] == [None, "我有15只猫。"]


def test_a_language_that_the_store_lacks_is_refused(corpus):
    with pytest.raises(UsageError, match="into en, not into fr"):
        PreEditor(f"ebmt:{corpus(*PAIRS)}", to="fr")


def test_threads_get_the_answers_of_one(translate):
    texts = ["紅茶をください。", "郵便局はどこですか。", "傘を買いました。", "雪です。"] * 10
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(translate, texts)) == list(map(translate, texts))
