"""The similarity and supertag features."""

import os
import re
import shutil
import subprocess
from collections import Counter

import numpy as np
import pytest

from iikae.errors import EngineError, UsageError
from iikae.retriever.similarity import similarity
from iikae.smt.arrays import Ragged, Vocabulary
from iikae.smt.features import MEASURES, POOLINGS, features_name, parse_features
from iikae.smt.igtree import IGTree, gain_ratio
from iikae.smt.loading import load_model
from iikae.smt.parsing import Parser, derived_tags
from iikae.smt.similarity import FLOOR, MAX_SENTENCES, VOTE_POWER, Origins
from iikae.smt.text import Tokenizer, folded
from tests.servers import NotAvailableError, conda_prefix, skip_unless_ci
from tests.smt.grammar import entries, write_table


@pytest.mark.parametrize("pooling", POOLINGS)
@pytest.mark.parametrize("measure", MEASURES)
def test_h_sim_pools_the_retrievers_own_scores(trainer, measure, pooling):
    model = trainer.untuned(parse_features(f"{measure}:{pooling}"))
    [sentence] = model.prepare(["she sees the the odd odd plant here with two rare workers here"])
    scores = similarity(sentence.words, [folded(pair.source.words) for pair in trainer.pairs], measure)
    spans, (pairs, counts), _ = model.candidates(sentence, model.beam.candidates)
    origins = model.context.origins
    pool = {
        "mean": lambda own, count: own.mean(),
        "max": lambda own, count: own.max(),
        "near": lambda own, count: own.max(),
        "vote": lambda own, count: (own**VOTE_POWER).mean() * count,
    }[pooling]
    pooled = np.array([pool(scores[origins.sentences.row(pair)], origins.counts[pair]) for pair in pairs])
    shares = [
        each / each.sum() if each.any() else each + 1 / len(each) for each in np.split(pooled, counts.cumsum()[:-1])
    ]
    assert counts.max() > 1
    expected = np.log(np.maximum(np.concatenate(shares), FLOOR))
    if pooling == "near":
        expected = pooled * spans.lengths.repeat(counts)
    assert model.options(sentence).features[: len(pairs), -1] == pytest.approx(expected, abs=1e-5)


def test_a_pair_remembers_each_of_its_sentences_once_and_a_common_one_a_sample():
    size = 3 * MAX_SENTENCES + 7
    origins = Origins.of(Ragged.of([[0, 1, 4], range(0, 2 * size, 2)]), Ragged.of([[0, 0]] * size))
    assert origins.counts.tolist() == [2, size]
    assert origins.sentences.row(0).tolist() == [0, 2]
    assert len(origins.sentences.values) == 2 + MAX_SENTENCES
    assert set(np.diff(origins.sentences.row(1))) == {3, 4}


@pytest.mark.parametrize(
    ("features", "word"), [("dice1:vote", "plant"), ("supertags", "letter"), ("supertags:smooth", "letter")]
)
def test_context_settles_a_sense_that_the_baseline_guesses(trainer, features, word):
    tests = [entry for entry in entries(500, seed=9, tagged=True) if f" {word}|" in entry.text]

    def share_right(names):
        results = trainer.tuned(parse_features(names))[0].translate([entry.text for entry in tests])
        return np.mean([found.text == entry.translations[0].text for found, entry in zip(results, tests, strict=True)])

    assert share_right("none") < 0.8
    assert share_right(features) > 0.9


def test_the_classifier_narrows_the_candidates_and_backs_off_for_unseen_tags(trainer):
    model = trainer.untuned(parse_features("supertags"))

    def translations(text):
        _, (pairs, _), (memory, best) = model.candidates(model.prepare([text])[0], 30)
        assert np.exp(memory).sum() == pytest.approx(1)
        assert best.tolist() == [1] + [0] * (len(pairs) - 1)
        return {model.tables.target_words.words[model.tables.phrases.targets.row(pair)[0]] for pair in pairs}

    # Pruning leaves the commoner sense to the node above.
    senses = [translations(f"letter|N/{tag}") for tag in ("MAIL", "SIGN")]
    assert senses in ([{"carta"}, {"carta", "letra"}], [{"carta", "letra"}, {"letra"}])
    assert translations("letter|NEW") == translations("letter") == {"carta", "letra"}


