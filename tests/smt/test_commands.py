"""Training, the model's folder and the engine, as a user meets them."""

import json
import os
import shutil

import numpy as np
import pytest

from iikae.errors import EngineError
from iikae.smt import folder as folders
from iikae.smt.loading import load_model
from iikae.smt.text import Tokenizer
from tests.smt.grammar import entries, write_table

SENTENCE, TRANSLATION = "Nobody paints the white door again.", "Nadie pinta la puerta blanca otra vez."


@pytest.fixture
def pairs(tmp_path):
    return write_table(tmp_path / "pairs.tsv", [each for each in entries(250, seed=1) if each.text != SENTENCE])


@pytest.fixture
def train(run, pairs, tmp_path):
    return lambda *options: run("smt", "train", pairs, "--lang", "en", "--model", tmp_path / "model", *options)


@pytest.fixture
def saved(model, tmp_path):
    with folders.claimed(tmp_path / "saved"):
        folders.save(model, tmp_path / "saved", {})
    return tmp_path / "saved"


def test_train_then_translate_list_and_export(run, train, tmp_path):
    trained = train("--tune", write_table(tmp_path / "tune.tsv", entries(30, seed=2)))
    assert trained.exit_code == 0, trained.stderr
    assert "tuning, round 1" in trained.stderr and "on 30 tuning pairs" in trained.stdout
    folder, lines = tmp_path / "model", [SENTENCE, "Luis buys the zeppelin.", "", "He sees {0} here."]
    engine = ("--engine", f"smt:{folder}", "--no-pre-edit", "--json")
    rows = map(json.loads, run("translate", "--input", "-", *engine, input="\n".join(lines)).stdout.splitlines())
    known, unknown, blank, placeholder = rows
    assert (known["translation"], known["hard"]) == (TRANSLATION, False)
    assert "zeppelin" in unknown["translation"] and unknown["hard"]
    assert 0 <= unknown["confidence"] < known["confidence"] <= 1
    assert not blank["translation"]
    assert placeholder["translation"] == "Él ve {0} aquí."

    listed = [line.split(" ||| ") for line in run("smt", "n-best", SENTENCE, "--model", folder).stdout.splitlines()]
    assert listed[0][:2] == ["0", TRANSLATION] and len({fields[1] for fields in listed}) == 10
    [best] = json.loads(run("smt", "n-best", SENTENCE, "--model", folder, "--top", 1, "--json").stdout)["translations"]
    weights = json.loads((folder / "model.json").read_text())["weights"]
    assert best["score"] == pytest.approx(sum(weights[name] * value for name, value in best["features"].items()))

    assert run("smt", "export", SENTENCE, "--model", folder, "--output", tmp_path / "moses").exit_code == 0
    assert load_model(tmp_path / "moses").translate(["0_0 0_1"])[0].text.lower() == "nadie pinta"


def test_bad_pairs_are_skipped_and_counted(train, pairs):
    with pairs.open("a", encoding="utf-8") as file:
        file.write(f"Alone.\t\nYes.\t{'palabra ' * 30}\n{'word ' * 101}\t{'palabra ' * 101}\n{'x' * 5000}\ty\n")
    trained = train("--json", "--features", "none")
    assert json.loads(trained.stdout)["skipped_by_reason"] == {"empty": 1, "misaligned": 1, "overlong": 2}
    assert "pairs.tsv:253: 30 words are unlikely to translate 2" in trained.stderr


def test_placeholders_and_markup_come_from_the_input_alone(train, pairs, tmp_path):
    with pairs.open("a", encoding="utf-8") as file:
        file.write("".join(f"Ana sees {n} lamps.\tAna ve {n} lámparas %s.\n" for n in range(40)))
    train("--tune-size", 0)
    model = load_model(tmp_path / "model")
    assert not any("%s" in each.text for each in model.n_best(["Ana sees 3 lamps."], 50)[0])
    [result] = model.translate(['{{ who }} sees <a href="x y">Ana</a> at https://example.org/A_b.'])
    assert all(each in result.text for each in ("{{ who }}", '<a href="x y">', "</a>", "https://example.org/A_b"))


def test_tuning_pairs_are_never_learnt(trainer):
    assert len(trainer.tuning) == 178  # A tenth of the distinct sentences.
    assert not {pair.source.text for pair in trainer.tuning} & {pair.source.text for pair in trainer.pairs}


def test_tuning_on_the_training_file_holds_some_out_instead(train, pairs):
    trained = train("--tune", pairs, "--json")
    assert "among the tuning pairs" in trained.stderr
    assert json.loads(trained.stdout)["pairs"] > 200


@pytest.mark.parametrize(
    ("text", "options", "status", "message"),
    [
        ("en\nOnly a source.\n", (), 1, "no translations"),
        ("en\tes\tfr\nYes.\tSí.\tOui.\n", (), 2, "are in es, fr; name the one to learn with --to"),
        ("en\tes\nYes.\tSí.\n", ("--features", "supertags"), 1, "not written word|tag"),
        ("en\tes\nYes.\tSí.\n", ("--features", "dice9"), 2, "unknown feature"),
        ("en\tes\nYes.\tSí.\n", ("--distortion-limit", "99"), 2, "0 to 60"),
    ],
)
def test_a_run_that_cannot_work_says_why_and_leaves_nothing(train, pairs, tmp_path, text, options, status, message):
    pairs.write_text(text, "utf-8")
    failed = train(*options)
    assert (failed.exit_code, message in failed.stderr) == (status, True), failed.stderr
    assert not (tmp_path / "model").exists()


