import random
from typing import get_args

import pytest

from iikae.retriever.results import shown_score
from iikae.retriever.settings import Measure
from iikae.retriever.similarity import similarity
from tests import reference

INPUT = "タクシー* に 財布* を 忘れる* た の です"


@pytest.mark.parametrize(
    ("candidate", "function_weight", "expected"),
    [
        ("財布* を タクシー* に 忘れる* た", 1.0, (0.6547, 0.5714, 0.8571)),
        ("財布* を タクシー* に 忘れる* た", 0.4, (0.7122, 0.6087, 0.9130)),
        ("財布* を 忘れる* ます た", 0.4, (0.5450, 0.6829, 0.6829)),
    ],
)
def test_worked_values(candidate, function_weight, expected):
    scores = [
        similarity(INPUT.split(), [candidate.split()], measure, function_weight)[0]
        for measure in ("ngram", "sequence", "set")
    ]
    assert scores == pytest.approx(expected, abs=5e-5)


@pytest.mark.parametrize("measure", get_args(Measure))
def test_every_measure_agrees_with_its_definition(measure):
    chance = random.Random(measure)
    for _ in range(40):
        vocabulary = ["a*", "b*", "c*", "a", "x", "y"][: chance.randint(1, 6)]
        terms, *candidates = (chance.choices(vocabulary, k=chance.choice([0, 1, 1, 2, 3, 6, 25])) for _ in range(9))
        weight = chance.choice([0.1, 0.4, 1.0])
        expected = [reference.score(terms, candidate, measure, weight) for candidate in candidates]
        assert similarity(terms, candidates, measure, weight).tolist() == pytest.approx(expected, abs=1e-9)


def test_a_score_below_one_is_never_shown_as_one():
    assert shown_score(0.99999) == 0.9999
    assert shown_score(0.999, 2) == 0.99
    assert shown_score(1.0) == 1.0
