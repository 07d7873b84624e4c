"""Extraction, phrase scores and the language model, each against a plain definition or another program."""

import random
from collections import Counter
from itertools import product
from math import log

import kenlm
import numpy as np
import pytest

from iikae.smt import kneser_ney
from iikae.smt.alignment import Links
from iikae.smt.arpa import arpa_lines, read_arpa
from iikae.smt.arrays import Ragged, find, span_keys
from iikae.smt.extraction import DISCONTINUOUS, MONOTONE, SWAP, extract, with_lone_words
from iikae.smt.language_model import BEGIN, END, RESERVED, LanguageModel
from iikae.smt.phrases import score_phrases


def corpus(pairs):
    source, target = (Ragged.of([pair[side] for pair in pairs]) for side in (0, 1))
    links = [(source.starts[n] + i, target.starts[n] + j) for n, pair in enumerate(pairs) for i, j in sorted(pair[2])]
    return source, target, Links(*np.array(links).T.copy())


def scored(pairs):
    """{(source, target): (probabilities, reordering probabilities, places)}"""
    source, target, links = corpus(pairs)
    table, places, lengths = score_phrases(source, target, links, extract(source, target, links, 7))
    found = {}
    for pair, length in enumerate(lengths):
        start = places.row(pair)[0]
        phrase = find(table.source_keys, span_keys(source.values, np.array([start]), np.array([length])))[0]
        assert table.pair_starts[phrase] <= pair < table.pair_starts[phrase + 1]
        key = tuple(source.values[start : start + length]), tuple(table.targets.row(pair))
        found[key] = np.exp(table.scores[pair]), np.exp(table.reordering[pair]), places.row(pair).tolist()
    return found


@pytest.mark.parametrize("limit", [1, 3, 7])
def test_extraction_finds_exactly_the_consistent_pairs(limit):
    chance, pairs = random.Random(limit), []
    for _ in range(60):
        rows, columns = chance.randint(1, 7), chance.randint(1, 7)
        links = {(chance.randrange(rows), chance.randrange(columns)) for _ in range(chance.randint(0, 6))}
        pairs.append(([0] * rows, [0] * columns, links))
    source, target, links = corpus(pairs)
    expected = []
    for number, (words, others, points) in enumerate(pairs):
        for top, left, height, width in product(range(7), range(7), range(1, limit + 1), range(1, limit + 1)):
            sides = [(top <= i < top + height, left <= j < left + width) for i, j in points]
            fits = top + height <= len(words) and left + width <= len(others)
            if fits and (True, True) in sides and all(one == other for one, other in sides):
                expected.append((source.starts[number] + top, height, target.starts[number] + left, width))
    assert sorted(zip(*extract(source, target, links, limit)[:4], strict=True)) == sorted(expected)


def test_orientations_follow_the_neighbouring_links():
    source, target, links = corpus([([0, 1, 2, 3], [0, 2, 1, 3], {(0, 0), (1, 2), (2, 1), (3, 3)})])
    found = extract(source, target, links, 1)
    assert list(zip(found.before, found.after, strict=True)) == [
        (MONOTONE, DISCONTINUOUS),
        (SWAP, DISCONTINUOUS),
        (DISCONTINUOUS, SWAP),
        (DISCONTINUOUS, MONOTONE),
    ]


def test_a_word_found_only_inside_phrases_gets_its_links():
    source, target, links = corpus([([0, 1, 2], [0, 1], {(0, 0), (1, 0), (2, 1)})])
    found = with_lone_words(extract(source, target, links, 7), source, links)
    assert sorted(found.source_starts[found.source_lengths == 1]) == [0, 1, 2]


