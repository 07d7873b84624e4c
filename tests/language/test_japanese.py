"""Words, splitting, the user's lexicon, limits and threads."""

import pickle
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from iikae.errors import CorpusError, SentenceError
from iikae.language import Lexicon, load_language
from iikae.language.japanese import Japanese, compile_user_dictionary

JAPANESE = load_language("ja")
PAIRS = Path(__file__).with_name("test_japanese_pairs.tsv")
TEXTS = [text for line in PAIRS.read_text(encoding="utf-8").splitlines() for text in line.split("\t")[1:]]


def same(one, other, language=JAPANESE):
    return language.difference(language.analyze(one).meaning, language.analyze(other).meaning) is None


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("電車に傘を忘れたのです。", "電車* に 傘* を 忘れる* た の です"),
        ("えーと、あのー、出口は？", "出口* は"),
        ("あの店、まあ、高い", "あの* 店* 高い*"),
        ("はい、ありがとう", "はい* 有り難う*"),
        ("三百ドルと２枚と二人", "300ドル* と 2枚* と 2人*"),
        ("$20の50%", "$20* の 50%*"),
        ("非会員のお部屋", "非会員* の 部屋*"),
        ("予約しています", "予約* 為る て 居る ます"),
        ("家にいます", "家* に 居る* ます"),
        ("안녕と言う", "안녕* と 言う*"),
        ("%sを{name}に送る", "%s* を {name}* に 送る*"),
        ("卵(なし)", "卵* なし*"),
        ("……！ ", ""),
    ],
)
def test_terms(text, terms):
    assert JAPANESE.analyze(text).terms == terms.split()


def test_words_carry_their_place_number_and_senses():
    tickets, _, count, people, _, car = JAPANESE.analyze("えーと、お切符を二十枚、二人の自動車").words
    assert (tickets.surface, tickets.form, tickets.start) == ("お切符", "切符", 4)
    assert (count.surface, count.form, count.number) == ("二十枚", "20枚", "20")
    assert (people.form, people.number, tickets.number) == ("2人", "2", None)
    assert set(car.senses) & set(JAPANESE.analyze("車").words[0].senses)


@pytest.mark.parametrize(
    "pieces",
    [
        [""],
        ["行きます。"],
        ["行きます。 "],
        ["行きます。", "いくらですか？！ ", "高い"],
        ["一行目\n", "二行目"],
        ["「行く。帰る。」と言った。", "そうですか"],
        ["行くの？って聞いた。"],
        ["はい、行きます。"],
        ["1.5キロです。", "example.com/?q=1を見て"],
    ],
)
def test_split(pieces):
    assert JAPANESE.split("".join(pieces)) == pieces


@pytest.mark.parametrize(("text", "cause"), [("ﷺ" * 3000, "Sudachi"), ("あ" * 4001, "limit"), ("a\0", "U\\+0000")])
def test_a_text_that_cannot_be_analysed_says_why_and_breaks_nothing(text, cause):
    with pytest.raises(SentenceError, match=cause):
        JAPANESE.analyze(text)
    assert JAPANESE.analyze("水です").terms == ["水*", "です"]


def test_synonyms_conjugate_and_join_up():
    groups = (("ホテル", "旅館"), ("旅館", "民宿"), ("予約する", "押さえる"), ("旅館の主人", "オーナー"))
    language = Japanese(Lexicon(synonyms=groups))
    for pair in [("民宿を押さえたい", "ホテルを予約したいです"), ("旅館の主人に会う", "オーナーに会う")]:
        assert same(*pair, language)
        assert not same(*pair)
    assert not same("民宿を押さえない", "ホテルを予約する", language)


def test_synonyms_that_go_round_in_a_circle_still_end():
    language = Japanese(Lexicon(synonyms=(("宿泊する", "寝る"), ("", "。"), ("水", "水の水"), ("鍵", "鍵"))))
    assert same("宿泊します", "寝ます", language)
    assert same("水の水の水", "水", language)


def test_a_protected_term_is_one_word_that_matches_only_itself():
    language = Japanese(Lexicon(protected=("お手洗い", "行くなら今", "Go", "New Moon")))
    assert language.analyze("行くなら今を買う").terms == ["行くなら今*", "を", "買う*"]
    assert language.analyze("New MoonとGoogle").terms[:2] == ["New_Moon*", "と"]
    assert "Go*" not in language.analyze("Google").terms
    assert not same("お手洗いはどこ", "トイレはどこ", language)
    assert same("お手洗いはどこ", "お手洗いはどこですか", language)


@pytest.mark.parametrize(
    "row",
    [
        ["ゆめのなかＸ"],
        ["ゆめのなかX", "ユメノナカ"],
        ["ゆめのなかx", "4786", "4786", "0", "ゆめのなかX", "名詞", "固有名詞", "一般", *"***", "ユメ", "夢", *"*****"],
    ],
)
def test_a_user_dictionary_adds_words(row):
    language = Japanese(Lexicon(user_dictionary=compile_user_dictionary([row, []])))
    assert [word.surface for word in language.analyze("ゆめのなかXに泊まる").words] == ["ゆめのなかX", "に", "泊まる"]
    assert len(JAPANESE.analyze("ゆめのなかXに泊まる").words) > 3


@pytest.mark.parametrize("rows", [[], [["語", "a", "b", "c", "d"]]])
def test_a_bad_user_dictionary_source_is_refused(rows):
    with pytest.raises(CorpusError, match="user dictionary"):
        compile_user_dictionary(rows)


def test_a_bad_compiled_dictionary_is_refused():
    with pytest.raises(CorpusError, match="user dictionary"):
        Japanese(Lexicon(user_dictionary=b"not a dictionary" * 40))


def analysis(language, text):
    sentence = language.analyze(text)
    return sentence.terms, tuple(sentence.meaning)


def test_threads_that_share_a_fresh_analyser_agree_with_one_thread():
    shared = Japanese(Lexicon())
    with ThreadPoolExecutor(6) as pool:
        results = list(pool.map(lambda text: analysis(shared, text), TEXTS[::-1] * 2))
    assert results == [analysis(JAPANESE, text) for text in TEXTS[::-1]] * 2


def test_another_process_can_get_the_language():
    assert pickle.loads(pickle.dumps(JAPANESE)).rules == JAPANESE.rules


def test_analysis_changes_only_with_the_rules_version():
    """Stores trust the version. After a change of code, raise _CODE_VERSION; then update both values here."""
    checksum = zlib.crc32(ascii([analysis(JAPANESE, text) for text in TEXTS]).encode())
    assert (JAPANESE.rules, f"{checksum:08x}") == ("3.93787090", "ce252ec6")
    assert JAPANESE.dictionary == "sudachidict-core 20261015"
