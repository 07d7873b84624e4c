from concurrent.futures import ThreadPoolExecutor

import pytest

from iikae import Entry, Indexer, Retriever, Settings, Translation, UsageError, compare, parallel

CORPUS = [
    Entry("魚は食べられます。", (Translation("I can eat fish.", "en"),)),
    Entry("出口はどこですか。", (Translation("Where is the exit?", "en"),), ("travel",)),
    Entry("地図をください。", (Translation("A map, please.", "en"),)),
    Entry("鍵をなくしました。"),
    Entry("%sを保存しました。"),
    Entry("歩きます。"),
]


@pytest.fixture
def filled(store):
    with Indexer(store) as indexer:
        indexer.add(CORPUS)
    return store


def test_a_substitute_comes_with_its_translation_and_metadata(filled):
    with Retriever(filled) as retriever:
        result = retriever.retrieve("えーと、出口はどこですか")
    assert result.substitute == "出口はどこですか。"
    assert result.best.translations == [Translation("Where is the exit?", "en")]
    assert result.best.metadata["tags"] == ["travel"]
    assert not result.best.identical
    assert "".join(change["input"] for change in result.best.text_diff) == result.input
    assert "".join(change["candidate"] for change in result.best.text_diff) == result.substitute
    assert result.best.diff == [{"op": "equal", "input": "出口 は どこ です か", "candidate": "出口 は どこ です か"}]


def test_only_the_paper_preset_drops_a_negation(filled):
    with Retriever(filled) as safe, Retriever(filled, "paper") as paper:
        refused = safe.retrieve("魚は食べられません。")
        assert paper.retrieve("魚は食べられません。").substitute == "魚は食べられます。"
    assert (refused.substitute, refused.kind) == (None, "polarity")
    assert [(match.text, match.accepted) for match in refused.matches] == [("魚は食べられます。", False)]


@pytest.mark.parametrize(
    ("text", "accepted_by"),
    [
        ("昨日、鍵をなくしました", {"either", "missing", "common", "none"}),
        ("昨日、公園で鍵をなくしました", {"either", "common", "none"}),
        ("公園を歩きます", {"either", "missing", "none"}),
        ("犬と公園を歩きます", {"none"}),
    ],
)
def test_the_papers_filters(filled, text, accepted_by):
    for name in ("either", "missing", "common", "none"):
        with Retriever(filled, Settings.of("paper", filter=name)) as retriever:
            result = retriever.retrieve(text)
        assert (result.substitute is not None) == (name in accepted_by), name
        assert result.matches[0].accepted == (name in accepted_by)


def test_several_sentences_are_replaced_one_by_one(filled):
    text = "あのー、鍵をなくしました。象が来ます。あのー、出口はどこですか"
    with Retriever(filled) as retriever:
        result = retriever.retrieve(text)
        assert list(retriever.rewrite([text])) == [result.substitute]
    assert result.substitute == "鍵をなくしました。象が来ます。出口はどこですか。"
    assert [part.substitute for part in result.parts] == ["鍵をなくしました。", None, "出口はどこですか。"]


def test_a_refused_sentence_never_outranks_a_crowd_of_accepted_ones(filled):
    crowd = [f"和室でお願いします{'。' * count}" for count in range(1, 25)]
    with Indexer(filled) as indexer:
        indexer.add([*crowd, "できれば、和室がいいです"])
    with Retriever(filled) as retriever:
        result = retriever.retrieve("和室がいいです")
    assert result.substitute in crowd
    assert all(match.accepted for match in result.matches)


def test_a_leading_yes_stays_and_is_no_substitute_by_itself(filled):
    with Indexer(filled) as indexer:
        indexer.add(["はい。"])
    with Retriever(filled) as retriever:
        assert retriever.retrieve("はい、えー、鍵なくしました").substitute == "はい、鍵をなくしました。"
        assert retriever.retrieve("はい、象が来ます").substitute is None


@pytest.mark.parametrize("preset", ["safe", "paper"])
def test_a_substitute_keeps_the_placeholders(preset):
    assert compare("%sを保存しました", "%sを保存しました。", preset=preset).accepted
    for other in ("保存しました。", "%dを保存しました。", "{name}を保存しました。"):
        assert not compare("%sを保存しました", other, preset=preset).accepted


@pytest.mark.parametrize("preset", ["safe", "paper"])
def test_bad_lines_keep_their_place(filled, preset):
    texts = ["", "あ" * 5000, "地図をください", "a\0b", "\udc80", "   ", "地図をください"]
    with Retriever(filled, preset) as retriever:
        results = list(retriever.retrieve_many(texts))
        assert list(retriever.rewrite(texts)) == [result.substitute or result.input for result in results]
    assert [result.input for result in results] == texts
    assert [bool(result.substitute) for result in results] == [False, False, True, False, False, False, True]
    assert all(result.reason for result in results)


def test_a_retriever_sees_later_changes(filled):
    with Retriever(filled, "paper") as retriever, Indexer(filled) as indexer:
        assert retriever.retrieve("傘を買う").substitute is None
        indexer.add(["傘を買います。"])
        assert retriever.retrieve("傘を買う").substitute == "傘を買います。"
        indexer.add(["傘を買いました。"], replace=True)
        assert [match.text for match in retriever.retrieve("傘を買う").matches] == ["傘を買いました。"]


def test_threads_and_processes_give_the_same_answers(filled, monkeypatch):
    monkeypatch.setattr(parallel, "_WORTH_STARTING_WORKERS", 0)
    texts = [text for number in range(400) for text in (f"地図を{number}枚ください", "えーと、地図をください", "象")]
    with Retriever(filled, "paper") as alone, Retriever(filled, "paper", workers=2) as shared:
        expected = list(alone.retrieve_many(texts))
        assert list(shared.retrieve_many(texts)) == expected
        assert list(shared.rewrite(texts)) == [result.substitute or result.input for result in expected]
        with ThreadPoolExecutor(4) as threads:
            assert list(threads.map(alone.retrieve, texts[:60])) == expected[:60]


def test_wrong_calls_are_usage_errors(tmp_path):
    for call in (
        lambda: Retriever(tmp_path, "fast"),
        lambda: Retriever(tmp_path).retrieve("駅", top=0),
        lambda: Retriever(tmp_path).rewrite("one string"),
        lambda: Retriever(tmp_path, Settings(search="open", measure="cosine")),
        lambda: Settings(function_weight=0),
        lambda: compare("a", "b", lang="no such code"),
    ):
        with pytest.raises(UsageError):
            call()


def test_a_diff_marks_only_the_words_that_differ():
    assert compare("えー、地図ください", "地図をください。").text_diff == [
        {"op": "delete", "input": "えー、", "candidate": ""},
        {"op": "equal", "input": "地図", "candidate": "地図"},
        {"op": "insert", "input": "", "candidate": "を"},
        {"op": "equal", "input": "ください", "candidate": "ください"},
        {"op": "insert", "input": "", "candidate": "。"},
    ]
    assert [change["op"] for change in compare("赤い傘", "青い傘").diff] == ["replace", "equal"]