def test_phrase_scores_worked_out_by_hand():
    straight = {(0, 0), (1, 1)}
    found = scored([([0, 1], [5, 6], straight)] * 3 + [([0, 1], [7, 6], straight), ([2], [8, 9], {(0, 0), (0, 1)})])
    scores, reordering, places = found[(0,), (5,)]
    # Six pairs; counts of 3 and 1 give up 1.5 and 0.5, which are shared out by the number of each target's sources.
    assert scores == pytest.approx([(3 - 1.5 + 1.5 * 2 / 6) / 3, 1, (3 - 1.5 + 2 / 6) / 4, 3 / 4])
    assert reordering == pytest.approx([3.5 / 4.5, 0.5 / 4.5, 0.5 / 4.5] * 2)
    assert places == [0, 2, 4]
    assert found[(2,), (8, 9)][0][[1, 3]] == pytest.approx([1, 1 / 4])
    assert found[(0, 1), (7, 6)][0][3] == pytest.approx(1 / 4)


@pytest.fixture(scope="module")
def sentences():
    chance = random.Random(0)
    return [
        chance.choices(range(3, 60), [1 / n**1.5 for n in range(1, 58)], k=chance.randint(1, 9)) for _ in range(400)
    ]


def sentence_scores(ngrams, sentences):
    model = LanguageModel.of(ngrams)
    opening = model.phrase_scores(Ragged.of([[BEGIN]]))
    return model.phrase_scores(Ragged.of([[BEGIN, *words] for words in sentences])) - opening


@pytest.mark.parametrize("order", [2, 3, 5])
def test_probabilities_sum_to_one_after_any_history(sentences, order):
    ngrams = kneser_ney.estimate(Ragged.of(sentences), 60, order)
    for history in [[], [0], [59, 58], *(words[:4] for words in sentences[:10])]:
        scores = sentence_scores(ngrams, [history, *([*history, word] for word in range(60) if word != BEGIN)])
        assert np.exp(scores[1:] - scores[0]).sum() == pytest.approx(1, abs=1e-3)


def test_a_word_with_one_predecessor_is_unlikely_elsewhere():
    rows = [[3, 4]] * 20 + [[before, 5] for before in range(6, 11)]
    frequent, versatile = sentence_scores(kneser_ney.estimate(Ragged.of(rows), 11, 2), [[0, 4], [0, 5]])
    assert versatile > frequent


def test_discounts_are_chen_and_goodmans():
    counts = np.array(list(Counter({1: 60, 2: 20, 3: 10, 4: 5, 9: 1}).elements()))
    assert kneser_ney.discounts(counts)[[0, 60, 80, 95]] == pytest.approx([0.6, 1.1, 1.8, 1.8])


def test_kenlm_and_the_reader_agree_with_the_model_on_its_arpa_file(sentences, tmp_path):
    words = [*RESERVED, *(f"w{number}" for number in range(3, 60))]
    ngrams = kneser_ney.estimate(Ragged.of(sentences[:300]), 60, 4)
    text = "\n".join(arpa_lines(ngrams, words)) + "\n"
    (tmp_path / "lm.arpa").write_text(text)
    theirs = kenlm.Model(str(tmp_path / "lm.arpa"))
    tests = [*sentences[280:], [0, 3, 0]]
    expected = [theirs.score(" ".join(words[word] for word in each)) * log(10) for each in tests]
    reread, vocabulary = read_arpa(text.splitlines())
    assert vocabulary.words == words
    for model in (ngrams, reread):
        assert sentence_scores(model, [[*each, END] for each in tests]) == pytest.approx(expected, abs=1e-3)


def test_a_pruned_model_backs_off_past_a_missing_suffix():
    text = (
        "\\1-grams:\n-99 <s>\n-1 a -0.5\n-1 b -0.25\n-1 c -0.125\n"
        "\\2-grams:\n-0.5 a b -2\n\\3-grams:\n-0.1 a b c\n\\end\\"
    )
    ngrams, vocabulary = read_arpa(text.splitlines())
    phrase = Ragged.of([vocabulary.encode(["a", "b", "c", "a"])])
    assert LanguageModel.of(ngrams).phrase_scores(phrase) / log(10) == pytest.approx([-1 - 0.5 - 0.1 - 0.125 - 1])