def test_a_few_japanese_pairs_make_an_untuned_model(run, tmp_path):
    rows = [f"{ja}が好きです。\tI like {en}.\n" for ja, en in (("猫", "cats"), ("犬", "dogs"), ("鳥", "birds"))]
    (tmp_path / "few.tsv").write_text("ja\ten\n" + "".join(rows), "utf-8")
    trained = run("smt", "train", tmp_path / "few.tsv", "--model", tmp_path / "model")
    assert "not tuned" in trained.stdout
    assert load_model(tmp_path / "model").translate(["犬が好きです。"])[0].text == "I like dogs."


@pytest.mark.parametrize("step", ["numpy.save", "json.dump", "os.replace"])
def test_an_interrupted_run_leaves_the_earlier_model(model, trainer, saved, monkeypatch, step):
    def interrupt(*arguments, **options):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt), folders.claimed(saved):
        patch.setattr(step, interrupt)
        folders.save(trainer.untuned(()), saved, {})
    texts = [entry.text for entry in entries(10, seed=3, tagged=True)]
    assert load_model(saved).translate(texts) == model.translate(texts)
    with folders.claimed(saved):
        folders.save(trainer.untuned(()), saved, {})
    assert load_model(saved).context.features == ()
    assert len(list(saved.glob("arrays-*"))) == 1


def test_training_keeps_out_of_other_folders_and_other_runs(train, tmp_path):
    (tmp_path / "model").mkdir()
    with folders.claimed(tmp_path / "model"):
        assert "another run is training" in train().stderr
    for name in ("notes.txt", "model.json"):
        (tmp_path / "model" / name).write_text("{}")
        assert train().exit_code == 1
        assert (tmp_path / "model" / name).read_text() == "{}"


def test_a_damaged_or_foreign_model_is_refused(saved):
    manifest, array = saved / "model.json", next(saved.glob("*/phrases.pair_starts.npy"))
    original = manifest.read_text()
    manifest.write_text(original.replace('"format": 1', '"format": 2'))
    with pytest.raises(EngineError, match="has format 2"):
        load_model(saved)
    manifest.write_text(original)
    for damage in (
        lambda: np.save(array, np.load(array) + 1),
        lambda: os.truncate(array, 200),
        lambda: np.save(array, np.array([print]), allow_pickle=True),
        lambda: shutil.rmtree(array.parent),
    ):
        damage()
        with pytest.raises(EngineError, match="damaged"):
            load_model(saved)
    with pytest.raises(EngineError, match="no model"):
        load_model(saved / "elsewhere")


def test_any_text_gets_one_result(model):
    results = model.translate(["", " \t", "\0\ud800", "|", "a||b", "<s> </s>", "x" * 5000, "he " * 1000])
    assert [bool(each.text) for each in results] == [False, False, False, True, True, True, False, True]
    assert all(0 <= each.confidence <= 1 for each in results)


@pytest.mark.parametrize(
    ("language", "text", "words"),
    [
        ("en", "Don't mail a.b@example.org, %(name)s!", ["Don", "'t", "mail", "a.b@example.org", ",", "%(name)s", "!"]),
        ("en", "Say <i>it</i> now", ["Say", "<i>", "it", "</i>", "now"]),
        ("ja", "窓を3つ開けた。", ["窓", "を", "3", "つ", "開け", "た", "。"]),
        ("zh", "我们去New York吧。", ["我们", "去", "New", "York", "吧", "。"]),
    ],
)
def test_words_join_up_to_the_text(language, text, words):
    assert Tokenizer(language).words(text) == words
    assert Tokenizer(language).join(words) == text


def test_evaluate_gives_the_three_tables(run, tmp_path):
    pairs = write_table(tmp_path / "pairs.tsv", entries(400, seed=1, tagged=True))
    test = write_table(tmp_path / "test.tsv", entries(80, seed=2, tagged=True))
    done = run("evaluate", "smt", pairs, "--test", test, "--lang", "en", "--tagged", "--runs", 1, "--json")
    assert done.exit_code == 0, done.stderr
    tables = {name: table["rows"] for name, table in json.loads(done.stdout)["tables"].items()}
    assert {name: [row["features"] for row in rows] for name, rows in tables.items()} == {
        "similarity": ["none", "cosine", "dice1", "dice2", "dice3", "meteor", "dice1,dice2"],
        "supertags": ["none", "supertags"],
        "combined": ["none", "dice1,supertags", "dice2,supertags"],
    }
    baseline, tagged = tables["supertags"]
    assert tagged["gain"]["value"] == pytest.approx(tagged["BLEU"]["value"] - baseline["BLEU"]["value"])
    assert tagged["better"] > tagged["worse"]
    assert tagged["candidates"] < baseline["candidates"]