def test_igtree_gives_timbls_weights_and_distributions(tmp_path):
    if not shutil.which("timbl"):
        skip_unless_ci(NotAvailableError("timbl is not installed"))
    chance = np.random.default_rng(3)
    features = chance.integers(0, [[12], [7], [4], [5]], (4, 900))
    features[1:, 700:] += chance.random((3, 200)) < 0.3  # Some values that training never saw.
    noise = chance.random(900)
    classes = 3 * features[0] + np.where(noise < 0.5, features[3], np.where(noise < 0.8, features[1], features[2])) % 3
    # TiMBL's last resort in a tie is the class that it met first, and ours is the lowest.
    classes = Vocabulary(classes.tolist()).encode(classes.tolist())
    lines = [" ".join(f"v{value}" for value in row) for row in np.vstack([features, classes]).T]
    (tmp_path / "train").write_text("\n".join(lines[:700]) + "\n")
    (tmp_path / "test").write_text("\n".join(lines[700:]) + "\n")
    command = ["timbl", "-f", "train", "-t", "test", "-o", "out", "-a", "1", "+D", "+v", "db", "-F", "Columns"]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout

    ratios = [float(ratio) for ratio in re.findall(r"^\s+\d\s+\d+\s+[\d.]+\s+([\d.]+)\s*$", printed, re.MULTILINE)]
    assert [gain_ratio(row, classes[:700]) for row in features[:, :700]] == pytest.approx(ratios, abs=1e-6)
    tree = IGTree.of(features[:, :700], classes[:700])
    nodes, depths = tree.descend(features[:, 700:])
    counts = tree.tally(nodes[depths, :, np.arange(200)].T, np.full(200, 36)).reshape(200, 36)
    assert len(Counter(depths)) == 4
    for ours, line in zip(counts, (tmp_path / "out").read_text().splitlines(), strict=True):
        theirs = {int(name): float(count) for name, count in re.findall(r"v(\d+) ([\d.]+)", line.partition("{")[2])}
        assert {number: ours[number] for number in np.flatnonzero(ours)} == theirs


def test_feature_lists():
    assert features_name(parse_features("Role, dice1:mean cosine:max,dice1")) == "dice1,cosine:max,role"
    assert parse_features("none") == ()
    for wrong in ("", "dice4", "dice1:smooth", "role,frame", "none,dice1"):
        with pytest.raises(UsageError):
            parse_features(wrong)


@pytest.fixture(scope="module")
def pipeline():
    if name := os.environ.get("IIKAE_PARSER"):
        return name
    try:
        prefix = conda_prefix("spacy-model-en_core_web_sm=3.8", no_deps=True)
    except NotAvailableError as error:
        skip_unless_ci(error)
    return str(next(prefix.rglob("config.cfg")).parent)


def test_a_model_with_parser_tags_trains_and_loads(pipeline, run, tmp_path):
    pairs, folder = write_table(tmp_path / "pairs.tsv", entries(150, seed=1)), tmp_path / "model"
    trained = run("smt", "train", pairs, "--lang", "en", "--model", folder, "--features", "role", "--parser", pipeline)
    assert trained.exit_code == 0, trained.stderr
    model = load_model(folder)
    assert [each.text for each in model.translate(["She buys the old chair.", ""])] == [
        "Ella compra la silla vieja.",
        "",
    ]
    [sentence] = model.prepare(["We don't sell   fresh bread."])
    assert dict(zip(sentence.words, sentence.tags, strict=True)).items() >= {
        ("We", "PRON:nsubj>"),
        ("'t", "PART:neg>"),
        ("sell", "VERB:ROOT\\nsubj/dobj"),
        ("bread", "NOUN:dobj<"),
    }
    sentence = Tokenizer("en").source("Cats chase mice")
    tags = derived_tags("frame", sentence, model.context.parser.parse([sentence])[0])
    assert tags == ["NOUN", "VERB\\nsubj/dobj", "NOUN"]


def test_a_missing_parser_says_what_to_do(monkeypatch):
    with pytest.raises(EngineError, match=r"cannot load the parser no_such_pipeline.*IIKAE_PARSER_PYTHON"):
        Parser("no_such_pipeline")
    monkeypatch.setenv("IIKAE_PARSER_PYTHON", "no-such-python")
    with pytest.raises(EngineError, match="cannot run no-such-python"):
        Parser("any")
