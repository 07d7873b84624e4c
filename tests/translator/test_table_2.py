import csv
import json
import random

import pytest
import sacrebleu

from iikae.evaluation.mt_metrics import Scorer, changes, gain


def sentences(seed, count=60):
    chance = random.Random(seed)
    return [" ".join(chance.choices(["the", "a", "cat", "dog", "sat", "ran", "home."], k=8)) for _ in range(count)]


@pytest.mark.parametrize("seed", range(3))
def test_scores_are_sacrebleus(seed):
    references, translations = sentences(seed), [None, *sentences(seed + 10)[1:]]
    quality, texts = Scorer(references, resamples=50).score(translations), ["", *translations[1:]]
    assert quality.bleu.value == pytest.approx(sacrebleu.corpus_bleu(texts, [references]).score)
    assert quality.chrf.value == pytest.approx(sacrebleu.corpus_chrf(texts, [references]).score)
    assert quality.sentence_chrf[1] == pytest.approx(sacrebleu.sentence_chrf(texts[1], [references[1]]).score)
    assert quality.chrf.estimate.low < quality.chrf.value < quality.chrf.estimate.high


def test_the_bootstrap_tells_a_gain_from_chance():
    references, first = sentences(0), sentences(1)
    scorer = Scorer(references, resamples=300)
    base, other, better = map(scorer.score, (first, sentences(2), references[:20] + first[20:]))
    assert gain(base.chrf, base.chrf).p_value == 1
    assert gain(base.chrf, other.chrf).p_value > 0.05
    assert gain(base.chrf, better.chrf).p_value < 0.01
    assert gain(base.chrf, better.chrf).difference.low > 0
    assert changes(base, better) == (list(range(20)), [])


@pytest.fixture
def evaluate(run, corpus, script, tmp_path):
    store = corpus("傘を忘れました。", "卵は食べます。")
    known = {"傘を忘れました。": "I forgot my umbrella.", "卵は食べます。": "=I eat eggs.", "駅です。": "The station."}
    spec = script(f"for line in lines: print(line and {known!r}.get(line, '*unknown'))")
    rows = [
        ("ja", "en"),
        ("駅です。", "It is the station."),
        ("えーと、傘を忘れました。", "I forgot my umbrella."),
        ("卵は食べません。", "I do not eat eggs."),
        ("雪が降った。", "It snowed."),
    ]
    (tmp_path / "inputs.tsv").write_text("".join(f"{ja}\t{en}\n" for ja, en in rows), encoding="utf-8")
    (tmp_path / "inputs.txt").write_text("".join(f"{ja}\n" for ja, _ in rows[1:]), encoding="utf-8")
    call = ("evaluate", "pre-editing", "--engine", spec, "--store", store, "--to", "en")
    return lambda name, *options: run(*call, tmp_path / name, *options)


def column(done, table, header):
    cells = [row[header] for row in json.loads(done.stdout)["tables"][table]["rows"]]
    return [cell.get("count", cell["value"]) if isinstance(cell, dict) else cell for cell in cells]


def test_table_2_counts_and_scores_each_preset(evaluate):
    done = evaluate("inputs.tsv", "--json")
    assert column(done, "coverage", "pre-editing") == ["none", "safe", "paper", "none, by sentence"]
    assert column(done, "coverage", "hard") == [3] * 4
    assert column(done, "coverage", "substitute found") == column(done, "coverage", "no longer hard") == [0, 1, 2, 0]
    assert column(done, "quality_hard", "better") == [None, 1, 2, 0]
    none, safe, *_ = column(done, "quality_all", "chrF")
    assert safe > none
    routes = list(zip(*(column(done, "routes", name) for name in ("pre-editing", "route", "inputs")), strict=True))
    assert routes[:2] == [("safe", "substitute", 1), ("safe", "direct", 3)]
    assert column(done, "routes", "BLEU after")[0] == 100
    assert "I forgot my umbrella." in evaluate("inputs.tsv").stdout


def test_without_references_there_are_only_counts(evaluate):
    assert list(json.loads(evaluate("inputs.txt", "--json").stdout)["tables"]) == ["coverage", "routes"]


def test_a_sample_goes_out_to_be_judged_and_comes_back(evaluate, tmp_path):
    sheet = tmp_path / "sheet.csv"
    evaluate("inputs.tsv", "--to-judge", sheet)
    header, *rows = csv.reader(sheet.read_text("utf-8-sig").splitlines())
    assert "'=I eat eggs." in [row[1] for row in rows]
    assert "not judged" in evaluate("inputs.tsv", "--judgements", sheet).stderr
    with sheet.open("w", encoding="cp932", newline="") as file:
        csv.writer(file).writerows([header, *([*row[:3], "Yes" if row[1] == row[2] else "no"] for row in rows)])
    done = evaluate("inputs.tsv", "--judgements", sheet, "--json")
    assert column(done, "proper", "proper") == [0, 1, 1, 0]
    assert column(done, "proper", "improper") == [3, 2, 2, 3]
    assert evaluate("inputs.tsv", "--to-judge", sheet).exit_code == 2
